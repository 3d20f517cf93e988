"""How a model is put to each of the other libraries: as its own files, or else stage by stage."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ...reference.algorithms.byte_alphabet import ALPHABET, unspell
from ...reference.formats.file_names import RANKS
from ...reference.formats.folder.settings import FolderSettings
from ...reference.formats.model_file import Files
from ...reference.pipeline import Pipeline
from ...reference.pipeline.models import BpeModel, RankedBpeModel, UnigramModel, WordPieceModel
from ...reference.pipeline.pre_tokenizers import ByteLevel, Split, patterns
from ...reference.pipeline.pre_tokenizers.split import OLDER_BERT
from . import peers
from .as_tokenizer_json import has_counterparts, tokenizer_json
from .host import Calls
from .peers import Flags
from .protocol import CandidateError

Peer = Callable[[Flags], Calls]
"""Sets another library up."""


def peers_for(pipeline: Pipeline, files: Files) -> dict[str, Peer]:
    found: dict[str, Peer] = {}
    if isinstance(pipeline.model, BpeModel) or "tokenizer.json" in files:
        found["tiktoken"] = partial(_tiktoken, pipeline)
    if isinstance(pipeline.model, RankedBpeModel):
        found["tiktoken"] = partial(_tiktoken_on_ranks, pipeline)
    if RANKS in files:
        found["fastokens"] = partial(_fastokens_on_ranks, pipeline, files)
    if "vocab.txt" in files and pipeline.pre_tokenizers == OLDER_BERT:
        found["transformers"] = partial(_transformers, pipeline, files)
    if "tokenizer.model" in files:
        found["sentencepiece"] = partial(
            peers.sentencepiece, files["tokenizer.model"].data, pipeline.template
        )
    if "tokenizer.json" in files or has_counterparts(pipeline):
        found["tokenizers"] = partial(_tokenizers, pipeline, files)
        found["transformers"] = partial(_transformers, pipeline, files)
        found["fastokens"] = partial(_fastokens, pipeline, files)
        found["gigatoken"] = partial(_gigatoken, pipeline, files)
    return found


def _refuse_a_template(library: str, pipeline: Pipeline, flags: Flags) -> None:
    if flags.add_special and (pipeline.template.before or pipeline.template.after):
        raise CandidateError(f"{library} adds no special tokens here; leave out --add-special")


def _tiktoken(pipeline: Pipeline, flags: Flags) -> Calls:
    _refuse_a_template("tiktoken", pipeline, flags)
    added = pipeline.added_tokens, pipeline.normalized_tokens
    is_plain = not (pipeline.normalizers or any(stage.may_match(False) for stage in added))
    match pipeline.pre_tokenizers, pipeline.model:
        case (Split(pattern) as split, ByteLevel()), BpeModel() as model if (
            is_plain and pattern.source in patterns.WELL_KNOWN and split == Split(pattern)
        ):
            merged = map("".join, sorted(model.ranks, key=model.ranks.__getitem__))
        case _:
            raise CandidateError("tiktoken can only split by one pattern, and then merge bytes")
    # tiktoken has one number for rank and id, and not every vocabulary is in the merges' order.
    known = {unspell(p): model.vocab[p] for p in (*ALPHABET, *merged) if p in model.vocab}
    return peers.tiktoken(pattern.source, known, pipeline.special_tokens, flags)


def _tiktoken_on_ranks(pipeline: Pipeline, flags: Flags) -> Calls:
    pattern, vocab = _pattern_of_ranks("tiktoken", pipeline, flags), pipeline.model.vocab
    known = {unspell(piece): vocab[piece] for piece in sorted(vocab, key=vocab.__getitem__)}
    return peers.tiktoken(pattern, known, pipeline.special_tokens, flags)


def _fastokens_on_ranks(pipeline: Pipeline, files: Files, flags: Flags) -> Calls:
    pattern, ranks = _pattern_of_ranks("fastokens", pipeline, flags), files[RANKS].text().encode()
    return peers.fastokens_on_ranks(ranks, pattern, pipeline.special_tokens, flags)


def _pattern_of_ranks(library: str, pipeline: Pipeline, flags: Flags) -> str:
    _refuse_a_template(library, pipeline, flags)
    if any(stage.may_match(False) for stage in (pipeline.added_tokens, pipeline.normalized_tokens)):
        raise CandidateError(f"{library} has no added tokens beside ranks but special ones")
    split = pipeline.pre_tokenizers[0]
    assert isinstance(split, Split)
    return split.pattern.source


def _tokenizers(pipeline: Pipeline, files: Files, flags: Flags) -> Calls:
    # A conversion has other stages than the model, and so other offsets.
    offsets = "tokenizer.json" in files
    return peers.tokenizers(_description(pipeline, files), flags, offsets=offsets)


def _fastokens(pipeline: Pipeline, files: Files, flags: Flags) -> Calls:
    return peers.fastokens(_description(pipeline, files), flags)


def _gigatoken(pipeline: Pipeline, files: Files, flags: Flags) -> Calls:
    _refuse_a_template("gigatoken", pipeline, flags)
    return peers.gigatoken(_description(pipeline, files))


def _description(pipeline: Pipeline, files: Files) -> dict[str, Any]:
    if "tokenizer.json" not in files:
        return tokenizer_json(pipeline)
    return files["tokenizer.json"].json_object() | {"padding": None, "truncation": None}


def _transformers(pipeline: Pipeline, files: Files, flags: Flags) -> Calls:
    data = {name: file.data for name, file in files.items()}
    if "tokenizer.json" in files:
        clean = {"tokenizer.json": files["tokenizer.json"].text().encode()}
        return peers.transformers("PreTrainedTokenizerFast", clean, flags)
    if isinstance(pipeline.model, WordPieceModel):
        clean = {name: file.text().encode() for name, file in files.items()}
        has_class = FolderSettings(files).class_name
        return peers.transformers("AutoTokenizer" if has_class else "BertTokenizer", clean, flags)
    if "tokenizer.model" not in files:
        return peers.transformers("GPT2Tokenizer", data, flags)
    if isinstance(pipeline.model, UnigramModel):
        renamed = {"spiece.model": data["tokenizer.model"]}
        return peers.transformers("T5Tokenizer", renamed, flags, extra_ids=0)
    return peers.transformers("LlamaTokenizer", data, flags)
