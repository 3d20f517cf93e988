"""Where a document can be cut without changing its ids. Each kind has a case in `rule_for`.

A rule judges two neighbouring characters, `a` and `b`. It may allow the cut between them only if,
for every text `x` before and `y` after,

    encode(x + a + b + y) == encode(x + a) + rest(a, b + y)

where `rest` does not depend on `x`. An empty `x` shows how to get `rest`: encode `a + b + y`, and
drop the ids of `a` alone. So each part repeats the last character of the part before, and whatever
a model puts in front of a text, a prefix space or a dummy prefix, is dropped with that character.
A kind with no case is never cut. tests/test_corpus_cuts.py holds every kind's rule to the equation.

>>> from .. import load
>>> may_cut = rule_for(load("demo-bpe"), parse_special=False)
>>> may_cut("o", " "), may_cut("o", ","), may_cut("o", "n"), may_cut(" ", "n"), may_cut("'", "s")
(True, True, False, False, False)
"""

from collections.abc import Callable, Collection, Iterable
from itertools import pairwise

from ..algorithms.jieba_cut import BLOCK
from ..algorithms.normalize import SPACE_MARK
from ..algorithms.split import GPT2, SAPNOUS
from ..engines.byte_bpe import ByteBpeModel
from ..engines.cpm import STAND_INS, CpmEngine, CpmModel
from ..engines.sentencepiece import PieceType, SentencePieceModel
from ..formats.sapnous_files import read_saved
from ..mirrors.sapnous.cutting import _near_misses
from ..tokenizer import Tokenizer
from .hf_cuts import hf_rule
from .jieba_edits import has_stock_blocks
from .map_characters import MapCharacters

Rule = Callable[[str, str], bool]


def rule_for(tokenizer: Tokenizer, *, parse_special: bool) -> Rule | None:
    """Return the tokenizer's rule, or None if no cut is known to be safe."""
    special = frozenset(tokenizer.special_tokens)
    parsed = special if parse_special else frozenset()
    match tokenizer.kind, tokenizer._model.core:
        case "byte-bpe", ByteBpeModel() as model:
            return clear_of(parsed, _byte_bpe(model))
        case "cpm", CpmModel() as model:
            return clear_of(parsed, _cpm(model))
        case "sentencepiece", SentencePieceModel() as model:
            return clear_of(parsed, _sentencepiece(model))
        case "hf", _:
            return hf_rule(tokenizer._engine_for(parse_special).model, clear_of)
        case "sapnous", ByteBpeModel() as model:
            # Its tokens also swallow whitespace, which stops at `a` under the rule for byte BPE.
            saved = read_saved(tokenizer._files)
            added = frozenset(filter(None, saved.cut_out))
            slips = not (tokenizer._corrected or saved.corrected) and any(_near_misses(added))
            return None if slips else clear_of(special | added, _byte_bpe(model))
    return None


def clear_of(tokens: Collection[str], rule: Rule | None) -> Rule | None:
    """Keep an engine's rule away from the tokens that are taken out before it sees the text."""
    if rule is None:
        return None
    # If no token holds `ab` or ends with `a`, then no match covers `a`, whatever surrounds it. The
    # same tokens are found on each side, and `a` lies in a stretch that the engine is given.
    inside, last = _pairs_in(tokens), {token[-1:] for token in tokens}
    return lambda a, b: a not in last and (a, b) not in inside and rule(a, b)


def _byte_bpe(model: ByteBpeModel) -> Rule | None:
    # Words are merged apart, so it is enough that the words stay the same. Unless `a` is whitespace
    # or an apostrophe, a word can hold `ab` only if both are of one class, and then the pattern
    # keeps `ab` together. Otherwise a word ends at `a`. The pattern never looks behind, and looks
    # ahead only from whitespace, by one character, so neither side's words depend on the other.
    if model.pattern not in (GPT2, SAPNOUS):
        return None
    return lambda a, b: not a.isspace() and a != "'" and len(model.pattern.split(a + b)) == 2


def _cpm(model: CpmModel) -> Rule | None:
    # jieba reads each block apart, and a character outside the blocks is a word, or ends CRLF. So
    # the words stay the same, and WordPiece sees one word at a time. The space filter judges a
    # space by its two neighbours. The last piece of `a` is no space, so it shields the left side,
    # and the right side sees only whether that piece is Chinese, which `a` decides.
    if model.words == "whole" or (model.words == "jieba" and not has_stock_blocks()):
        return None
    pieces_of = CpmEngine(model).word_pieces
    space = None if model.space_id is None else model.piece_of.get(model.space_id)

    def allows(a: str, b: str) -> bool:
        if a == "\r" or BLOCK.match(a):
            return False
        words = [a, "\r\n"] if a == "\n" else [a]
        return all(space not in pieces_of(word.translate(STAND_INS)) for word in words)

    return allows


def _sentencepiece(model: SentencePieceModel) -> Rule | None:
    # Unigram has no cuts: its sums are rounded, so a close call depends on the score of all the
    # text before it. An unused piece falls apart as it was last made, anywhere in the text. And a
    # space that is added at the end would be added to every part.
    normalizer = model.normalizer
    if (
        model.algorithm not in ("bpe", "char")
        or any(len(piece) > 1 for piece in model.ids_of_type(PieceType.UNUSED))
        or (normalizer.add_space and normalizer.add_at_end)
    ):
        return None
    inside = _pairs_in(model.vocab)
    mapped = MapCharacters(normalizer.rules) if normalizer.rules else None
    space = SPACE_MARK if normalizer.mark_spaces else " "

    # No rule and no user-defined symbol reaches across, so both sides are normalized apart, and `a`
    # and `b` stay as they are. `a` is no space, so collapsing and trimming stop at it. No piece
    # holds the pair, so no merge joins the sides, and each side's merges keep their order. Unknown
    # neighbours would share an id, so `a` must be known, or the model must fall back on bytes.
    def allows(a: str, b: str) -> bool:
        return (
            a not in (" ", SPACE_MARK)
            and inside.isdisjoint([(a, b), (a, b.replace(" ", space))])
            and (model.byte_fallback or a in model.vocab)
            and not (mapped and (mapped.may_end_rule(a) or mapped.may_be_in_rule(b)))
        )

    return allows


def _pairs_in(texts: Iterable[str]) -> set[tuple[str, str]]:
    return {pair for text in texts for pair in pairwise(text)}
