"""Hub ids, against a Hub and a cache that are made here, so that no network is needed."""

import pickle
import time
from threading import Thread

import pytest
from huggingface_hub import constants
from mock_hub import REPOSITORY, MockHub
from rank_files import PATTERN, bert_files, demo_ranks, rank_file
from scenarios import DEMOS

from tokenmirror import reference

BPE = {path.name: path.read_bytes() for path in (DEMOS / "demo-bpe").iterdir()}
SPM = (DEMOS / "demo-spm/tokenizer.model").read_bytes()
RANKS = rank_file(demo_ranks())


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with MockHub() as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        template = server.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", server.url)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr(time, "sleep", lambda _: None)  # between huggingface_hub's tries
        yield server
        server.shutdown()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("is_mirror", [False, True])
@pytest.mark.parametrize(
    ("files", "options", "kind"),
    [
        (BPE, {}, "byte-bpe"),
        ({"tokenizer.json": b"", "spiece.model": SPM}, {"kind": "sentencepiece"}, "sentencepiece"),
        ({"a/b/spiece.model": SPM, **BPE}, {"subfolder": "a/b"}, "sentencepiece"),
        ({"vocab.txt": bert_files()["vocab.txt"]}, {}, "wordpiece"),
        ({"tokenizer.model": RANKS}, {"pattern": PATTERN}, "tiktoken"),
        ({"x/own.tiktoken": RANKS}, {"pattern": PATTERN, "subfolder": "x"}, "tiktoken"),
    ],
)
def test_what_has_loaded_once_loads_without_the_hub(
    hub, monkeypatch, is_mirror, files, options, kind
):
    def loaded(**more):
        tokenizer = reference.load(REPOSITORY, **options, **more)
        return tokenizer.kind, tokenizer.encode("the end")

    hub.revisions["main"], hub.is_mirror = files, is_mirror
    online = loaded()
    assert online[0] == kind
    hub.failure = 503, {}
    assert loaded() == online
    hub.requests.clear()
    assert loaded(local_files_only=True) == online
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert loaded() == online
    assert not hub.requests


def test_offline_a_file_that_was_never_asked_for_is_not_passed_over(hub):
    hub.revisions["main"] = {"tokenizer.json": b"", "spiece.model": SPM}
    reference.load(REPOSITORY, kind="sentencepiece")
    with pytest.raises(FileNotFoundError, match=r"local_files_only.*cache lacks tokenizer\.json"):
        reference.load(REPOSITORY, local_files_only=True)


@pytest.mark.parametrize("is_mirror", [False, True])
def test_a_file_that_appears_later_is_found(hub, is_mirror):
    hub.revisions["main"], hub.is_mirror = dict(BPE), is_mirror
    assert reference.load(REPOSITORY).encode("zq") != [9000]
    hub.revisions["main"]["added_tokens.json"] = b'{"zq": 9000}'
    assert reference.load(REPOSITORY).encode("zq") == [9000]
    assert reference.load(REPOSITORY, local_files_only=True).encode("zq") == [9000]


def test_the_revision_and_the_token_are_used(half, hub):
    hub.revisions, hub.token = {"main": BPE, "v2": {"spm.model": SPM}}, "made-up"
    tokenizer = half.load(REPOSITORY, revision="v2", token="made-up")
    assert tokenizer.kind == "sentencepiece"
    assert b"made-up" not in pickle.dumps(tokenizer)
    sapnous = half.SapnousTokenizer.from_pretrained(REPOSITORY, token="made-up")
    assert sapnous.encode("Hello, world") == reference.load("demo-bpe").encode("Hello, world")


@pytest.mark.parametrize(
    ("state", "options", "cause"),
    [
        ({"token": "right"}, {"token": "wrong"}, r"did not accept the token \(HTTP 401\)"),
        ({"token": "right"}, {}, "no such model, or it is private"),
        ({}, {"revision": "v9"}, "has no revision 'v9'"),
        ({"failure": (403, {"X-Error-Code": "GatedRepo"})}, {}, "gated"),
        ({"failure": (403, {})}, {}, r"forbids access to it \(HTTP 403\)"),
        ({"failure": (429, {})}, {}, r"too many requests \(HTTP 429\)"),
        ({"failure": (503, {})}, {}, r"unavailable \(HTTP 503\)"),
        ({"failure": (200, {})}, {}, "FileMetadataError"),
        ({}, {"local_files_only": True}, r"not asked \(local_files_only\)"),
    ],
)
def test_an_error_names_its_cause(hub, state, options, cause):
    vars(hub).update(state, revisions={"main": BPE})
    with pytest.raises(FileNotFoundError, match=f"'{REPOSITORY}' is not a file.*{cause}") as caught:
        reference.load(REPOSITORY, **options)
    assert "\n" not in str(caught.value)


def test_a_hub_that_is_gone_or_is_not_to_be_asked(hub, monkeypatch):
    hub.shutdown()
    hub.server_close()
    with pytest.raises(FileNotFoundError, match=r"could not be fetched.*Connect"):
        reference.load(REPOSITORY)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(FileNotFoundError, match=r"not asked \(HF_HUB_OFFLINE\)"):
        reference.load(REPOSITORY)


def test_a_mirror_cannot_tell_a_wrong_revision_from_missing_files(hub):
    hub.is_mirror = True
    with pytest.raises(ValueError, match=r"holds no model.*revision 'v9' \(HTTP 404\)"):
        reference.load(REPOSITORY, revision="v9")
