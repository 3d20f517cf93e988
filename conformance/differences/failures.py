"""Telling failures apart by what stays the same in their messages from one input to the next.

>>> gist(Failure("raises", "KeyError: no piece for 'é' at 3"), "café")
'KeyError: no piece'
"""

import re

from ..candidates.protocol import Failure
from ..cases import Case
from ..classes import class_of
from .difference import Difference

MOST_WORDS = 2
QUOTED = re.compile(r"""(?s)(?<!\w)(?:'.*?'(?!\w)|".*?"|`.*?`)""")
WORD = re.compile(r"(?<!\S)[A-Za-z]{2,}(?![^\s:,.])")


def of_failure(failure: Failure, case: Case) -> Difference:
    """A failure has no place, so no two inputs are taken to fail alike without a trial."""
    classes = frozenset(map(class_of, set(case))) if isinstance(case, str) else None
    return Difference(
        way=failure.problem,
        traits=frozenset([(failure.problem, name_of(failure))]),
        exact=gist(failure, case),
        around=classes,
    )


def name_of(failure: Failure) -> str:
    """Return the type of the error, or how the process ended."""
    if failure.problem == "dies":
        return failure.message.partition(":")[0]
    named = re.match(r"[\w.]+(?=:)", failure.message)
    return named[0] if named and failure.problem == "raises" else ""


def gist(failure: Failure, case: Case) -> str:
    """Return a message whose gist is itself."""
    name, words = name_of(failure), " ".join(own_words(failure, case))
    return f"{name}: {words}".rstrip() if name and failure.problem == "raises" else name or words


def own_words(failure: Failure, case: Case) -> list[str]:
    """Return the first words of an error that are not taken from the input."""
    if failure.problem != "raises":
        return []
    words = WORD.findall(QUOTED.sub("", failure.message.removeprefix(name_of(failure))))
    return [word for word in words if not (isinstance(case, str) and word in case)][:MOST_WORDS]
