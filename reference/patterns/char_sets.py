r"""The sets of characters that patterns name, and the operations on them.

>>> from ..unicode.ranges import written
>>> written(intersection(named_set("Greek"), named_set("Sm")))
'3F6'
>>> written(any_case(of("ks")))  # with the Kelvin sign and the long s
'4B 53 6B 73 17F 212A'
"""

from bisect import bisect_left
from functools import cache, lru_cache

from ..unicode.properties import case_folds, ranges_of
from ..unicode.ranges import CODE_POINTS, Ranges, complement, parsed, union

ANY: Ranges = (range(CODE_POINTS),)

# These stay within ASCII in both notations, since `tokenizers` runs both on Rust's engine.
POSIX = {
    "alnum": "30-39 41-5A 61-7A",
    "alpha": "41-5A 61-7A",
    "ascii": "0-7F",
    "blank": "9 20",
    "cntrl": "0-1F 7F",
    "digit": "30-39",
    "graph": "21-7E",
    "lower": "61-7A",
    "print": "20-7E",
    "punct": "21-2F 3A-40 5B-60 7B-7E",
    "space": "9-D 20",
    "upper": "41-5A",
    "word": "30-39 41-5A 5F 61-7A",
    "xdigit": "30-39 41-46 61-66",
}


def of(characters: str) -> Ranges:
    return union(range(code, code + 1) for code in map(ord, characters))


def difference(first: Ranges, second: Ranges) -> Ranges:
    return complement(union(complement(first), second))


def intersection(first: Ranges, second: Ranges) -> Ranges:
    return difference(first, complement(second))


def symmetric_difference(first: Ranges, second: Ranges) -> Ranges:
    return union(difference(first, second), difference(second, first))


def posix_set(name: str) -> Ranges:
    return parsed(POSIX[name])


def named_set(name: str) -> Ranges:
    r"""Return `\p{name}`. An unknown name is a KeyError."""
    match name.lower():
        case "alnum":
            return union(ranges_of("Alphabetic"), ranges_of("Nd"))
        case "blank":
            return union(ranges_of("Zs"), of("\t"))
        case "graph":
            return complement(union(ranges_of("C"), ranges_of("White_Space")))
        case "print":
            return complement(ranges_of("C"))
        case "word":
            return word_set(oniguruma=False, in_class=False)
    return ranges_of(name)


@cache
def word_set(*, oniguruma: bool, in_class: bool) -> Ranges:
    r"""Return `\w`. Oniguruma's has no joiners, and outside a class it has six numbers more."""
    common = map(ranges_of, ("Alphabetic", "M", "Nd", "Pc"))
    if oniguruma:
        return union(*common, of("" if in_class else "²³¹¼½¾"))
    return union(*common, ranges_of("Join_Control"))


@lru_cache(maxsize=16)
def any_case(ranges: Ranges) -> Ranges:
    """Add the characters that differ only in case. One never stands for two, as `ß` for `ss`."""
    is_ascii = not ranges or ranges[-1].stop <= 0x80
    cased, variants = _ascii_variants() if is_ascii else _all_variants()
    found = (cased[bisect_left(cased, run.start) : bisect_left(cased, run.stop)] for run in ranges)
    return union(ranges, of("".join({variants[code] for codes in found for code in codes})))


@cache
def _all_variants() -> tuple[list[int], dict[int, str]]:
    return _variants(case_folds().simple)


@cache
def _ascii_variants() -> tuple[list[int], dict[int, str]]:
    """Most patterns fold only ASCII letters, and need not read the whole table."""
    folds = {code: code + 0x20 for code in range(ord("A"), ord("Z") + 1)}
    return _variants(folds | {0x17F: ord("s"), 0x212A: ord("k")})


def _variants(folds: dict[int, int]) -> tuple[list[int], dict[int, str]]:
    """Return the code points that have case, in order, and all the cases of each."""
    groups: dict[int, str] = {}
    for code, folded in folds.items():
        groups[folded] = groups.get(folded, chr(folded)) + chr(code)
    variants = {ord(member): group for group in groups.values() for member in group}
    return sorted(variants), variants
