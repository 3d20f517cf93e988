"""GPT-2's pair of files.

vocab.json maps each piece to its id. merges.txt has a `#version: 0.2` line and then one merge a
line, its two pieces parted by a space.
"""

import warnings
from collections.abc import Iterable, Mapping, Sequence

from ..algorithms.merge import Pair
from .model_file import ModelFile

HEADER = "#version: 0.2"
ID_LIMIT = 2**32

# Besides its 256 bytes, a vocabulary has some pieces that no merge makes: special and added
# tokens. More plain ones than this mean that the end of the merges is missing.
MOST_UNMADE_PIECES = 100


def read_vocab(file: ModelFile) -> dict[str, int]:
    vocab = file.json_object()
    for piece, id_ in vocab.items():
        if type(id_) is not int:
            raise file.error(f"is not a vocabulary: {piece!r} maps to {id_!r:.40}, not to an id")
    return vocab


def check_id_range(file: ModelFile, vocab: Mapping[str, int]) -> None:
    """Refuse ids that a `Batch` could not hold."""
    for id_ in min(vocab.values(), default=0), max(vocab.values(), default=0):
        if not 0 <= id_ < ID_LIMIT:
            raise file.error(f"has the id {id_}; ids must be from 0 to {ID_LIMIT - 1}")


def read_merges(file: ModelFile, vocab: Mapping[str, int], *, needs_header: bool) -> list[Pair]:
    text = file.text()
    lines = text.rstrip().split("\n")
    if needs_header and not lines[0].startswith(HEADER):
        raise file.error(
            f"must start with {HEADER!r}, but starts with {lines[0][:40]!r}. "
            "Only version 0.2 of the merges format is supported"
        )
    if not text.strip():
        raise file.error("is empty")
    skipped = 1 if lines[0].startswith("#version") else 0
    merges = [tuple(line.strip().split(" ")) for line in lines[skipped:]]
    check_not_cut_off(file, merges, vocab)
    for number, merge in enumerate(merges, start=skipped + 1):
        if len(merge) != 2:
            raise file.error(f"line {number}: {_not_a_pair(merge)}")
    return merges  # type: ignore[return-value]  # each was just seen to be a pair


def _not_a_pair(merge: Sequence[str]) -> str:
    return f"Merge must consist of 2 items, was {len(merge)}: {' '.join(merge)!r:.60}"


def check_not_cut_off(
    file: ModelFile, merges: Sequence[Sequence[str]], vocab: Mapping[str, int]
) -> None:
    """Refuse merges that stop in mid-line. They would load, and give other ids without a word."""
    if not merges or len(merges[-1]) > 2 or file.data.endswith((b"\n", b"\r")):
        return
    if len(merges[-1]) < 2:
        raise file.error(f"is cut off in its last line. {_not_a_pair(merges[-1])}")
    if lost := _count_lost(merges, vocab):
        raise file.error(f"is cut off: it has no merge for {lost} pieces of the vocabulary")


def warn_if_short(file: ModelFile, merges: Sequence[Pair], vocab: Mapping[str, int]) -> None:
    """Warn of merges that stop early at a line end, which may also be done on purpose."""
    if lost := _count_lost(merges, vocab):
        message = f"{file.name} may be cut off: it has no merge for {lost} pieces of the vocabulary"
        warnings.warn(message, stacklevel=2)


def _count_lost(merges: Sequence[Sequence[str]], vocab: Mapping[str, int]) -> int:
    if len(vocab) - 256 - len(merges) <= MOST_UNMADE_PIECES:
        return 0
    made = set(map("".join, merges))
    lost = sum(len(piece) > 1 and piece not in made and piece[0] not in "<[" for piece in vocab)
    return lost if lost > MOST_UNMADE_PIECES else 0


def merges_text(merges: Iterable[Sequence[str]]) -> str:
    return "".join(f"{line}\n" for line in [HEADER, *map(" ".join, merges)])
