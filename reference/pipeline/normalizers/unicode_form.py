"""Unicode's normalization forms as a stage. algorithms/unicode_forms.py explains them.

>>> UnicodeForm("NFKC").normalize("ﬁance\\u0301")
'fiancé'
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import starmap

from ...algorithms.unicode_forms import changes, is_inert, is_stable
from ...unicode.forms import NEWEST, Form, FormName, Version
from ..cutting import CutRule, after_visible
from ..drawings.notes import Note, say
from ..segment import Edit
from .base import Normalizer


@dataclass(frozen=True)
class UnicodeForm(Normalizer):
    name: FormName
    version: Version = NEWEST

    @property
    def form(self) -> Form:
        return Form(self.name, self.version)

    def edits(self, text: str) -> Iterator[Edit]:
        return starmap(Edit, changes(text, self.form))

    def describe(self) -> Note:
        plain = "gives variants such as ligatures their plain form, and " * ("K" in self.name)
        accents = "joins letters with" if self.name.endswith("C") else "parts letters from"
        return say(f"Unicode's form {self.name} {plain}{accents} their accents.")

    def cut_rule(self, later: CutRule) -> CutRule:
        form = self.form
        return after_visible(lambda a, b: is_stable(a, form) and is_inert(b, form) and later(a, b))
