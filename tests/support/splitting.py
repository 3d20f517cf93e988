"""Comparing words and replacements with the oracle's, for any pattern."""

from functools import partial
from random import Random

from hf_files import Trio, bpe, byte_level, file_of, part, save, showing_cuts, split
from random_patterns import ALPHABET, near_matches, random_pattern, random_text

from tokenmirror.reference.algorithms.byte_alphabet import ALPHABET as BYTES
from tokenmirror.reference.patterns import Pattern
from tokenmirror.reference.pipeline.pre_tokenizers.behaviors import BEHAVIORS
from tokenmirror.reference.tokenizer import pipeline_of


def check(trio, texts, shown):
    for text in texts:
        expected = trio.expected(text)
        for half in trio.halves:
            assert half.encode(text) == expected, (half, shown, text)


def check_splits(pre, texts, folder):
    trio = showing_cuts(pre, "".join(texts), folder)
    check(trio, texts, pre)
    return trio


def check_replacing(pattern, texts, folder, new="<>"):
    """Each id is a byte of the normalized text."""
    replacing = part("Replace", pattern=pattern, content=new)
    trio = Trio(save(file_of(bpe(BYTES, []), normalizers=[replacing], pre=[byte_level()]), folder))
    check(trio, texts, replacing)


def check_cuts(trio, text):
    """Where `tokenize` may cut a long document, the oracle's ids must stay the same."""
    allows = pipeline_of(trio.halves[-1]).cut_rule(parse_special=True)
    encode = partial(trio.expected, parse_special=True)
    for at in range(1, len(text)):
        if allows and allows(text[at - 1], text[at]):
            rest = encode(text[at - 1 :])[len(encode(text[at - 1])) :]
            assert encode(text[:at]) + rest == encode(text), (text, at)


def random_field(random, depth=2):
    """Return the `pattern` of a component: one that is not refused as unsupported."""
    while True:
        pattern = Pattern(
            random_pattern(random, depth), random.choice(("oniguruma", "fancy_regex"))
        )
        try:
            pattern.check()
        except ValueError:
            continue
        return {"Regex": {"pattern": pattern.source, "syntax": pattern.syntax}}


def oracle_reads(fields):
    """It refuses a few patterns that we take, such as a repeat of an anchor."""
    import tokenizers

    try:
        for field in fields:
            tokenizers.Regex(field["Regex"]["pattern"], syntax=field["Regex"]["syntax"])
    except ValueError:
        return False
    return True


def check_random_splits(seed, folder):
    """Return whether there was anything to compare."""
    random = Random(seed)
    pre, texts = random_splits(random), [random_text(random) for _ in range(20)]
    if not oracle_reads(stage["pattern"] for stage in pre):
        return False
    trio = check_splits(pre, texts, folder)
    for text in texts[:5]:
        check_cuts(trio, text)
    check_replacing(pre[0]["pattern"], texts[:10], folder)
    return True


def check_real_pattern(source, behavior, invert, count, folder):
    random = Random(source)
    texts = [text[:600] for text in near_matches(source, random, count)]
    check_splits([split(source, behavior, invert)], texts, folder)
    check_replacing({"Regex": source}, texts, folder)


def random_splits(random):
    def one(depth):
        options = {"behavior": random.choice(BEHAVIORS), "invert": random.random() < 0.3}
        return part("Split", pattern=random_field(random, depth), **options)

    count = random.choice((1, 1, 2, 3))
    return [one(2 if count == 1 else 1) for _ in range(count)]


def long_text(random):
    """Return one that spans several of the core's windows, and has some long runs."""
    parts = (random_text(random) * random.choice((1, 1, 1, 9)) for _ in range(500))
    return "".join(parts) + random.choice(ALPHABET) * 50
