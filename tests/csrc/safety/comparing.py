"""Every call into the core, held to the reference's result or error."""

import numpy as np
from tracing import columns, python_allowed, traced

from .choices import FRAGMENTS

ODD_IDS = [-1, 2**16, 2**24, 2**31, 2**32 - 1, 2**32, 2**63 - 1]


def _outcome(call, tokenizer):
    try:
        return call(tokenizer)
    except (ValueError, LookupError) as error:
        return type(error), str(error)


def same(pair, call, shown):
    expected, found = (_outcome(call, each) for each in pair)
    assert found == expected, f"{shown!a}\nreference: {expected!a}\nfast: {found!a}"
    return expected


def compare_tracing(pair, choices, text, options):
    text, n = text[:300], choices.below(12)
    same(pair, lambda each: traced(each, text, **options), text)
    rows = {"pairs": [text], "max_length": n + 8, "stride": choices.pick([None, 0, 2]), **options}
    with python_allowed():
        same(pair, lambda each: columns(each.encode_batch([text[:2]], spans=True, **rows)), text)
        same(pair, lambda each: each.truncate(text, n, **options), text)


def streamed(tokenizer, prompt, ids, **skips):
    """Return what each push gives or raises, in a text after the prompt and in a new one."""
    stream = tokenizer.stream_decoder(prompt=prompt, **skips)
    return [[*(_outcome(stream.push, id_) for id_ in ids), stream.flush()] for _ in range(2)]


def compare_calls(pair, choices, alphabet=FRAGMENTS):
    """`pair` has one model in the reference and in fast."""
    quick, text = pair[1], choices.text(alphabet)
    options = {"parse_special": choices.flag(), "add_special": choices.flag()}
    ids = same(pair, lambda each: each.encode(text, **options), text)
    if isinstance(ids, list):
        assert quick.count(text, **options) == len(ids), ascii(text)
        assert quick.encode_batch([text, "", text], **options).tolist()[::2] == [ids, ids]
    else:
        same(pair, lambda each: each.encode_batch(["a", text], **options).tolist(), text)
        ids = []
    same(pair, lambda each: each.pieces(text[:50]), text[:50])
    compare_tracing(pair, choices, text, options)

    def any_id():
        return choices.below(quick.vocab_size + 1) if choices.below(32) else choices.pick(ODD_IDS)

    ids = [*choices.several(any_id, 8), *ids[:200], *choices.several(any_id, 3)]
    given = choices.pick([list, np.array])(ids)
    same(pair, lambda each: each.decode(given), given)
    skips = {"skip_special": choices.flag(), "unknown": choices.pick(["skip", "raise"])}
    same(pair, lambda each: each.decode_batch([given, []], **skips), (given, skips))
    cut = choices.below(len(ids) + 1)
    same(pair, lambda each: streamed(each, given[:cut], ids[cut:], **skips), (ids, cut, skips))

    if quick.kind == "sentencepiece":
        data = choices.damaged(text[:200].encode(errors="surrogatepass"))
        same(pair, lambda each: each._engine.encode_bytes(data), data)
