"""What `explain` returns."""

from ..reference.engine import plain_text
from ..reference.pipeline import Segment
from ..reference.tokenizer import Tokenizer, pipeline_of
from .lines import as_text
from .page import notebook_output, page
from .panels import panels_of
from .view import View

LONGEST_TEXT = 500  # a class cannot follow more, and several steps draw the whole text


class Explanation:
    """It prints as text, and a notebook shows it as a page."""

    def __init__(
        self, tokenizer: Tokenizer, text: str, *, parse_special: bool, add_special: bool
    ) -> None:
        if not isinstance(tokenizer, Tokenizer):
            given = type(tokenizer).__name__
            raise TypeError(f"explain takes a Tokenizer, as load() returns, not {given}")
        self._text = plain_text(text)
        name = f"{tokenizer.kind}, with a vocabulary of {tokenizer.vocab_size:,}"
        self._view = view_of(name, tokenizer, self._text, parse_special, add_special)

    def __repr__(self) -> str:
        return as_text(self._view.panels)

    def to_html(self) -> str:
        """Return the page of `tokenmirror explain --html`: one file, which fetches nothing."""
        return page(self._text, self._view)

    def _repr_html_(self) -> str:
        return notebook_output(self._text, self._view)


def view_of(
    name: str, tokenizer: Tokenizer, text: str, parse_special: bool, add_special: bool
) -> View:
    check_length(text)
    # A text that the model refuses is refused here with the same error.
    tokenizer.encode(text, parse_special=parse_special, add_special=add_special)
    pipeline = pipeline_of(tokenizer)
    segments = pipeline.marked_segments(Segment.of(text), parse_special)
    check_length("".join(s.text for s in segments), "the normalized text", 2 * LONGEST_TEXT)
    tokens = pipeline.tokens(
        text, parse_special=parse_special, add_special=add_special, traced=True
    )
    return View(name, tokens, panels_of(pipeline, text, tokens, parse_special))


def check_length(text: str, name: str = "the text", limit: int = LONGEST_TEXT) -> None:
    if len(text) > limit:
        raise ValueError(f"{name} has {len(text)} characters; explain takes at most {limit}")
