"""Arrow record batches that are too large to read whole, and streams that are cut off."""

import struct

import pytest
from corpus_files import arrow, encoded, table_of

from tokenmirror.corpus import arrow as arrow_reader
from tokenmirror.corpus import large_batches, sizes

pytestmark = pytest.mark.usefixtures("in_empty_folder")

TEXTS = [None if n % 7 == 3 else f"é{n} " * (n % 5) * (1 + 30 * (n == 21)) for n in range(45)]
GOOD = [text for text in TEXTS if text is not None]


@pytest.fixture
def in_parts(monkeypatch):
    monkeypatch.setattr(sizes, "RECORD_BATCH", 0)
    monkeypatch.setattr(sizes, "BLOCK", 32)
    monkeypatch.setattr(large_batches, "ROWS_INDEXED", 16)
    monkeypatch.delattr(arrow_reader.ArrowTable, "_of_batches")


def after_every_type(type_):
    """Where the column lies depends on the types of all the columns before it."""
    import pyarrow as pa

    numbers, words = pa.array([1, 2, 3] * 15), pa.array(["not this one, though it is long"] * 45)
    tags, places = pa.array([0] * 45, "int8"), pa.array(range(45), "int32")
    columns = [
        pa.nulls(45),
        pa.array([True] * 45),
        words.cast("string_view"),
        words.dictionary_encode(),
        pa.array([{"a": [["b"]], "c": None}] * 45),
        pa.array([[("k", 1)]] * 45, pa.map_(pa.string(), pa.int8())),
        pa.array([["a long text in a view"]] * 45, pa.list_(pa.string_view(), 1)),
        pa.array([[1]] * 45, pa.list_view(pa.int8())),
        pa.array([b"0123456789abcdef"] * 45, pa.binary(16)).cast(pa.uuid()),
        pa.UnionArray.from_sparse(tags, [numbers, words]),
        pa.UnionArray.from_dense(tags, places, [numbers, words]),
        pa.RunEndEncodedArray.from_arrays([45], ["a"]),
    ]
    named = {str(n): column for n, column in enumerate(columns)}
    return pa.table(named | {"text": pa.array(TEXTS, type_), "last": words})


@pytest.mark.usefixtures("in_parts")
@pytest.mark.parametrize("kind", ["file", "stream"])
@pytest.mark.parametrize(
    ("type_", "compression"), [("string", None), ("large_string", "lz4"), ("string", "zstd")]
)
def test_a_large_batch_is_read_in_parts(tokenize, kind, type_, compression):
    data = arrow(after_every_type(type_), kind, rows=37, compression=compression)
    with pytest.warns(UserWarning, match="is null") as caught:
        assert tokenize(data, field="text", on_error="skip") == encoded(GOOD)
    places = [str(each.message).split(":")[0] for each in caught]
    assert places == [f"skipped in, row {row}" for row in range(4, 46, 7)]


@pytest.mark.usefixtures("in_parts")
@pytest.mark.parametrize("wrong", [(0, 1 << 30, 5, 6), (0, 3, 5, 1 << 30), (-1, 3, 5, 6)])
def test_wrong_offsets_in_a_large_batch_are_damage(tokenize, wrong):
    data, offsets = arrow(table_of(["aaa", "bb", "c"])), struct.pack("<4i", 0, 3, 5, 6)
    with pytest.raises(ValueError, match=r"^in is a cut-off or damaged Arrow file"):
        tokenize(data.replace(offsets, struct.pack("<4i", *wrong)), field="text")


@pytest.mark.filterwarnings("ignore:in lacks the end mark")
@pytest.mark.parametrize("change", [lambda data: data[:-20], lambda data: data * 2])
def test_a_stream_of_large_batches_must_be_whole(tokenize, monkeypatch, change):
    monkeypatch.setattr(sizes, "RECORD_BATCH", 0)
    with pytest.raises(ValueError, match=r"^in is a cut-off or damaged Arrow file"):
        tokenize(change(arrow(table_of(GOOD), "stream")), field="text")


def test_a_size_that_no_memory_has_names_the_file(tokenize):
    data = arrow(table_of(["a" * 12345], "dictionary"), compression="zstd")
    data = data.replace(struct.pack("<q", 12345), struct.pack("<q", 1 << 60))
    with pytest.raises(ValueError, match=r"^in is damaged, or too large for memory"):
        tokenize(data, field="text")


def test_a_stream_that_ends_between_batches_gets_a_warning(tokenize):
    first_batch = arrow(table_of(GOOD).slice(0, 7), "stream")[:-8]
    with pytest.warns(UserWarning, match="^in lacks the end mark of an Arrow stream"):
        assert tokenize(first_batch, field="text") == encoded(GOOD[:7])
