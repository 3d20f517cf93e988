"""A tokenizer.json, whichever of the three models it has."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, pairwise, product

from ...reference.algorithms.delimit import COVERING
from ...reference.algorithms.flagged_tokens import FlaggedTokens
from ...reference.engines.hf import HfModel
from ...reference.engines.hf_words import Bpe, WordPieces
from ...reference.kinds.model import Files, Model
from ..candidates import peers
from ..candidates.host import Calls
from ..candidates.protocol import CandidateError
from .base import Family, Peer
from .byte_bpe import text_with
from .sentencepiece import MAPPED

CASED = ("İ", "ΟΣ", "É", "ǅ", "한", "'S", "'ſ", "aB", "1234", "  1", "a\x0bb", "a\xadb", "中a")
MOST_ADDED_TOKENS = 40


class Hf(Family):
    def __init__(self, model: Model, files: Files) -> None:
        assert isinstance(model.core, HfModel)
        self._core = core = model.core
        self._special, self._files = model.special_tokens, files
        self._tokens = FlaggedTokens(
            (core.raw_tokens.by_text | core.normalized_tokens.by_text).values()
        )
        self.unknown_id = None if core.words.unknown is None else core.id_of(core.words.unknown)
        self.has_unicode_classes = any("\\" in split.pattern for split in core.splits)

    def normalize(self, text: str) -> str:
        return "".join(stretch.text for stretch in self._core.stretches(text))

    def split(self, normalized: str) -> list[str]:
        """An added token is a word here, and so is what the pre-tokenizer removes."""
        cuts = {0, len(normalized)}
        for start, end, token in self._tokens.cut(normalized, self._core.parse_special):
            words = [(start, end)]
            for split in self._core.splits if token is None else ():
                words = [
                    (first + a, first + b)
                    for first, last in words
                    for a, b in split.bounds(normalized[first:last])
                ]
            cuts.update(*words)
        return [normalized[start:end] for start, end in pairwise(sorted(cuts))]

    def merge(self, words: Sequence[str]) -> list[int]:
        return [self._core.id_of(piece) for word in words for piece in self._pieces(word)]

    def _pieces(self, word: str) -> list[str]:
        token = self._tokens.by_text.get(word)
        if token and (self._core.parse_special or not token.special):
            return [token.piece]
        is_kept = self._core.split(word)
        return [covered.piece for covered in self._core.words.cover(word)] if is_kept else []

    def piece(self, id_: int) -> str | None:
        return self._core.piece_of.get(id_)

    def surface(self, id_: int) -> bytes:
        if self._core.decoder is None:
            return self._core.bytes_of(id_)
        piece = self._core.printed_piece(id_)
        if isinstance(self._core.words, WordPieces):
            return piece.removeprefix(self._core.words.prefix).encode()
        surface = self._core.decoder.surface(piece, is_first=False)
        return bytes([surface]) if isinstance(surface, int) else surface.encode()

    def piece_texts(self) -> list[str]:
        ids = sorted(self._core.piece_of.keys() - self._special.values())
        return [text_with(self.surface(id_), "utf-8") for id_ in ids]

    def hard_texts(self) -> Iterator[str]:
        core = self._core
        added = islice(
            (piece for piece in core.added if piece not in self._special), MOST_ADDED_TOKENS
        )
        contexts = "{}", "a{}b", " {} ", "a  {}  b", "{0}{0}"
        for trap, context in product((*MAPPED, *CASED, *added), contexts):
            yield context.format(trap)
        yield from map("".join, product(("", " ", "▁", "a", "\u0378"), repeat=4))
        if isinstance(core.words, WordPieces) and core.words.longest_word < 1000:
            yield from ("a" * int(core.words.longest_word + more) for more in (0, 1))
        # A piece that repeats one character overlaps itself, so the order of equals decides.
        for text in self.piece_texts():
            if len(text) > 1 and len(set(text)) == 1:
                yield from (f"x{text}{text[0] * more}x" for more in (1, 2, 5))

    def peers(self) -> Mapping[str, Peer]:
        return {
            "tiktoken": self._tiktoken,
            "tokenizers": self._tokenizers,
            "transformers": self._transformers,
        }

    def _tokenizers(self, parse_special: bool) -> Calls:
        description = self._files["tokenizer.json"].json_object()
        return peers.tokenizers(description | {"padding": None, "truncation": None}, parse_special)

    def _transformers(self, parse_special: bool) -> Calls:
        files = {"tokenizer.json": self._files["tokenizer.json"].text().encode()}
        return peers.transformers("PreTrainedTokenizerFast", files, parse_special)

    def _tiktoken(self, parse_special: bool) -> Calls:
        core, bpe = self._core, self._core.words
        is_plain = not (core.normalizers or core.first_markers or self._tokens.may_match(False))
        has_one_pattern = len(core.splits) == 1 and core.splits[0] in COVERING
        if not (is_plain and has_one_pattern and isinstance(bpe, Bpe) and bpe.byte_level):
            raise CandidateError("tiktoken can only split by one pattern, and then merge bytes")
        # tiktoken has one number for rank and id, and not every vocabulary is in the merges' order.
        ids = [*(id_ for piece, id_ in bpe.vocab.items() if len(piece) == 1), *bpe.merges.results]
        known = {core.bytes_of(id_): id_ for id_ in ids}
        return peers.tiktoken(core.splits[0].pattern, known, self._special, parse_special)
