"""Both halves against the sentencepiece library."""

import random
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scenarios import TEXTS
from sentencepiece import SentencePieceProcessor
from sentencepiece.sentencepiece_model_pb2 import ModelProto
from sentencepiece_models import (
    NORMAL,
    TEXT,
    UNUSED,
    USER_DEFINED,
    Trio,
    made_up_models,
    make_up,
    train,
)
from strategies import across_boundaries, texts

from tokenmirror import fast

TYPES = ["unigram", "bpe", "word", "char"]
SYMBOLS = ("<sep>", "<se", "ﬁn", "a b", "  ", "e▁t", "q", "\n")
OPTIONS = {
    "default": {},
    "byte-fallback": {"byte_fallback": True},
    "identity": {"normalization_rule_name": "identity"},
    "case-folding": {"normalization_rule_name": "nmt_nfkc_cf", "byte_fallback": True},
    "nfkc": {"normalization_rule_name": "nfkc", "remove_extra_whitespaces": False},
    "as-llama": {
        "normalization_rule_name": "identity",
        "remove_extra_whitespaces": False,
        "allow_whitespace_only_pieces": True,
        "byte_fallback": True,
    },
    "no-prefix": {"add_dummy_prefix": False},
    "spaces-as-they-are": {"add_dummy_prefix": False, "remove_extra_whitespaces": False},
    "across-spaces": {"split_by_whitespace": False},
    "suffix": {"treat_whitespace_as_suffix": True},
    "symbols": {"user_defined_symbols": SYMBOLS, "control_symbols": ("[CLS]", "\t", "ing")},
    "other-ids": {"unk_id": 3, "bos_id": -1, "eos_id": 0, "pad_id": 1, "unk_surface": "▁?"},
}
FRAGMENTS = [
    *TEXT.split()[:60],
    *SYMBOLS,
    *"      \t\n\r\0▁▁\u3000\xa0\u200b\ufeff\ufffd\u0301¨ﬁ①ＡÉ中文가가🦊㍿ﷺ",
    *["<s>", "</s>", "<unk>", "[CLS]", "<0x41>", "ing"],
]
NOT_UTF8 = [b"\xff", b"\x80", b"\xc0\xaf", b"\xe4\xb8", b"\xed\xa0\x80", b"\xf4\x90\x80\x80"]
NOT_UTF8 += [b"\xe0\x9f\xbf", b"\xf0\x8f\xbf\xbf", b"\xf0\x9f\xa6", b"\xc3", b"\xe2\x96"]
REAL = [
    "llama2/tokenizer.model",
    "mistral/tokenizer.model",
    "mistral/tokenizer-v3.model",
    "t5/spiece.model",
]


def check_at_random(trio, rounds=150):
    rng = random.Random(0)
    as_bytes = [fragment.encode() for fragment in FRAGMENTS] + NOT_UTF8 * 2
    library = trio.library
    every_id = range(len(library))
    odd_ids = [0, 1, 2, *(id_ for id_ in every_id if library.id_to_piece(id_) in "▁▁▁")]
    odd_ids += [library.piece_to_id(f"<0x{byte:02X}>") for byte in b" \xe2\x96\x81\xed\xa0\xf0\x90"]
    for _ in range(rounds):
        trio.check_text("".join(rng.choices(FRAGMENTS, k=rng.randrange(12))))
        trio.check_text(b"".join(rng.choices(as_bytes, k=rng.randrange(6))))
        trio.check_ids(
            [rng.choice(rng.choice([every_id, odd_ids])) for _ in range(rng.randrange(9))]
        )


@pytest.mark.parametrize("model_type", TYPES)
@pytest.mark.parametrize("options", OPTIONS.values(), ids=OPTIONS)
def test_trained_models(model_type, options, tmp_path):
    trio = Trio(train(model_type=model_type, **options), tmp_path)
    trio.check_text(TEXT)
    check_at_random(trio)


@pytest.mark.parametrize("model_type", TYPES)
@pytest.mark.parametrize("byte_fallback", [False, True])
def test_trained_models_with_unused_pieces(model_type, byte_fallback, tmp_path):
    proto = ModelProto.FromString(train(model_type=model_type, byte_fallback=byte_fallback))
    for piece in [piece for piece in proto.pieces if piece.type == NORMAL][::3]:
        piece.type = UNUSED
    trio = Trio(proto.SerializeToString(), tmp_path)
    trio.check_text(TEXT)
    check_at_random(trio)


@pytest.mark.parametrize("model_type", ["unigram", "bpe"])
@pytest.mark.parametrize("marks_in_decoding", [False, True])
def test_own_rules_and_a_denormalizer(model_type, marks_in_decoding, tmp_path):
    def rules_file(name, rules):
        rows = ("\t".join(" ".join(f"{ord(c):X}" for c in side) for side in rule) for rule in rules)
        (tmp_path / name).write_text("\n".join(rows) + "\n")
        return str(tmp_path / name)

    there = [("th", "þ"), ("the", " T  "), ("o", ""), ("中文", "▁"), ("\t", "  "), ("e ", "E")]
    data = train(
        model_type=model_type,
        normalization_rule_tsv=rules_file("there.tsv", there),
        denormalization_rule_tsv=rules_file("back.tsv", [("þ", "th"), ("T", "the"), ("a", "")]),
    )
    proto = ModelProto.FromString(data)
    spec = proto.denormalizer_spec
    spec.add_dummy_prefix = spec.escape_whitespaces = marks_in_decoding
    spec.remove_extra_whitespaces = marks_in_decoding
    trio = Trio(proto.SerializeToString(), tmp_path)
    trio.check_text(TEXT)
    check_at_random(trio, 400)


