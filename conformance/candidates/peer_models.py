"""How a model is put to each of the other libraries: as its own files, or else stage by stage."""

from collections.abc import Callable
from functools import partial

from ...reference.algorithms.byte_alphabet import ALPHABET, unspell
from ...reference.formats.folder.settings import FolderSettings
from ...reference.formats.model_file import Files
from ...reference.pipeline import Pipeline
from ...reference.pipeline.models import BpeModel, RankedBpeModel, UnigramModel, WordPieceModel
from ...reference.pipeline.pre_tokenizers import ByteLevel, Split, patterns
from ...reference.pipeline.pre_tokenizers.split import OLDER_BERT
from . import peers
from .as_tokenizer_json import has_counterparts, tokenizer_json
from .host import Calls
from .protocol import CandidateError

Peer = Callable[[bool], Calls]
"""Sets another library up, with or without `parse_special`."""


def peers_for(pipeline: Pipeline, files: Files) -> dict[str, Peer]:
    found: dict[str, Peer] = {}
    if isinstance(pipeline.model, BpeModel) or "tokenizer.json" in files:
        found["tiktoken"] = partial(_tiktoken, pipeline)
    if isinstance(pipeline.model, RankedBpeModel):
        found["tiktoken"] = partial(_tiktoken_on_ranks, pipeline)
    if "vocab.txt" in files and pipeline.pre_tokenizers == OLDER_BERT:
        found["transformers"] = partial(_transformers, pipeline, files)
    if "tokenizer.model" in files:
        found["sentencepiece"] = partial(peers.sentencepiece, files["tokenizer.model"].data)
    if "tokenizer.json" in files or has_counterparts(pipeline):
        found["tokenizers"] = partial(_tokenizers, pipeline, files)
        found["transformers"] = partial(_transformers, pipeline, files)
    return found


def _tiktoken(pipeline: Pipeline, parse_special: bool) -> Calls:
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
    return peers.tiktoken(pattern.source, known, pipeline.special_tokens, parse_special)


def _tiktoken_on_ranks(pipeline: Pipeline, parse_special: bool) -> Calls:
    split, vocab = pipeline.pre_tokenizers[0], pipeline.model.vocab
    if any(stage.may_match(False) for stage in (pipeline.added_tokens, pipeline.normalized_tokens)):
        raise CandidateError("tiktoken has no added tokens but special ones")
    assert isinstance(split, Split)
    known = {unspell(piece): vocab[piece] for piece in sorted(vocab, key=vocab.__getitem__)}
    return peers.tiktoken(split.pattern.source, known, pipeline.special_tokens, parse_special)


def _tokenizers(pipeline: Pipeline, files: Files, parse_special: bool) -> Calls:
    if "tokenizer.json" not in files:
        return peers.tokenizers(tokenizer_json(pipeline), parse_special)
    description = files["tokenizer.json"].json_object()
    return peers.tokenizers(description | {"padding": None, "truncation": None}, parse_special)


def _transformers(pipeline: Pipeline, files: Files, parse_special: bool) -> Calls:
    data = {name: file.data for name, file in files.items()}
    if "tokenizer.json" in files:
        clean = {"tokenizer.json": files["tokenizer.json"].text().encode()}
        return peers.transformers("PreTrainedTokenizerFast", clean, parse_special)
    if isinstance(pipeline.model, WordPieceModel):
        clean = {name: file.text().encode() for name, file in files.items()}
        has_class = FolderSettings(files).class_name
        return peers.transformers(
            "AutoTokenizer" if has_class else "BertTokenizer", clean, parse_special
        )
    if "tokenizer.model" not in files:
        return peers.transformers("GPT2Tokenizer", data, parse_special)
    if isinstance(pipeline.model, UnigramModel):
        renamed = {"spiece.model": data["tokenizer.model"]}
        return peers.transformers("T5Tokenizer", renamed, parse_special, extra_ids=0)
    return peers.transformers("LlamaTokenizer", data, parse_special)
