"""A pipeline taken apart, so that the kit can tell at which stage a candidate goes wrong."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, pairwise, product, zip_longest

from ..reference.algorithms.added_tokens import TokenFinder
from ..reference.algorithms.normalize import SPACE_MARK
from ..reference.fork_safety import lazy
from ..reference.pipeline import Pipeline, Segment
from ..reference.pipeline.decoders import EachPiece, Fragment
from ..reference.pipeline.normalizers import EachOf
from ..reference.pipeline.pre_tokenizers import ByteLevel, Splitter, pre_tokenize

# What to put around a piece that starts or ends within a character.
STARTS = (b"", b"\xc3", b"\xe4", b"\xe4\xb8", b"\xf0", b"\xf0\x9f", b"\xf0\x9f\x98")
ENDS = (b"", b"\xa0", b"\x80", b"\xa0\xa0", b"\x80\x80", b"\xa0\xa0\xa0")


class Anatomy:
    """It runs the pipeline's own stages, never second copies.

    `merge(split(normalize(text)))` is what the reference gives for the text.
    """

    def __init__(self, pipeline: Pipeline, parse_special: bool) -> None:
        self._pipeline, self._parse_special = pipeline, parse_special
        added = pipeline.all_added_tokens
        self._added = TokenFinder(added)
        stages = pipeline.pre_tokenizers[len(pipeline.markers) :]
        splitters = [stage for stage in stages if isinstance(stage, Splitter)]
        end = max((at + 1 for at, s in enumerate(stages) if isinstance(s, Splitter)), default=0)
        self._splitting, self._respelling = stages[:end], stages[end:]
        self.encoding = next((s.encoding for s in stages if isinstance(s, ByteLevel)), "utf-8")
        self._decoders = [stage for stage in pipeline.decoders if isinstance(stage, EachPiece)]
        self._surfaces: dict[int, bytes] = {}

        self.added_tokens = {t.id: t.piece for t in added if t.id is not None} | {
            id_: piece for piece, id_ in pipeline.special_tokens.items()
        }
        """The spelling of each, special or not, by its id."""
        unknown = pipeline.model.fallback.unknown
        self.unknown_id = unknown.id if unknown else None
        self.splits_letters = any(stage.splits_letters for stage in splitters)
        self.has_unicode_classes = any(stage.has_unicode_classes for stage in splitters)

    def normalize(self, text: str) -> str:
        segments = self._pipeline.marked_segments(Segment.of(text), self._parse_special)
        return "".join(segment.text for segment in segments)

    def last_to_change(self, text: str) -> str | None:
        """Name the last normalizer that changes more of the text than its spacing."""
        found: str | None = None
        for stage in self._pipeline.normalizers:
            before, text = text, stage.normalize(text)
            if _unspaced(before) != _unspaced(text):
                found = stage.class_ if isinstance(stage, EachOf) else type(stage).__name__
        return found

    def plain(self, text: str) -> bytes:
        """Return a part of a text as its pieces would spell it, if it had any."""
        return _unspaced(self.normalize(text)).encode(self.encoding, "replace")

    def split(self, normalized: str) -> list[str]:
        """Return words that, joined, are the normalized text again.

        So an added token is a word here, and so is what the pre-tokenizers remove.
        """
        bounds = {0, len(normalized)}
        whole = Segment.of(normalized, traced=True)
        for start, end, token in self._added.find(normalized, self._parse_special):
            bounds |= {start, end}
            for word in () if token else pre_tokenize([whole.slice(start, end)], self._splitting):
                bounds.update(word.origin(0, len(word.text)))
        return [normalized[start:end] for start, end in pairwise(sorted(bounds))]

    def merge(self, words: Sequence[str]) -> list[int]:
        """Return the ids of these words, whether or not `split` would give them."""
        ids: list[int] = []
        waiting: list[Segment] = []
        for word in words:
            token = self._added.by_text.get(word)
            if token and token.id is not None and (self._parse_special or not token.special):
                ids += *self._ids_of(waiting), token.id
                waiting = []
            elif parts := pre_tokenize([Segment.of(word, traced=True)], self._splitting):
                kept = (word[slice(*part.origin(0, len(part.text)))] for part in parts)
                waiting.append(Segment("".join(kept)))
        return ids + self._ids_of(waiting)

    def _ids_of(self, words: Sequence[Segment]) -> list[int]:
        ids = []
        for token in self._pipeline.tokens_of_words(pre_tokenize(words, self._respelling)):
            if token.id is None:
                raise self._pipeline.model.missing(token.piece)
            ids.append(token.id)
        return ids

    def piece(self, id_: int) -> str | None:
        """Return the vocabulary's spelling of an id, if it has the id."""
        return self._pipeline.piece_of.get(id_)

    def surface(self, id_: int) -> bytes:
        """Return the text that an id stands for, without marks such as `##`."""
        if id_ not in self._surfaces:
            self._surfaces[id_] = b"" if self.piece(id_) is None else self._spelled(id_)
        return self._surfaces[id_]

    def _spelled(self, id_: int) -> bytes:
        pipeline = self._pipeline
        piece = pipeline.piece_of[id_]
        fragment: Fragment = pipeline.fragment_of(id_) or piece
        if isinstance(fragment, str):
            fragment = pipeline.model.without_affixes(fragment)
        for decoder in self._decoders:
            if isinstance(fragment, str):
                fragment = decoder.surface(fragment)
        return fragment if isinstance(fragment, bytes) else fragment.encode(errors="replace")

    @lazy
    def marks_continuations(self) -> bool:
        """Whether a piece itself says that it starts no word, as by `##`."""
        return any(map(self._pipeline.model.continues_word, self._pipeline.model.vocab))

    def parts_words(self, id_: int) -> bool:
        """Whether a word starts with this id's piece, or within it."""
        if self.marks_continuations:
            return not self._pipeline.model.continues_word(self.piece(id_) or "")
        return b" " in self.surface(id_)

    @lazy
    def examples(self) -> Mapping[str, str]:
        """For each ordinary piece, a text that it occurs in. The lowest id is first."""
        pipeline = self._pipeline
        texts = {}
        for id_ in sorted(pipeline.piece_of.keys() - pipeline.special_tokens.values()):
            piece = pipeline.piece_of[id_]
            # A piece that continues a word needs a word to continue.
            opening = "q" if pipeline.model.continues_word(piece) else ""
            texts[piece] = opening + self._text_with(self.surface(id_))
        return {piece: text for piece, text in texts.items() if text}

    def _text_with(self, data: bytes) -> str:
        if "\ufffd" not in (text := data.decode(self.encoding, "replace")):
            return text
        for start, end in product(STARTS, ENDS):
            with suppress(UnicodeDecodeError):
                return (start + data + end).decode(self.encoding)
        return text

    def hard_texts(self) -> Iterator[str]:
        """Yield the stages' own traps by turns, such as this model's ties. It may never end."""
        sources = [stage.hard_texts(self.examples) for stage in self._pipeline.stages]
        return filter(None, chain.from_iterable(zip_longest(*sources)))


def _unspaced(text: str) -> str:
    return text.replace(SPACE_MARK, "").replace(" ", "")
