"""Added tokens in C: csrc/added_tokens/."""

from ...reference.pipeline import AddedTokens, Entry
from ...reference.unicode.ranges import by_code_point
from ..core import CStage, lib, uint32s, utf8_strings
from .in_python import in_python
from .numbering import Numbering


def compile_added_tokens(stage: AddedTokens, numbering: Numbering) -> list[CStage]:
    if not (tokens := stage.by_text.values()):
        return []
    pieces = uint32s(numbering.of_entry(Entry(token.piece, token.id)) for token in tokens)
    # To strip afterwards makes no difference unless a token has whitespace at one of its ends.
    strips_tokens = stage.strips_afterwards and any(text != text.strip() for text in stage.by_text)
    if stage.decoys or (strips_tokens and any(token.lstrip or token.rstrip for token in tokens)):
        return [in_python(stage.apply, stage, numbering)]
    flags = bytes(
        token.special * lib.TM_SPECIAL
        | token.single_word * lib.TM_SINGLE_WORD
        | token.lstrip * lib.TM_LSTRIP
        | token.rstrip * lib.TM_RSTRIP
        for token in tokens
    )
    needs_words = any(token.single_word for token in tokens)
    tables = {
        "texts": utf8_strings(stage.by_text),
        "pieces": pieces,
        "flags": flags,
        "word_characters": by_code_point({1: stage.finder.word_characters}) if needs_words else b"",
        "strips_as_python": stage.strips_afterwards,
        "older": stage.older,
    }
    return [CStage("added_tokens", tables)]
