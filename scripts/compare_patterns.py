"""Compare both halves' words with those of `tokenizers`, for many patterns.

real     the patterns of published models, with every behavior, and as replacements
random   seeded random patterns, alone and in sequences, with the cuts that they allow
"""

import argparse
import sys
import warnings
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parent.parent / "tests" / "support"))
import splitting
from random_patterns import REAL_PATTERNS


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("job", choices=["real", "random"])
    parser.add_argument("--count", type=int, help="texts for each real pattern, or seeds")
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    args = parser.parse_args()
    warnings.filterwarnings("ignore", ".*count of digits")
    with TemporaryDirectory() as name:
        folder = Path(name)
        if args.job == "real":
            for case in product(REAL_PATTERNS, splitting.BEHAVIORS, (False, True)):
                splitting.check_real_pattern(*case, args.count or 20, folder)
            print(f"{len(REAL_PATTERNS)} patterns split and replace as in tokenizers")
        else:
            seeds = range(args.seed, args.seed + (args.count or 2000))
            compared = sum(splitting.check_random_splits(seed, folder) for seed in seeds)
            print(f"{compared:,} sequences agree; tokenizers refuses {len(seeds) - compared:,}")


if __name__ == "__main__":
    main()
