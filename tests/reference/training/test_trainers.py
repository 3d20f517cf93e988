"""What the three algorithms learn: against oracles, by hand, and one half against the other."""

import io
import math
import random

import pytest
from training import (
    ALGORITHMS,
    PROSE,
    TEXTS,
    corpus_with_ties,
    file_of,
    model_by_oracle,
    model_of,
    train_quietly,
)

from tokenmirror import fast, reference
from tokenmirror.corpus import sizes
from tokenmirror.fast.training import loops
from tokenmirror.reference.algorithms.train_bpe import alphabet_of
from tokenmirror.reference.algorithms.train_wordpiece import train_wordpiece

# From the BpeTrainer of tokenizers 0.23.3.
RECORDED = [
    ("aaaaa aaa aaaaaaa", 262, [], "a a|aa a|aa aaa|Ġ aa|Ġ aaa|Ġaa aaaaa"),
    ("abab baba abba", 264, [], "a b|b a|b ab|Ġ ab|Ġ bab|ab ab|Ġab ba|Ġbab a"),
    ("z~ z~ é é ab", 262, [], "Ã ©|Ġ Ã©|a b|Ġ z|Ġ ab"),
    ("ab ac bc ca", 261, ["c"], "c a|a c|a b|b c|Ġ ca"),
    ("abc abd xy ab", 263, ["<s>", "ab"], "a b|Ġ ab|ab c|x y|Ġ xy|Ġab d"),
]


@pytest.mark.parametrize(("text", "size", "special", "merges"), RECORDED)
def test_bpe_gives_the_recorded_merges(half, text, size, special, merges):
    tokenizer = train_quietly(half, [text], vocab_size=size, special_tokens=special)
    assert "|".join(map(" ".join, model_of(tokenizer)["merges"])) == merges


@pytest.mark.transformers
@pytest.mark.torch
def test_bpe_gives_the_oracles_merges_and_ids(half):
    cases = [*map(corpus_with_ties, range(150)), (PROSE + TEXTS, {"vocab_size": 900})]
    for texts, options in cases:
        ours = model_of(train_quietly(half, texts, **options))
        theirs = model_by_oracle(texts, **options)
        assert (ours["merges"], ours["vocab"]) == (theirs["merges"], theirs["vocab"]), texts


@pytest.mark.transformers
@pytest.mark.torch
def test_wordpiece_needs_about_as_few_ids_as_the_oracles():
    from tokenizers import BertWordPieceTokenizer

    seen, held_out = PROSE[::2], PROSE[1::2]
    oracle = BertWordPieceTokenizer()
    options = {"min_frequency": 0, "special_tokens": ["[UNK]"], "show_progress": False}
    oracle.train_from_iterator(seen, vocab_size=200, **options)
    ours = fast.train(seen, vocab_size=200, algorithm="wordpiece")
    # The oracle breaks ties at random, which on so little text is worth a few percent.
    assert sum(map(ours.count, held_out)) <= 1.08 * sum(map(len, oracle.encode_batch(held_out)))


def test_unigram_needs_no_more_ids_than_sentencepieces():
    from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

    seen, held_out, model = PROSE[::2], PROSE[1::2], io.BytesIO()
    options = {"character_coverage": 1.0, "num_threads": 1, "minloglevel": 2}
    SentencePieceTrainer.train(
        sentence_iterator=iter(seen), model_writer=model, vocab_size=180, **options
    )
    theirs = SentencePieceProcessor(model_proto=model.getvalue()).encode(held_out)
    ours = fast.train(seen, vocab_size=180, algorithm="unigram")
    assert sum(map(ours.count, held_out)) <= 1.02 * sum(map(len, theirs))


def test_unigrams_scores_are_the_logarithms_of_shares(half):
    # 9 uses of ▁ab, 1 of ▁ and of b, and one more for each of the four pieces.
    tokenizer = half.train(["ab " * 9 + "b"], vocab_size=5, algorithm="unigram")
    shares = {"▁ab": 10 / 15, "b": 2 / 15, "▁": 2 / 15, "a": 1 / 15}
    expected = [[piece, pytest.approx(math.log(p), abs=2e-6)] for piece, p in shares.items()]
    assert model_of(tokenizer)["vocab"][1:] == expected


def test_wordpiece_starts_no_word_with_its_prefix():
    words = {"##a": 9, "ba": 1}
    alphabet = alphabet_of(words, "##")
    assert train_wordpiece(words, alphabet, 99)[len(alphabet) :] == ["###a", "ba"]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_halves_agree_where_there_are_many_ties(algorithm):
    for seed in range(25):
        texts, options = corpus_with_ties(seed)
        options["vocab_size"] -= 0 if algorithm == "bpe" else 240
        if any(map(str.strip, texts)):
            slow, quick = (
                train_quietly(half, texts, algorithm=algorithm, **options)
                for half in (reference, fast)
            )
            assert file_of(slow) == file_of(quick), texts


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("like", [None, "demo-spm"])
def test_threads_order_and_chunks_change_nothing(algorithm, like, monkeypatch):
    texts = [*TEXTS, "\n".join(TEXTS)]
    options = {"vocab_size": 500, "algorithm": algorithm, "like": like}
    expected = file_of(train_quietly(reference, texts, **options))
    monkeypatch.setattr(sizes, "BLOCK", 50)
    monkeypatch.setattr(loops, "WORDS_A_TASK", 40)
    for threads in 1, 5:
        random.Random(threads).shuffle(texts)
        assert file_of(train_quietly(fast, iter(texts), threads=threads, **options)) == expected


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_one_huge_word(algorithm):
    """To rewrite the whole word for each merge would take minutes."""
    word = "".join(random.Random(0).choices("abcd", k=200_000)) + "a" * 100_000
    assert fast.train([word], vocab_size=2000, algorithm=algorithm).vocab_size == 2000
