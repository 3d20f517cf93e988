"""`tokenmirror vectors`. Porters keep these files, so format version 1 must never change."""

import hashlib
import json
from pathlib import Path

import pytest
from command import run
from kit import write_model

from tokenmirror.conformance.judge import Judge
from tokenmirror.conformance.vectors import vectors_text
from tokenmirror.reference import load, tokenize_files
from tokenmirror.reference.algorithms.byte_alphabet import ALPHABET

pytestmark = pytest.mark.no_sanitizer

VERSION_1 = Path(__file__).parent.parent / "stored/vectors-version-1.jsonl"
MERGES = ["Ġ a", "' s", "a a", "Ġ Ġ", "Ġa a", "Ã ©"]


def read(text):
    header, *vectors = map(json.loads, text.splitlines())
    return header, vectors


@pytest.fixture
def model(tmp_path):
    return write_model(tmp_path / "model", MERGES)


def test_todays_file_is_what_version_1_was(model, tmp_path):
    done = run("vectors", "--model", model, "--count", 400, "-o", tmp_path / "v.jsonl")
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    header, vectors = read((tmp_path / "v.jsonl").read_text(encoding="ascii"))
    old_header, old_vectors = read(VERSION_1.read_text(encoding="ascii"))

    free = {"tokenmirror", "regex", "count"}
    assert all(header[key] == old_header[key] for key in old_header.keys() - free)
    assert all(type(header[key]) is type(old_header[key]) for key in free)
    assert header["count"] == len({vector["text"] for vector in vectors}) == 400

    # Which texts are chosen may change. What is said of a text may not.
    by_text = {vector["text"]: vector for vector in vectors}
    shared = [old for old in old_vectors if old["text"] in by_text]
    assert len(shared) >= 10
    for old in shared:
        assert {key: by_text[old["text"]][key] for key in old} == old


def test_version_1_is_right_by_another_library():
    tiktoken = pytest.importorskip("tiktoken")
    from tiktoken_ext.openai_public import r50k_pat_str

    pieces = [bytes(map(ALPHABET.index, merge.replace(" ", ""))) for merge in MERGES]
    ranks = {piece: id_ for id_, piece in enumerate([*(bytes([b]) for b in range(256)), *pieces])}
    oracle = tiktoken.Encoding("", pat_str=r50k_pat_str, mergeable_ranks=ranks, special_tokens={})
    header, vectors = read(VERSION_1.read_text(encoding="ascii"))
    assert len(vectors) == header["count"]
    assert [v["ids"] for v in vectors] == [oracle.encode(v["text"]) for v in vectors]


def test_the_hash_is_the_documented_one_and_a_corpus_has_the_same(model, tmp_path):
    merges, vocab = (
        hashlib.sha256((model / name).read_bytes()).hexdigest()
        for name in ("merges.txt", "vocab.json")
    )
    header, _ = read(vectors_text(Judge(model), 1, 0))
    assert header["files"] == {"merges.txt": merges, "vocab.json": vocab}
    listing = f"{merges}  merges.txt\n{vocab}  vocab.json\n"
    assert header["model_sha256"] == hashlib.sha256(listing.encode()).hexdigest()
    manifest = tokenize_files(load(model), model / "merges.txt", tmp_path / "corpus")
    assert manifest["model"]["sha256"] == header["model_sha256"]


def test_sentencepiece_vectors_have_that_librarys_stages(models):
    import sentencepiece

    oracle = sentencepiece.SentencePieceProcessor(str(models / "t5" / "spiece.model"))
    _, vectors = read(vectors_text(Judge(models / "t5"), 700, 0))
    for vector in vectors:
        assert vector["normalized"] == oracle.normalize(vector["text"])
        assert vector["ids"] == oracle.encode(vector["text"])
        assert vector["pieces"] == [oracle.id_to_piece(id_) for id_ in vector["ids"]]
        assert vector["decoded"] == oracle.decode(vector["ids"])


def test_cpm_vectors_have_jiebas_words_and_no_surrogates():
    import jieba

    _, vectors = read(vectors_text(Judge("demo-cpm"), 700, 0))
    assert [v["words"] for v in vectors] == [jieba.lcut(v["text"]) for v in vectors]
    json.dumps(vectors, ensure_ascii=False).encode()  # which raises on a surrogate


def test_a_seed_gives_the_same_bytes_in_every_process():
    printed = run("vectors", "--model", "demo-bpe", "--count", 900, "--seed", 1, "-o", "-").stdout
    same, other = (vectors_text(Judge("demo-bpe"), 900, seed) for seed in (1, 2))
    assert printed.decode() == same
    assert read(same)[1] != read(other)[1]


def test_the_model_is_not_written_over(model):
    before = (model / "vocab.json").read_bytes()
    done = run("vectors", "--model", model, "-o", model / "vocab.json")
    assert (done.returncode, (model / "vocab.json").read_bytes()) == (2, before)


def test_the_template_spans_and_decodings_are_sentencepieces(models):
    import sentencepiece

    oracle = sentencepiece.SentencePieceProcessor(str(models / "llama2" / "tokenizer.model"))
    done = run("vectors", "-m", models / "llama2", "--add-special", "--count", 350, "-o", "-")
    header, vectors = read(done.stdout.decode())
    assert header["add_special"] is True
    for vector in vectors:
        assert vector["ids"] == oracle.encode(vector["text"], add_bos=True)
        assert len(vector["spans"]) == len(vector["ids"])
        assert vector["decoding"]["decoded"] == oracle.decode(vector["decoding"]["ids"])
    assert next(v["spans"] for v in vectors if v["text"] == "a中") == [[0, 0], [0, 1], [1, 2]]
    decodings = [vector["decoding"] for vector in vectors]
    assert any("\ufffd" in each["decoded"] for each in decodings)
    assert any(oracle.eos_id() in each["ids"] and len(each["ids"]) > 1 for each in decodings)
