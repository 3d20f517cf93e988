"""Train `demo-bpe` on demo_text.txt. The result is the same on every run.

`train` would give other ids: here a tie goes to the pair that comes first in the text.
"""

import json
from collections import Counter
from itertools import pairwise
from pathlib import Path

from tokenmirror.reference.algorithms.byte_alphabet import ALPHABET, spell
from tokenmirror.reference.algorithms.merge import Pair, join_everywhere
from tokenmirror.reference.algorithms.split import GPT2
from tokenmirror.reference.formats.vocab_merges import merges_text

SCRIPTS = Path(__file__).parent
DEMO = SCRIPTS.parent / "reference" / "demos" / "demo-bpe"


def train(text: str) -> list[Pair]:
    """Join the most frequent pair of neighbours, again and again, until no pair occurs twice."""
    words = [list(spell(word.encode())) for word in GPT2.split(text)]
    merges: list[Pair] = []
    while True:
        [(best, count)] = Counter(pair for word in words for pair in pairwise(word)).most_common(1)
        if count < 2:
            return merges
        merges.append(best)
        words = [join_everywhere(best, word) for word in words]


def main() -> None:
    merges = train((SCRIPTS / "demo_text.txt").read_text(encoding="utf-8"))
    pieces = dict.fromkeys([*ALPHABET, *map("".join, merges), "<|endoftext|>"])
    vocab = {piece: id_ for id_, piece in enumerate(pieces)}
    DEMO.mkdir(parents=True, exist_ok=True)
    (DEMO / "vocab.json").write_bytes(json.dumps(vocab, ensure_ascii=False).encode() + b"\n")
    (DEMO / "merges.txt").write_bytes(merges_text(merges).encode())


if __name__ == "__main__":
    main()
