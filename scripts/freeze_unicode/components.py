"""Write reference/unicode/data/tokenizers/, by trying `tokenizers` 1.0 on every code point.

Its components draw on several versions of Unicode, and some on lists of their own.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import tokenizers
from writing import CHARACTERS, as_mapping, as_ranges, write_table

from tokenmirror.reference.unicode.ranges import parsed
from tokenmirror.reference.unicode.tables import table

SOURCE = f"As tokenizers {tokenizers.__version__} behaves, by scripts/freeze_unicode/components.py."
BYTES = {f"<0x{byte:02X}>": byte for byte in range(256)}
AN_ID_A_BYTE = {"type": "BPE", "vocab": BYTES, "merges": [], "byte_fallback": True}
AN_ID_A_WORD = {"type": "WordLevel", "vocab": {"?": 0}, "unk_token": "?"}
BATCH = 20_000


def ids(texts: list[str], **fields: Any) -> Iterator[list[int]]:
    oracle = tokenizers.Tokenizer.from_str(json.dumps({"version": "1.0"} | fields)).compile()
    for start in range(0, len(texts), BATCH):
        yield from (encoding.ids for encoding in oracle.encode_batch(texts[start : start + BATCH]))


def changed_by(type_: str, **options: bool) -> dict[str, str]:
    """Return what a normalizer makes of each character that it changes."""
    rows = ids(CHARACTERS, model=AN_ID_A_BYTE, normalizer={"type": type_} | options)
    results = zip(CHARACTERS, (bytes(row).decode() for row in rows), strict=True)
    return {old: new for old, new in results if new != old}


def changed_by_bert(option: str) -> dict[str, str]:
    options = "clean_text", "handle_chinese_chars", "strip_accents", "lowercase"
    return changed_by("BertNormalizer", **{name: name == option for name in options})


def word_counts(texts: list[str], **fields: Any) -> list[int]:
    return list(map(len, ids(texts, model=AN_ID_A_WORD, **fields)))


def giving(count: int, template: str, **fields: Any) -> list[str]:
    """Return the characters with which the template has so many words."""
    counts = word_counts([template.format(c) for c in CHARACTERS], **fields)
    return [c for c, found in zip(CHARACTERS, counts, strict=True) if found == count]


def classes() -> dict[str, str]:
    flags = dict.fromkeys(["special", "normalized", "lstrip", "rstrip"], False)
    token = {"id": 1, "content": "<>", "single_word": True} | flags
    merging = {"type": "Punctuation", "behavior": "MergedWithNext"}
    cleaned, decomposed = changed_by_bert("clean_text"), changed_by("NFD")
    unaccented, by_nmt = changed_by_bert("strip_accents"), changed_by("Nmt")
    found = {
        "whitespace": giving(2, "a{}a", pre_tokenizer={"type": "WhitespaceSplit"}),
        "digits": giving(3, "a{}a", pre_tokenizer={"type": "Digits", "individual_digits": True}),
        "punctuation": giving(3, "a{}a", pre_tokenizer={"type": "BertPreTokenizer"}),
        "merging_punctuation": giving(2, "a{}a", pre_tokenizer=merging),
        "word_characters": giving(1, "{}<>", added_tokens=[token]),
        "accents": list(changed_by("StripAccents")),
        "nmt_controls": [c for c, new in by_nmt.items() if not new],
        "nmt_spaces": [c for c, new in by_nmt.items() if new],
        "bert_controls": [c for c, new in cleaned.items() if not new],
        "bert_spaces": [c for c, new in cleaned.items() if new],
        "bert_chinese": list(changed_by_bert("handle_chinese_chars")),
        "bert_accents": [c for c, new in unaccented.items() if not new and c not in decomposed],
    }
    return {name: as_ranges(characters) for name, characters in found.items()}


def scripts() -> dict[str, str]:
    """Group the characters that UnicodeScripts keeps together, less those that go with any."""
    splitter = {"pre_tokenizer": {"type": "UnicodeScripts"}}
    members = sorted({*giving(3, "a{}a", **splitter), *giving(3, "1{}1", **splitter)})
    cuts = word_counts([a + b for a, b in pairwise(members)], **splitter)
    groups: dict[str, list[str]] = defaultdict(list)  # by their first characters
    first = members[0]
    for character, words in zip(members, [1, *cuts], strict=True):
        if words > 1:
            counts = word_counts([first + character for first in groups], **splitter)
            first = list(groups)[counts.index(1)] if 1 in counts else character
        groups[first].append(character)

    names = {
        chr(code): aliases.split()[:2][-1]
        for aliases, ranges in table("16/script").items()
        for run in parsed(ranges)
        for code in run
    }
    named = {Counter(map(names.get, group)).most_common()[0][0]: group for group in groups.values()}
    assert len(named) == len(groups)
    return {str(name): as_ranges(group) for name, group in named.items()}


def main() -> None:
    write_table("tokenizers/classes", SOURCE, classes())
    write_table("tokenizers/lowercase", SOURCE, {"lowercase": as_mapping(changed_by("Lowercase"))})
    write_table("tokenizers/scripts", SOURCE, scripts())


if __name__ == "__main__":
    main()
