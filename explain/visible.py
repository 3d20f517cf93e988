"""Showing users' text so that it stays text."""


def visible(text: str, keep: str = "") -> str:
    r"""Spell out each character that a terminal would obey or hide, except those in `keep`.

    >>> print(visible("a\x1b[2J\n\u202e"))
    a\x1b[2J\n\u202e
    """
    return "".join(c if c.isprintable() or c in keep else ascii(c)[1:-1] for c in text)
