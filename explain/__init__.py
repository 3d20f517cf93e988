"""Each stage of encoding a text, drawn by running the pipeline's own stages.

panels → lines → a terminal, or a page without scripts
       → page  → a file, a notebook, or the page of `explain --serve`
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # `reference` imports this module, to export its function
    from ..reference.tokenizer import Tokenizer
    from .explanation import Explanation


def explain(
    tokenizer: Tokenizer, text: str, *, parse_special: bool = False, add_special: bool = False
) -> Explanation:
    """Show how a text of up to 500 characters becomes ids, with the reason for each step.

    The result prints as text. A notebook shows it as a page to step through, and its `to_html()`
    returns that page. The options are those of `encode`.

    >>> from tokenmirror.reference import load
    >>> "“h” + “e” has the lowest rank" in str(explain(load("demo-bpe"), "the"))
    True
    """
    from ..reference.fork_safety import NO_FORK

    with NO_FORK:
        from ..reference.engine import check_parse_special
        from .explanation import Explanation

    check_parse_special(parse_special)
    return Explanation(tokenizer, text, parse_special=bool(parse_special), add_special=add_special)
