"""Ordinary mistakes, none of which may end in wrong data and silence."""

import gzip
import json
import os
import random
from pathlib import Path

import numpy as np
import pytest
from corpus_files import SAVERS, TOK, bytes_of, encoded, json_lines, rows_of
from systems import windows_lacks

from tokenmirror import fast
from tokenmirror.corpus import sizes

pytestmark = pytest.mark.usefixtures("in_empty_folder")

SKIP = {"on_error": "skip"}
TEXTS = [f"document {n} " + "so on " * 9 for n in range(1500)]


def messages(caught):
    return [str(each.message) for each in caught]


# ---- Each input by itself


def test_an_input_with_only_bad_records_stops_the_run():
    Path("first").write_bytes(json_lines([None] * 10 + ["good"]))
    Path("second").write_text('{"body": "a"}\n' * 5)
    with pytest.raises(ValueError, match="every record is bad; the first is second, line 1: no fi"):
        fast.tokenize_files(TOK, ["first", "second", "first"], "out", field="text", **SKIP)
    assert not bytes_of("out")


def test_each_input_with_skipped_records_is_named_with_its_count():
    for name, bad in {"a": 12, "b": 0, "c": 3}.items():
        Path(name).write_bytes(json_lines(["good", *[None] * bad]))
    with pytest.warns(UserWarning, match="^skipped") as caught:
        manifest = fast.tokenize_files(TOK, list("abc"), "out", field="text", **SKIP)
    *_, of_a, of_c = messages(caught)
    assert (len(caught), manifest["documents"], manifest["skipped"]) == (11, 3, 15)
    assert of_a.startswith("skipped a, line 11: ")
    assert of_a.endswith("12 of 13)")
    assert of_c.startswith("skipped c, line 2: ")
    assert of_c.endswith("3 of 4)")


def test_whole_files_are_the_records_of_their_folder():
    Path("data").mkdir()
    Path("data/bad").write_bytes(b"caf\xe9")
    Path("data/good").write_text("good")
    with pytest.warns(UserWarning, match="^skipped data.bad, line 1"):
        fast.tokenize_files(TOK, "data", "out", **SKIP)
    assert rows_of("out") == encoded(["good"])
    for inputs, options in (["data/good", "data/bad"], {}), ("data", {"lines": True}):
        with pytest.raises(ValueError, match=r"every record is bad; the first is data.bad"):
            fast.tokenize_files(TOK, inputs, "out", **SKIP, **options)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"PK\x03\x04\x14\0", "packed"),
        (gzip.compress(b"PK\x03\x04\x14\0"), "packed"),
        ("kite".encode("utf-16"), "not utf-8: it starts with the byte-order mark of UTF-16"),
    ],
    ids=["zip", "zip in gzip", "utf-16"],
)
def test_a_whole_file_that_is_not_text_is_a_bad_record_of_its_folder(data, cause):
    Path("data").mkdir()
    Path("data/bad").write_bytes(data)
    Path("data/good").write_text("good")
    with pytest.warns(UserWarning, match=f"^skipped data.bad, line 1: {cause}"):
        assert fast.tokenize_files(TOK, "data", "out", eos=True, **SKIP)["skipped"] == 1
    assert rows_of("out") == [[*TOK.encode("good"), TOK.eos_id]]
    for inputs, options in ("data", {}), ("data/bad", SKIP), ("data", {"lines": True, **SKIP}):
        with pytest.raises(ValueError, match=f"^data.bad is {cause}"):
            fast.tokenize_files(TOK, inputs, "out", **options)


# ---- Inputs that change


def run_and_change(change, monkeypatch, data):
    monkeypatch.setattr(sizes, "BLOCK", 4096)
    monkeypatch.setattr(sizes, "HEAD", 4096)
    path, changes = Path("in"), [change]
    path.write_bytes(data)
    os.utime(path, (0, 0))  # so that a change shows on the coarsest clock

    def change_once(done, total):
        if changes:
            changes.pop()(path)

    return fast.tokenize_files(TOK, "in", "out", field="text", threads=1, progress=change_once)


