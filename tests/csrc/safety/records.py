"""The fuzz target for csrc/corpus/: blocks of records, and the encoding of their documents."""

import contextlib
from functools import partial
from itertools import chain

from record_blocks import JSON_FRAGMENTS, SCANNER, SEPARATORS, check_are_utf8, check_scan

from tokenmirror import fast
from tokenmirror.reference.tokenizer import engine_of


def records(folder):
    from .counters import alive  # which only a test build has

    tokenizers = [fast.load(name) for name in ("demo-bpe", "demo-spm")]

    def run(choices):
        separator, field = choices.pick(SEPARATORS), choices.pick(["t", None])
        block = choices.damaged(
            separator.join(choices.several(partial(_line, choices), 4)).encode()
        )
        before = alive.value
        check_scan(block, separator, field)
        offsets = [0, *choices.several(partial(choices.below, len(block) + 2), 3)]
        unchecked = check_are_utf8(block, offsets)
        assert alive.value <= before, "the core has leaked"

        tokenizer, dtype = choices.pick(tokenizers), choices.pick(["uint16", "uint32"])
        bulk = engine_of(tokenizer).bulk()
        texts = SCANNER.scan(block, separator.encode(), field and field.encode()).texts
        rows = [[1, *tokenizer.encode(str(text, "utf-8")), 2] for text in texts.unpacked()]
        assert bulk.encode(texts, dtype, False, [1], [2])[0].tolist() == [*chain(*rows)]
        with contextlib.suppress(LookupError):  # it must refuse them, or stay within bounds
            bulk.encode(unchecked, dtype, False, [], [])

    return run


def _line(choices):
    text, other = (choices.word(JSON_FRAGMENTS, 8) for _ in "12")
    return choices.pick([f'{{"t":"{text}"}}', f'{{"x":{other},"t":"{text}"}}', text])
