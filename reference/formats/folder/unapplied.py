"""Warning of the settings with which transformers would give other ids than the Pipeline does.

A setting is held against what the pipeline really does, so one that only repeats it is silent.
"""

import warnings
from collections.abc import Iterator, Mapping

from ...pipeline import Entry, Pipeline, Segment
from ...pipeline.models import WordPieceModel
from ...pipeline.normalizers import SentencePieceNormalizer, normalize
from ...pipeline.pre_tokenizers import ByteLevel, EachWord, pre_tokenize
from .settings import FolderSettings
from .tokens import added_tokens_of, user_defined_symbols

GENERIC_CLASSES = ("pretrained", "tokenizersbackend")
"""These take a tokenizer.json as it is."""


def warn_of_unapplied(
    pipeline: Pipeline, settings: FolderSettings, classes: Mapping[str, str], *, is_whole: bool
) -> None:
    """`classes` says what a class does that the reader does not, by the class's name.

    `is_whole` is for a tokenizer.json, whose template transformers takes from no other file.
    """
    found = list(_named_tokens(pipeline, settings))
    if effect := classes.get(settings.class_name):
        found.append((settings.class_key, effect))
    if not (is_whole and settings.class_name in GENERIC_CLASSES):
        found += [*_normalizing(pipeline, settings), *_spacing(pipeline, settings)]
    if not is_whole:
        found += _template(pipeline, settings)
    found += _others(pipeline, settings)
    for key, effect in found:
        value = settings.get(key)
        shown = f"{key}={value!r:.40}" if isinstance(value, str | int) else key
        warnings.warn(
            f"{settings.file_of(key).name} has {shown}, which is not applied; with it, "
            f"transformers {effect}",
            stacklevel=2,
        )


Found = Iterator[tuple[str, str]]
"""Each setting's key, and what it would do."""


def _named_tokens(pipeline: Pipeline, settings: FolderSettings) -> Found:
    # That class names eight tokens, but gives no new id to one that the vocabulary lacks.
    if settings.class_name == "sapnous":
        return
    known = {*added_tokens_of(pipeline), *user_defined_symbols(pipeline)}
    known.update(token.piece for _, token in settings.tokens)  # a clash has had its own warning
    seen = set()
    for key, token in settings.named_tokens():
        if token.piece in known or key in seen:
            continue
        if token.piece not in pipeline.model.vocab:
            seen.add(key)
            yield key, f"gives {token.piece!r:.40} a new id"
        elif key != "eos_token":  # which is applied, and need not be special
            seen.add(key)
            yield key, f"takes {token.piece!r:.40} out of a text as a special token"
    if settings.get("extra_ids") and "<extra_id_0>" not in known and not seen:
        yield "extra_ids", "gives '<extra_id_0>' a new id"


def _normalizing(pipeline: Pipeline, settings: FolderSettings) -> Found:
    def takes_alike(one: str, other: str) -> bool:
        return normalize(one, pipeline.normalizers) == normalize(other, pipeline.normalizers)

    if ByteLevel() in pipeline.pre_tokenizers:  # the classes for these have no such settings
        return
    lowercases = settings.get("do_lower_case")
    if isinstance(lowercases, bool) and lowercases != takes_alike("A", "a"):
        yield "do_lower_case", "lowercases the text" if lowercases else "keeps the text's case"
    if isinstance(pipeline.model, WordPieceModel):
        strips, splits = settings.get("strip_accents"), settings.get("tokenize_chinese_chars")
        if isinstance(strips, bool) and strips != takes_alike("é", "e"):
            yield "strip_accents", "strips accents" if strips else "keeps accents"
        if isinstance(splits, bool) and splits != (" " in normalize("中", pipeline.normalizers)):
            yield "tokenize_chinese_chars", "splits Chinese in another way"
    elif settings.get("keep_accents") is False and not takes_alike("é", "e"):
        yield "keep_accents", "strips accents"


def _spacing(pipeline: Pipeline, settings: FolderSettings) -> Found:
    def adds_space() -> bool:
        markers = [stage for stage in pipeline.pre_tokenizers if isinstance(stage, EachWord)]
        words = pre_tokenize(pipeline.segments(Segment.of("a"), False), markers)
        return any(word.text.startswith((" ", "▁")) for word in words)

    wanted = settings.get("add_prefix_space")
    drops_spaces = isinstance(pipeline.model, WordPieceModel)
    if isinstance(wanted, bool) and not drops_spaces and wanted != adds_space():
        yield "add_prefix_space", f"puts {'a' if wanted else 'no'} space before the text"
    marks_each_segment = any(isinstance(s, SentencePieceNormalizer) for s in pipeline.normalizers)
    if settings.get("legacy") is False and marks_each_segment and adds_space():
        yield "legacy", "puts no space after a special or added token"


def _template(pipeline: Pipeline, settings: FolderSettings) -> Found:
    if isinstance(pipeline.model, WordPieceModel):  # BERT's class sets its template last
        return
    sides: dict[str, tuple[Entry, ...]] = {"bos": pipeline.template.before}
    sides["eos"] = pipeline.template.after
    for name, entries in sides.items():
        key, token = f"add_{name}_token", settings.role(f"{name}_token")
        wanted = settings.get(key)
        if isinstance(wanted, bool) and wanted != bool(entries):
            yield key, f"adds {'the' if wanted else 'no'} {name.upper()} token"
        elif wanted and token and token.piece not in dict(entries):
            yield f"{name}_token", f"adds that in place of {entries[0].piece!r:.40}"


def _others(pipeline: Pipeline, settings: FolderSettings) -> Found:
    around = dict((*pipeline.template.before, *pipeline.template.after))
    if (language := settings.get("src_lang")) and not any(str(language) in p for p in around):
        yield "src_lang", "adds that language's token"
    if settings.class_name == "whisper":
        if settings.get("task") and f"<|{settings.get('task')}|>" not in around:
            yield "task", "adds that task's token"
        if settings.get("language") and not any(len(piece) in (6, 7) for piece in around):
            yield "language", "adds that language's token"  # such as `<|fr|>` or `<|haw|>`
    sampling = settings.get("sp_model_kwargs")
    if isinstance(sampling, dict) and sampling.get("enable_sampling"):
        yield "sp_model_kwargs", "may sample among the ways to split a word"
