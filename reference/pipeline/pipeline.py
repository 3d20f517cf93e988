"""The stages in their order, and how a text goes through them."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain, count, takewhile

from ..algorithms.added_tokens import AddedToken
from ..fork_safety import lazy
from .added_tokens import AddedTokens
from .cutting import CutRule
from .decoders import Decoder, Fragment
from .models import Model
from .normalizers import Normalizer
from .post_processors import PostProcessor
from .pre_tokenizers import EachWord, PreTokenizer, Split, pre_tokenize
from .segment import Segment
from .stage import Stage
from .template import Template
from .tokens import Entry, Token


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Pipeline:
    added_tokens: AddedTokens = field(default_factory=AddedTokens)
    normalizers: tuple[Normalizer, ...] = ()
    normalized_tokens: AddedTokens = field(default_factory=AddedTokens)
    """The added tokens that are looked for in normalized text."""
    pre_tokenizers: tuple[PreTokenizer, ...] = ()
    model: Model
    post_processors: tuple[PostProcessor, ...] = ()
    template: Template = field(default_factory=Template)
    decoders: tuple[Decoder, ...] = ()

    printed: Mapping[int, Fragment] = field(default_factory=dict)
    """What the decoders are given for an id, where that is not its piece."""
    reserved: tuple[Entry, ...] = ()
    """Entries that no stage gives, but that can be decoded."""
    special_tokens: Mapping[str, int] = field(default_factory=dict)
    eos_id: int | None = None
    takes_surrogates: bool = False
    """Whether a text may hold half of a UTF-16 pair, which has no UTF-8."""

    # ---- Encoding

    def tokens(
        self,
        text: str,
        *,
        parse_special: bool = False,
        add_special: bool = False,
        traced: bool = False,
    ) -> list[Token]:
        """Run all the stages. If `traced`, each token's start and end are places in `text`."""
        tokenize = cache(self.model.tokenize)  # most words of a long text come more than once
        tokens: list[Token] = []
        numbers = count()
        for segment in self.segments(Segment.of(text, traced=traced), parse_special):
            if segment.token:
                whole = Token(*segment.token, 0, len(segment.text))
                tokens += _placed([whole], segment, next(numbers))
            else:
                words = pre_tokenize([segment], self.pre_tokenizers)
                tokens += self.tokens_of_words(words, tokenize, numbers)
        return self.template.around(tokens, len(text)) if add_special else tokens

    def segments(self, text: Segment, parse_special: bool) -> Iterator[Segment]:
        """Yield the added tokens, and the normalized text between them."""
        for segment in self.added_tokens.apply(text, parse_special):
            if segment.token:
                yield segment
            else:
                normalized = segment.edited(stage.edits for stage in self.normalizers)
                yield from self.normalized_tokens.apply(normalized, parse_special)

    def tokens_of_words(
        self,
        words: Iterable[Segment],
        tokenize: Callable[[str], list[Token]] | None = None,
        numbers: Iterable[int] | None = None,
    ) -> list[Token]:
        """Run the model and the post-processors on the words of one segment."""
        tokenize = tokenize or self.model.tokenize
        tokens: list[Token] = []
        for word, number in zip(words, numbers or count(), strict=False):
            tokens += _placed(tokenize(word.text), word, number)
        for stage in self.post_processors:
            tokens = stage.apply(tokens)
        return tokens

    @lazy
    def for_tracing(self) -> "Pipeline":
        """A pipeline with the same ids, whose word ids are also those that the model's file means.

        A few files split at digits after `ByteLevel`. The reader moves that split before it, which
        changes no id but can change the words, so here it moves back. See Split.follows_bytes.
        """
        stages = self.pre_tokenizers
        for at, stage in enumerate(stages):
            if isinstance(stage, Split) and stage.follows_bytes:
                moved = (s.on_spelled_bytes for s in stages[at:-1] if isinstance(s, Split))
                return replace(self, pre_tokenizers=(*stages[:at], stages[-1], *moved))
        return self

    # ---- The vocabulary

    @property
    def all_added_tokens(self) -> tuple[AddedToken, ...]:
        """Those that are looked for in the given text, and then those in normalized text."""
        return *self.added_tokens.tokens, *self.normalized_tokens.tokens

    @lazy
    def other_entries(self) -> list[Entry]:
        """The entries that the model's own vocabulary lacks."""
        entries = [*self.reserved, *self.model.fallback.entries]
        entries += (e for e in (*self.template.before, *self.template.after) if e.piece)
        entries += (Entry(token.piece, token.id) for token in self.all_added_tokens)
        vocab = self.model.vocab
        return [e for e in dict.fromkeys(entries) if e.id is None or vocab.get(e.piece) != e.id]

    @lazy
    def piece_of(self) -> Mapping[int, str]:
        entries = chain(self.other_entries, self.model.vocab.items())
        return {id_: piece for piece, id_ in entries if id_ is not None}

    @lazy
    def id_of(self) -> Mapping[str, int]:
        added = ((token.piece, token.id) for token in self.all_added_tokens)
        entries = chain(self.other_entries, self.model.vocab.items(), added)
        return {piece: id_ for piece, id_ in entries if id_ is not None}

    @lazy
    def special_ids(self) -> frozenset[int]:
        return frozenset(self.special_tokens.values())

    @lazy
    def vocab_size(self) -> int:
        """One more than the highest id."""
        entries = *self.other_entries, *self.template.before, *self.template.after
        others = (id_ for _, id_ in entries if id_ is not None)
        return max(chain(self.model.vocab.values(), others), default=-1) + 1

    def fragment_of(self, id_: int) -> Fragment:
        """Return what the decoders are given for a known id."""
        return self.printed[id_] if id_ in self.printed else self.piece_of[id_]

    # ---- For tools

    @property
    def stages(self) -> list[Stage]:
        """The stages of encoding, in order."""
        first = self.added_tokens, *self.normalizers, self.normalized_tokens
        return [*first, *self.pre_tokenizers, self.model, *self.post_processors]

    @property
    def markers(self) -> tuple[PreTokenizer, ...]:
        """The pre-tokenizers that change a segment before any has split it, as by adding `▁`."""
        return tuple(takewhile(lambda stage: isinstance(stage, EachWord), self.pre_tokenizers))

    def marked_segments(self, text: Segment, parse_special: bool) -> Iterator[Segment]:
        """Like `segments`, with the markers applied. This is "the normalized text" to a user."""
        for segment in self.segments(text, parse_special):
            yield from [segment] if segment.token else pre_tokenize([segment], self.markers)

    def cut_rule(self, *, parse_special: bool) -> CutRule | None:
        """Return where a long text may be cut. See cutting.py."""
        return self._rule_from(self.model.cut_rule(), parse_special)

    def prefix_rule(self, *, parse_special: bool) -> CutRule | None:
        """Return where the ids before a cut are the same, whatever happens to those after it."""
        return self._rule_from(self.model.prefix_rule(), parse_special)

    def _rule_from(self, rule: CutRule | None, parse_special: bool) -> CutRule | None:
        """Extend the model's rule back to the given text. A None from any stage allows no cut."""
        for pre_tokenizer in reversed(self.pre_tokenizers):
            rule = pre_tokenizer.cut_rule(rule)
        for post_processor in self.post_processors:
            rule = rule and post_processor.cut_rule(rule, self)
        rule = rule and self.normalized_tokens.cut_rule(rule, parse_special)
        for normalizer in reversed(self.normalizers):
            rule = rule and normalizer.cut_rule(rule)
        return rule and self.added_tokens.cut_rule(rule, parse_special)


def _placed(tokens: list[Token], word: Segment, number: int) -> list[Token]:
    """Turn places in a traced word into places in the text."""
    if not word.origins:
        return tokens
    return [Token(t.piece, t.id, *word.origin(t.start, t.end), number) for t in tokens]
