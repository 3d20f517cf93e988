"""How large a pattern may be, and how much work it may do. Real ones stay far below."""

MAX_LENGTH = 20_000
"""Characters of a pattern. The longest known has under 400."""

MAX_DEPTH = 32
"""Groups within groups, or classes within classes."""

MAX_SIZE = 20_000
"""Parts of a pattern, with counted repeats written out. The largest known has about 1,500."""

MAX_RANGES = 500_000
r"""Ranges of code points, in all its classes. `\p{L}` has 677, and no known pattern has 25,000."""


def allowed_steps(instructions: int, characters: int) -> int:
    """How many instructions backtracking may run, to find all the matches in a text."""
    return 100_000 + min(256 + 2 * instructions, 4096) * characters


def allowed_entries(characters: int) -> int:
    """How many choices and results backtracking may hold at once."""
    return 1_000_000 + 16 * characters


TOO_MUCH_WORK = "a regular expression of this model backtracks too much on this text"
