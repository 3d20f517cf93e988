r"""Splitting text into words, within which BPE may merge.

Left alone, BPE would learn `dog.`, `dog!` and `dog?` as three unrelated pieces. So the text is
first cut where the kind of character changes. At each position, the first rule that fits wins:

1. An English contraction, in lower case: 's 't 're 've 'm 'll 'd.
2. A run of letters, of numbers, or of other visible characters, with one space before it.
3. A run of whitespace, less its last character if text follows. That leaves a space for rule 2.
4. The whitespace character that rule 3 left, when it is not a space.

>>> GPT2.split("We'll pay  $12ab\n\nnow")
['We', "'ll", ' pay', ' ', ' $', '12', 'ab', '\n', '\n', 'now']

Sapnous has the same rules over other classes. Digits, marks and `_` count as letters there:

>>> SAPNOUS.split("pay $12ab a_b")
['pay', ' $', '12ab', ' a_b']
"""

from dataclasses import dataclass

import regex

from ..fork_safety import lazy


@dataclass(frozen=True)
class WordPattern:
    """The four rules, over a class of letters and a class of numbers in `regex`'s notation."""

    letter: str
    number: str

    @property
    def source(self) -> str:
        rules = [
            "'s|'t|'re|'ve|'m|'ll|'d",
            rf" ?{self.letter}+| ?{self.number}+| ?[^\s{self.letter}{self.number}]+",
            r"\s+(?!\S)",
            r"\s+",
        ]
        return "|".join(rules)

    @lazy
    def compiled(self) -> regex.Pattern[str]:
        return regex.compile(self.source)

    def split(self, text: str) -> list[str]:
        """Cut text into words. Joined, they are the text again."""
        return self.compiled.findall(text)


GPT2 = WordPattern(letter=r"\p{L}", number=r"\p{N}")
SAPNOUS = WordPattern(letter=r"\w", number=r"\d")
