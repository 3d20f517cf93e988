"""`tokenize_files`: inputs as people save them, bad records, and the stored format."""

import gzip
import hashlib
import json
import re
import tracemalloc

import numpy as np
import pytest
from corpus_files import TOK, bytes_of, encoded, rows_of
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scenarios import DEMOS, ROOT

from tokenmirror import fast
from tokenmirror.corpus import sizes

pytestmark = pytest.mark.usefixtures("in_empty_folder")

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
    st.booleans(),
)
def test_records_do_not_depend_on_the_blocks(
    tokenize, monkeypatch, text, separator, block, is_stream
):
    monkeypatch.setattr(sizes, "BLOCK", block)
    records = re.split(separator.replace("\n", "\r?\n"), text + "\n")
    assume(expected := [record.strip("\r\n") for record in records if record.strip()])
    data = gzip.compress(text.encode()) if is_stream else text.encode()
    assert tokenize(data, separator=separator) == encoded(expected)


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
        (b"", {"format": "bin"}, "format must be"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_mistakes_leave_nothing_behind(tokenize, tmp_path, data, options, cause):
    with pytest.raises(ValueError, match=cause):
        tokenize(data, **options)
    assert [path.name for path in tmp_path.iterdir()] == ["in"]


def test_a_line_is_counted_past_long_and_bad_records(tokenize, any_block):
    data = b"\n\n" + b"so on\n" * 9 + b"--\n\n\xff and\nmore\nlines\n--\nok\n--\n\n\na\n\xff"
    with pytest.warns(UserWarning, match="^skipped") as caught:
        assert len(tokenize(data, separator="\n--\n", on_error="skip")) == 2
    assert [str(each.message).split(":")[0] for each in caught] == [
        "skipped in, line 14",
        "skipped in, line 23",
    ]


def test_every_kind_of_model_gives_the_ids_of_encode(tokenize, any_tokenizer, monkeypatch):
    monkeypatch.setattr(sizes, "BLOCK", 40)
    texts = ["Hello, world", "", "so on, " * 20, "caf\xe9 12\n", "a"]
    data = "\n".join(json.dumps({"t": text}) for text in texts).encode()
    expected = [any_tokenizer.encode(text, add_special=True) for text in texts]
    assert tokenize(data, any_tokenizer, field="t", add_special=True) == expected


def test_a_text_that_the_model_refuses_is_named(tokenize, any_block, tmp_path):
    (tmp_path / "vocab.json").write_text(json.dumps({"a": 3, "b": 7}))
    (tmp_path / "merges.txt").write_text("#version: 0.2\n")
    tokenizer = fast.load(tmp_path)
    with pytest.warns(UserWarning, match="^skipped in, line 3: Piece is not in vocabulary: c"):
        rows = tokenize(b"ab\n\nabababababababababc\nb", tokenizer, lines=True, on_error="skip")
    assert rows == [[3, 7], [7]]


def test_json_that_only_python_reads_keeps_its_place(tokenize, any_block):
    unusual = ['\ufeff{"t": "marked"}', '{"t": "deep", "x": ' + "[" * 50 + "]" * 50 + "}"]
    data = "\n".join(['{"t": "first"}', *unusual, r'{"x": "\ud83d", "t": "half"}', '{"t": "last"}'])
    assert tokenize(data.encode(), field="t") == encoded(
        ["first", "marked", "deep", "half", "last"]
    )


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
