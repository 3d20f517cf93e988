"""`train`: its options, its mistakes, and the tokenizer that it gives."""

import json
import pickle
import signal
import threading
import tracemalloc
from pathlib import Path

import hf_files
import numpy as np
import pytest
from training import ALGORITHMS, PROSE, TEXTS, file_of, train_quietly

from tokenmirror import fast, reference
from tokenmirror.corpus import sizes
from tokenmirror.reference.algorithms.byte_alphabet import ALPHABET

UNSEEN = ["Hello there,  world\n", "  the ☃ <s> <0x41> ##a ", "the pieces of a word"]
SHAPES = ["qwen2", "bert-uncased", "mistral", "t5"]
LIKES = [
    *((like, a) for like in (None, "demo-spm", *SHAPES[1:]) for a in ALGORITHMS),
    ("demo-bpe", "bpe"),
    ("qwen2", "bpe"),
]


def never_read():
    raise AssertionError("the texts were read")
    yield


def trained_like(half, like, algorithm, folder):
    if like in SHAPES:
        like = hf_files.save(hf_files.SHAPES[like](), folder)
    options = {"vocab_size": 420, "algorithm": algorithm, "special_tokens": ["<s>"]}
    return train_quietly(half, TEXTS, like=like, **options)


@pytest.mark.parametrize(("like", "algorithm"), LIKES)
def test_both_halves_save_one_file_that_tokenizers_opens(like, algorithm, tmp_path):
    slow, quick = (trained_like(half, like, algorithm, tmp_path) for half in (reference, fast))
    quick.save(tmp_path / "out")
    path = tmp_path / "out/tokenizer.json"
    assert path.read_bytes() == file_of(slow)
    trio = hf_files.Trio(path)
    for text in [*UNSEEN, *TEXTS[10:17]]:
        trio.check_text(text)
        assert quick.encode(text) == trio.expected(text)
    assert quick.decode(quick.encode("the words of a text")) == "the words of a text"


@pytest.mark.transformers
@pytest.mark.torch
@pytest.mark.parametrize(("like", "algorithm"), LIKES)
def test_transformers_opens_the_folder(like, algorithm, tmp_path):
    from transformers import AutoTokenizer

    tokenizer = trained_like(fast, like, algorithm, tmp_path)
    tokenizer.save(tmp_path / "out")
    oracle = AutoTokenizer.from_pretrained(tmp_path / "out")
    for text in [*UNSEEN, *TEXTS[10:17]]:
        assert oracle.encode(text) == tokenizer.encode(text, parse_special=True, add_special=True)


@pytest.mark.transformers
@pytest.mark.torch
def test_transformers_pads_and_masks_with_berts_tokens(tmp_path):
    from transformers import AutoTokenizer, DataCollatorForLanguageModeling

    special = ["[UNK]", "[CLS]", "[SEP]", "[PAD]", "[MASK]"]
    fast.train(["a b"], vocab_size=7, algorithm="wordpiece", special_tokens=special).save(tmp_path)
    oracle = AutoTokenizer.from_pretrained(tmp_path)
    options = {"mlm_probability": 1, "mask_replace_prob": 1, "random_replace_prob": 0}
    batch = DataCollatorForLanguageModeling(oracle, **options)([oracle("a b"), oracle("a")])
    assert batch["input_ids"].tolist() == [[1, 4, 4, 2], [1, 4, 2, 3]]


@pytest.mark.parametrize(
    ("algorithm", "like", "decoded"),
    [
        ("bpe", None, " The  ﬁt\n☃ <0x41>"),
        ("bpe", "demo-spm", " The  ﬁt\n☃ <0x41>"),
        ("unigram", "demo-spm", " The  ﬁt\n☃ <0x41>"),
        ("unigram", None, "The fit <unk> <0x41>"),
        ("wordpiece", None, "the [UNK] [UNK] < 0x41 >"),
    ],
)
def test_the_size_the_round_trip_and_the_pickle(half, algorithm, like, decoded):
    texts = [*PROSE, *["<0x41> 0x41"] * 50]
    tokenizer = half.train(texts, vocab_size=450, algorithm=algorithm, like=like)
    for each in tokenizer, pickle.loads(pickle.dumps(tokenizer)):
        assert type(each) is half.Tokenizer
        assert sorted(each.vocab.values()) == list(range(450))
        assert each.decode(each.encode(" The  ﬁt\n☃ <0x41>")) == decoded


