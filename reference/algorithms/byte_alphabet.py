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

from itertools import count


def _visible_characters() -> str:
    borrowed = map(chr, count(0x100))
    latin1 = map(chr, range(256))
    return "".join(c if c.isprintable() and c != " " else next(borrowed) for c in latin1)


ALPHABET = _visible_characters()
BYTE_OF = {character: byte for byte, character in enumerate(ALPHABET)}


def spell(data: bytes) -> str:
    """Write bytes in the alphabet."""
    return "".join(ALPHABET[byte] for byte in data)


def unspell(piece: str) -> bytes:
    """Return the bytes that a piece stands for.

    A piece with a character outside the alphabet was added by hand, and stands for its own text.

    >>> unspell("New York")
    b'New York'
    """
    if all(character in BYTE_OF for character in piece):
        return bytes(BYTE_OF[character] for character in piece)
    return piece.encode(errors="surrogatepass")
