"""`tokenize_files`: inputs as people save them, bad records, and the stored format."""

import gzip
import hashlib
import json
import re
import shutil
import tracemalloc

import numpy as np
import pytest
from corpus_files import bytes_of, rows_of
from hypothesis import given, settings
from hypothesis import strategies as st
from scenarios import DEMOS, ROOT

from tokenmirror import fast
from tokenmirror.corpus import sizes

TOK = fast.load("demo-bpe")
TEXTS = ["Hello, world", "  café 中文 🦊 ", "a\u2028b\x85c\x0cd", "the last one"]
FORMS = {
    "lines": ({"lines": True}, "\n".join(TEXTS)),
    "blank line": ({"separator": "\n\n"}, "\n\n".join(TEXTS)),
    "marker": ({"separator": "<doc>"}, "\n<doc>\n".join(TEXTS)),
    "marker line": ({"separator": "\n--\n"}, "\n--\n".join([*TEXTS, ""])[:-1]),
    "json": (
        {"field": "text"},
        "\n".join(json.dumps({"n": 1, "text": text}, ensure_ascii=False) for text in TEXTS),
    ),
}
SAVED = {
    "clean": lambda text: (text + "\n").encode(),
    "no final newline": str.encode,
    "mark": lambda text: (text + "\n").encode("utf-8-sig"),
    "crlf": lambda text: (text + "\n").replace("\n", "\r\n").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n\n") + "\n\n\n").encode(),
    "gzip": lambda text: gzip.compress(text.encode("utf-8-sig")),
    "two gzips": lambda text: gzip.compress(text[:9].encode()) + gzip.compress(text[9:].encode()),
}


@pytest.fixture(params=[7, sizes.BLOCK], ids=["long", "short"])
def any_block(request, monkeypatch):
    """Records of over a block take another path."""
    monkeypatch.setattr(sizes, "BLOCK", request.param)


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def tokenize(tmp_path):
    def run(data, tokenizer=TOK, **options):
        (tmp_path / "in").write_bytes(data)
        fast.tokenize_files(tokenizer, "in", "out", **options)
        return rows_of("out")

    return run


def encoded(texts):
    return [TOK.encode(text) for text in texts]


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("form", FORMS)
def test_files_as_people_save_them(tokenize, any_block, form, saved):
    options, text = FORMS[form]
    assert tokenize(SAVED[saved](text), **options) == encoded(TEXTS)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "gb18030"])
def test_a_whole_file_keeps_its_line_ends(tokenize, any_block, encoding):
    text = "\r\none\r\n\ufefftwo\r三\n\n"
    mark = "" if encoding in ("utf-8-sig", "utf-16") else "\ufeff"
    assert tokenize((mark + text).encode(encoding), encoding=encoding) == encoded([text])


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from(["\n", "\r\n", "-", "--", " ", "a b", "é"]), max_size=30).map("".join),
    st.sampled_from(["\n", "\n\n", "--", "\n--\n"]),
    st.integers(2, 12),
)
def test_records_do_not_depend_on_the_blocks(tokenize, monkeypatch, text, separator, block):
    monkeypatch.setattr("os.fsync", lambda file: None)  # which would take most of the time
    monkeypatch.setattr(sizes, "BLOCK", block)
    records = re.split(separator.replace("\n", "\r?\n"), text + "\n")
    expected = [record.strip("\r\n") for record in records if record.strip()]
    assert tokenize(text.encode(), separator=separator) == encoded(expected)


def test_folders_are_read_by_name_without_hidden_files_or_the_output(half, tmp_path):
    (tmp_path / "data/b").mkdir(parents=True)
    for name, text in {"c": "3", "b/x": "2", "a": "1", ".hidden": "no", "empty": ""}.items():
        (tmp_path / "data" / name).write_text(text)
    seen = []
    for _ in "12":
        half.tokenize_files(
            half.load("demo-bpe"),
            ["data/c", "data"],
            "data/out",
            progress=lambda *a: seen.append(a),
        )
        assert rows_of("data/out") == encoded(["3", "1", "2", "3", ""])
        assert seen[-1] == (4, 4)


def test_special_tokens_around_each_document(tokenize, any_block):
    tok = fast.load("demo-spm")
    texts = ["one </s> and more", "", "two"]
    data = "\n".join(json.dumps({"t": text}) for text in texts).encode()
    special = {"add_special": True, "parse_special": True}
    expected = [[*tok.encode(text, **special), tok.eos_id] for text in texts]
    assert tokenize(data, tok, field="t", eos=True, **special) == expected


