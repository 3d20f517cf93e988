"""Other libraries as candidates. peer_models.py says how a model is put to each of them.

These functions run in the child process. None of the libraries is a dependency of ours.
"""

import json
import tempfile
from collections.abc import Mapping
from importlib import import_module, metadata
from pathlib import Path
from typing import Any

from .host import Calls
from .protocol import CandidateError

PEERS = ("tiktoken", "tokenizers", "transformers", "sentencepiece")


def tiktoken(
    pattern: str, ids: Mapping[bytes, int], special: Mapping[str, int], parse_special: bool
) -> Calls:
    """`ids` lists the pieces in the order of their ranks."""
    id_of = [*ids.values(), *special.values()]
    rank_of = {id_: rank for rank, id_ in enumerate(id_of)}
    encoding = _library("tiktoken").Encoding(
        "under-test",
        pat_str=pattern,
        mergeable_ranks={piece: rank for rank, piece in enumerate(ids)},
        special_tokens={token: rank_of[id_] for token, id_ in special.items()},
    )
    options = {"allowed_special": "all" if parse_special else set(), "disallowed_special": ()}
    return Calls(
        lambda text: [id_of[rank] for rank in encoding.encode(text, **options)],
        lambda ids: encoding.decode([rank_of[id_] for id_ in ids]),
        _name("tiktoken"),
    )


def tokenizers(description: Mapping[str, Any], parse_special: bool) -> Calls:
    """`description` is what a tokenizer.json holds."""
    tokenizer = _library("tokenizers").Tokenizer.from_str(
        json.dumps({"version": "1.0", **description})
    )
    options = {"add_special_tokens": False}
    if hasattr(tokenizer, "compile"):  # from 1.0 on
        tokenizer = tokenizer.compile()
        options["encode_special_tokens"] = not parse_special
    else:
        tokenizer.encode_special_tokens = not parse_special
    return Calls(
        lambda text: tokenizer.encode(text, **options),
        lambda ids: tokenizer.decode(ids, skip_special_tokens=False),
        _name("tokenizers"),
    )


def transformers(
    class_name: str, files: Mapping[str, bytes], parse_special: bool, **settings: Any
) -> Calls:
    """Load the files as `from_pretrained` would find them in a folder."""
    library = _library("transformers")
    with tempfile.TemporaryDirectory() as folder:
        for name, data in files.items():
            Path(folder, name).write_bytes(data)
        tokenizer = getattr(library, class_name).from_pretrained(
            folder, split_special_tokens=not parse_special, **settings
        )
    return Calls(
        lambda text: tokenizer.encode(text, add_special_tokens=False),
        lambda ids: tokenizer.decode(ids, clean_up_tokenization_spaces=False),
        f"{_name('transformers')} {class_name}",
    )


def sentencepiece(model: bytes, parse_special: bool) -> Calls:
    if parse_special:
        raise CandidateError("sentencepiece never reads special tokens; leave out --parse-special")
    processor = _library("sentencepiece").SentencePieceProcessor(model_proto=model)
    return Calls(processor.encode, processor.decode, _name("sentencepiece"))


def _library(name: str) -> Any:
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        if error.name != name:
            raise
        raise CandidateError(f"{name} is not installed; try `pip install {name}`") from None


def _name(library: str) -> str:
    return f"{library} {metadata.version(library)}"
