"""llama.cpp's tokenizer, from a GGUF file, through llama-cpp-python.

It calls the C interface. The `Llama` class decodes piece by piece, and fails on a long one.
"""

import ctypes
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .host import Calls
from .peers import Flags, library_named
from .protocol import CandidateError

LLAMA_CPP = "llama.cpp:"
MAGIC = b"GGUF"


def gguf_file(against: str) -> Path:
    if not (name := against.removeprefix(LLAMA_CPP)):
        raise CandidateError(f"name a file after {LLAMA_CPP}, as in {LLAMA_CPP}model.gguf")
    path = Path(name).expanduser()  # no shell expands a ~ after the colon
    with path.open("rb") as file:
        if file.read(len(MAGIC)) != MAGIC:
            raise CandidateError(f"{path} is not a GGUF file")
    return path


def llama_cpp(path: Path, flags: Flags) -> Calls:
    library = library_named("llama_cpp", "llama-cpp-python")
    library.llama_backend_init()
    settings = library.llama_model_default_params()
    settings.vocab_only = True
    if not (model := library.llama_model_load_from_file(os.fsencode(path), settings)):
        raise CandidateError(f"llama.cpp cannot read {path}; it may be cut off, or too new")
    vocab = library.llama_model_get_vocab(model)
    size = library.llama_vocab_n_tokens(vocab)

    def encode(text: str) -> Any:
        data = text.encode()
        return _filled(
            library.llama_token,
            lambda ids: library.llama_tokenize(
                vocab, data, len(data), ids, len(ids), flags.add_special, flags.parse_special
            ),
            len(data),
        )

    def decode(ids: list[int]) -> Any:
        if any(id_ >= size for id_ in ids):  # which would end the process
            raise IndexError(f"the file has only {size:,} ids")
        given = (library.llama_token * len(ids))(*ids)
        removes_template, spells_special = False, not flags.skip_special
        return _filled(
            ctypes.c_char,
            lambda text: library.llama_detokenize(
                vocab, given, len(ids), text, len(text), removes_template, spells_special
            ),
            8 * len(ids),
        )

    return Calls(encode, decode, f"llama.cpp (llama-cpp-python {library.__version__})")


def _filled(item: Any, fill: Callable[[Any], int], guess: int) -> Any:
    """`fill` returns how many items it wrote or, if they do not fit, minus the room it needs."""
    count = -(guess + 1)
    while count < 0:
        buffer = (item * -count)()
        count = fill(buffer)
    return buffer[:count]
