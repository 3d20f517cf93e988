"""Compressed files, Parquet and Arrow."""

import gzip
import io
import struct
import sys
import tarfile
import threading
import zipfile
from pathlib import Path

import pytest
from corpus_files import (
    COMPRESSORS,
    SAVERS,
    TOK,
    arrow,
    bytes_of,
    encoded,
    json_lines,
    parquet,
    rows_of,
    table_of,
)
from systems import windows_lacks

from tokenmirror import fast, reference
from tokenmirror.corpus import lanes, sizes, steps

pytestmark = pytest.mark.usefixtures("in_empty_folder")

TEXTS = [
    "Hello, world",
    "",
    "  café 中文 🦊 \r\n",
    'a "b"\\\x00\x7f\u2028',
    "so on " * 30,
    "Hello",
] * 2


@pytest.mark.parametrize("saved", SAVERS)
def test_the_same_documents_give_the_same_ids(tokenize, monkeypatch, saved):
    data, expected = SAVERS[saved](TEXTS), [[*ids, TOK.eos_id] for ids in encoded(TEXTS)]
    assert tokenize(data, field="text", eos=True) == expected
    assert tokenize(data, reference.load("demo-bpe"), field="text", eos=True) == expected
    monkeypatch.setattr(sizes, "BLOCK", 32)
    monkeypatch.setattr(sizes, "ROW_GROUP", 100)
    monkeypatch.setattr(sizes, "RECORD_BATCH", 100)
    seen = []
    assert tokenize(data, field="text", eos=True, progress=lambda *a: seen.append(a)) == expected
    assert seen == sorted(seen)
    assert seen[-1] == (len(data), len(data))


def test_files_that_are_read_side_by_side_keep_their_order(monkeypatch):
    monkeypatch.setattr(sizes, "LANE", 1)
    monkeypatch.setattr(sizes, "SHARD", 500)
    monkeypatch.setattr(sizes, "ROW_GROUP", 50)
    readers, encode = set(), lanes.Lanes.encode
    monkeypatch.setattr(
        lanes.Lanes, "encode", lambda *a: readers.add(threading.get_ident()) or encode(*a)
    )
    for name, save in SAVERS.items():
        Path(name).write_bytes(save([name, *TEXTS[:4], None]))
    with pytest.warns(UserWarning, match=r"(line|row) 6: .*null.*1 of 6") as caught:
        fast.tokenize_files(TOK, list(SAVERS), "out", field="text", on_error="skip", threads=9)
    assert len(caught) == len(SAVERS)
    assert rows_of("out") == encoded(text for name in SAVERS for text in [name, *TEXTS[:4]])
    assert len(readers) > 1


def test_an_error_in_another_lane_stops_the_run(monkeypatch, tmp_path):
    monkeypatch.setattr(sizes, "LANE", 1)
    for name in "abcd":
        Path(name).write_bytes(SAVERS["gzip"](TEXTS)[: -3 if name == "b" else None])
    with pytest.raises(ValueError, match=r"^b is a cut-off or damaged gzip"):
        fast.tokenize_files(TOK, list("abcd"), "out", field="text", threads=3)
    assert sorted(path.name for path in tmp_path.iterdir()) == list("abcd")


@pytest.mark.parametrize("format", COMPRESSORS)
@pytest.mark.parametrize(
    "damage",
    [
        lambda stream: stream[:-1],
        lambda stream: stream + stream[:3],
        lambda stream: stream + b"?" + stream[1:],
        lambda stream: stream + stream[:4] + b"\xff" * 9 + stream[13:],
    ],
    ids=["cut", "second is cut", "second has no signature", "second is spoiled"],
)
def test_damage_is_never_skipped(tokenize, format, damage):
    data = damage(COMPRESSORS[format](json_lines(TEXTS)))
    with pytest.raises(ValueError, match=f"^in is a cut-off or damaged {format} file: "):
        tokenize(data, field="text", on_error="skip")


def test_the_name_does_not_matter(tokenize):
    data = SAVERS["zstd"](TEXTS)
    for name in "d.jsonl.zstd", "d.gz", "d.txt":
        assert tokenize(data, name=name, field="text", on_error="skip") == encoded(TEXTS)


def test_zstd_with_a_long_window(tokenize):
    """By RFC 8878: a frame that declares a window of 1 GB, and holds one raw block."""
    frame = b"\x28\xb5\x2f\xfd\0" + bytes([30 - 10 << 3]) + (5 << 3 | 1).to_bytes(3, "little")
    assert tokenize(frame + b"Hello") == encoded(["Hello"])


@pytest.mark.parametrize("text", ["PAR1 is a gene", "BZh9 is not", "ARROW1\n", "PK", "ustar" * 99])
def test_text_that_starts_like_a_format_is_text(tokenize, text):
    assert tokenize(text.encode()) == encoded([text])


def archives():
    with tarfile.open(fileobj=(tar := io.BytesIO()), mode="w") as archive:
        archive.addfile(tarfile.TarInfo("a.txt"))
    with zipfile.ZipFile(zipped := io.BytesIO(), "w") as archive:
        archive.writestr("a.txt", "text")
    return tar.getvalue(), zipped.getvalue(), COMPRESSORS["zstd"](tar.getvalue())


