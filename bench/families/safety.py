"""Time and memory on texts that are made to hurt, and how soon Ctrl-C works."""

import random
import signal
import subprocess
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

from ..method import Row, Setting, figure, table

MODELS = {"GPT-2": "gpt2", "Llama 2": "llama2", "T5": "t5", "CPM-2": "cpm2"}
SMALL = 200_000  # characters
LETTERS = "etaoinshrdlucmfw"
ROOT = Path(__file__).parents[2]
CSRC = ROOT / "csrc"


def load(setting: Setting, name: str) -> Any:
    from tokenmirror import fast

    return fast.load(setting.models / MODELS[name])


@cache
def colliding_words(before: str) -> list[str]:
    from tokenmirror.fast.core import cpu_paths

    sources = [file for file in CSRC.rglob("*.c") if file.parent.name != "python"]
    with TemporaryDirectory() as folder:
        program, finder = Path(folder, "find"), ROOT / "bench" / "colliding_words.c"
        build = ["cc", "-O1", f"-I{CSRC}", f"-I{CSRC / 'include'}", finder, *sources]
        subprocess.run([*build, "-lm", "-pthread", "-o", program], check=True)
        cpu = [*cpu_paths().values()][-1]
        return subprocess.check_output([program, str(cpu), "4000", before], text=True).split()


def hard_texts(name: str) -> dict[str, Callable[[int], str]]:
    def drawn(alphabet: Any) -> Callable[[int], str]:
        return lambda size: "".join(random.Random(0).choices(alphabet, k=size))

    def colliding(size: int) -> str:
        # Ten times the text has ten times the words, as would hurt a table with chains.
        words = colliding_words("" if name == "CPM-2" else " ")[: size * 400 // SMALL]
        return drawn([f" {word}" for word in words])(size // (1 + len(words[0])))

    runs = {f"a run of `{c!r}`": c.__mul__ for c in "a 0-哈"}
    han = [chr(code) for code in range(0x4E00, 0x5A00)]
    return runs | {"one word": drawn(LETTERS), "Han only": drawn(han), "colliding": colliding}


@table("scaling")
def scaling(setting: Setting) -> Iterator[Row]:
    """Time for a text of 2 million characters over that for 200,000. Best runs, first pass."""

    def seconds(name: str, text: str) -> float:
        tokenizer = load(setting, name)
        start = perf_counter()
        tokenizer.encode_batch([text])
        return perf_counter() - start

    for name in MODELS:
        row = {"model": name}
        for shape, make in hard_texts(name).items():
            texts = make(SMALL), make(10 * SMALL)
            runs = [[seconds(name, text) for text in texts] for _ in range(setting.runs)]
            small, large = map(min, zip(*runs, strict=True))
            row[shape] = f"{figure(large / small)}x"
        yield row


def new_words(first: int, size: int) -> list[str]:
    """Return documents of that many bytes in all. Each word spells a number of its own."""
    import numpy as np

    numbers = np.arange(first, first + size // 32 * 2, dtype=np.uint32) * np.uint32(2654435761)
    digits = numbers[:, None] >> np.arange(0, 32, 4, dtype=np.uint32) & 15
    letters = np.frombuffer(LETTERS.encode(), np.uint8)[digits].reshape(-1, 16)
    # A short word and a long one in turn, since the cache keeps them in different places.
    pairs = np.full((len(letters), 32), ord(" "), np.uint8)
    pairs[:, 1:9], pairs[:, 10:26], pairs[:, 26:] = letters[:, :8], letters, letters[:, 8:14]
    text = pairs.tobytes().decode()
    return [text[at : at + 4096] for at in range(0, len(text), 4096)]


@table("memory with no repeated word", threads=2)
def memory(setting: Setting) -> Iterator[Row]:
    """MB of resident memory beyond that after loading, in batches of 4 MB on two threads."""

    def resident() -> float:
        return int(Path("/proc/self/status").read_text().split("VmRSS:")[1].split()[0]) / 1000

    for name in MODELS:
        tokenizer = load(setting, name)
        tokenizer.encode_batch(new_words(0, 4096))
        row, before = {"model": name}, resident()
        for done in range(4, 1001, 4):
            tokenizer.encode_batch(new_words(done * 10**6, 4 * 10**6))
            if done in (100, 300, 500, 1000):
                row[f"after {done} MB"] = figure(resident() - before)
        yield row


@table("Ctrl-C", threads=2)
def interrupt(setting: Setting) -> Iterator[Row]:
    """Seconds from a signal, 0.1 s into a batch of 200 MB, until KeyboardInterrupt."""
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    documents = new_words(0, 4 * 10**6) * 50
    shapes = {"4 KB texts": documents, "one text": ["".join(documents)]}
    for name in MODELS:
        tokenizer, row = load(setting, name), {"model": name}
        for shape, texts in shapes.items():
            due = perf_counter() + 0.1
            signal.setitimer(signal.ITIMER_REAL, 0.1)
            try:
                tokenizer.encode_batch(texts)
            except KeyboardInterrupt:
                row[shape] = figure(perf_counter() - due)
            else:
                raise SystemExit("the batch ended before the signal")
        yield row
