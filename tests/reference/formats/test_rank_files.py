"""The kind `tiktoken`, against tiktoken."""

import base64
import json
import pickle
import random
from itertools import product
from unittest.mock import patch

import pytest
import tiktoken
from file_changes import HARMFUL, HARMLESS
from rank_files import BYTES, PATTERN, demo_ranks, rank_file, save
from tiktoken_ext import openai_public

from tokenmirror import fast, reference
from tokenmirror.reference.algorithms.byte_alphabet import unspell

TEXTS = [
    "The lowest bridge, and goodbye.  We'LL pay $12345 for useCamelCase\n\n",
    "a \n ",
    "x\r\n\t ",
    "\u0558's ſ'ſ 中文字符かな한글 ǅ🦊/\n/",
    "a<|endoftext|> b<|endofprompt|><|fim_suffix|><|x|>",
    " " * 300 + "=" * 300,
]


def assert_same(tokenizer, oracle, texts=TEXTS):
    for text in texts:
        assert tokenizer.encode(text) == oracle.encode_ordinary(text), text
        ids = oracle.encode(text, allowed_special="all")
        assert tokenizer.encode(text, parse_special=True) == ids, text
        assert tokenizer.decode(ids[::2]) == oracle.decode(ids[::2]), text
    assert tokenizer.vocab_size == oracle.n_vocab


def oracle_for(ranks, pattern=PATTERN, special=None):
    return tiktoken.Encoding(
        "", pat_str=pattern, mergeable_ranks=ranks, special_tokens=special or {}
    )


def published(name, ranks):
    """Return tiktoken's own encoding of that name, with no download."""
    with patch.object(openai_public, "load_tiktoken_bpe", return_value=ranks):
        return tiktoken.Encoding(**openai_public.ENCODING_CONSTRUCTORS[name]())


def ranks_in(path):
    lines = map(bytes.split, path.read_bytes().splitlines())
    return {base64.b64decode(token): int(rank) for token, rank in lines}


@pytest.fixture
def path(tmp_path):
    return save(tmp_path, {"small.tiktoken": rank_file(demo_ranks())}) / "small.tiktoken"


def test_a_pattern_and_special_tokens_are_honoured_and_pickled(half, path):
    special = {"<|endoftext|>": 700, "<|x|>": 2000}
    tokenizer = half.load(path, pattern=PATTERN, special_tokens=special)
    oracle = oracle_for(demo_ranks(), special=dict(special))
    special.clear()
    for each in tokenizer, pickle.loads(pickle.dumps(tokenizer)):
        assert (each.kind, each.eos_id) == ("tiktoken", 700)
        assert_same(each, oracle)


@pytest.mark.parametrize("seed", range(12))
def test_ranks_in_any_order_with_gaps_and_tokens_out_of_reach(half, tmp_path, seed):
    chance = random.Random(seed)
    longer = [
        bytes(word) for n in (2, 3, 4, 5) for word in product(b"abc"[: 2 + seed % 2], repeat=n)
    ]
    tokens = [*BYTES[:0xF5], *chance.sample(longer, chance.randrange(5, 60)), b"\xffa"]
    ranks = dict(zip(tokens, chance.sample(range(900), len(tokens)), strict=True))
    texts = ["".join(chance.choices("aaabbc ", k=chance.randrange(60))) for _ in range(40)]
    texts += [token.decode() for token in longer[:60]] + ["".join(chance.choices("ab", k=400))]
    tokenizer = half.load(save(tmp_path, {"odd.tiktoken": rank_file(ranks)}), pattern=PATTERN)
    assert_same(tokenizer, oracle_for(ranks), texts)


def test_text_that_the_pattern_does_not_match_is_dropped(half, path):
    pattern = r"\p{Ll}+|\d"
    assert_same(half.load(path, pattern=pattern), oracle_for(demo_ranks(), pattern))


@pytest.mark.parametrize("name", ["tokenizer.model", "vocab.txt", "ranks.json", "9b5ad71b"])
def test_a_rank_file_is_known_by_its_content(path, name):
    path = path.rename(path.with_name(name))
    for model in path, path.parent:
        assert reference.load(model, pattern=PATTERN).kind == "tiktoken"
    with pytest.raises(ValueError, match="what is there is of the kind tiktoken"):
        reference.load(path, kind="sentencepiece")