def test_like_takes_a_tokenizer_of_either_half(half):
    likes = reference.load("demo-bpe"), fast.load("demo-bpe")
    trained = [half.train(["123456"] * 2, vocab_size=261, like=like) for like in likes]
    assert [each.pieces("123456") for each in trained] == [["123456"]] * 2
    assert train_quietly(half, ["123456"], vocab_size=261).pieces("123456") == ["123", "456"]


def test_like_a_sentencepiece_file_normalizes_as_that_does(half, models):
    like = half.load(models / "t5/spiece.model")
    tokenizer = train_quietly(half, TEXTS, vocab_size=200, algorithm="unigram", like=like)
    text = "  Ｔhe \t ﬁrst\nword  "
    assert "".join(tokenizer.pieces(text)) == "".join(like.pieces(text)) == "▁The▁first▁word"


def test_like_a_model_that_splits_digits_after_bytes(half, tmp_path):
    pre = hf_files.byte_level(use_regex=True), hf_files.part("Digits", individual_digits=True)
    model = hf_files.bpe(ALPHABET, [])
    path = hf_files.save(hf_files.file_of(model, pre=pre), tmp_path)
    tokenizer = train_quietly(half, ["命 12"], vocab_size=300, like=path)
    assert tokenizer.pieces("命 12") == ["åĳ½", "Ġ", "1", "2"]


@pytest.mark.parametrize(
    ("split", "decoded"), [("BertPreTokenizer", "ab, ab"), ("Whitespace", "ab , ab")]
)
def test_like_a_model_that_drops_spaces(half, split, decoded, tmp_path):
    fields = hf_files.file_of(hf_files.wordpiece(["[UNK]"]), pre=[hf_files.part(split)])
    like = hf_files.save(fields, tmp_path)
    tokenizer = train_quietly(half, ["ab, ab"], vocab_size=20, like=like)
    assert tokenizer.decode(tokenizer.encode("ab,\n ab")) == decoded


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_special_tokens_come_first_and_are_ordinary_text_in_the_corpus(half, algorithm):
    special = ["<pad>", "</s>", "<pad>", "[UNK]"]
    options = {"vocab_size": 400, "algorithm": algorithm, "special_tokens": iter(special)}
    tokenizer = train_quietly(half, ["aa</s> </s> b</s>"] * 9, **options)
    assert dict(tokenizer.special_tokens) == {"<pad>": 0, "</s>": 1, "[UNK]": 2}
    assert tokenizer.eos_id == 1
    assert tokenizer.encode("</s>", parse_special=True) == [1]
    assert min(tokenizer.encode("a</s> </s> aa</s>")) > 2


def test_usual_spellings_get_their_roles(half, tmp_path):
    special = ["<pad>", "[PAD]", "<s>", "</s>", "<other>"]
    half.train(["a"], vocab_size=8, algorithm="unigram", special_tokens=special).save(tmp_path)
    config = json.loads((tmp_path / "tokenizer_config.json").read_bytes())
    roles = {key[:3]: token for key, token in config.items() if key.endswith("_token")}
    assert roles == {"bos": "<s>", "eos": "</s>", "pad": "<pad>", "unk": "<unk>"}


def test_berts_tokens_give_berts_template(half):
    options = {"algorithm": "wordpiece", "special_tokens": ["[PAD]", "[CLS]", "[SEP]"]}
    tokenizer = half.train(["a b"], vocab_size=6, **options)
    assert tokenizer.pieces("a c", add_special=True) == ["[CLS]", "a", "[UNK]", "[SEP]"]


def test_a_special_token_that_a_merge_makes_is_named(half):
    with pytest.warns(UserWarning, match="spells the special token 'END'") as caught:
        half.train(["END END ab"], vocab_size=259, special_tokens=["END"])
    assert {Path(each.filename).name for each in caught} == {"test_train.py"}


