"""Compare source, reference and fast on GPT-2, line by line, over whole corpora."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from comparing import arguments, compare, lines_of, sample_of

from tokenmirror import fast, reference


def curated(cls: Any, gpt2: Path) -> Callable[[str], Any]:
    processor = cls.load_from_files(vocab=gpt2 / "vocab.json", merges=gpt2 / "merges.txt")
    return lambda text: (both := processor.encode(text), processor.decode_from_ids(both[0]))


def sapnous(cls: Any, gpt2: Path) -> Callable[[str], Any]:
    tokenizer = cls(str(gpt2 / "vocab.json"), str(gpt2 / "merges.txt"))
    return lambda text: (ids := tokenizer.encode(text), tokenizer.decode(ids))


def main() -> None:
    args = arguments(__doc__)
    from originals import original

    def sides(name: str, make: Callable[[Any, Path], Any]) -> dict[str, Any]:
        classes = {"source": original(name, repaired=make is sapnous)}
        classes |= {"reference": getattr(reference, name), "fast": getattr(fast, name)}
        return {side: make(cls, args.models / "gpt2") for side, cls in classes.items()}

    processors, tokenizers = sides("ByteBPEProcessor", curated), sides("SapnousTokenizer", sapnous)
    for corpus in args.files:
        lines = lines_of(corpus)
        sample = sample_of(lines)
        compare(f"{corpus.stem}, ByteBPEProcessor", processors, sample)
        compare(f"{corpus.stem}, SapnousTokenizer", tokenizers, sample)
        # Sapnous refuses most lines that are not English, but takes their bytes as Latin-1.
        as_bytes = [line.encode().decode("latin-1") for line in sample if not line.isascii()]
        compare(f"{corpus.stem} as Latin-1, SapnousTokenizer", tokenizers, as_bytes)
        whole = {side: processors[side] for side in ("source", "fast")}
        compare(f"{corpus.stem}, ByteBPEProcessor", whole, lines)


if __name__ == "__main__":
    main()
