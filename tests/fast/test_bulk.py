"""csrc/corpus/, against Python's own `json` and UTF-8, and against `encode`."""

import json
import random

import numpy as np
import pytest
from record_blocks import JSON_FRAGMENTS, SEPARATORS, check_are_utf8, check_scan

from tokenmirror import fast
from tokenmirror.reference.bulk import PackedTexts
from tokenmirror.reference.tokenizer import engine_of

VALUES = [0, -0.5, 1e300, 10**30, None, True, False, float("nan"), -float("inf"), "é\n", [], {}]


def random_text(chance, most=12):
    return "".join(chance.choices(JSON_FRAGMENTS, k=chance.randrange(most)))


def random_line(chance):
    fields = [("t", random_text(chance)), ("é", [{"t": chance.sample(VALUES, 3)}]), ("tt", 1)]
    style = {"ensure_ascii": chance.random() < 0.5}
    style["separators"] = chance.choice([(",", ":"), (" ,\t", " : ")])
    return json.dumps(dict(chance.sample(fields, 3)), **style)


def test_all_that_json_writes_stays_in_c():
    chance = random.Random(0)
    block = "\r\n".join(random_line(chance) for _ in range(1000)).encode()
    assert check_scan(block, "\n", "t") == []


def test_every_character_escaped_or_not():
    text = "".join(
        map(chr, [*range(0xD800), *range(0xE000, 0x10100), *range(0x10100, 0x110000, 97)])
    )
    for is_escaped in True, False:
        assert (
            check_scan(json.dumps({"t": text}, ensure_ascii=is_escaped).encode(), "\n", "t") == []
        )


def test_no_damaged_line_passes_that_python_would_read_otherwise():
    chance = random.Random(1)
    for _ in range(4000):
        line = random_line(chance)
        at = chance.randrange(len(line))
        line = line[:at] + random_text(chance, 3) + line[at + chance.choice([0, 1, 2, 999]) :]
        check_scan(line.encode(), "\n", "t")


@pytest.mark.parametrize(
    "value",
    ["01", "-", "1.", ".1", "1e", "1e+", "+1", "-NaN", "- 1", "[1,]", "{1:2}", "nul", "9" * 5000],
    ids=lambda value: value[:5],
)
def test_a_wrong_value_in_another_field_is_noticed(value):
    assert check_scan(f'{{"t": "a", "x": {value}}}'.encode(), "\n", "t") == []


def test_the_last_field_of_a_name_counts():
    assert check_scan(rb'{"t": "first", "x": "other", "\u0074": "b", "y": "z"}', "\n", "t") == []
    assert check_scan(b'{"t": "first", "t": null}', "\n", "t") == []


@pytest.mark.parametrize("separator", SEPARATORS)
def test_records_part_as_the_pattern_parts_them(separator):
    chance = random.Random(2)
    fragments = [b"\n", b"\r\n", b"\r", b"-", b"--", b" ", b"a", "é".encode(), b"\xff"]
    for _ in range(300):
        block = b"".join(chance.choices(fragments, k=chance.randrange(20)))
        assert check_scan(block, separator, None) == []


def test_a_wrong_byte_is_seen_at_every_place():
    wrong = [b"\x80", b"\xc3", b"\xc0\x80", b"\xe4\xb8", b"\xed\xa0\x80", b"\xf0\x9f\xa6", b"\xf5"]
    for bytes_ in *wrong, b"\xf4\x90\x80\x80", *(each.encode() for each in "é中▁🦊"):
        for before in range(135):
            for after in 0, 1, 70:
                data = b"a" * before + bytes_ + b"a" * after
                check_are_utf8(data, [0, len(data)])


@pytest.mark.parametrize(
    "offsets", [[0], [0, 1, 3], [0, 2, 2, 3], [2, 3], [0, 4], [2, 0, 3], [3, 3]]
)
def test_texts_are_checked_each_by_itself_and_so_are_their_offsets(offsets):
    check_are_utf8("éa".encode(), offsets)


@pytest.mark.parametrize("dtype", ["uint16", "uint32"])
@pytest.mark.parametrize("parse_special", [False, True])
def test_documents_have_the_ids_of_encode(dtype, parse_special):
    tokenizer = fast.load("demo-bpe")
    texts = ["", "Hello<|endoftext|>", "é中" * 3000, ""]
    offsets = np.cumsum([0, *(len(text.encode()) for text in texts)]).astype(np.uint32)
    packed, bulk = PackedTexts("".join(texts).encode(), offsets), engine_of(tokenizer).bulk()
    ids, ends = bulk.encode(packed, dtype, parse_special, [1, 2], [65535])
    rows = [[1, 2, *tokenizer.encode(text, parse_special=parse_special), 65535] for text in texts]
    assert [row.tolist() for row in np.split(ids, ends)] == [*rows, []]
    with pytest.raises(LookupError):
        bulk.encode(packed._replace(offsets=offsets + 1), dtype, parse_special, [], [])