SCORES = st.sampled_from([0.0, -0.0, 1.5, -1.0, -1.0, -2.0, -3.0, -0.1, -0.2, -0.3, -700.1, -6e4])


@pytest.mark.slow
@settings(max_examples=400)
@given(made_up_models("ab▁ é中", SCORES), st.randoms(use_true_random=True))
def test_made_up_models(tmp_path_factory, data, rng):
    trio = Trio(data, tmp_path_factory.getbasetemp())
    for length in 0, 1, 2, 3, 5, 8, 13, 29, 31, 70, 300:
        for letters in "aab", "aabb▁  é中x":
            trio.check_text("".join(rng.choices(letters, k=length)))
        trio.check_ids(rng.choices(range(min(len(trio.library), 30)), k=length))


@pytest.mark.parametrize("gap", [0, 1e-6, 1e-4, 0.003, 0.01, 0.03, 0.1])
def test_close_calls_follow_the_score_so_far(gap, tmp_path):
    """Each word has rival cuttings `gap` apart, and the text passes 100,000 several times."""
    rng = random.Random(1)
    worth = {letter: -rng.uniform(5, 15) for letter in "▁abcd"}
    words = ["".join(word) for n in (1, 2, 3) for word in product(worth, *["abcd"] * (n - 1))]
    pieces = [(w, sum(map(worth.get, w)) + rng.choice([-gap, gap]), NORMAL) for w in words]
    trio = Trio(make_up("UNIGRAM", pieces), tmp_path)
    text = "".join(rng.choices("abcd  ", k=40_000))
    trio.check_text(text)
    if gap < 0.005:  # which shows that a plain word cache would fail here
        word_by_word = [id_ for ids in trio.library.encode(text.split()) for id_ in ids]
        assert word_by_word != trio.library.encode(text)


def test_only_the_shortest_64_nested_symbols_are_found(tmp_path):
    pieces = [("x" * n, 0, USER_DEFINED) for n in range(1, 70)]
    for model_type in "BPE", "CHAR", "UNIGRAM":
        Trio(make_up(model_type, pieces), tmp_path).check_text("x" * 200)


def test_a_nul_piece_beside_byte_fallback(tmp_path):
    for model_type in "BPE", "UNIGRAM":
        data = make_up(model_type, [("\0", 0, NORMAL), ("a", 0, NORMAL)], byte_fallback=True)
        trio = Trio(data, tmp_path)
        trio.check_text("a\0a")
        trio.check_ids([1, 2])


def test_a_piece_that_prints_nothing_breaks_a_character(tmp_path):
    trio = Trio(train(byte_fallback=True), tmp_path)
    first, *rest = (trio.library.piece_to_id(f"<0x{byte:02X}>") for byte in "中".encode())
    trio.check_ids([first, *rest])
    trio.check_ids([first, trio.library.eos_id(), *rest])


@pytest.fixture(scope="module", params=REAL)
def real(request, models, tmp_path_factory):
    return Trio((models / request.param).read_bytes(), tmp_path_factory.mktemp("real"))


def test_real_models_on_random_fragments_and_ids(real):
    check_at_random(real, 500)
    real.check_text("a[REFERENCE_DOC_1][REFERENCE_DOC_12] [INST] [REFERENCE_DOC_")


@given(st.one_of(texts, across_boundaries(texts)))
@settings(max_examples=60)
def test_real_models_on_random_texts(real, text):
    real.check_text(text)


def test_real_models_on_one_long_text(real):
    real.check_text("".join(TEXTS.values())[:60_000] + TEXT * 4)


@pytest.mark.parametrize("model", REAL)
def test_fast_on_every_code_point(model, models, cpu_path):
    library = SentencePieceProcessor(model_file=str(models / model))
    characters = [chr(code) for code in range(0x110000) if not 0xD800 <= code < 0xE000]
    runs = ["a".join(characters[at : at + 999]) for at in range(0, len(characters), 999)]
    tokenizer, expected = fast.load(models / model), library.encode(runs)
    assert tokenizer.encode_batch(runs).tolist() == expected
    assert list(map(tokenizer.decode, expected)) == library.decode(expected)


@pytest.mark.parametrize("model", [REAL[0], REAL[-1]])
@pytest.mark.parametrize("unit", ["a", " ", "ab", "中", "the", "\u0301", "=", "ﷺ"])
def test_fast_on_a_long_run(model, models, unit):
    library = SentencePieceProcessor(model_file=str(models / model))
    assert fast.load(models / model).encode(unit * 50_000) == library.encode(unit * 50_000)
