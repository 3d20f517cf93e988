"""Hub ids, against a Hub cache made here, so that no network is needed."""

import shutil
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest
from huggingface_hub import constants
from scenarios import DEMOS

from tokenmirror import reference
from tokenmirror.reference.formats.places import HubRepository

COMMIT = "0" * 40


@pytest.fixture(autouse=True)
def offline_hub(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    repository = tmp_path / "models--someone--small"
    shutil.copytree(DEMOS / "demo-bpe", repository / "snapshots" / COMMIT)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(COMMIT)
    (repository / ".no_exist" / COMMIT).mkdir(parents=True)
    for name in "tokenizer_config.json", "special_tokens_map.json", "added_tokens.json":
        (repository / ".no_exist" / COMMIT / name).touch()


def test_a_cached_model_loads_offline(half):
    expected = reference.load("demo-bpe").encode("Hello, world")
    assert half.load("someone/small", kind="byte-bpe").encode("Hello, world") == expected
    assert half.SapnousTokenizer.from_pretrained("someone/small").encode("Hello, world") == expected


def test_a_missing_model_is_named(half):
    with pytest.raises(FileNotFoundError, match=r"'someone/other' is not a file.*Hub"):
        half.load("someone/other")


def test_a_mirrors_plain_404_means_that_the_file_is_not_there(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        mirror = HubRepository("someone/other", endpoint=f"http://127.0.0.1:{server.server_port}")
        assert mirror.get("vocab.txt") is None
        server.shutdown()
