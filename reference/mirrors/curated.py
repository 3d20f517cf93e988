"""The mirror of curated-tokenizers' `ByteBPEProcessor`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import IO, Any, Self

from ..algorithms.merge import Pair
from ..engine import Engine
from ..formats.byte_bpe import byte_bpe, rank_merges
from ..formats.model_file import ModelFile, PathLike
from ..formats.vocab_merges import read_merges, read_vocab
from ..ids import Ids
from ..pipeline.decoders import FromByteLevel, Utf8
from ..storage.pickling import check_stamp, stamped


class ByteBPEProcessor:
    """GPT-2's byte-level BPE.

    >>> processor = ByteBPEProcessor({"a": 0, "b": 1, "ab": 2, "Ġ": 3}, [("a", "b")])
    >>> processor.encode("ab ba")
    ([2, 3, 1, 0], ['ab', 'Ġ', 'b', 'a'])
    """

    _new_engine = Engine

    def __init__(
        self, vocab: Mapping[str, int], merges: Iterable[Sequence[str]], *, corrected: bool = False
    ) -> None:
        if not isinstance(vocab, Mapping):
            raise TypeError(f"vocab must map pieces to ids, but is a {type(vocab).__name__}")
        self._merges = [(left, right) for left, right in merges]
        if not all(isinstance(piece, str) for pair in self._merges for piece in pair):
            raise TypeError("each merge must be a pair of str")
        self._corrected = corrected
        self._vocab = dict(vocab)
        pipeline = byte_bpe(self._vocab, rank_merges(self._merges, corrected=corrected))
        strict = replace(pipeline, decoders=(FromByteLevel(), Utf8(replaces="nothing")))
        self._engine = self._new_engine(strict)

    @classmethod
    def load_from_files(
        cls,
        *,
        vocab: PathLike | IO[str] | IO[bytes],
        merges: PathLike | IO[str] | IO[bytes],
        corrected: bool = False,
    ) -> Self:
        """Read a vocab.json and a merges.txt, each from a path or an open file."""
        pieces = read_vocab(ModelFile.read(vocab))
        pairs = read_merges(ModelFile.read(merges), pieces, needs_header=True)
        return cls(pieces, pairs, corrected=corrected)

    @property
    def vocab(self) -> dict[str, int]:
        """A copy of the vocabulary."""
        return dict(self._vocab)

    @property
    def merges(self) -> list[Pair]:
        """A copy of the merges, in order."""
        return list(self._merges)

    def encode(self, text: str) -> tuple[list[int], list[str]]:
        """Return the text's ids and its pieces."""
        return self._engine.encode(text), self._engine.pieces(text)

    def encode_as_ids(self, text: str) -> list[int]:
        """Return the text's ids. A piece that the vocabulary lacks is a ValueError."""
        return self._engine.encode(text)

    def encode_as_pieces(self, text: str) -> list[str]:
        """Return the text's pieces, whether or not the vocabulary has them."""
        return self._engine.pieces(text)

    def decode_from_ids(self, ids: Ids) -> str:
        """Return the text. Ids that hold only part of a character are a UnicodeDecodeError."""
        return self._engine.decode(ids)

    def piece_id(self, piece: str) -> int | None:
        """Return a piece's id, or None."""
        return self._vocab.get(piece)

    piece_to_id = piece_id

    def id_to_piece(self, piece_id: int) -> str | None:
        """Return an id's piece, or None."""
        return self._engine.pipeline.piece_of.get(piece_id)

    def __getstate__(self) -> dict[str, Any]:
        return stamped(vocab=self.vocab, merges=self.merges, corrected=self._corrected)

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_stamp(state)
        vocab, merges = state["vocab"], state["merges"]
        ByteBPEProcessor.__init__(self, vocab, merges, corrected=state["corrected"])
