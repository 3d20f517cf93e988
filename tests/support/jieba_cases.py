"""Texts on which a wrong segmenter shows, and ways to change jieba's state.

Real text is no test of the tie rules or of the order of additions. Rare characters are, since all
that the model has not seen scores alike, and so are runs, which have several equal routes.
"""

import contextlib
import random
import re

COMMON = "的一是不了人我在有他这中大来上国个到说们为子和你地出道也时年哈呵啊天好高兴长"
ASCII_AND_EDGES = "ab19Z..%%+#&_- \n\r,的哈B超T恤c\u4dff\u4e00\u9fd5\u9fd6\u9fff\ua000▂▃٣\ud800🦊\0"


def hard_texts(seed, count):
    """Return lists of texts by family. Only `random()` is promised to repeat on every Python."""
    chance = random.Random(seed).random

    def below(limit):
        return int(chance() * limit)

    def rare():
        return chr(0x4E00 + below(0x5200))

    def common():
        return COMMON[below(len(COMMON))]

    parts = {
        "rare": rare,
        "rare and common": lambda: rare() if below(2) else common(),
        "repeated": lambda: (common() if below(4) else rare()) * (1 + below(9)),
        "ascii and edges": lambda: ASCII_AND_EDGES[below(len(ASCII_AND_EDGES))],
    }
    return {
        name: ["".join(part() for _ in range(1 + below(16))) for _ in range(count)]
        for name, part in parts.items()
    }


@contextlib.contextmanager
def jieba_restored():
    """Give jieba, and afterwards undo whatever was done to it."""
    import jieba

    jieba.initialize()
    tokenizer, deleted = jieba.dt, jieba.finalseg.Force_Split_Words
    before, pattern = dict(vars(tokenizer)), jieba.re_han_default
    tokenizer.FREQ = dict(tokenizer.FREQ)
    try:
        yield jieba
    finally:
        jieba.disable_parallel()
        jieba.re_han_default = pattern
        vars(tokenizer).update(before)
        deleted.clear()


CHANGED_TEXT = "他来到了网易杭研大厦，今天天气不错。台中的云计算 New York 如果放到post中将出错"


def changes(jieba, folder):
    """Change jieba again and again, giving each change's name. Each cuts CHANGED_TEXT anew."""
    jieba.add_word("云计算")
    yield "add_word"
    jieba.add_word("云计算", 1)
    jieba.add_word("云", 10**7)
    yield "add_word over a word"
    jieba.del_word("今天天气")
    yield "del_word"
    jieba.add_word("今天天气", 5000)
    yield "add_word after del_word"
    jieba.del_word("今天天气")
    yield "del_word again"
    _another(jieba).del_word("杭研")
    yield "del_word in another Tokenizer"
    jieba.suggest_freq(("中", "将"), tune=True)
    yield "suggest_freq"
    (folder / "user.txt").write_bytes("杭研大厦 30 n\npost中 9\nNew York 99\n".encode())
    jieba.load_userdict(str(folder / "user.txt"))
    yield "load_userdict"
    jieba.dt.tmp_dir = str(folder)
    (folder / "small.txt").write_bytes("来到了 5\n天天 7 n\n".encode())
    jieba.set_dictionary(str(folder / "small.txt"))
    yield "set_dictionary"
    jieba.add_word("New York", 9)
    jieba.re_han_default = re.compile("([\u4e00-\u9fd5a-zA-Z ]+)")
    yield "a pattern that lets words hold spaces"


def _another(jieba):
    another = jieba.Tokenizer()
    another.initialized = True
    return another
