"""Compare source, reference and fast on CPM-2, and `cut` with jieba, over whole corpora."""

import logging
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jieba
from comparing import arguments, compare, lines_of, sample_of

from tokenmirror import fast, reference

VOCABULARIES = "cpm2/vocab.txt", "cpm2/vocab-cn-en.txt", "eva/vocab.txt"


def both_ways(cls: Any, vocab: Path) -> Callable[[str], Any]:
    tokenizer = cls(vocab)
    return lambda text: (ids := tokenizer.encode(text), tokenizer.decode(ids))


def main() -> None:
    args = arguments(__doc__)
    from originals import original

    logging.disable(logging.DEBUG)
    warnings.filterwarnings("ignore", ".*has the space at id")
    classes = {"source": original("EncDecTokenizer")}
    classes |= {"reference": reference.EncDecTokenizer, "fast": fast.EncDecTokenizer}
    cutters = {"jieba": jieba.lcut, "fast": fast.cut}
    readable = {"jieba": jieba.lcut, "reference": lambda text: reference.cut(text, corrected=True)}

    for corpus in args.files:
        lines = lines_of(corpus)
        sample = sample_of(lines)
        for vocab in VOCABULARIES:
            sides = {side: both_ways(cls, args.models / vocab) for side, cls in classes.items()}
            is_main = (corpus.stem, vocab) == ("zh", VOCABULARIES[0])
            compare(f"{corpus.stem}, {vocab}", sides, lines if is_main else sample)
        compare(f"{corpus.stem}, cut without jieba", readable, sample)
        compare(f"{corpus.stem}, cut", cutters, lines)
    if args.corpus in ("*", "zh"):
        in_context = [f"{c}中{c}{c}a{c}1" for c in map(chr, range(0x110000))]
        compare("every code point, cut", cutters, in_context)


if __name__ == "__main__":
    main()
