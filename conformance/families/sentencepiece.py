"""SentencePiece. It has no words: the normalized text is cut into pieces as a whole."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product

from ...reference.algorithms.normalize import SPACE_MARK
from ...reference.engines.sentencepiece import PieceType, SentencePieceEngine, SentencePieceModel
from ...reference.kinds.model import Files, Model
from ..candidates import peers
from ..candidates.host import Calls
from ..candidates.protocol import CandidateError
from .base import Family, Peer
from .sentencepiece_as_json import tokenizer_json

# For the character map: rules that span characters, delete, give spaces or give several characters.
MAPPED = ("e\u0301", "\u1100\u1161\u11a8", "ｶﾞ", "ﬁ", "½", "Ａ", "\xa8", "\u200b", "\u3000", "\x01")
MOST_TIED = 12


class SentencePiece(Family):
    def __init__(self, model: Model, files: Files) -> None:
        assert isinstance(model.core, SentencePieceModel)
        self._core = model.core
        self._engine = SentencePieceEngine(model.core)
        self._special = model.special_tokens
        self._file = files["tokenizer.model"].data
        self.unknown_id = model.core.unknown_id

    def normalize(self, text: str) -> str:
        return self._core.normalizer.normalize(text.encode())

    def merge(self, words: Sequence[str]) -> list[int]:
        pieces = [piece for word in words for piece in self._engine.split(word)]
        return [id_ for id_, _ in self._engine.identify(pieces)]

    def piece(self, id_: int) -> str | None:
        return self._core.pieces[id_] if 0 <= id_ < len(self._core.pieces) else None

    def surface(self, id_: int) -> bytes:
        byte = self._core.printable(id_)
        return bytes([byte]) if isinstance(byte, int) else _text(self._core.pieces[id_]).encode()

    def piece_texts(self) -> list[str]:
        types = PieceType.NORMAL, PieceType.USER_DEFINED, PieceType.UNUSED
        return [_text(piece) for piece in self._core.ids_of_type(*types)]

    def hard_texts(self) -> Iterator[str]:
        core = self._core
        for mapped, context in product(MAPPED, ("{}", "a{}b", " {} ", "a {} b", "{0}{0}")):
            yield context.format(mapped)
        yield from map("".join, product(("", " ", SPACE_MARK, "a", "\u0378"), repeat=4))
        for symbol in islice(core.ids_of_type(PieceType.USER_DEFINED, PieceType.BYTE), 60):
            yield from (symbol, f"a{symbol}b", f"a {symbol} b", symbol * 2, symbol[:-1])
        yield from self._ties()
        if core.algorithm == "unigram":
            # Which way a near tie goes depends on how the sum so far rounds.
            ties = [*islice(self._ties(), 2000)] or ["a"]
            for count in 100, 1000, 4000:  # the last passes 100,000, where the sum starts anew
                yield " ".join((ties * count)[:count])

    def _ties(self) -> Iterator[str]:
        """Yield texts with two cuts of one score: the same pieces in turn, or equal pieces."""
        by_score = defaultdict(list)
        for piece, id_ in self._core.vocab.items():
            by_score[self._core.scores[id_]].append(_text(piece))
            if len(piece) > 1 and len(set(piece)) == 1:
                yield from (f"x{_text(piece[0]) * (len(piece) + more)}x" for more in (1, 2, 5))
        for tied in by_score.values():
            for left, right in product(tied[:MOST_TIED], repeat=2):
                if len(left) > 1 and len(right) > 1 and left[-1] == right[0]:
                    yield left + right[1:]

    def peers(self) -> Mapping[str, Peer]:
        return {
            "sentencepiece": lambda special: peers.sentencepiece(self._file, special),
            "tokenizers": self._tokenizers,
            "transformers": self._transformers,
        }

    def _transformers(self, parse_special: bool) -> Calls:
        self._check_convertible()
        if self._core.algorithm == "bpe":
            return peers.transformers(
                "LlamaTokenizer", {"tokenizer.model": self._file}, parse_special
            )
        files = {"spiece.model": self._file}
        return peers.transformers("T5Tokenizer", files, parse_special, extra_ids=0)

    def _tokenizers(self, parse_special: bool) -> Calls:
        self._check_convertible()
        return peers.tokenizers(tokenizer_json(self._core, self._special), parse_special)

    def _check_convertible(self) -> None:
        if self._core.algorithm not in ("bpe", "unigram") or self._core.normalizer.add_at_end:
            raise CandidateError("only sentencepiece itself can read this type of model")


def _text(piece: str) -> str:
    return piece.replace(SPACE_MARK, " ")
