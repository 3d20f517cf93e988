"""The fuzz targets. Each prepares what it needs, and returns the function that takes choices."""

import contextlib
import gc
import os
import warnings
from functools import partial
from itertools import count
from unittest.mock import patch

from outcomes import result_or_error

from tokenmirror import fast, reference
from tokenmirror.fast import core
from tokenmirror.fast.stages import segmenter
from tokenmirror.fast.stages.segmenter import CSegmenter
from tokenmirror.reference.algorithms.jieba_cut import Segmenter
from tokenmirror.reference.algorithms.jieba_route import Dictionary
from tokenmirror.reference.formats.jieba_files import stock_hmm
from tokenmirror.reference.formats.model_file import ModelFile

from . import made_up_kinds
from .comparing import compare_calls, same
from .made_up import FAMILIES
from .patterns import patterns
from .records import records
from .subjects import saved_models
from .trainers import training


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
    segmenter.stock_segmenter()
    before = alive.value

    def run(choices):
        os.environ["TOKENMIRROR_CPU"] = choices.pick(list(core.cpu_paths()))
        choices.pick([model_files] * 5 + [model_tables] * 2 + [jieba_dictionary])(choices)
        if alive.value != before:
            gc.collect()
        assert alive.value == before, "the core has leaked"

    return run


def _loader(choices):
    kind, files, alphabet = choices.pick([*FAMILIES, *made_up_kinds.FAMILIES])(choices)
    groups = files, made_up_kinds.folder(choices, alphabet) if kind != "sapnous" else {}
    if choices.below(4) == 3:
        group, name = choices.pick([(group, name) for group in groups for name in group])
        group[name] = choices.damaged(group[name])
    files, folder = ({name: ModelFile(name, group[name]) for name in group} for group in groups)
    corrected, options = choices.flag(), made_up_kinds.options(choices, kind)
    return lambda half: half.Tokenizer(kind, files, corrected, folder, **options), alphabet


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
    load, alphabet = _loader(choices)
    as_buffer = core.as_buffer
    victims, tables = choices.several(partial(choices.below, 160), 3), count()

    def damaged(table):
        if next(tables) not in victims:
            return as_buffer(table)
        data = bytearray(as_buffer(table))
        for _ in range(choices.below(4) if data else 0):
            data[choices.below(len(data))] = choices.below(256)
        kept = choices.pick([len(data), len(data), len(data) - 4, choices.below(len(data) + 1)])
        return bytes(data[:kept])  # a copy of just that size, so that ASan sees a read past it

    refusals = contextlib.suppress(ValueError, LookupError)
    with refusals, patch.object(core, "as_buffer", damaged):
        tokenizer = load(fast)
        tokenizer.decode(choices.several(partial(choices.below, tokenizer.vocab_size or 1), 8))
        tokenizer._engine.trace_batch([choices.text(alphabet)], as_tokenizers=choices.flag())
        ids = tokenizer.encode(choices.text(alphabet), parse_special=choices.flag())
        tokenizer.decode(ids, skip_special=choices.flag())
        stream = tokenizer.stream_decoder(prompt=ids[:3])
        for id_ in ids[3:]:
            stream.push(id_)
        stream.flush()


def jieba_dictionary(choices):
    alphabet = "哈研究鑫a1.%，"
    words = [choices.word(alphabet) for _ in range(1 + choices.below(12))]
    counts = {word: choices.pick([1, 0, 2, 4, 1000, 2**40]) for word in words} | {"的": 1}
    data = "".join(f"{word} {times}\n" for word, times in counts.items()).encode()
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


TARGETS = {
    "texts": texts,
    "models": models,
    "patterns": patterns,
    "records": records,
    "training": training,
}
