"""Starting from whole characters, and splitting between them, under merges that cross them."""

import random

import pytest

from tokenmirror.fast.engine import CEngine
from tokenmirror.reference.algorithms.byte_alphabet import ALPHABET, spell
from tokenmirror.reference.engine import Engine
from tokenmirror.reference.pipeline import Pipeline
from tokenmirror.reference.pipeline.models import BpeModel
from tokenmirror.reference.pipeline.pre_tokenizers import ByteLevel, Split, patterns

# They share first bytes and last bytes, so that a merge for one can take a part of another.
CHARACTERS = "中丸中字あ가я𠀀 a"


def random_model(chance, texts):
    """Merges of pairs that occur, as a trainer makes them, and then some out of order."""
    words, merges = [list(spell(text.encode())) for text in texts], []
    for _ in range(chance.randint(3, 40)):
        if len(word := chance.choice(words)) > 1:
            at = chance.randrange(len(word) - 1)
            merges.append((word[at], word[at + 1]))
            joined = " ".join(merges[-1]), "".join(merges[-1])
            words = [
                f" {' '.join(w)} ".replace(f" {joined[0]} ", f" {joined[1]} ").split()
                for w in words
            ]
    merges = list(dict.fromkeys(merges))
    for _ in range(chance.choice([0, 0, 3])):
        merges.insert(chance.randrange(len(merges)), merges.pop())
    unmade = [spell(chance.choice(texts)[:3].encode()) for _ in range(chance.randint(0, 2))]
    pieces = dict.fromkeys([*ALPHABET, *map("".join, merges), *unmade])
    vocab = {piece: id_ for id_, piece in enumerate(pieces)}
    ranks = {pair: rank for rank, pair in enumerate(merges)}
    whole_words = chance.choice([(), vocab, unmade])
    return BpeModel(vocab, ranks, in_rounds=chance.random() < 0.3, whole_words=whole_words)


def check(seed):
    chance = random.Random(seed)
    letters = chance.sample(CHARACTERS, chance.randint(2, 5))
    texts = ["".join(chance.choices(letters, k=chance.choice([1, 2, 3, 5, 14]))) for _ in range(60)]
    split = chance.choice([(), (Split(patterns.CL100K),), (Split(patterns.GPT2),)])
    pipeline = Pipeline(pre_tokenizers=(*split, ByteLevel()), model=random_model(chance, texts))
    assert CEngine(pipeline).encode_batch(texts).tolist() == list(
        map(Engine(pipeline).encode, texts)
    )


@pytest.mark.parametrize("first", range(0, 150, 50))
def test_the_ids_are_the_references(first):
    for seed in range(first, first + 50):
        check(seed)