@pytest.mark.parametrize(("highest", "dtype"), [(65535, "<u2"), (65536, "<u4")])
def test_the_dtype_fits_the_vocabulary(tokenize, tmp_path, highest, dtype):
    (tmp_path / "vocab.json").write_text(json.dumps({"a": highest}))
    (tmp_path / "merges.txt").write_text("#version: 0.2\n")
    assert tokenize(b"a", fast.load(tmp_path)) == [[highest]]
    assert np.load("out.ids.npy").dtype == dtype


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (b'{"text": "cut', "not one whole JSON value"),
        (b'[{"text": "a"},', "not one whole JSON value: .*no list around them"),
        (b'{"body": "a"}', "no field 'text'; it has 'body'"),
        (b'{"text": null}', "the field 'text' is null"),
        (b'["a"]', "a list, where JSON Lines has one object a line"),
        (b"[" * 200_000, "JSON that cannot be read"),  # Python 3.13 reads 5,000 deep
        (b'{"text": "caf\xe9"}', "not utf-8; name the file's encoding"),
        (rb'{"text": "many good words, then \ud83d and more"}', r"'\\ud83d' is half a character"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_record_is_named_or_skipped(tokenize, any_block, bad, cause):
    data = b'{"text": "one"}\r\n\r\n' + bad + b'\n{"text": "two"}'
    with pytest.raises(ValueError, match=f"^in, line 3: {cause}"):
        tokenize(data, field="text")
    assert not bytes_of("out")
    with pytest.warns(UserWarning, match=f"^skipped in, line 3: {cause}"):
        assert tokenize(data, field="text", on_error="skip") == encoded(["one", "two"])
    assert json.loads(bytes_of("out")["manifest.json"])["skipped"] == 1


@pytest.mark.parametrize("options", [{}, {"separator": "\n\n"}, {"lines": True}])
def test_a_wrong_byte_is_found_on_its_line(tokenize, any_block, options):
    with pytest.raises(ValueError, match=r"^in, line 7: not utf-8"):
        tokenize(b"one\n\n\ntwo and two\nthree\nfour\ncaf\xe9\nsix", **options)


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (gzip.compress(b"text" * 99)[:-9], {}, "in is a cut-off or damaged gzip"),
        (b"one\rtwo\r", {"lines": True}, "in ends its lines with CR alone"),
        (b"{}\n{}", {"field": "t", "on_error": "skip"}, "every record is bad; the first is in, "),
        (b"", {"lines": True, "field": "t"}, "only one of"),
        (b"", {"separator": ""}, "separator is empty"),
        (b"", {"encoding": "zlib"}, "not a known text encoding"),
        (b"", {"on_error": "ignore"}, "on_error must be"),
        (b"", {"threads": 0}, "threads must be"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_mistakes_leave_nothing_behind(tokenize, tmp_path, data, options, cause):
    with pytest.raises(ValueError, match=cause):
        tokenize(data, **options)
    assert [path.name for path in tmp_path.iterdir()] == ["in"]


@pytest.mark.parametrize("name", ["a.jsonl", "a.json.gz"])
def test_json_lines_without_a_field_get_a_warning(tmp_path, name):
    (tmp_path / name).write_text("{}")
    with pytest.warns(UserWarning, match="give --field"):
        fast.tokenize_files(TOK, name, "out")


def test_an_archive_is_not_taken_for_text(tmp_path):
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts" / "a.txt").write_text("text")
    archive = shutil.make_archive("texts", "gztar", "texts")
    with pytest.raises(ValueError, match=r"texts\.tar\.gz is packed; unpack it"):
        fast.tokenize_files(TOK, archive, "out")


@pytest.mark.parametrize("options", [{}, {"lines": True}])
def test_memory_does_not_grow_with_the_input(tmp_path, monkeypatch, options):
    monkeypatch.setattr(sizes, "BLOCK", 1 << 14)
    size = (tmp_path / "in").write_bytes((b"so on and " * 50 + b"\n") * 16_000)
    fast.tokenize_files(TOK, DEMOS / "demo-bpe/merges.txt", "out")  # which imports all
    tracemalloc.start()
    try:
        fast.tokenize_files(TOK, "in", "out", threads=2, **options)
        assert tracemalloc.get_traced_memory()[1] < size / 4
    finally:
        tracemalloc.stop()


def test_format_1_is_written_byte_for_byte(half):
    stored = ROOT / "tests/stored/corpus-format-1"
    manifest = half.tokenize_files(
        half.load(stored / "model"), stored / "input.txt", "out", lines=True, eos=True
    )
    assert bytes_of("out") == bytes_of(stored / "corpus")
    assert manifest == json.loads(bytes_of("out")["manifest.json"])
    assert rows_of(stored / "corpus") == [[3, 2, 0, 4], [1, 4]]  # `ab a` and `b`, by the vocabulary
    listing = "".join(
        f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n"
        for path in sorted((stored / "model").iterdir())
    )
    assert manifest["model"]["sha256"] == hashlib.sha256(listing.encode()).hexdigest()
