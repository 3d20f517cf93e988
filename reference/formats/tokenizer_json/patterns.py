r"""Translating the file's regular expressions, Oniguruma's or fancy-regex's, into `regex`'s.

The three notations look alike, and differ in corners. So a pattern is read sign by sign, and only
what is known to mean the same, or can be made to, gets through.

>>> translate(r"(a|\x{E9})+$", oniguruma=True)
'(?:a|\\U000000E9)+(?=\\n|\\Z)'
>>> translate(r"[\p{L}&&[^\p{Han}]]", oniguruma=True)
Traceback (most recent call last):
ValueError: &&
"""

import regex

from .node import Node

_SIGN = regex.compile(
    r"""\\[pPx]\{[^}]*\} | \\x[0-9A-Fa-f]{2} | \\u[0-9A-Fa-f]{4} | \\. | \(\?(?:<?[=!]|[>:]|i:|.?)
    | \{\d*,?\d*\}\+? | \[\^?\]? | && | -- | ~~ | .""",
    regex.VERBOSE | regex.DOTALL,
)
_GROUPS = ("(?:", "(?=", "(?!", "(?<=", "(?<!", "(?>", "(?i:")
_SAME_ESCAPE = regex.compile(r"\\(?:[sSdDtnrfv]|[xu]\w+|[^\w<>]|_)", regex.ASCII)
_PROPERTY = regex.compile(r"\\[pP]\{([CLMNPSZ][a-z]?|Han|Hangul|Hiragana|Katakana|Latin|Thai)\}")
# The notations fold other letters differently, among them the dotted and the dotless i.
_FOLDS_ALIKE = regex.compile(r"\(\?i:[a-hj-zA-HJ-Z'’|\[\]]*\)")

# Oniguruma's word characters have no joiners, and outside a class they have six numbers more.
_WORD_IN_CLASS = r"\p{Alphabetic}\p{M}\p{Nd}\p{Pc}"
_WORD = f"[{_WORD_IN_CLASS}²³¹¼½¾]"
_ONIGURUMA = {
    r"\w": _WORD,
    r"\W": f"[^{_WORD[1:]}",
    r"\b": f"(?:(?<={_WORD})(?!{_WORD})|(?<!{_WORD})(?={_WORD}))",
    "$": r"(?=\n|\Z)",
}
_FANCY = {r"\w": r"\w", r"\W": r"\W", r"\b": r"\b", "^": r"\A", "$": r"\Z"}
_BOTH = {"(": "(?:", r"\A": r"\A", r"\z": r"\Z"}


def read_pattern(node: Node) -> str | regex.Pattern[str]:
    """Return the `pattern` of a component: a plain string, or a compiled expression."""
    pattern = Node(node.file, f"{node.path}.pattern", node.get("pattern", dict))
    with pattern.all_read():
        if "String" in pattern.fields:
            return str(pattern.get("String", str))
        if isinstance(pattern.fields.get("Regex"), dict) and (inner := pattern.child("Regex")):
            with inner.all_read():
                source = inner.get("pattern", str)
                syntax = inner.get("syntax", ("oniguruma", "fancy_regex"))
        else:
            source, syntax = pattern.get("Regex", str), "oniguruma"
    try:
        return regex.compile(translate(source, oniguruma=syntax == "oniguruma"))
    except regex.error as error:
        raise pattern.error(f"is not a regular expression: {error}") from None
    except ValueError as error:
        raise pattern.unsupported(f"the notation {error.args[0]!r}") from None


def translate(pattern: str, *, oniguruma: bool) -> str:
    """A sign that cannot be translated is a ValueError."""
    outside = _BOTH | (_ONIGURUMA if oniguruma else _FANCY)
    inside = {r"\w": _WORD_IN_CLASS if oniguruma else r"\w"}
    signs, in_class = [], False
    for match in _SIGN.finditer(pattern):
        sign = match[0]
        if sign in (changed := inside if in_class else outside):
            signs.append(changed[sign])
        elif code := regex.fullmatch(r"\\x\{([0-9A-Fa-f]{1,6})\}", sign):
            signs.append(rf"\U{int(code[1], 16):08X}")
        elif sign == "(?i:" and not in_class and not _FOLDS_ALIKE.match(pattern, match.start()):
            raise ValueError(sign)
        elif _means_the_same(sign, in_class):
            signs.append(sign)
        else:
            raise ValueError(sign)
        in_class = sign[0] == "[" or (in_class and sign != "]")
    return "".join(signs)


def _means_the_same(sign: str, in_class: bool) -> bool:
    if sign[0] == "\\":
        return bool(_SAME_ESCAPE.fullmatch(sign) or _PROPERTY.fullmatch(sign))
    if in_class:
        return sign[0] != "[" and sign not in ("&&", "--", "~~") and "]" not in sign[1:]
    if sign[0] == "{":
        return bool(regex.fullmatch(r"\{\d+,?\d*\}", sign))
    return sign in _GROUPS if sign.startswith("(?") else sign not in ("^", "[]", "[^]")
