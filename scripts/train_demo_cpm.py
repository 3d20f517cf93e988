"""Train `demo-cpm` on demo_text.txt and demo_text_zh.txt. The result is the same on every run.

`train` cannot make it, since a tokenizer.json has no stage for jieba.
"""

import string
from collections import Counter
from itertools import pairwise
from pathlib import Path

from tokenmirror.reference.algorithms.merge import join_everywhere
from tokenmirror.reference.formats.cpm import SPACE, STAND_INS, cpm_wordpiece
from tokenmirror.reference.pipeline.models.wordpiece import find_chinese
from tokenmirror.reference.pipeline.pre_tokenizers import Jieba

SCRIPTS = Path(__file__).parent
DEMO = SCRIPTS.parent / "reference" / "demos" / "demo-cpm"

# CPM-2's order, which puts the space at id 10.
FIRST = ["<unk>", "<s>", "</s>", "▃", "<sep>", "<pad>", "<mask>", "<eod>", "▁", ",", SPACE]
SENTINELS = [f"<s_{index}>" for index in range(10)]

continued = cpm_wordpiece({}).continued


def train(words: list[str]) -> list[str]:
    """Return every character, every Chinese word, and the parts that recur in the other words."""
    characters = sorted({*"".join(words), *string.ascii_letters, *string.digits})
    pieces = [*string.punctuation, *characters, *(continued(c) for c in characters if c.isalnum())]
    pieces += filter(find_chinese, words)
    parted = [[word[0], *map(continued, word[1:])] for word in words if word.isascii()]
    while True:
        [(best, count)] = Counter(pair for word in parted for pair in pairwise(word)).most_common(1)
        if count < 2:
            return pieces
        parted = [join_everywhere(best, word) for word in parted]
        first, *rest = "".join(best).split("##")
        pieces.append((first or "##") + "".join(rest))


def main() -> None:
    names = "demo_text.txt", "demo_text_zh.txt"
    text = "".join((SCRIPTS / name).read_text(encoding="utf-8") for name in names)
    words = [word.translate(str.maketrans(STAND_INS)) for word in Jieba().words(text)]
    pieces = dict.fromkeys([*FIRST, *train(words), *SENTINELS])
    DEMO.mkdir(parents=True, exist_ok=True)
    (DEMO / "vocab.txt").write_bytes("".join(f"{piece}\n" for piece in pieces).encode())


if __name__ == "__main__":
    main()
