"""The calls to llama.cpp, on a stand-in: pip would have to compile the library itself.

scripts/peers_table.py runs the real one.
"""

import ctypes
import sys
from types import SimpleNamespace

import pytest
from kit import found, search, write_model

pytestmark = pytest.mark.no_sanitizer


def written(items, buffer, room):
    if len(items) > room:
        return -len(items)
    buffer[: len(items)] = items
    return len(items)


@pytest.fixture
def gguf(monkeypatch, tmp_path):
    """Its ids are a text's bytes, after a 1 with `add_special`. Its last piece is a long one."""

    def load(path, settings):
        return settings.vocab_only and b"cut" not in path

    def tokenize(vocab, data, length, ids, room, add_special, parse_special):
        return written([1] * add_special + [2] * parse_special + list(data[:length]), ids, room)

    def detokenize(vocab, ids, count, text, room, remove_special, unparse_special):
        assert unparse_special
        assert not remove_special
        return written(b"".join(b"a" * 16 if i == 259 else bytes([i]) for i in ids), text, room)

    library = SimpleNamespace(
        __version__="0",
        llama_token=ctypes.c_int32,
        llama_backend_init=lambda: None,
        llama_model_default_params=lambda: SimpleNamespace(vocab_only=False),
        llama_model_load_from_file=load,
        llama_model_get_vocab=lambda model: model,
        llama_vocab_n_tokens=lambda vocab: 260,
        llama_tokenize=tokenize,
        llama_detokenize=detokenize,
    )
    monkeypatch.setitem(sys.modules, "llama_cpp", library)
    (tmp_path / "a.gguf").write_bytes(b"GGUF")
    return f"llama.cpp:{tmp_path / 'a.gguf'}"


@pytest.fixture
def model(tmp_path):
    return write_model(tmp_path / "model", [f"{'a' * n} {'a' * n}" for n in (1, 2, 4, 8, 16)])


def test_texts_flags_and_long_pieces_get_through(gguf, model):
    assert search(gguf, model, only="é\0b").conforms
    assert search(gguf, model, only=(259, 228)).conforms
    for flags, first in ({"add_special": True}, [1]), ({"parse_special": True}, [2]):
        assert search(gguf, model, only="b", **flags).findings[0].mismatch.actual == [*first, 98]


def test_an_id_that_the_file_lacks_is_a_finding(gguf, model):
    assert found(search(gguf, model, only=(260,))) == [("decode", "raises", "a" * 32)]


def test_what_keeps_it_from_starting_is_named(gguf, model, tmp_path, monkeypatch):
    (tmp_path / "cut.gguf").write_bytes(b"GGUF")
    with pytest.raises(ValueError, match=r"cannot read .*cut\.gguf"):
        search(f"llama.cpp:{tmp_path / 'cut.gguf'}", model)
    monkeypatch.setitem(sys.modules, "llama_cpp", None)
    with pytest.raises(ValueError, match="try `pip install llama-cpp-python`"):
        search(gguf, model)
