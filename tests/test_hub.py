"""Hub ids, against a Hub cache made here, so that no network is needed."""

import shutil

import pytest
from huggingface_hub import constants
from scenarios import DEMOS

from tokenmirror import reference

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
