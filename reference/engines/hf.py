"""A tokenizer.json from end to end.

1. Cut out the added tokens that are matched as they are written.
2. Normalize each stretch between them.
3. Cut out the added tokens that are matched in normalized text.
4. Mark the spaces of each stretch that is left, and give it its prefix.
5. Split it into words.
6. Cover each word with pieces, by BPE, WordPiece or the unigram model.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from ..algorithms.delimit import Split
from ..algorithms.flagged_tokens import FlaggedTokens
from ..algorithms.join_pieces import Decoder, Joiner
from ..algorithms.rewrite import Step, edited
from ..fork_safety import lazy
from .base import Engine, Ids, check_text, ids_among
from .hf_words import Bpe, WordModel


class Stretch(NamedTuple):
    text: str
    origins: Sequence[tuple[int, int]] = ()
    """If wanted: for each character, which ones of the given text it came from."""
    token: str | None = None
    """The piece of the added token that this is, if it is one."""

    def part(self, start: int, end: int, token: str | None = None) -> "Stretch":
        return Stretch(self.text[start:end], self.origins[start:end], token)

    def origin(self, start: int, end: int) -> tuple[int, int]:
        if start < end:
            return self.origins[start][0], self.origins[end - 1][1]
        place = self.origins[start - 1][1] if start else self.origins[0][0]
        return place, place

    def rewritten(self, steps: Iterable[Step], traced: bool) -> "Stretch":
        stretch = self
        for step in steps:
            edits = list(step.edits(stretch.text))
            origins: list[tuple[int, int]] = []
            done = 0
            for start, end, new in edits if traced else ():
                origin = (stretch if stretch.text else self).origin(start, end)
                origins += [*stretch.origins[done:start], *[origin] * len(new)]
                done = end
            stretch = Stretch(edited(stretch.text, edits), [*origins, *stretch.origins[done:]])
        return stretch


@dataclass(frozen=True)
class HfModel:
    raw_tokens: FlaggedTokens
    normalizers: tuple[Step, ...]
    normalized_tokens: FlaggedTokens
    first_markers: tuple[Step, ...]
    """For a stretch that opens the text."""
    later_markers: tuple[Step, ...]
    splits: tuple[Split, ...]
    words: WordModel
    decoder: Decoder | None
    """None for a byte-level model, whose pieces are bytes."""
    added: Mapping[str, int]
    """The id of each added token. The vocabulary may have it too."""
    printed: Mapping[int, str]
    """What decoding takes for an added token's piece."""
    parse_special: bool = False

    def stretches(self, text: str, traced: bool = False) -> Iterator[Stretch]:
        """Do the first four steps. With `traced`, the stretches have their origins."""
        check_text(text)
        text.encode()  # refuses a lone surrogate
        whole = Stretch(text, [(at, at + 1) for at in range(len(text))] if traced else ())
        for raw in self.raw_tokens.cut(text, self.parse_special):
            if raw.token is not None:
                yield whole.part(*raw)
                continue
            normalized = whole.part(*raw).rewritten(self.normalizers, traced)
            for part in self.normalized_tokens.cut(normalized.text, self.parse_special):
                markers = self.first_markers if raw.start == part.start == 0 else self.later_markers
                stretch = normalized.part(*part)
                yield stretch.rewritten(markers, traced) if part.token is None else stretch

    def split(self, text: str) -> list[str]:
        words = [text] if text else []
        for split in self.splits:
            words = [part for word in words for part in split.words(word)]
        return words

    def id_of(self, piece: str) -> int:
        return self.added[piece] if piece in self.added else self.words.vocab[piece]

    @lazy
    def piece_of(self) -> Mapping[int, str]:
        return {id_: piece for ids in (self.words.vocab, self.added) for piece, id_ in ids.items()}

    def printed_piece(self, id_: int) -> str:
        return self.printed[id_] if id_ in self.printed else self.piece_of[id_]

    def bytes_of(self, id_: int) -> bytes:
        """For a byte-level model."""
        assert isinstance(self.words, Bpe)
        piece = self.piece_of[id_]
        in_vocab = piece in self.words.vocab
        return self.words.bytes_of(piece) if in_vocab else self.printed[id_].encode()

    def known_ids(self, ids: Ids) -> list[int]:
        return ids_among(self.piece_of, ids)


class HfEngine(Engine):
    def __init__(self, model: HfModel) -> None:
        self.model = model

    def parsing_special(self) -> Self:
        return type(self)(replace(self.model, parse_special=True))

    def pieces(self, text: str) -> list[str]:
        model = self.model
        pieces = []
        for stretch in model.stretches(text):
            if stretch.token is not None:
                pieces.append(stretch.token)
                continue
            for word in model.split(stretch.text):
                pieces += [covered.piece for covered in model.words.cover(word)]
        return pieces

    def encode(self, text: str) -> list[int]:
        return [self.model.id_of(piece) for piece in self.pieces(text)]

    def decode(self, ids: Ids, errors: str = "replace") -> str:
        model = self.model
        known = model.known_ids(ids)
        if model.decoder is None:
            return b"".join(map(model.bytes_of, known)).decode(errors=errors)
        joiner = Joiner(model.decoder)
        return "".join(joiner.push(model.printed_piece(id_)) for id_ in known) + joiner.flush()