def overwrite_a_byte(path):
    with path.open("r+b") as file:
        file.seek(path.stat().st_size // 2)
        file.write(b"7")


@pytest.mark.parametrize("saved", ["json", "gzip", "parquet", "arrow stream"])
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda path: path.write_bytes(b""), "shrank from .* to 0 bytes"),
        (overwrite_a_byte, "was rewritten"),
        (lambda path: path.write_bytes(json_lines(TEXTS[::-1] * 3)), "was rewritten"),
        pytest.param(Path.unlink, "was removed", marks=windows_lacks("removing an open file")),
    ],
    ids=["emptied", "in place", "longer", "removed"],
)
def test_an_input_that_changes_stops_the_run(monkeypatch, saved, change, cause):
    with pytest.raises(ValueError, match=f"^in {cause} while it was read"):
        run_and_change(change, monkeypatch, SAVERS[saved](TEXTS))
    assert not bytes_of("out")


def test_an_input_that_grows_gets_a_warning_and_keeps_its_last_line(monkeypatch):
    data = json_lines([*TEXTS, "later"])
    cut = data.rindex(b"so on")

    def append(path):
        with path.open("ab") as file:
            file.write(data[cut:])

    with pytest.warns(UserWarning, match="^in grew while it was read"):
        run_and_change(append, monkeypatch, data[:cut])
    assert rows_of("out") == encoded(TEXTS)


def test_a_change_of_permissions_is_no_change(monkeypatch):
    manifest = run_and_change(lambda path: path.chmod(0o400), monkeypatch, json_lines(TEXTS))
    assert manifest["documents"] == len(TEXTS)


# ---- No documents


@pytest.mark.parametrize("format", ["npy", "megatron"])
@pytest.mark.parametrize(
    ("data", "options"),
    [(b"", {"eos": True}), (b"\n \n", {"lines": True}), (gzip.compress(b""), {"field": "text"})],
    ids=["whole", "lines", "json"],
)
def test_no_documents_never_replace_earlier_output(tokenize, data, options, format):
    Path("old").write_text("good")
    fast.tokenize_files(TOK, "old", "out", format=format)
    earlier = bytes_of("out")
    with pytest.raises(ValueError, match=r"holds no documents, so .*out stays as it was"):
        tokenize(data, **options)
    assert bytes_of("out") == earlier


def test_no_documents_get_a_warning_where_nothing_is_replaced(tokenize):
    with pytest.warns(UserWarning, match="holds no documents"):
        assert tokenize(b"", lines=True) == []


# ---- Another encoding, or another form


