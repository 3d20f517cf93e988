"""Each stage of encoding a text, recorded by running the reference's own functions."""

from dataclasses import replace
from functools import singledispatch

from ..algorithms.byte_alphabet import spell
from ..engines import EngineModel
from ..engines.byte_bpe import ByteBpeModel
from ..engines.cpm import CpmEngine, CpmModel
from ..engines.hf import HfModel
from ..engines.sentencepiece import SentencePieceEngine, SentencePieceModel
from ..formats.jieba_files import stock_segmenter
from ..tokenizer import Tokenizer
from .hf import hf_stages
from .matching import wordpiece_tries
from .merging import merges_by_rank, merges_by_score
from .normalizing import normalized_stage
from .paths import jieba_stages, lattice_stage
from .stages import Bar, Stage, Step, bars_of, words_stage

LONGEST_TEXT = 500  # each step draws the text again


def explain(
    tokenizer: Tokenizer, text: str, *, parse_special: bool = False, add_special: bool = False
) -> list[Stage]:
    _check_length("the text", text, LONGEST_TEXT)
    options = {"parse_special": parse_special, "add_special": add_special}
    ids, pieces = tokenizer.encode(text, **options), tokenizer.pieces(text, **options)
    stages: dict[str, Stage] = {}
    model = tokenizer._engine_for(parse_special).model
    for segment in tokenizer._segments(text, parse_special, add_special):
        for stage in stages_of(model, segment) if isinstance(segment, str) else ():
            stages.setdefault(stage.title, replace(stage, steps=[])).steps.extend(stage.steps)
    bars = [
        Bar(*span, piece, detail=str(id_))
        for span, piece, id_ in zip(tokenizer.spans(text, **options), pieces, ids, strict=True)
    ]
    result = Stage("Ids", "Each piece is looked up in the vocabulary.", [Step(text, bars)])
    return [
        *(stage for stage in stages.values() if any(step.cells for step in stage.steps)),
        result,
    ]


def _check_length(name: str, text: str, limit: int) -> None:
    if len(text) > limit:
        raise ValueError(f"{name} has {len(text)} characters; explain takes at most {limit}")


@singledispatch
def stages_of(model: EngineModel, text: str) -> list[Stage]:
    """Return the stages before the ids."""
    raise NotImplementedError(type(model))


@stages_of.register
def _byte_bpe(model: ByteBpeModel, text: str) -> list[Stage]:
    words = model.pattern.split(text)
    spelled = [spell(word.encode(model.encoding)) for word in words]
    about_bytes = "Each byte is spelled as a visible character: a space is Ġ."
    return [
        words_stage("The text is cut where the kind of character changes.", words),
        Stage("Bytes", about_bytes, [Step("".join(spelled), bars_of(spelled))]),
        merges_by_rank(spelled, model.ranks, model.whole_words),
    ]


@stages_of.register
def _cpm(model: CpmModel, text: str) -> list[Stage]:
    engine = CpmEngine(replace(model, words="stock"))
    words = engine.words(text)
    pieces = [piece for word in words for piece in engine.word_pieces(word)]
    kept = model.filter_spaces(pieces)
    spaces = Step("".join(kept), bars_of(kept), f"{len(pieces) - len(kept)} dropped")
    return [
        *jieba_stages(text, stock_segmenter()),
        words_stage("jieba's words. A space is spelled ▂, and a newline ▃.", words),
        wordpiece_tries(words, model.wordpiece, model.word_matches, model.unknown),
        Stage("Spaces", "A space between two pieces that are not Chinese is dropped.", [spaces]),
    ]


@stages_of.register
def _hf(model: HfModel, text: str) -> list[Stage]:
    normalized = "".join(stretch.text for stretch in model.stretches(text))
    _check_length("the normalized text", normalized, 2 * LONGEST_TEXT)
    return hf_stages(model, text)


@stages_of.register
def _sentencepiece(model: SentencePieceModel, text: str) -> list[Stage]:
    engine = SentencePieceEngine(model)
    normalized = model.normalizer.normalize(text.encode())
    _check_length("the normalized text", normalized, 2 * LONGEST_TEXT)
    first = normalized_stage(text, model.normalizer)
    if model.algorithm == "unigram":
        lattice = list(engine.unigram.lattice(normalized))
        return [first, lattice_stage(normalized, lattice)]
    if model.algorithm == "bpe":
        symbols = engine.symbols(normalized)
        return [first, merges_by_score(symbols, engine.ranks, model.normalizer.symbols)]
    return [first, words_stage(f"Each {model.algorithm} is one piece.", engine.split(normalized))]