@pytest.mark.parametrize("change", HARMLESS)
def test_a_harmless_change_gives_the_clean_result(path, change):
    path.write_bytes(HARMLESS[change](path.read_bytes()))
    assert_same(reference.load(path, pattern=PATTERN), oracle_for(demo_ranks()))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        *((change, problem) for problem, change in HARMFUL.items()),
        (lambda data: data[:-2], "two tokens the same rank"),
        (lambda data: data + b"eHl6\n", "line 655, 'eHl6'"),
        (lambda data: data + b"eHl6e 900\n", "not in base 64"),
        (lambda data: data + b"eHl6 99999999999\n", "rank of over"),
        (lambda data: data + b"eHl6" * 400 + b" 900\n", "over 1024 bytes"),
        (lambda data: data.replace(b"YQ== 97\n", b""), "no rank for the byte 0x61"),
        (lambda data: b"", "is empty"),
    ],
)
def test_a_wrong_file_is_named_with_its_problem(path, change, message):
    path.write_bytes(change(path.read_bytes()))
    with pytest.raises(ValueError, match=f"small.tiktoken.*{message}"):
        reference.load(path, pattern=PATTERN)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"pattern": None}, ValueError, "give the pattern"),
        ({"pattern": "(a"}, ValueError, "pattern"),
        ({"pattern": b"a"}, TypeError, "must be a str"),
        ({"special_tokens": ["<a>"]}, TypeError, "not be a list"),
        ({"special_tokens": {"<a>": "900"}}, TypeError, "str to int"),
        ({"special_tokens": {"": 900}}, ValueError, "cannot be a special token"),
        ({"special_tokens": {"<a>": -1}}, ValueError, "cannot be a special token"),
        ({"special_tokens": {"<a>": 5}}, ValueError, "has the rank 5"),
    ],
)
def test_wrong_options_are_named(half, path, options, error, message):
    with pytest.raises(error, match=message):
        half.load(path, **{"pattern": PATTERN} | options)


@pytest.mark.parametrize("options", [{"pattern": "a"}, {"special_tokens": {}}])
def test_other_kinds_refuse_the_options(half, options):
    with pytest.raises(ValueError, match=f"only a rank file takes {next(iter(options))}"):
        half.load("demo-bpe", **options)


@pytest.mark.parametrize("name", ["cl100k", "o200k"])
def test_a_known_file_needs_nothing_more(zoo, name):
    path = zoo / f"rank-{name}" / f"{name}_base.tiktoken"
    assert_same(fast.load(path.parent), published(f"{name}_base", ranks_in(path)))


@pytest.mark.parametrize("name", ["r50k_base", "p50k_base"])
def test_gpt2s_ranks_are_known_with_any_line_ends(models, tmp_path, name):
    vocab = json.loads((models / "gpt2/vocab.json").read_bytes())
    ranks = {unspell(piece): id_ for piece, id_ in vocab.items() if id_ < 50256}
    if name == "p50k_base":
        ranks |= {b" " * length: 50255 + length for length in range(2, 26)}
    data = b"\xef\xbb\xbf" + rank_file(ranks).replace(b"\n", b"\r\n")
    assert_same(fast.load(save(tmp_path, {"ranks": data})), published(name, ranks))


def test_llama_3_has_its_special_tokens(zoo):
    tokenizer = fast.load(zoo / "rank-llama3")
    text = "Hello<|eot_id|><|reserved_special_token_245|>"
    ids = tokenizer.encode(text, parse_special=True, add_special=True)
    assert (ids, tokenizer.eos_id) == ([128000, 9906, 128009, 128255], 128001)  # llama-models'


def test_kimis_folder_names_its_reserved_ids(zoo, tmp_path):
    (tmp_path / "tiktoken.model").symlink_to(zoo / "rank-kimi-k2/tiktoken.model")
    named = {"163585": {"content": "[EOS]", "special": True}, "163595": {"content": "<|call|>"}}
    config = {"added_tokens_decoder": named, "eos_token": "[EOS]"}
    tokenizer = fast.load(save(tmp_path, {"tokenizer_config.json": config}))
    text = "[EOS]<|call|><|reserved_token_163839|>"
    assert tokenizer.encode(text, parse_special=True) == [163585, 163595, 163839]
    assert (tokenizer.eos_id, tokenizer.vocab_size) == (163585, 163840)
    assert tokenizer.decode([163585, 163595, 163839]) == text
