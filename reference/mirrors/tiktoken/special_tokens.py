"""What `allowed_special` and `disallowed_special` make of a text."""

import re
from collections.abc import Collection, Set
from functools import lru_cache
from typing import Literal, NamedTuple

Allowed = Literal["all"] | Set[str]
Disallowed = Literal["all"] | Collection[str]


class Rules(NamedTuple):
    """Each finds some spellings in a text, and is None if there are none to find."""

    allowed: re.Pattern[str] | None
    disallowed: re.Pattern[str] | None

    def check(self, text: str) -> None:
        if self.disallowed and (found := self.disallowed.search(text)):
            # Programs look for the first sentence, which is tiktoken's.
            raise ValueError(
                f"Encountered text corresponding to disallowed special token {found[0]!r}.\n"
                "To get its id, put it in `allowed_special`. To encode it as text, leave it out of "
                "`disallowed_special`, or give `disallowed_special=()` for all such tokens."
            )

    def parts(self, text: str) -> list[str]:
        """Return ordinary text and allowed tokens by turns. The first and the last are text."""
        return self.allowed.split(text) if self.allowed else [text]


def rules_for(known: frozenset[str], allowed: Allowed, disallowed: Disallowed) -> Rules:
    if allowed != "all" and not isinstance(allowed, set | frozenset):
        raise TypeError(f'allowed_special must be a set or "all", not {allowed!r:.40}')
    return _rules(
        known,
        known if isinstance(allowed, str) else frozenset(allowed),
        None if disallowed == "all" else frozenset(disallowed or ()),
    )


@lru_cache(maxsize=256)
def _rules(
    known: frozenset[str], allowed: frozenset[str], disallowed: frozenset[str] | None
) -> Rules:
    refused = known - allowed if disallowed is None else disallowed
    return Rules(_any_of((known & allowed) - {""}), _any_of(refused))


def _any_of(spellings: Collection[str]) -> re.Pattern[str] | None:
    """Of two that start at one place the longer is found. tiktoken leaves that to chance."""
    longest_first = sorted(spellings, key=len, reverse=True)
    return re.compile(f"({'|'.join(map(re.escape, longest_first))})") if spellings else None
