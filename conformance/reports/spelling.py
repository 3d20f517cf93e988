r"""Writing any text so that all of it shows, and so that a shell hands it on unchanged.

>>> print(quoted("a\u00a0b\n" + "=" * 300))
"a\xa0b\n" + "=" * 300
>>> print(as_argument("a\u00a0b\n" + "=" * 300))
["a\u00a0b\n", ["=", 300]]
"""

import json
import re
import shlex
import unicodedata
from collections.abc import Iterator

import regex

from ..candidates.protocol import are_integers
from ..cases import Case

RUN = re.compile(r"(.{1,4}?)\1{23,}", re.DOTALL)
# Printable to Python, and yet blank, or drawn on top of whatever comes before.
UNSEEN = regex.compile(r"[\p{M}\p{Default_Ignorable_Code_Point}\u2800]")
LONGEST_ARGUMENT = 1 << 26


def visible(text: str) -> str:
    return "".join(c if c.isprintable() and not UNSEEN.match(c) else ascii(c)[1:-1] for c in text)


def quoted(text: str, longest: int = 200) -> str:
    """Write a text as Python would read it. A long one loses its middle."""
    parts = (_literal(unit) + f" * {times}" * (times > 1) for unit, times in _runs(text))
    whole = " + ".join(parts) or '""'
    if len(whole) <= longest:
        return whole
    return f"{whole[: longest // 2]} … {whole[-longest // 2 :]} ({len(text):,} characters)"


def _literal(text: str) -> str:
    return '"' + visible(text.replace("\\", "\\\\").replace('"', '\\"')) + '"'


def _runs(text: str) -> Iterator[tuple[str, int]]:
    end = 0
    for run in RUN.finditer(text):
        if run.start() > end:
            yield text[end : run.start()], 1
        yield run[1], len(run[0]) // len(run[1])
        end = run.end()
    if text[end:]:
        yield text[end:], 1


def character_names(text: str, most: int = 4) -> str:
    """Name the characters that are not ASCII's letters, digits, punctuation or space."""
    odd = [c for c in dict.fromkeys(text) if not " " <= c <= "~" and c not in "\t\n\r"]
    return ", ".join(f"U+{ord(c):04X} {unicodedata.name(c, '')}".strip() for c in odd[:most])


def as_argument(text: Case) -> str:
    """Return JSON for `--only`, with long runs folded so that they fit on a command line."""
    if not isinstance(text, str):
        return json.dumps(text)
    parts = [unit if times == 1 else [unit, times] for unit, times in _runs(text)]
    folded = any(isinstance(part, list) for part in parts)
    written = json.dumps(parts if folded else text)
    return written.replace("'", r"\u0027").replace("\x7f", r"\u007f")


def from_argument(argument: str) -> Case:
    """Read a JSON string, a list of ids, or a list of strings and of pairs with a count."""
    try:
        value = json.loads(argument)
    except (ValueError, RecursionError):
        value = None
    if value and are_integers(value):
        return tuple(value)
    text = ""
    for part in value if isinstance(value, list) else [value]:
        match part:
            case str():
                text += part
            case [str(unit), int(times)] if 0 <= len(unit) * times <= LONGEST_ARGUMENT - len(text):
                text += unit * times
            case _:
                raise ValueError(
                    f"""--only takes JSON, such as '"a\\n"', '[["=", 300]]' or ids, """
                    f"as in '[35, 100]', not {argument:.60}"
                )
    return text


def shell_word(word: str) -> str:
    if visible(word) == word:
        return shlex.quote(word)
    data = word.encode(errors="surrogateescape")
    return "$'" + "".join(chr(b) if bytes([b]).isalnum() else f"\\x{b:02x}" for b in data) + "'"
