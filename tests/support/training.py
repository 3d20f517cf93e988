"""What the tests of training share: small corpora, and the oracle for BPE."""

import json
import random
import warnings

from scenarios import ROOT

from tokenmirror.reference.pipeline.pre_tokenizers.patterns import CL100K
from tokenmirror.reference.tokenizer import source_of

ALGORITHMS = ["bpe", "wordpiece", "unigram"]
PROSE = (ROOT / "scripts/demo_text.txt").read_text(encoding="utf-8").splitlines()
ODD = ["研究 生命  <s> <0x41> ##a ##a ##ab\n\tÉé ﬁ 123456  ", " ", "", "▁x ▁▁ \0🦊", "aaaa " * 130]
TEXTS = [*PROSE[:12], *ODD, *ODD]


def train_quietly(half, texts, **options):
    """The text may be too little, and may spell a special token."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        return half.train(texts, **options)


def file_of(tokenizer):
    return source_of(tokenizer).files["tokenizer.json"].data


def model_of(tokenizer):
    return json.loads(file_of(tokenizer))["model"]


def corpus_with_ties(seed):
    """Return texts of few letters, and the options for BPE."""
    rng = random.Random(seed)
    alphabet = rng.choice(["a ", "ab ", "aab", "abc  ", "ab\n !", "aé中 ", "a\0\x7f\xad~ 1"])
    texts = [
        "".join(rng.choices(alphabet, k=rng.randrange(1, 60))) for _ in range(rng.randrange(1, 8))
    ]
    texts += texts[:1] * rng.choice([0, 0, 1, 130])
    special = rng.sample(["<s>", "ab", "aa", "b", "aaaa", "!"], rng.randrange(4))
    return texts, {"vocab_size": 259 + rng.randrange(80), "special_tokens": special}


def model_by_oracle(texts, **options):
    """It needs tokenizers 0.23."""
    from tokenizers import Regex, Tokenizer, models, pre_tokenizers, trainers

    oracle = Tokenizer(models.BPE())
    split = pre_tokenizers.Split(Regex(CL100K.source), "isolated")
    as_bytes = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    oracle.pre_tokenizer = pre_tokenizers.Sequence([split, as_bytes])
    trainer = trainers.BpeTrainer(
        initial_alphabet=as_bytes.alphabet(), show_progress=False, **options
    )
    oracle.train_from_iterator(texts, trainer)
    return json.loads(oracle.to_str())["model"]
