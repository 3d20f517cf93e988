"""The fuzz targets. Each prepares what it needs, and returns the function that takes choices."""

import contextlib
import gc
import os
import warnings
from functools import cache, partial
from unittest.mock import patch

from outcomes import result_or_error

from tokenmirror import fast, reference
from tokenmirror.fast import core, segmenter
from tokenmirror.fast.segmenter import CSegmenter
from tokenmirror.reference.algorithms.jieba_cut import Segmenter
from tokenmirror.reference.algorithms.jieba_route import Dictionary
from tokenmirror.reference.formats.jieba_files import stock_hmm
from tokenmirror.reference.formats.model_file import ModelFile

from .comparing import compare_calls, same
from .made_up import FAMILIES, tokenizer_json
from .subjects import saved_models


def texts(folder):
    """Texts and ids, on models that stay loaded, so that their caches fill."""
    pairs = []
    for arguments in saved_models(folder).values():
        slow = reference.load(**arguments)
        for os.environ["TOKENMIRROR_CPU"] in core.cpu_paths():
            pairs.append((slow, fast.load(**arguments)))

    def run(choices):
        pair = choices.pick(pairs)
        compare_calls(pair, choices)
        if pair[0].kind == "cpm":
            text = choices.text()
            same((reference, fast), lambda half: half.cut(text, corrected=True), text)

    return run


def models(folder):
    """A new model for each input. Whether it loads or not, it must leave nothing behind."""
    from .counters import alive  # which only a test build has

    warnings.simplefilter("ignore")
    segmenter._hmm_fields = cache(segmenter._hmm_fields)  # or it would take most of the time
    segmenter.stock_segmenter()
    before = alive.value

    def run(choices):
        os.environ["TOKENMIRROR_CPU"] = choices.pick(list(core.cpu_paths()))
        choices.pick([model_files] * 5 + [model_tables] * 2 + [jieba_dictionary])(choices)
        if alive.value != before:
            gc.collect()
        assert alive.value == before, "the core has leaked"

    return run


def _loader(choices, families=FAMILIES):
    kind, files, alphabet = choices.pick(families)(choices)
    if choices.below(4) == 3:
        name = choices.pick(list(files))
        files[name] = choices.damaged(files[name])
    files = {name: ModelFile(name, data) for name, data in files.items()}
    corrected = choices.flag()
    return lambda half: half.Tokenizer(kind, files, corrected), alphabet


def model_files(choices):
    load, alphabet = _loader(choices)
    try:
        slow = load(reference)
    except ValueError as error:
        assert result_or_error(load, fast) == (type(error), str(error))  # noqa: PT017
    else:
        pair = slow, load(fast)
        for _ in range(2):
            compare_calls(pair, choices, alphabet)


def model_tables(choices):
    """Damage the tables behind the file readers' checks. C must refuse them, or stay in bounds."""
    # tm_hf_new borrows tables that the library has built, some of which hold pointers.
    load, alphabet = _loader(choices, [each for each in FAMILIES if each is not tokenizer_json])

    def damaged(name, value):
        if isinstance(value, dict):
            return {key: damaged(key, inner) for key, inner in value.items()}
        is_array = isinstance(value, core.ffi.CData) and core.ffi.typeof(value).kind == "array"
        # The offsets give the size of the bytes, and the classes are the library's own.
        if not is_array or name in ("offsets", "classes"):
            return value
        data = bytearray(core.ffi.buffer(value))
        for _ in range(choices.below(8) - 5 if data else 0):
            data[choices.below(len(data))] = choices.below(256)
        return core.ffi.from_buffer(core.ffi.typeof(value), data)

    class Damaging:
        def __getattr__(self, name):
            return getattr(ffi, name)

        def new(self, type_, fields=None):
            kept.append(damaged("", fields))
            return ffi.new(type_, kept[-1])

    ffi, kept = core.ffi, []
    with contextlib.suppress(ValueError, LookupError):
        with patch.object(core, "ffi", Damaging()):
            tokenizer = load(fast)
        tokenizer.decode(choices.several(partial(choices.below, tokenizer.vocab_size or 1), 8))
        tokenizer.decode(tokenizer.encode(choices.text(alphabet)))


def jieba_dictionary(choices):
    alphabet = "哈研究鑫a1.%，"
    words = [choices.word(alphabet) for _ in range(1 + choices.below(12))]
    counts = {word: choices.pick([1, 0, 2, 4, 1000, 2**40]) for word in words} | {"的": 1}
    data = "".join(f"{word} {count}\n" for word, count in counts.items()).encode()
    text = choices.text(alphabet)
    if choices.flag():
        pair = Segmenter(Dictionary.of(counts), stock_hmm()), CSegmenter(data)
        same(pair, lambda each: each.cut(text), (counts, text))
        return
    try:
        damaged = CSegmenter(choices.damaged(data), choices.below(4), deleted=words[:3])
    except ValueError:
        return
    assert "".join(damaged.cut(text)) == text


TARGETS = {"texts": texts, "models": models}