@pytest.mark.parametrize(("algorithm", "size"), [("bpe", 257), ("wordpiece", 5), ("unigram", 6)])
def test_too_little_text_gives_a_smaller_model(half, algorithm, size):
    with pytest.warns(UserWarning, match=f"too little for {10**20:,} .* has {size}$"):
        assert half.train(["ab"], vocab_size=10**20, algorithm=algorithm).vocab_size == size


@pytest.mark.parametrize(("algorithm", "texts"), [("bpe", []), ("bpe", [""]), ("unigram", [" \n"])])
def test_no_text_is_an_error(half, algorithm, texts):
    with pytest.raises(ValueError, match="no text to train on"):
        half.train(texts, vocab_size=300, algorithm=algorithm)


def test_an_alphabet_that_does_not_fit_is_an_error(half):
    with pytest.raises(ValueError, match="4 for the alphabet, so at least 5"):
        half.train(["abc"], vocab_size=4, algorithm="unigram")
    assert half.train(["abc"], vocab_size=5, algorithm="unigram").vocab_size == 5


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"vocab_size": 256, "special_tokens": ["<s>"]}, ValueError, "at least 257"),
        ({"vocab_size": -1, "algorithm": "unigram"}, ValueError, "too small"),
        ({"vocab_size": 3e4}, TypeError, "whole number"),
        ({"algorithm": "BPE"}, ValueError, "one of bpe, wordpiece, unigram"),
        ({"threads": 0}, ValueError, "threads"),
        ({"special_tokens": "<s>"}, TypeError, "a list of str"),
        ({"special_tokens": {"<s>": 7}}, TypeError, "not a dict"),
        ({"special_tokens": [None]}, TypeError, "must be a str"),
        ({"special_tokens": [""]}, ValueError, "empty"),
        ({"special_tokens": ["x" * 2000]}, ValueError, "the limit is 1,024"),
        ({"special_tokens": ["<é>"]}, ValueError, "stands for a byte"),
        ({"like": 3}, TypeError, "like must be"),
        ({"like": "demo-cpm"}, ValueError, "cannot train like this model.*Jieba"),
        ({"like": "demo-bpe", "algorithm": "unigram"}, ValueError, "byte-level"),
    ],
)
def test_bad_options_are_refused_before_the_texts_are_read(half, options, error, message):
    with pytest.raises(error, match=message):
        half.train(never_read(), **{"vocab_size": 300} | options)


@pytest.mark.parametrize(
    ("texts", "error", "message"),
    [
        ("a text", TypeError, "put one text in a list"),
        (Path("a.txt"), TypeError, "open a file"),
        ({"word": 3}, TypeError, "not a dict"),
        (["a", b"b"], TypeError, "not bytes"),
        (["a", None], TypeError, "not NoneType"),
        (["a", "b\ud800"], UnicodeEncodeError, "position 1"),
    ],
)
def test_what_is_not_texts_is_refused(half, texts, error, message):
    with pytest.raises(error, match=message):
        half.train(texts, vocab_size=300)


def test_a_column_is_texts(half):
    expected = file_of(half.train(PROSE[:5], vocab_size=270))
    assert file_of(half.train(np.array(PROSE[:5]), vocab_size=np.int64(270))) == expected


def test_memory_does_not_follow_the_corpus(monkeypatch):
    def texts():
        tracemalloc.start()
        yield from (f"{number % 9} and the same few words " * 200 for number in range(2000))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()

    peaks = []
    monkeypatch.setattr(sizes, "BLOCK", 50_000)
    fast.train(texts(), vocab_size=260, threads=2)
    assert peaks[0] < 2_000_000  # of 10 MB


def test_ctrl_c_ends_a_long_corpus_at_once(request):
    # A job in the background ignores the signal.
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, earlier))

    def texts():
        for number in range(1000):
            if number == 300:
                signal.raise_signal(signal.SIGINT)
            yield "some words " * 1000

    threads = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        fast.train(texts(), vocab_size=300, threads=3)
    assert threading.active_count() == threads
