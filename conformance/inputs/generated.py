"""Long runs, and seeded random text."""

import random
import string
from collections.abc import Iterator, Sequence

from .characters import ATOMS, CONTRACTIONS, ODD, runs_by_category

UNITS = ("a", " ", "\n", "1", "=", "ab", "的", "é", "🦊", " a", "'s", "\t", "\r\n", "\u0301", "1.")
# A long run shows most limits on length, and shrinking then finds the limit itself.
LENGTHS = (129, 33, 257, *range(2, 20), 1025, 65, 100, 101, 199, 200, 201, 513, 4097)
HAN = range(0x4E00, 0xA000)


def long_runs() -> Iterator[str]:
    for length in LENGTHS:
        for unit in UNITS:
            yield unit * length
            yield f"x{unit * length}y"


def random_texts(seed: int, pieces: Sequence[str]) -> Iterator[str]:
    """Yield texts for ever. Each draws on few sources, so that their parts meet often."""
    rng = random.Random(seed)
    classes = [runs for name, runs in runs_by_category().items() if name != "Cs"]
    words = pieces or ATOMS
    sources = [
        lambda: rng.choice(ATOMS),
        lambda: rng.choice(string.printable),
        lambda: rng.choice(string.ascii_lowercase),
        lambda: rng.choice(string.digits),
        lambda: rng.choice("   \n\t"),
        lambda: rng.choice(ODD),
        lambda: "'" + rng.choice(CONTRACTIONS),
        lambda: rng.choice(words),
        lambda: words[int(len(words) * rng.random() ** 4)],
        lambda: chr(rng.choice(rng.choice(rng.choice(classes)))),
        lambda: chr(rng.choice(HAN)),
    ]
    while True:
        chosen = rng.sample(sources, rng.randint(1, 4))
        parts = [rng.choice(chosen)() for _ in range(rng.choice((2, 4, 8, 16, 40)))]
        yield "".join(part * rng.choice((1, 1, 1, 1, 1, 1, 2, 3)) for part in parts)
