"""What the core's scanner of records must give, by Python's own `json` and `re`."""

import json
import re

import numpy as np

from tokenmirror.fast.bulk import CScanner
from tokenmirror.reference.bulk import PackedTexts

SCANNER = CScanner()
SEPARATORS = ["\n", "\n\n", "--", "\n--\n", "a\n", "\r", "é"]
JSON_FRAGMENTS = [
    *'{}[]:,"\\ \t\r\n-+.0123eEtu\0\x1f\x7fé中🦊▁\ufeff',
    *['"t"', '"t":', r'"\u0074":', '{"t":"', '"}', '","x":', "--", "a" * 15, "中" * 21],
    *["true", "false", "null", "NaN", "Infinity", "1e5", "\\n", '\\"', "\\/", "\\b", "\\x"],
    *[
        "\\u00e9",
        "\\u4E2d",
        "\\ud83e",
        "\\udd8a",
        "\\u0000",
        "\\u12g4",
        "\\uffff",
        "\\udbff\\udfff",
    ],
]


def exact(data):
    """A copy of just that size, so that ASan sees a read past it."""
    return memoryview(np.frombuffer(data, np.uint8).copy())


def document_in(record, field):
    """Return it as UTF-8, or None if the record is bad."""
    try:
        text = record.decode()
        return (text if field is None else json.loads(text)[field]).encode()
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None


def check_scan(block, separator, field):
    """Return the records that the scanner left to Python although they are good."""
    scan = SCANNER.scan(exact(block), separator.encode(), field and field.encode())
    texts = zip(scan.lines, map(bytes, scan.texts.unpacked()), strict=True)
    left_out = [(line, bytes(record)) for line, record in scan.left_out]
    expected, waiting, good = [], left_out[::-1], []
    pattern = re.escape(separator.encode()).replace(b"\\\n", b"\r?\n").removeprefix(b"\r?")
    matches = [match.span() for match in re.finditer(pattern, block)]
    edges = [0, *(edge for span in matches for edge in span), len(block)]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        if (record := block[start:end].strip(b"\r\n")).strip(b" \t\r\n"):
            line = block.count(b"\n", 0, block.index(record, start))
            if waiting[-1:] == [(line, record)]:
                waiting.pop()
                good += [record] * (document_in(record, field) is not None)
            else:
                expected.append((line, document_in(record, field)))
    assert (list(texts), waiting, scan.line_count) == (expected, [], block.count(b"\n"))
    return good


def check_are_utf8(data, offsets):
    texts = PackedTexts(exact(data), np.array(offsets, np.uint32))
    fit = offsets == sorted(offsets) and offsets[-1] <= len(data)
    are = all(document_in(bytes(text), None) is not None for text in texts.unpacked())
    assert SCANNER.are_utf8(texts) == (fit and are)
    return texts
