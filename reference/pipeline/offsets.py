"""The offsets of `tokenizers` 0.2x, which transformers gives its users. They are not our spans.

There each new character stands for exactly one old one, so an added `▁` shares the span of the
first letter, and a composed `é` covers only its `e`. An added token covers the whitespace that it
swallows. `with_offsets` swaps in stages that say so, and the usual tracing then does the rest.

>>> from .models import WordLevelModel
>>> from .normalizers import UnicodeForm
>>> plain = Pipeline(normalizers=(UnicodeForm("NFC"),), model=WordLevelModel({"é": 0}))
>>> [each.tokens("e\\u0301", traced=True)[0].end for each in (plain, with_offsets(plain))]
[2, 1]
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate

from ..algorithms import unicode_forms
from ..unicode.forms import Form
from .added_tokens import AddedTokens
from .models import BpeModel, Model
from .normalizers import MarkWhitespace, Normalizer, Precompiled, Replace, Strip, UnicodeForm
from .pipeline import Pipeline
from .pre_tokenizers import EachWord, split
from .segment import Edit, Segment, end_to_end
from .tokens import Token

Change = tuple[str, int]
"""A new character, and how many old ones it takes the place of."""


def with_offsets(pipeline: Pipeline) -> Pipeline:
    """Return a pipeline with the same ids, whose spans are those offsets before any trimming."""
    model = pipeline.model
    if isinstance(model, BpeModel) and not (model.fallback.entries or model.looks_up_last):
        model = _EndToEnd(model.vocab, model)
    return replace(
        pipeline,
        added_tokens=_swallowing(pipeline.added_tokens),
        normalizers=tuple(map(_ByCharacter, pipeline.normalizers)),
        normalized_tokens=_swallowing(pipeline.normalized_tokens),
        pre_tokenizers=tuple(
            replace(s, normalizer=_ByCharacter(s.normalizer)) if isinstance(s, EachWord) else s
            for s in with_whitespace_split(pipeline).pre_tokenizers
        ),
        model=model,
    )


def with_whitespace_split(pipeline: Pipeline) -> Pipeline:
    """T5's whitespace does not become a word's `▁` there. It is dropped, and a new `▁` is added."""
    match pipeline.pre_tokenizers:
        case (EachWord(Strip()), EachWord(MarkWhitespace(mark)), EachWord(_, False), *rest):
            if rest[:1] == [split.Split.before(mark)]:
                marking = EachWord(Replace(" ", mark)), pipeline.pre_tokenizers[2]
                return replace(pipeline, pre_tokenizers=(split.WHITESPACE, *marking, *rest))
    return pipeline


# ---- Normalizers


@dataclass(frozen=True)
class _ByCharacter(Normalizer):
    """Another normalizer's work, in edits that each replace one character."""

    stage: Normalizer

    def edits(self, text: str) -> list[Edit]:
        if not text:
            return list(self.stage.edits(text))
        match self.stage:
            case UnicodeForm():
                became = _spread(_by_form(text, self.stage.form), len(text))
            case Precompiled():
                became = _spread(_by_map(text, self.stage), len(text))
            case _:
                became = _by_edits(text, self.stage)
        return [Edit(at, at + 1, new) for at, new in enumerate(became) if new != text[at]]


def _by_edits(text: str, stage: Normalizer) -> list[str]:
    """New text goes to the last character that it replaces, or else to a neighbour."""
    became, prefix = list(text), ""
    for start, end, new in stage.edits(text):
        became[start:end] = [""] * (end - start)
        if end:
            became[end - 1] += new
        else:
            prefix += new
    became[0] = prefix + became[0]
    return became


def _spread(changes: list[Change], length: int) -> list[str]:
    """A character goes to the first old one that it takes, or else to the last that was taken."""
    became, taken = [""] * length, 0
    for character, count in changes:
        became[taken if count else max(taken - 1, 0)] += character
        taken += count
    return became


def _by_form(text: str, form: Form) -> list[Change]:
    """The first character of a decomposition takes the old one, wherever it is then moved."""
    classes = unicode_forms.combining_classes(form)
    parts = (unicode_forms.decompose(character, form) for character in text)
    decomposed = [(c, int(at == 0)) for part in parts for at, c in enumerate(part)]
    marks = [classes.get(ord(character), 0) for character, _ in decomposed]
    runs = accumulate(mark == 0 for mark in marks)
    ordered = sorted(zip(runs, marks, decomposed, strict=True), key=lambda each: each[:2])
    changes: list[Change] = []
    starter, last_mark = None, 0
    for _, mark, (character, count) in ordered:
        if form.composes and starter is not None:
            reaches = starter == len(changes) - 1 or last_mark < mark
            first, taken = changes[starter]
            if reaches and (joined := unicode_forms.composite(form, first, character)):
                changes[starter] = joined, taken + count
                continue
        starter, last_mark = starter if mark else len(changes), mark
        changes.append((character, count))
    return changes


def _by_map(text: str, stage: Precompiled) -> list[Change]:
    """Where a rule shortens the text, the last new character also takes the dropped ones.

    At the start of a text there is none to take them, so all later offsets come out too early.
    """
    changes: list[Change] = []
    done = 0
    for start, end, new in (*stage.edits(text), Edit(len(text), len(text), "")):
        changes += ((character, 1) for character in text[done:start])
        changes += ((character, int(at < end)) for at, character in enumerate(new, start))
        if changes and (dropped := end - start - len(new)) > 0:
            changes[-1] = changes[-1][0], changes[-1][1] + dropped
        done = end
    return changes


# ---- Added tokens and models


class _Swallowing(AddedTokens):
    """A token's origin has the whitespace that it swallows."""

    def apply(self, segment: Segment, parse_special: bool) -> list[Segment]:
        return self.parted(segment, self.finder.find(segment.text, parse_special, widely=True))


def _swallowing(stage: AddedTokens) -> AddedTokens:
    if stage.strips_afterwards or stage.near_misses:
        return stage
    return _Swallowing(stage.tokens, older=stage.older)


@dataclass(frozen=True, eq=False, repr=False)
class _EndToEnd(Model):
    """Its pieces follow one another in the word's UTF-8, as if no character had been dropped."""

    model: BpeModel

    def tokenize(self, word: str) -> list[Token]:
        tokens = self.model.tokenize(word)
        return tokens if self.model.whole_word(word) else list(self._placed(tokens, word))

    def _placed(self, tokens: list[Token], word: str) -> Iterator[Token]:
        owner = [at for at, character in enumerate(word) for _ in character.encode()]
        texts = (self.model.without_affixes(token.piece).encode() for token in tokens)
        for token, (start, end) in zip(tokens, end_to_end(texts), strict=True):
            first, last = (owner[min(at, len(owner) - 1)] for at in (start, end - 1))
            yield token._replace(start=first, end=last + 1)

    def missing(self, piece: str) -> Exception:
        return self.model.missing(piece)
