import pytest
from corpus_files import TOK, rows_of

from tokenmirror import fast
from tokenmirror.corpus import sizes


@pytest.fixture(params=[7, sizes.BLOCK], ids=["long", "short"])
def any_block(request, monkeypatch):
    """Records and files of over a block take other paths."""
    monkeypatch.setattr(sizes, "BLOCK", request.param)


@pytest.fixture
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("os.fsync", lambda file: None)  # which would take most of the time


@pytest.fixture
def tokenize(tmp_path):
    def run(data, tokenizer=TOK, name="in", **options):
        (tmp_path / name).write_bytes(data)
        fast.tokenize_files(tokenizer, name, "out", **options)
        return rows_of("out")

    return run
