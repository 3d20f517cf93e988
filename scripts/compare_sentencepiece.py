"""Compare sentencepiece, reference and fast on five real models, over whole corpora.

Each corpus is taken line by line, and in long texts, where a unigram score starts again from zero.
The name `unicode` stands for every code point, alone and between letters.
"""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from comparing import compare, lines_of, sample_of
from huggingface_hub import hf_hub_download
from sentencepiece import SentencePieceProcessor

from tokenmirror import fast, reference

MODELS = {
    "llama2": "llama2/tokenizer.model",
    "mistral": "mistral/tokenizer.model",
    "mistral-v3": "mistral/tokenizer-v3.model",
    "t5": "t5/spiece.model",
    "xlm-r": None,
}
LINES_IN_A_LONG_TEXT = 2000


def there_and_back(tokenizer: Any) -> Callable[[str], Any]:
    return lambda text: (ids := tokenizer.encode(text), tokenizer.decode(ids))


def joined(texts: list[str], count: int) -> list[str]:
    return ["".join(texts[start : start + count]) for start in range(0, len(texts), count)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="a folder of UTF-8 files named *.txt")
    parser.add_argument("models", type=Path, help="a folder with llama2/ and the other models")
    parser.add_argument("--corpus", action="append", help="only this one, as in: en")
    parser.add_argument("--model", action="append", choices=MODELS, help="only this one")
    args = parser.parse_args()
    corpora = args.corpus or [*sorted(path.stem for path in args.corpora.glob("*.txt")), "unicode"]
    for name in args.model or MODELS:
        if within := MODELS[name]:
            path = str(args.models / within)
        else:
            path = hf_hub_download("FacebookAI/xlm-roberta-base", "sentencepiece.bpe.model")
        tokenizers = {"sentencepiece": SentencePieceProcessor(model_file=path)}
        tokenizers |= {"reference": reference.load(path), "fast": fast.load(path)}
        three = {side: there_and_back(tokenizer) for side, tokenizer in tokenizers.items()}
        two = {side: three[side] for side in ("sentencepiece", "fast")}
        for corpus in corpora:
            title = f"{name}, {corpus}"
            if corpus == "unicode":
                every = [chr(c) for c in range(sys.maxunicode + 1) if not 0xD800 <= c < 0xE000]
                compare(f"{title} alone", three, every)
                compare(f"{title} between letters", three, joined([f"a{c}" for c in every], 1000))
                continue
            lines = lines_of(args.corpora / f"{corpus}.txt")
            compare(f"{title} sample", three, joined(sample_of(lines), LINES_IN_A_LONG_TEXT // 4))
            compare(f"{title} lines", two, lines)
            compare(f"{title} long texts", two, joined(lines, LINES_IN_A_LONG_TEXT))


if __name__ == "__main__":
    main()
