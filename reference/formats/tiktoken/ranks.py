"""From tokens with ranks to a Pipeline that encodes as tiktoken does. Tekken shares this."""

import binascii
import codecs
from collections.abc import Mapping, Sequence
from itertools import repeat
from operator import itemgetter

from ...algorithms.byte_alphabet import ALPHABET
from ...patterns import Pattern
from ...pipeline import AddedTokens, Entry, Pipeline, Template
from ...pipeline.decoders import FromByteLevel, Utf8
from ...pipeline.models import RankedBpeModel
from ...pipeline.pre_tokenizers import ByteLevel, Split
from ...pipeline.pre_tokenizers.patterns import COVERING
from ..folder.settings import LARGEST_ID
from ..model_file import ModelFile

LONGEST_TOKEN = 1024  # in bytes; the longest in a known file has 256
UTF8_BYTES = (*range(0xC0), *range(0xC2, 0xF5))


def read_vocab(file: ModelFile, tokens: Sequence[str], ids: Sequence[int]) -> dict[str, int]:
    """`tokens` are in base 64. As in tiktoken, one that is there twice has its last rank."""
    try:
        # This is `spell` for each, only quicker.
        data = map(binascii.a2b_base64, tokens)
        pieces = map(
            itemgetter(0), map(codecs.charmap_decode, data, repeat(None), repeat(ALPHABET))
        )
        vocab = dict(zip(pieces, ids, strict=True))
    except (ValueError, TypeError):
        raise file.error("is cut off, or has a token that is not in base 64") from None
    if max(map(len, vocab), default=0) > LONGEST_TOKEN:
        raise file.error(f"has a token of over {LONGEST_TOKEN} bytes")
    if len(set(vocab.values())) < len(vocab):
        raise file.error("is cut off, or gives two tokens the same rank")
    if max(ids, default=0) > LARGEST_ID:
        raise file.error(f"has a rank of over {LARGEST_ID}")
    if lacking := [byte for byte in UTF8_BYTES if ALPHABET[byte] not in vocab]:
        raise file.error(
            f"is cut off, or has no rank for the byte 0x{lacking[0]:02X}, without which some "
            "texts cannot be encoded"
        )
    return vocab


def ranked_pipeline(
    vocab: Mapping[str, int],
    pattern: str,
    special: Mapping[str, int],
    *,
    bos: str | None,
    eos_id: int | None,
) -> Pipeline:
    return Pipeline(
        added_tokens=AddedTokens.special(special),
        pre_tokenizers=(_split(pattern), ByteLevel()),
        model=RankedBpeModel(vocab),
        template=Template((Entry(bos, special[bos]),) if bos and bos in special else ()),
        decoders=(FromByteLevel(), Utf8("each character")),
        printed={id_: piece.encode() for piece, id_ in special.items()},
        special_tokens=special,
        eos_id=eos_id,
    )


def _split(pattern: str) -> Split:
    """tiktoken drops the text between matches. The well-known patterns leave none."""
    if Pattern(pattern) in COVERING:
        return Split(Pattern(pattern))
    split = Split(Pattern(pattern, "fancy_regex"), "Removed", invert=True)
    split.pattern.check()
    return split