@pytest.mark.parametrize(
    ("data", "stated", "cause"),
    [
        ("a\nkite\n".encode("utf-16"), "utf-8", "mark of UTF-16; give --encoding utf-16"),
        (gzip.compress("a\nkite".encode("utf-16")), "latin-1", "mark of UTF-16"),
        ("\ufeffa\nkite".encode("utf-16-be"), "utf-16-le", "mark of UTF-16"),
        ("a\nkite".encode("utf-32"), "utf-16", "mark of UTF-32"),
        ("a\nkite".encode("utf-8-sig"), "cp1252", "mark of UTF-8"),
        ("café\nkite".encode("utf-16-le"), "utf-8", "UTF-16 with no byte-order mark.*--encoding"),
        (random.Random(0).randbytes(5000), "utf-8", "it is binary"),
        (b"a\nkite", "utf-16", "BOM"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_would_be_garbage_is_an_error(tokenize, any_block, data, stated, cause):
    with pytest.raises(ValueError, match=f"^in is not {stated}: .*{cause}"):
        tokenize(data, lines=True, encoding=stated, **SKIP)


@pytest.mark.parametrize(
    ("name", "data", "stated", "cause"),
    [
        ("in", "a kite".encode("utf-16-le"), "utf-8", "full of NULs; if it is UTF-16"),
        ("in", "змей и кит".encode("utf-16-be"), "utf-8", "full of NULs"),
        ("in", "café".encode(), "latin-1", "looks like UTF-8, but is read as latin-1"),
        ("in", b"a\nkite", "utf-16-le", "looks like UTF-8"),
        ("in", b'\n{"text": "a"}\r\n{"text": "b"}', "utf-8", "give --field"),
        ("in", json.dumps({"text": "so on " * 50_000}).encode(), "utf-8", "give --field"),
        ("A.JSONL", b"{}", "utf-8", "give --field"),
        ("a.json.gz", b"[]", "utf-8", "give --field"),
        ("a.parquet", b"version https", "utf-8", "not what its name says"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_could_be_meant_gets_a_warning(tokenize, name, data, stated, cause):
    with pytest.warns(UserWarning, match=f"^{name} .*{cause}") as caught:
        assert tokenize(data, name=name, encoding=stated) == encoded([data.decode(stated)])
    assert len(caught) == 1


def test_a_hole_that_a_crash_left_spoils_only_its_record(tokenize):
    data = b"good\n" * 9 + b"caf\xc3" + bytes(4096) + b"\nmore\n"
    with pytest.warns(UserWarning, match="full of NULs|^skipped in, line 10"):
        assert tokenize(data, lines=True, **SKIP) == encoded(["good"] * 9 + ["more"])


@pytest.mark.parametrize("start", [b"[", b"[\n", b"[\r\n  "])
def test_a_json_list_is_not_skipped_down_to_its_last_object(tokenize, start):
    with pytest.raises(ValueError, match=r"^in is a JSON list"):
        tokenize(start + b'{"text": "a"},\r\n  {"text": "b"}\n]\n', field="text", **SKIP)


def test_a_warning_comes_before_the_error_that_it_explains(tokenize):
    with pytest.warns(UserWarning, match="UTF-16"), pytest.raises(ValueError, match="line 1"):
        tokenize('{"text": "a"}'.encode("utf-16-le"), field="text")


def test_a_separator_that_never_comes_gets_a_warning(tokenize, monkeypatch):
    monkeypatch.setattr(sizes, "HEAD", 100)
    with pytest.warns(UserWarning, match="^in is one document: the --separator does not divide"):
        tokenize(b"so on\n<doc>\n" * 20, separator="<DOC>")
    assert len(tokenize(b"so on " * 40 + b"<doc> more", separator="<doc>")) == 2


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("a\0b\0c\0", {"separator": "\0"}),
        ("one stray \0 in a text", {}),
        ('{"a quote" in braces}', {}),
        ("日本語", {"encoding": "iso-2022-jp"}),
        ("café", {"encoding": "cp1252"}),
    ],
)
def test_what_is_right_gets_none(tokenize, text, options):
    documents = text.split("\0")[:-1] if "separator" in options else [text]
    assert tokenize(text.encode(options.get("encoding", "utf-8")), **options) == encoded(documents)


def test_a_thousand_such_inputs_are_not_all_listed():
    for n in range(15):
        Path(f"{n}.json").write_text("{}")
    with pytest.warns(UserWarning, match="give --field") as caught:
        fast.tokenize_files(TOK, ".", "out")
    assert len(caught) == 10
    assert "further inputs" in messages(caught)[-1]
    assert {each.filename for each in caught} == {__file__}


# ---- Options


@pytest.mark.parametrize("eos", [72, "a", "<|no such token|>"])
def test_eos_names_no_other_token_than_the_models(tokenize, eos):
    with pytest.raises(ValueError, match=f"eos must be True or False.* which is {TOK.eos_id}"):
        tokenize(b"a", eos=eos)


@pytest.mark.parametrize("eos", [np.True_, TOK.eos_id, "<|endoftext|>"])
def test_eos_may_be_a_numpy_bool_or_the_models_own(eos):
    Path("in").write_text("a")
    assert fast.tokenize_files(TOK, "in", "out", eos=eos)["options"]["eos"] is True
    assert np.load("out.ids.npy").tolist() == [*TOK.encode("a"), TOK.eos_id]


def test_a_field_that_is_no_name_is_refused(tokenize):
    with pytest.raises(TypeError, match="field must be a str, not bool"):
        tokenize(b"a", field=True)


def test_earlier_output_among_the_inputs_is_named(tokenize):
    tokenize(b"a")
    with pytest.raises(ValueError, match=r"out\.ids\.npy is a numpy array"):
        fast.tokenize_files(TOK, "out.ids.npy", "again")
