"""The jieba of this process, whose dictionary and patterns any part of a program may change."""

import sys
from typing import Any

from ...fork_safety import NO_FORK
from ...formats.jieba_files import stock_segmenter

# Programs replace these to let words hold spaces and other signs.
STOCK_PATTERNS = (
    "([\u4e00-\u9fd5a-zA-Z0-9+#&\\._%\\-]+)",
    "(\r\n|\\s)",
    "([\u4e00-\u9fd5]+)",
    r"([a-zA-Z0-9]+(?:\.\d+)?%?)",
)


def imported_jieba() -> Any:
    """Return None if nobody has imported it. It is then as new, and starting it would be noisy."""
    if "jieba" not in sys.modules:
        return None
    with NO_FORK:
        import jieba  # which waits, if another thread is still importing it
    return jieba


def initialize(jieba: Any) -> None:
    """Have jieba load its dictionary, which it does under a lock of its own."""
    if not jieba.dt.initialized:
        with NO_FORK:
            jieba.dt.initialize()


def has_stock_patterns(jieba: Any) -> bool:
    in_use = [jieba.re_han_default, jieba.re_skip_default]
    in_use += jieba.finalseg.re_han, jieba.finalseg.re_skip
    return tuple(each.pattern for each in in_use) == STOCK_PATTERNS and jieba.cut == jieba.dt.cut


def is_stock(jieba: Any) -> bool:
    if jieba.dt.dictionary or jieba.finalseg.Force_Split_Words or not has_stock_patterns(jieba):
        return False
    return not jieba.dt.initialized or jieba.dt.total == stock_segmenter().dictionary.total
