"""The stages around a model that is yet to be trained: how text becomes words, and comes back."""

import re
from dataclasses import dataclass, replace

from ..algorithms.normalize import SPACE_MARK
from ..algorithms.wordpiece import PREFIX
from ..fork_safety import lazy
from ..formats.tokenizer_json.decoders import FROM_BYTES
from ..patterns import Pattern
from ..pipeline import Entry, Pipeline, Segment, decoders
from ..pipeline.models import Fallback, WordLevelModel
from ..pipeline.normalizers import (
    MarkWhitespace,
    Normalizer,
    Precompiled,
    Prepend,
    Replace,
    ReplacePattern,
    SentencePieceNormalizer,
    SpellBytes,
    Strip,
    UnicodeForm,
    bert_normalizers,
)
from ..pipeline.normalizers.versions import as_newer
from ..pipeline.pre_tokenizers import (
    BERT,
    ByteLevel,
    EachWord,
    PreTokenizer,
    Split,
    patterns,
    pre_tokenize,
)

MARK_SPACES = Replace(" ", SPACE_MARK)
AS_T5 = (
    EachWord(Strip(left=True, right=True)),
    EachWord(MarkWhitespace(SPACE_MARK)),
    EachWord(Prepend(SPACE_MARK, unless_there=True)),
    Split.before(SPACE_MARK),
)


@dataclass(frozen=True)
class Stages:
    normalizers: tuple[Normalizer, ...]
    pre_tokenizers: tuple[PreTokenizer, ...]
    falls_back_on_bytes: bool = False

    @property
    def on_bytes(self) -> bool:
        return ByteLevel() in self.pre_tokenizers

    def words(self, text: str) -> list[str]:
        normalized = Segment.of(text).edited(stage.edits for stage in self.normalizers)
        words = pre_tokenize([normalized] if text and normalized.text else [], self.pre_tokenizers)
        return [word.text for word in words]

    def as_pipeline(self) -> Pipeline:
        """Return one that gives an id for each word, and so may be cut only between words."""
        model = WordLevelModel({}, fallback=Fallback(Entry("word", 0)))
        return Pipeline(
            normalizers=self.normalizers, pre_tokenizers=self.pre_tokenizers, model=model
        )

    # Stages can mark and split at spaces in many ways, so these three are found by trying.

    @lazy
    def space(self) -> str:
        """What a space between two words becomes, such as `▁`. It is "" if it is dropped."""
        found = re.search("a(.*)b", "".join(self.words("a b")))
        return found[1] if found else ""

    @property
    def adds_space(self) -> bool:
        return bool(self.space) and "".join(self.words("a")).startswith(self.space)

    def split_at_spaces(self) -> "Stages":
        """Llama has no pre-tokenizer. Whole texts would be its words, and would never recur."""
        if len(self.words("a b")) > 1 or not self.space:
            return self
        space = " " if self.on_bytes else self.space
        runs = Pattern(f"(?:{Pattern.literal(space).source})+")
        split = Split(runs, "MergedWithNext")
        at = len(self.pre_tokenizers) - self.on_bytes  # ByteLevel stays last
        before, after = self.pre_tokenizers[:at], self.pre_tokenizers[at:]
        return replace(self, pre_tokenizers=(*before, split, *after))

    def decoders(self, algorithm: str) -> tuple[decoders.Decoder, ...]:
        if self.on_bytes:
            return FROM_BYTES
        if algorithm == "wordpiece" and not self.space:
            return (decoders.JoinWordPieces(PREFIX, cleanup=False),)
        if not (self.space or self.falls_back_on_bytes):
            return (decoders.JoinWithSpaces(),)  # nothing shows which pieces start a word
        chain: list[decoders.Decoder] = []
        if algorithm == "wordpiece":
            chain.append(decoders.NormalizeEach(ReplacePattern(Pattern(rf"\A{PREFIX}"), "")))
        if self.space not in ("", " "):
            chain.append(decoders.NormalizeEach(Replace(self.space, " ")))
        if self.falls_back_on_bytes:
            chain += decoders.ByteFallback(), decoders.Utf8("whole run")
        if self.adds_space:
            chain.append(decoders.StripStart(" ", 1))
        return tuple(chain)


USUAL = {
    "bpe": Stages((), (Split(patterns.CL100K), ByteLevel())),
    "wordpiece": Stages(tuple(bert_normalizers(True, True, True, True)), BERT),
    "unigram": Stages((UnicodeForm("NFKC"),), AS_T5),
}


def lent_by(pipeline: Pipeline, algorithm: str) -> Stages:
    """Return the pipeline's own stages, with what the algorithm needs beside them."""
    # The result is a tokenizer.json, and so has the Unicode tables of `tokenizers` 1.0.
    normalizers = tuple(as_newer(s) for stage in pipeline.normalizers for s in _in_steps(stage))
    has_bytes = bool(pipeline.model.fallback.byte_entries) and algorithm != "wordpiece"
    # A split that stood after ByteLevel moves before it, where it suits any vocabulary.
    pre_tokenizers = tuple(
        replace(stage, follows_bytes=False) if isinstance(stage, Split) else stage
        for stage in pipeline.pre_tokenizers
    )
    stages = Stages(normalizers, pre_tokenizers, has_bytes)
    if SpellBytes() in normalizers:
        raise ValueError("cannot train like a model that has ByteLevel as a normalizer")
    if stages.on_bytes and algorithm != "bpe":
        raise ValueError(
            f"cannot train {algorithm} like a byte-level model, since tokenizers 1.0 takes only "
            "BPE after ByteLevel; choose bpe, or another model"
        )
    if algorithm == "wordpiece":
        return stages.split_at_spaces()
    if stages.space:
        return stages
    if stages.on_bytes:
        raise ValueError("cannot train like a byte-level model that drops spaces, as CLIP does")
    # BERT drops the spaces, and only WordPiece's `##` would show the decoder where they were.
    marked = replace(stages, pre_tokenizers=(*AS_T5, *pre_tokenizers))
    return marked if marked.words("a b") == [f"{SPACE_MARK}a", f"{SPACE_MARK}b"] else stages


def _in_steps(stage: Normalizer) -> list[Normalizer]:
    """A tokenizer.json lacks SentencePiece's normalizer, but has a stage for each of its jobs."""
    if not isinstance(stage, SentencePieceNormalizer) or stage.settings.add_at_end:
        return [stage]
    settings = stage.settings
    steps: list[Normalizer] = [Precompiled(settings.rules)] if settings.rules else []
    if settings.collapse_spaces:
        steps += ReplacePattern(Pattern(" {2,}"), " "), ReplacePattern(Pattern(r"\A | \z"), "")
    if settings.add_space:
        steps.append(Prepend(SPACE_MARK if settings.mark_spaces else " "))
    return [*steps, MARK_SPACES] if settings.mark_spaces else steps
