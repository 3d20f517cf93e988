"""Whether this process has changed jieba, whose state the uncorrected kind `cpm` follows."""

import sys

from ..formats.jieba_files import stock_segmenter

STOCK_BLOCKS = ("([\u4e00-\u9fd5a-zA-Z0-9+#&\\._%\\-]+)", "(\r\n|\\s)")


def has_stock_blocks() -> bool:
    """Programs replace jieba's patterns to let words hold spaces and other signs."""
    if "jieba" not in sys.modules:
        return True
    import jieba

    patterns = jieba.re_han_default.pattern, jieba.re_skip_default.pattern
    return patterns == STOCK_BLOCKS and jieba.cut == jieba.dt.cut


def is_stock() -> bool:
    if "jieba" not in sys.modules:
        return True
    import jieba

    if jieba.dt.dictionary or jieba.finalseg.Force_Split_Words or not has_stock_blocks():
        return False
    return not jieba.dt.initialized or jieba.dt.total == stock_segmenter().dictionary.total
