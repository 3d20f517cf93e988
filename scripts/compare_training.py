"""Compare `train` with the trainers of tokenizers 0.23 and of sentencepiece, on whole corpora.

BPE must give the oracle's merges. WordPiece and unigram are trained on nine documents in ten, and
may need at most 2% more ids than the oracle's model for the tenth.
"""

import argparse
import io
import json
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import sentencepiece
from comparing import lines_of
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, trainers

from tokenmirror import fast

sys.path.insert(0, str(Path(__file__).parent.parent / "tests" / "support"))
from training import model_by_oracle, model_of

DOCUMENT_CHARACTERS = 4096
MOST_IDS = 1.02


def documents_of(corpus: Path) -> list[str]:
    documents = [""]
    for line in lines_of(corpus):
        if len(documents[-1]) >= DOCUMENT_CHARACTERS:
            documents.append("")
        documents[-1] += line
    return documents


def parted(documents: list[str]) -> tuple[list[str], list[str]]:
    """Return those to train on, and those that are held out."""
    return [each for number, each in enumerate(documents) if number % 10], documents[::10]


def their_merges(documents: list[str], size: int) -> Any:
    return model_by_oracle(documents, vocab_size=size)["merges"]


def their_wordpiece_ids(documents: list[str], size: int) -> int:
    seen, held_out = parted(documents)
    tokenizer = Tokenizer(models.WordPiece(unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    options = {"vocab_size": size, "special_tokens": ["[UNK]"], "show_progress": False}
    tokenizer.train_from_iterator(seen, trainers.WordPieceTrainer(**options))
    return sum(map(len, tokenizer.encode_batch_fast(held_out)))


def their_unigram_ids(documents: list[str], size: int) -> int:
    """Like ours, its model gets every character that it sees."""
    seen, held_out = parted(documents)
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=(line for document in seen for line in document.split("\n")),
        model_writer=(model := io.BytesIO()),
        vocab_size=size,
        character_coverage=1.0,
        max_sentence_length=1 << 20,
        minloglevel=2,
    )
    processor = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    return sum(map(len, processor.encode(held_out)))


ORACLES: dict[str, Callable[[list[str], int], Any]] = {
    "bpe": their_merges,
    "wordpiece": their_wordpiece_ids,
    "unigram": their_unigram_ids,
}


def ask_oracle(algorithm: str, corpus: Path, size: int, cache: Path) -> Any:
    file = cache / f"{algorithm}-{corpus.stem}-{corpus.stat().st_size}-{size}.json"
    if not file.exists():
        file.write_text(json.dumps(ORACLES[algorithm](documents_of(corpus), size)))
    return json.loads(file.read_text())


def compare(algorithm: str, corpus: Path, size: int, cache: Path) -> bool:
    theirs, documents = ask_oracle(algorithm, corpus, size, cache), documents_of(corpus)
    seen, held_out = (documents, []) if algorithm == "bpe" else parted(documents)
    start = perf_counter()
    tokenizer = fast.train(seen, vocab_size=size, algorithm=algorithm)
    title = f"{algorithm} on {corpus.stem}, {perf_counter() - start:.1f} s"
    if algorithm == "bpe":
        merges = model_of(tokenizer)["merges"]
        verdict = "equal" if merges == theirs else "DIFFER FROM"
        print(f"{title}: {len(merges):,} merges {verdict} the oracle's", flush=True)
        return bool(merges == theirs)
    ours = len(tokenizer.encode_batch(held_out).ids)
    print(f"{title}: {ours:,} ids, the oracle {theirs:,}, {ours / theirs - 1:+.2%}", flush=True)
    return bool(ours <= MOST_IDS * theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+", help="UTF-8 files")
    parser.add_argument("--algorithm", action="append", choices=ORACLES, help="only this one")
    parser.add_argument("--vocab-size", type=int, default=32_000)
    parser.add_argument("--cache", type=Path, help="a folder that keeps the oracles' answers")
    args = parser.parse_args()
    with TemporaryDirectory() as temporary:
        (cache := args.cache or Path(temporary)).mkdir(parents=True, exist_ok=True)
        passed = [
            compare(algorithm, corpus, args.vocab_size, cache)
            for algorithm in args.algorithm or ORACLES
            for corpus in args.corpora
        ]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
