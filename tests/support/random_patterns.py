"""Real and seeded random patterns, and texts on which they match in many ways."""

import json
from pathlib import Path

from tokenmirror.reference.patterns import tree
from tokenmirror.reference.patterns.parse import parse

REAL_PATTERNS = json.loads(Path(__file__).with_name("real_patterns.json").read_bytes())
"""From the tokenizer.json files of published models."""

ALPHABET = "aaabbbAB  \n\r1٣²_-'.éſK中😀\u0301\u200d"


def _listed(words):
    return words.split()


_SINGLES = [
    *"aaabbbAB 1é中.",
    *_listed(r"\n \r \s \S \w \W \d \D \h \. \x61 \u00e9 \x{1F600} \N \O \R k s"),
    *_listed(r"\p{L} \P{L} \p{Lu} \pN \p{Han} \p{^Ll} \p{M} \p{Latin}"),
]
_MEMBERS = _listed(r"a b A-Z a-k \s \S \w \W \d \n \- é \p{L} \P{Lu} [:alpha:] [:^space:]")
_ANCHORS = _listed(r"^ $ \A \z \Z \b \B \G \< \>")
_GROUPS = _listed("( ( (?: (?: (?> (?i: (?s: (?m: (?-m: (?U: (?Rm:")
_LOOKS = _listed("(?= (?! (?<= (?<!")
_COUNTS = _listed("? * + ? * + {2} {1,3} {,2} {2,}")


def random_pattern(random, depth=2):
    branches = random.choice((1, 1, 2, 3))
    lengths = random.choices((0, 1, 2, 3), (1, 8, 8, 4), k=branches)
    return "|".join("".join(_piece(random, depth) for _ in range(n)) for n in lengths)


def random_text(random, longest=12):
    letters = random.sample(ALPHABET, random.choice((2, 4, 8)))
    return "".join(random.choices(letters, k=random.randint(1, longest)))


def near_matches(source, random, count):
    """Return texts of a real pattern's matches, some of them cut short, among other characters."""
    parsed = parse(source, oniguruma=True)

    def part():
        match = _example(parsed, random)
        return random.choice([match, match, match[:-1], match[1:], random_text(random, 3)])

    return ["".join(part() for _ in range(random.randint(1, 5))) for _ in range(count)]


def _example(node, random):
    match node:
        case tree.Chars(ranges):
            run = random.choice(ranges[: random.choice((2, None))])
            code = random.choice((run[0], run[-1], random.choice(run)))
            return "" if 0xD800 <= code < 0xE000 else chr(code)
        case tree.Alternation(branches):
            return _example(random.choice(branches), random)
        case tree.Repeat(item, least, most):
            times = random.choice((least, least + 1, least + 3, most or 2))
            return "".join(_example(item, random) for _ in range(times))
        case tree.Look(negated=True):
            return ""
    return "".join(_example(child, random) for child in tree.children(node))


def _piece(random, depth):
    dice = random.random()
    if dice < 0.07:
        return random.choice(_ANCHORS)
    if dice < 0.08:
        return random.choice((r"\1", "(?i)", r"(.)\1", r"(\w+)\1?"))
    if dice < 0.18 and depth:
        return f"{random.choice(_LOOKS)}{random_pattern(random, random.randrange(depth))})"
    if dice < 0.36 and depth:
        atom = f"{random.choice(_GROUPS)}{random_pattern(random, depth - 1)})"
    else:
        atom = _class(random) if dice < 0.55 else random.choice(_SINGLES)
    if random.random() < 0.5:
        return atom
    return atom + random.choice(_COUNTS) + random.choice(("", "", "", "?", "+"))


def _class(random):
    members = "".join(random.sample(_MEMBERS, random.randint(1, 3)))
    if random.random() < 0.2:
        members += random.choice(("&&", "--", "~~", "")) + _class(random)
    return f"[{random.choice(('', '', '^'))}{members}]"
