r"""Unicode's normalization forms (UAX #15), which give one spelling to texts that mean the same.

1. Decompose each character. NFKC and NFKD also replace variants, such as `ﬁ` by `fi`.
2. Sort each run of marks by combining class, which says where on its letter a mark sits.
3. For NFC and NFKC, compose again what can be composed.

Here `ê` is followed by a dot below, which sorts before its circumflex:

>>> for form in "NFD", "NFC", "NFKC":
...     print(form, ascii(normalize("ﬁê\u0323", form)))
NFD '\ufb01e\u0323\u0302'
NFC '\ufb01\u1ec7'
NFKC 'fi\u1ec7'

Most characters are stable: a form leaves them alone. `changes` works only on the others.

>>> list(changes("the ﬁrst cafe\u0301", "NFKC"))
[(4, 5, 'fi'), (12, 14, 'é')]
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from ..unicode import hangul
from ..unicode.forms import Form, combining_classes, composites, decompositions, unstable
from ..unicode.ranges import by_code_point


def normalize(text: str, form: Form) -> str:
    text = order_marks(decompose(text, form))
    return compose(text) if form.endswith("C") else text


def decompose(text: str, form: Form) -> str:
    return hangul.decompose(text.translate(decompositions("K" in form)))


def order_marks(text: str) -> str:
    runs = groupby(text, lambda character: _class(character) > 0)
    return "".join(character for _, run in runs for character in sorted(run, key=_class))


def compose(text: str) -> str:
    """Join each character to the last starter, which is a character of class 0, if it can.

    It cannot reach past a mark of its own class or a higher one.
    """
    result: list[str] = []
    starter = None  # its place in the result
    for character in text:
        if starter is not None:
            reaches = starter == len(result) - 1 or _class(result[-1]) < _class(character)
            if reaches and (joined := _composite(result[starter], character)):
                result[starter] = joined
                continue
        if _class(character) == 0:
            starter = len(result)
        result.append(character)
    return "".join(result)


def changes(text: str, form: Form) -> Iterator[tuple[int, int, str]]:
    """Yield the start, the end and the new text of the shortest segments that the form changes."""
    if text.isascii():
        return
    for run in re.finditer("u+", text.translate(_unstable(form))):
        start = max(run.start() - 1, 0)  # the run may join the stable character before it
        for end in range(start + 1, run.end() + 1):
            if end == run.end() or _is_boundary(text, start, end, form):
                if (new := normalize(text[start:end], form)) != text[start:end]:
                    yield start, end, new
                start = end


def _is_boundary(text: str, start: int, end: int, form: Form) -> bool:
    """Say whether the character at `end` leaves the segment before it alone."""
    following = decompose(text[end], form)[0]
    if _class(following) > 0:
        return False
    return form.endswith("D") or not _composite(normalize(text[start:end], form)[-1], following)


def _class(character: str) -> int:
    return combining_classes()[ord(character)]


def _composite(first: str, second: str) -> str | None:
    return composites().get(first + second) or hangul.composite(first, second)


@cache
def _unstable(form: Form) -> bytearray:
    return by_code_point({ord("u"): unstable(form)})
