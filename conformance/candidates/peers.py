"""Other libraries as candidates. peer_models.py says how a model is put to each of them.

These functions run in the child process. None of the libraries is a dependency of ours.
"""

import json
import tempfile
from collections.abc import Mapping
from functools import partial
from importlib import import_module, metadata
from pathlib import Path
from typing import Any, NamedTuple

from ...reference.pipeline import Template
from .host import Calls
from .protocol import CandidateError

PEERS = ("tiktoken", "tokenizers", "transformers", "sentencepiece", "fastokens", "gigatoken")


class Flags(NamedTuple):
    parse_special: bool
    add_special: bool
    skip_special: bool
    """In decoding. It is set for a model that prints its special ids as nothing."""


def tiktoken(
    pattern: str, ids: Mapping[bytes, int], special: Mapping[str, int], flags: Flags
) -> Calls:
    """`ids` lists the pieces in the order of their ranks."""
    id_of = [*ids.values(), *special.values()]
    rank_of = {id_: rank for rank, id_ in enumerate(id_of)}
    encoding = library_named("tiktoken").Encoding(
        "under-test",
        pat_str=pattern,
        mergeable_ranks={piece: rank for rank, piece in enumerate(ids)},
        special_tokens={token: rank_of[id_] for token, id_ in special.items()},
    )
    options = {"allowed_special": "all" if flags.parse_special else set(), "disallowed_special": ()}
    return Calls(
        lambda text: [id_of[rank] for rank in encoding.encode(text, **options)],
        lambda ids: encoding.decode([rank_of[id_] for id_ in ids]),
        name_and_version("tiktoken"),
    )


def tokenizers(description: Mapping[str, Any], flags: Flags, *, offsets: bool) -> Calls:
    """`description` is what a tokenizer.json holds. Only 0.2x has `offsets`."""
    tokenizer = library_named("tokenizers").Tokenizer.from_str(_as_file(description))
    options = {"add_special_tokens": flags.add_special}
    if hasattr(tokenizer, "compile"):  # from 1.0 on
        tokenizer, offsets = tokenizer.compile(), False
        options["encode_special_tokens"] = not flags.parse_special
    else:
        tokenizer.encode_special_tokens = not flags.parse_special
    return Calls(
        lambda text: tokenizer.encode(text, **options),
        lambda ids: tokenizer.decode(ids, skip_special_tokens=flags.skip_special),
        name_and_version("tokenizers"),
        (lambda text: tokenizer.encode(text, **options).offsets) if offsets else None,
        span_unit="tokenizers",
    )


def fastokens(description: Mapping[str, Any], flags: Flags) -> Calls:
    tokenizer = library_named("fastokens").Tokenizer.from_json_str(_as_file(description))
    return _fastokens(tokenizer, flags)


def fastokens_on_ranks(
    ranks: bytes, pattern: str, special: Mapping[str, int], flags: Flags
) -> Calls:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "under-test.tiktoken")).write_bytes(ranks)
        read = library_named("fastokens").Tokenizer.from_tiktoken
        return _fastokens(read(str(path), pattern, dict(special)), flags)


def _fastokens(tokenizer: Any, flags: Flags) -> Calls:
    return Calls(
        lambda text: tokenizer.encode(
            text, add_special_tokens=flags.add_special, split_special_tokens=not flags.parse_special
        ),
        lambda ids: tokenizer.decode(ids, skip_special_tokens=flags.skip_special),
        name_and_version("fastokens"),
    )


def gigatoken(description: Mapping[str, Any]) -> Calls:
    """It has no options: it always reads special tokens, and never adds any."""
    tokenizer = library_named("gigatoken").Tokenizer.from_json(_as_file(description))
    return Calls(tokenizer.encode, tokenizer.decode, name_and_version("gigatoken"))


def _as_file(description: Mapping[str, Any]) -> str:
    return json.dumps({"version": "1.0", **description})


def transformers(
    class_name: str, files: Mapping[str, bytes], flags: Flags, **settings: Any
) -> Calls:
    """Load the files as `from_pretrained` would find them in a folder."""
    library = library_named("transformers")
    with tempfile.TemporaryDirectory() as folder:
        for name, data in files.items():
            Path(folder, name).write_bytes(data)
        tokenizer = getattr(library, class_name).from_pretrained(
            folder, split_special_tokens=not flags.parse_special, **settings
        )
    return Calls(
        lambda text: tokenizer.encode(text, add_special_tokens=flags.add_special),
        lambda ids: tokenizer.decode(
            ids, skip_special_tokens=flags.skip_special, clean_up_tokenization_spaces=False
        ),
        f"{name_and_version('transformers')} {class_name}",
    )


def sentencepiece(model: bytes, template: Template, flags: Flags) -> Calls:
    if flags.parse_special:
        raise CandidateError("sentencepiece never reads special tokens; leave out --parse-special")
    processor = library_named("sentencepiece").SentencePieceProcessor(model_proto=model)
    sides = {"add_bos": bool(template.before), "add_eos": bool(template.after)}
    encode = partial(processor.encode, **sides if flags.add_special else {})
    return Calls(encode, processor.decode, name_and_version("sentencepiece"))


def library_named(name: str, package: str = "") -> Any:
    """`package` is its name to pip, if that is another."""
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        if error.name != name:
            raise
        package = package or name
        raise CandidateError(f"{package} is not installed; try `pip install {package}`") from None


def name_and_version(library: str) -> str:
    return f"{library} {metadata.version(library)}"
