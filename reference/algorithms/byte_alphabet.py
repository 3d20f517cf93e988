"""GPT-2's way to spell bytes as visible characters.

Byte-level BPE merges bytes, so it can encode any text. Its vocabulary is a text file, though,
where a space or a control byte would be invisible or end the line. So each byte gets a visible
character. A byte that already is one in Latin-1 stands for itself, and the other 68 borrow the
characters from U+0100 upwards, in order. That is why a space shows as `Ġ`:

>>> spell(" café".encode())
'ĠcafÃ©'
>>> unspell("ĠcafÃ©").decode()
' café'
"""

import re
from collections.abc import Collection
from itertools import count, filterfalse, islice


def _visible_characters() -> str:
    borrowed = map(chr, count(0x100))
    latin1 = map(chr, range(256))
    return "".join(c if c.isprintable() and c != " " else next(borrowed) for c in latin1)


ALPHABET = _visible_characters()
BYTE_OF = {character: byte for byte, character in enumerate(ALPHABET)}
USED_BY_UTF8 = ALPHABET[:0xC0] + ALPHABET[0xC2:0xF5]
"""The other bytes are in no text, so a vocabulary may lack them."""
_SPELLED = re.compile(f"[{re.escape(ALPHABET)}]*")


def spell(data: bytes) -> str:
    """Write bytes in the alphabet."""
    return "".join(ALPHABET[byte] for byte in data)


def unspell(piece: str) -> bytes:
    """Return the bytes that a piece stands for.

    A piece with a character outside the alphabet was added by hand, and stands for its own text.

    >>> unspell("New York")
    b'New York'
    """
    if _SPELLED.fullmatch(piece):
        return bytes(BYTE_OF[character] for character in piece)
    return piece.encode(errors="surrogatepass")


def mixed_bytes(piece: str) -> bytes:
    """Like `unspell`, but as `tokenizers` does it: each character is judged by itself.

    >>> mixed_bytes("Ġa b"), unspell("Ġa b")
    (b' a b', b'\\xc4\\xa0a b')
    """
    return b"".join(bytes([BYTE_OF[c]]) if c in BYTE_OF else c.encode() for c in piece)


def not_in_alphabet(pieces: Collection[str]) -> list[str]:
    """Return the pieces that were added by hand."""
    by_hand: list[str] = []
    rest = iter(pieces)
    while some := list(islice(rest, 500)):
        if not _SPELLED.fullmatch("".join(some)):  # they are rare, so many are tested at once
            by_hand += filterfalse(_SPELLED.fullmatch, some)
    return by_hand
