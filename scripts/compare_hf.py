"""Compare the kind `hf` with `tokenizers`, on models from the Hub and on the tests' small files.

corpora     fast on all of each corpus, in documents, and both halves on 1 MB of its lines
splitters   each C splitter against `tokenizers`, around every code point
"""

import argparse
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from comparing import compare, lines_of, sample_of
from huggingface_hub import hf_hub_download

sys.path.insert(0, str(Path(__file__).parent.parent / "tests" / "support"))
import hf_files

CHARACTERS = [chr(code) for code in range(0x110000) if not 0xD800 <= code < 0xE000]
LINES_IN_DOCUMENT = 50


def trios(only: str, folder: Path) -> Iterator[tuple[str, Any]]:
    for name in filter(lambda name: only in name, hf_files.HUB_MODELS):
        yield name, hf_files.Trio(hf_hub_download(name, "tokenizer.json"))
    for name, shape in hf_files.SHAPES.items():
        if only in f"small/{name}":
            yield f"small/{name}", hf_files.Trio(hf_files.save(shape(), folder))


def compare_corpus(title: str, trio: Any, lines: list[str]) -> None:
    def oracle(text: str) -> Any:
        ids = trio.expected(text, parse_special=True)
        return ids, trio.oracle.decode(ids, skip_special_tokens=False)

    def ours(half: Any) -> Callable[[str], Any]:
        return lambda text: (ids := half.encode(text, parse_special=True), half.decode(ids))

    reference, fast = map(ours, trio.halves)
    starts = range(0, len(lines), LINES_IN_DOCUMENT)
    documents = ["".join(lines[start : start + LINES_IN_DOCUMENT]) for start in starts]
    compare(title, {"tokenizers": oracle, "fast": fast}, documents)
    compare(title, {"tokenizers": oracle, "reference": reference, "fast": fast}, sample_of(lines))


def compare_splitter(name: str, folder: Path) -> None:
    trio = hf_files.showing_cuts(hf_files.C_SPLITS[name], "aZ9.' \n", folder)
    sides = {"tokenizers": trio.expected, "fast": trio.halves[-1].encode}
    compare(f"{name}, every code point", sides, hf_files.around_each(CHARACTERS))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("job", choices=["corpora", "splitters"])
    parser.add_argument("files", type=Path, nargs="*", help="the corpora, in UTF-8")
    parser.add_argument("--only", default="", help="a part of the models' or splitters' names")
    args = parser.parse_args()
    if (args.job == "corpora") != bool(args.files):
        parser.error("corpora takes files, and splitters takes none")
    with TemporaryDirectory() as folder:
        if args.job == "splitters":
            for name in filter(lambda name: args.only in name, hf_files.C_SPLITS):
                compare_splitter(name, Path(folder))
            return
        for name, trio in trios(args.only, Path(folder)):
            for file in args.files:
                compare_corpus(f"{file.stem}, {name}", trio, lines_of(file))


if __name__ == "__main__":
    main()
