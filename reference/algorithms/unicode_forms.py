r"""Unicode's normalization forms (UAX #15), which give one spelling to texts that mean the same.

1. Decompose each character. NFKC and NFKD also replace variants, such as `ﬁ` by `fi`.
2. Sort each run of marks by combining class, which says where on its letter a mark sits.
3. For NFC and NFKC, compose again what can be composed.

Here `ê` is followed by a dot below, which sorts before its circumflex:

>>> for name in "NFD", "NFC", "NFKC":
...     print(name, ascii(normalize("ﬁê\u0323", Form(name))))
NFD '\ufb01e\u0323\u0302'
NFC '\ufb01\u1ec7'
NFKC 'fi\u1ec7'

Most characters are stable: a form leaves them alone. `changes` works only on the others.

>>> list(changes("the ﬁrst cafe\u0301", Form("NFKC")))
[(4, 5, 'fi'), (12, 14, 'é')]
"""

import re
from collections.abc import Iterator
from functools import cache, partial
from itertools import groupby

from ..unicode import forms, hangul
from ..unicode.forms import Form
from ..unicode.ranges import by_code_point

# Each table is read when it is first needed.
decompositions = cache(forms.decompositions)
composites = cache(forms.composites)
combining_classes = cache(forms.combining_classes)


def normalize(text: str, form: Form) -> str:
    text = order_marks(decompose(text, form), form)
    return compose(text, form) if form.composes else text


def decompose(text: str, form: Form) -> str:
    return hangul.decompose(text.translate(decompositions(form)))


def order_marks(text: str, form: Form) -> str:
    class_of = partial(_class, form)
    runs = groupby(text, lambda character: class_of(character) > 0)
    return "".join(character for _, run in runs for character in sorted(run, key=class_of))


def compose(text: str, form: Form) -> str:
    """Join each character to the last starter, which is a character of class 0, if it can.

    It cannot reach past a mark of its own class or a higher one.
    """
    class_of = partial(_class, form)
    result: list[str] = []
    starter = None  # its place in the result
    for character in text:
        if starter is not None:
            reaches = starter == len(result) - 1 or class_of(result[-1]) < class_of(character)
            if reaches and (joined := composite(form, result[starter], character)):
                result[starter] = joined
                continue
        if class_of(character) == 0:
            starter = len(result)
        result.append(character)
    return "".join(result)


def changes(text: str, form: Form) -> Iterator[tuple[int, int, str]]:
    """Yield the start, the end and the new text of the shortest parts that the form changes."""
    if text.isascii():
        return
    for run in re.finditer("u+", text.translate(_unstable_or_mark(form))):
        start = max(run.start() - 1, 0)  # the run may join the stable character before it
        for end in range(start + 1, run.end() + 1):
            if end == run.end() or _is_boundary(text, start, end, form):
                if (new := normalize(text[start:end], form)) != text[start:end]:
                    yield start, end, new
                start = end


def is_stable(character: str, form: Form) -> bool:
    """Say whether the form leaves it alone, whatever stands before it."""
    return not _unstable_or_mark(form)[ord(character)]


def is_inert(character: str, form: Form) -> bool:
    """Say whether the form leaves it alone, whatever stands on either side."""
    if not is_stable(character, form) or decompose(character, form) != character:
        return False
    takes_vowel = hangul.composite(character, "\u1161")
    return not (form.composes and (takes_vowel or character in _first_parts(form)))


@cache
def _first_parts(form: Form) -> frozenset[str]:
    return frozenset(pair[0] for pair in composites(form))


def _is_boundary(text: str, start: int, end: int, form: Form) -> bool:
    """Say whether the character at `end` leaves the part before it alone."""
    following = decompose(text[end], form)[0]
    if _class(form, following) > 0:
        return False
    return not (form.composes and composite(form, normalize(text[start:end], form)[-1], following))


def _class(form: Form, character: str) -> int:
    return combining_classes(form).get(ord(character), 0)


def composite(form: Form, first: str, second: str) -> str | None:
    return composites(form).get(first + second) or hangul.composite(first, second)


@cache
def _unstable_or_mark(form: Form) -> bytearray:
    marks = (range(code, code + 1) for code in combining_classes(form))
    return by_code_point({ord("u"): (*forms.unstable(form), *marks)})