def test_an_archive_is_not_taken_for_text(tokenize):
    for data in archives():
        with pytest.raises(ValueError, match=r"^in is packed; unpack it"):
            tokenize(data, lines=True, on_error="skip")


@pytest.mark.parametrize("save", [parquet, arrow])
@pytest.mark.parametrize(
    ("change", "options", "cause"),
    [
        (bytes, {}, "in is .*; name its column with --field"),
        (bytes, {"field": "body"}, "in has no column 'body'; it has 'meta', 'text', 'n'"),
        (bytes, {"field": "n"}, "the column 'n' of in is int64, not text"),
        (bytes, {"field": "meta"}, "the column 'meta' of in is struct"),
        (lambda data: data[:-20], {"field": "text"}, "in is a cut-off or damaged"),
        (gzip.compress, {"field": "text"}, "in is .*, and is compressed as a whole"),
    ],
)
def test_a_table_that_cannot_be_read_says_why(tokenize, save, change, options, cause):
    with pytest.raises(ValueError, match=f"^{cause}"):
        tokenize(change(save(table_of(TEXTS))), on_error="skip", **options)
    assert not bytes_of("out")


def test_a_table_cannot_come_through_a_pipe(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(SAVERS["parquet"](TEXTS))))
    with pytest.raises(ValueError, match="standard input is Parquet, and comes through a pipe"):
        fast.tokenize_files(TOK, "-", "out", field="text")


def test_the_extra_is_named_if_it_is_missing(tokenize, monkeypatch):
    data = SAVERS["parquet"](TEXTS)
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(ImportError, match="extra `parquet`"):
        tokenize(data, field="text")


@pytest.mark.parametrize("save", [parquet, arrow])
def test_bad_cells_are_named_by_their_rows(tokenize, any_block, monkeypatch, save):
    import pyarrow

    monkeypatch.setattr(sizes, "ROW_GROUP", sizes.BLOCK)
    # The last two are UTF-8 when joined.
    cells = [b"one"] * 8 + [None, b"so\non and\non, caf\xe9 and more", b"two", b"\xc3", b"\xa9"]
    data = save(pyarrow.table({"text": pyarrow.array(cells).view("string")}))
    with pytest.warns(UserWarning, match="^skipped") as caught:
        assert tokenize(data, field="text", on_error="skip") == encoded(["one"] * 8 + ["two"])
    places = [str(each.message).split(":")[0] for each in caught]
    assert places == [f"skipped in, row {row}" for row in (9, 10, 12, 13)]


def test_an_encoding_applies_to_binary_cells_and_is_named_for_strings(tokenize):
    import pyarrow

    data = parquet(pyarrow.table({"a.b": ["é"], "raw": [b"\xe9"]}))
    assert tokenize(data, field="raw", encoding="latin-1") == encoded(["é"])
    with pytest.warns(UserWarning, match="UTF-8 despite --encoding"):
        assert tokenize(data, field="a.b", encoding="latin-1") == encoded(["é"])


@pytest.mark.parametrize("rows_a_group", [100, 2000])
def test_a_text_that_parquet_stores_once_is_not_held_for_all_its_rows(monkeypatch, rows_a_group):
    monkeypatch.setattr(sizes, "BLOCK", 1 << 16)
    monkeypatch.setattr(sizes, "ROW_GROUP", 1 << 19)
    Path("in").write_bytes(parquet(table_of(["so on " * 500] * 2000), row_group_size=rows_a_group))
    rows_a_task, run_each = [], steps._run_each

    def watched(steps):
        results = run_each(steps)
        rows_a_task.append(sum(len(result.ends) for result in results))
        return results

    monkeypatch.setattr(steps, "_run_each", watched)
    fast.tokenize_files(TOK, "in", "out", field="text")
    assert (sum(rows_a_task), max(rows_a_task) <= 100) == (2000, True)


def test_wrong_offsets_in_an_arrow_file_are_damage(tokenize):
    data, offsets = arrow(table_of(["aaa", "bb", "c"])), struct.pack("<4i", 0, 3, 5, 6)
    assert data.count(offsets) == 1
    with pytest.raises(ValueError, match=r"^in is a cut-off or damaged Arrow file"):
        tokenize(data.replace(offsets, struct.pack("<4i", 0, 1 << 30, 5, 6)), field="text")


def test_two_arrow_streams_in_one_file_are_not_read_as_one(tokenize):
    with pytest.raises(ValueError, match="more follows the end of its stream"):
        tokenize(SAVERS["arrow stream"](TEXTS) * 2, field="text")


@windows_lacks("a pyarrow that opens a file whose name is not valid Unicode")
def test_a_table_with_no_rows_or_an_odd_name(tokenize):
    Path("empty").write_bytes(parquet(table_of(TEXTS)[:0]))
    Path(odd := "caf\udce9").write_bytes(SAVERS["parquet"](TEXTS))
    fast.tokenize_files(TOK, ["empty", odd], "out", field="text")
    assert rows_of("out") == encoded(TEXTS)
