"""Normalizers in C: csrc/normalizers/."""

from collections.abc import Sequence

from ...reference.algorithms import normalize
from ...reference.algorithms.byte_alphabet import ALPHABET
from ...reference.algorithms.character_map import CharacterMap
from ...reference.pipeline import normalizers
from ..core import CStage, Tables, utf8_strings
from . import character_tables
from .in_python import NoTwinError, in_python
from .short_marks import MarkAsSpace
from .spelling import Spelling
from .splits.tables import pattern_tables

RUN_OF_SPACES = " {2,}"  # with which converted SentencePiece models collapse spaces


def compile_normalizers(
    stages: Sequence[normalizers.Normalizer], spelling: Spelling = Spelling.PLAIN
) -> list[CStage]:
    """A stage that has no twin runs in Python, and the others in C."""
    chain, causes = [], []
    for stage in stages:
        try:
            chain.append(twin_of(stage, spelling))
        except NoTwinError:
            chain.append(_in_python([stage], cause=stage))
            causes.append(stage)
    if not causes:
        return chain
    # An empty text goes neither into Python nor out of it. So where a stage makes something of an
    # empty text, as the pattern `x*` does, all the stages up to it must run on the same side.
    count = max((n for n, stage in enumerate(stages, start=1) if stage.normalize("")), default=0)
    if causes[0] in stages[:count]:
        return [_in_python(stages[:count], causes[0]), *chain[count:]]
    return chain


def _in_python(stages: Sequence[normalizers.Normalizer], cause: normalizers.Normalizer) -> CStage:
    return in_python(lambda segment, _: [segment.edited(stage.edits for stage in stages)], cause)


def twin_of(stage: normalizers.Normalizer, spelling: Spelling = Spelling.PLAIN) -> CStage:
    match stage:
        case normalizers.Replace(old, new):
            return CStage("replace", {"old": old, "new": new})
        case normalizers.ReplacePattern(pattern, new) if pattern.source == RUN_OF_SPACES:
            return CStage("replace_spaces", {"new": new})
        case normalizers.ReplacePattern(pattern, new) if pattern.program:
            return CStage("replace_pattern", pattern_tables(pattern) | {"new": new})
        case normalizers.Prepend(prefix, unless_there):
            return CStage("prepend", {"prefix": prefix, "unless_there": unless_there})
        case normalizers.Strip(left, right):
            return CStage("strip", {"left": left, "right": right})
        case normalizers.MarkWhitespace(mark) if len(mark) == 1:
            written = " " if isinstance(stage, MarkAsSpace) else mark
            return CStage("mark_whitespace", {"mark": mark, "written": written})
        case normalizers.SpellBytes():
            return CStage("spell_bytes", {"alphabet": utf8_strings(ALPHABET)})
        case normalizers.EachOf():
            return CStage("characters", character_tables.each_of_tables(stage))
        case normalizers.Lowercase(version):
            return CStage("characters", character_tables.lowercase_tables(version))
        case normalizers.UnicodeForm():
            return CStage("unicode_form", character_tables.form_tables(stage.form))
        case normalizers.Precompiled(rules):
            classes = character_tables.grapheme_table()
            return CStage("precompiled", {"classes": classes, **_map_tables(rules)})
        case normalizers.SentencePieceNormalizer(settings):
            short_marks = {"short_marks": spelling is Spelling.SHORT_MARKS}
            return CStage("sentencepiece", {**sentencepiece_tables(settings), **short_marks})
    raise NoTwinError(stage)


def sentencepiece_tables(settings: normalize.Normalizer) -> Tables:
    return {
        "symbols": utf8_strings(settings.symbols),
        "add_space": settings.add_space,
        "add_at_end": settings.add_at_end,
        "collapse_spaces": settings.collapse_spaces,
        "mark_spaces": settings.mark_spaces,
        **(_map_tables(settings.rules) if settings.rules else {}),
    }


def _map_tables(rules: CharacterMap) -> Tables:
    return {"units": rules.units, "replacements": rules.replacements}
