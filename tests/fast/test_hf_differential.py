"""Both halves against `tokenizers`, on files in the shapes of real models and on made-up ones."""

import json
import random
import unicodedata

import pytest
from hf_files import (
    BYTE_PIECES,
    HUB_MODELS,
    SHAPES,
    Trio,
    bert_normalizer,
    bpe,
    byte_level,
    file_of,
    metaspace,
    on_bytes,
    part,
    precompiled,
    replace,
    save,
    split,
    token,
    wordpiece,
)
from huggingface_hub import hf_hub_download
from hypothesis import given, settings
from hypothesis import strategies as st
from scenarios import TEXTS
from splitting import check_cuts
from strategies import FRAGMENTS, WIDE_FRAGMENTS, across_boundaries, merge_lists

from tokenmirror.reference.algorithms.byte_alphabet import ALPHABET
from tokenmirror.reference.pipeline.pre_tokenizers.split import BEHAVIORS

# Marks that reorder and compose, jamo, joiners, odd cases, and the tokens of the files.
HARD = [
    *"/▁ſİΣǅʰ한\u1112\u1161\u11ab\u0323\u0345\u0338\u0600\u0915\u094d\u093e\ufe0f\ufffd\xad\x0b\x04",
    *"ﬁａ©™≠\u2126\uf900\u0f73\U0001d165\U0001f1e9",
    *[
        "\r\n",
        "123",
        "'LL",
        "<s>",
        "</s>",
        "<unk>",
        "<mask>",
        "<tool>",
        "[SEP]",
        "[UNK]",
        "zé",
        "##",
    ],
]


def is_old(text):
    """The oracle and we know different versions of Unicode, but agree on what 14.0 has."""
    return all(unicodedata.category(c) not in ("Cn", "Cs") for c in text) and "\u0558" not in text


def texts_of(fragments, most=20):
    fragment = st.sampled_from([fragment for fragment in fragments if is_old(fragment)])
    run = st.builds(str.__mul__, fragment, st.integers(2, 40))
    return st.lists(st.one_of(fragment, fragment, fragment, run), max_size=most).map("".join)


hard_texts = texts_of(FRAGMENTS + WIDE_FRAGMENTS + HARD)
GOLDEN = [text for text in TEXTS.values() if is_old(text) and len(text) < 3000]


@pytest.mark.parametrize("by_oracle", [False, True], ids=["1.0", "2.0"])
@pytest.mark.parametrize("shape", SHAPES)
def test_shapes_of_real_models(shape, by_oracle, tmp_path, monkeypatch):
    if by_oracle:
        monkeypatch.setenv("TOKENMIRROR_CPU", "portable")
    trio = Trio(save(SHAPES[shape](), tmp_path, by_oracle=by_oracle))
    assert {half.vocab_size for half in trio.halves} == {trio.oracle.get_vocab_size()}
    ids = st.lists(st.integers(0, 300) | st.integers(0, trio.oracle.get_vocab_size() - 1))

    @settings(max_examples=25)
    @given(hard_texts, ids)
    def check(text, ids):
        trio.check_text(text)
        trio.check_ids(ids)
        check_cuts(trio, text[:60])

    check()
    for text in GOLDEN[by_oracle::4]:
        trio.check_text(text)


@pytest.mark.parametrize("shape", SHAPES)
def test_across_the_ends_of_windows(shape, tmp_path):
    trio = Trio(save(SHAPES[shape](), tmp_path))

    @settings(max_examples=30)
    @given(across_boundaries(hard_texts), st.sampled_from([1, 3, 300]))
    def check(text, times):
        text = (text * times)[:20_000]
        assert trio.halves[-1].encode(text) == trio.expected(text)

    check()


@pytest.mark.parametrize("form", ["NFC", "NFD", "NFKC", "NFKD"])
def test_a_long_run_of_marks(form, tmp_path):
    fields = on_bytes(split(r"\S+"), byte_level(), normalizers=[part(form)])
    trio = Trio(save(fields, tmp_path))
    for marks in "\u0301\u0323", "\u0f73", "\u0345\u0308\uff9e\u0301\u0344":
        trio.check_text(f"ǖ{marks * 500}ﬁ{marks * 60}")


@pytest.mark.hub
@pytest.mark.parametrize("name", HUB_MODELS)
def test_real_models(name):
    trio = Trio(hf_hub_download(name, "tokenizer.json"))
    for text in [*GOLDEN, *HARD, "".join(trio.halves[0].special_tokens), "a  <mask>  b"]:
        trio.check_text(text)


@pytest.mark.hub
def test_a_hub_id_loads_as_hf(half):
    tokenizer = half.load("HuggingFaceTB/SmolLM2-135M-Instruct")
    assert (tokenizer.kind, tokenizer.eos_id) == ("hf", tokenizer.special_tokens["<|im_end|>"])


# ---- Files that no trainer would make

LETTERS = "ab é1中▁."
SMALL = [*LETTERS, *"A\n\u3000x_\u0301", "ab", "  ", "<unk>"]
flags = st.booleans()
words = st.text(LETTERS, min_size=1, max_size=3)
patterns = st.sampled_from(
    [r"\s+", "a*", "ab|b", r"\w+", r"\W", r"\b", "a$", r"(?<=a)b?", r"[\w.]{2}", r"\x{E9}|(?i:A)"]
)
normalizers = st.one_of(
    st.sampled_from(["NFC", "NFD", "NFKC", "NFKD", "Lowercase"]).map(part),
    st.sampled_from(["StripAccents", "Nmt", "ByteLevel"]).map(part),
    st.builds(bert_normalizer, flags, flags, st.none() | flags, flags),
    st.builds(part, st.just("Strip"), strip_left=flags, strip_right=flags),
    st.builds(part, st.just("Prepend"), prepend=words),
    st.builds(replace, words, words | st.just("")),
    st.builds(replace, patterns | st.just(" {2,}"), words, st.just("Regex")),
    st.builds(precompiled),
)
splits = st.one_of(
    st.sampled_from(["BertPreTokenizer", "Whitespace", "WhitespaceSplit"]).map(part),
    st.builds(part, st.just("Digits"), individual_digits=flags),
    st.builds(part, st.just("Punctuation"), behavior=st.sampled_from(BEHAVIORS)),
    st.builds(part, st.just("CharDelimiterSplit"), delimiter=st.sampled_from(LETTERS)),
    st.builds(split, patterns, st.sampled_from(BEHAVIORS), flags),
)
schemes = st.sampled_from(["always", "first", "never"])
pre_tokenizers = st.one_of(
    st.lists(splits, max_size=2),
    st.just([part("BertPreTokenizer")]),
    st.just([part("WhitespaceSplit"), metaspace()]),
    st.tuples(st.builds(metaspace, schemes, split=flags)),
    st.tuples(st.builds(metaspace, schemes), splits),
)
token_flags = st.sets(st.sampled_from(["special", "normalized", "single_word", "lstrip", "rstrip"]))
tokens = st.lists(st.builds(lambda text, on: token(text, *on), words, token_flags), max_size=3)
respellers = st.one_of(
    st.builds(metaspace, schemes),
    st.builds(part, st.just("WordPiece"), prefix=st.just("##"), cleanup=flags),
    st.builds(replace, words, words),
)
strip = part("Strip", content=" ", start=2, stop=0)
endings = st.sampled_from([[], [part("ByteFallback")], [part("ByteFallback"), part("Fuse"), strip]])
decoders = st.none() | st.builds(
    list.__add__, st.lists(respellers, min_size=1, max_size=2), endings
)


@st.composite
def character_models(draw):
    atoms = sorted(draw(st.sets(st.sampled_from(LETTERS), min_size=2)))
    pieces = [*atoms, *draw(st.lists(words, max_size=12))]
    falls_back = draw(flags)
    match draw(st.sampled_from(["BPE", "WordPiece", "Unigram"])):
        case "BPE":
            return bpe(
                ["<unk>", *pieces, *BYTE_PIECES * falls_back],
                draw(merge_lists(atoms + ["<unk>", "<0xC3>"] * draw(flags) * falls_back)),
                unk_token=draw(st.sampled_from([None, "<unk>"])),
                byte_fallback=falls_back,
                fuse_unk=draw(flags),
                ignore_merges=draw(flags),
            )
        case "WordPiece":
            continued = [f"##{piece}" for piece in pieces if draw(flags)]
            return wordpiece(pieces + continued, draw(st.sampled_from([None, 3, 100])))
    scores = st.sampled_from([-1, -2.0, -3.0, -0.10000000149011612, -3.8403830528259277, -25.0])
    as_bytes = BYTE_PIECES[: draw(st.sampled_from([0, 200, 256]))]
    vocab = [[piece, draw(scores)] for piece in dict.fromkeys(["<unk>", *pieces])]
    vocab += [[piece, 0.0] for piece in as_bytes]
    return part("Unigram", vocab=vocab, unk_id=0, byte_fallback=falls_back)


@st.composite
def made_up_files(draw):
    common = {"normalizers": draw(st.lists(normalizers, max_size=2)), "tokens": draw(tokens)}
    if draw(st.integers(0, 2)):
        model = draw(character_models())
        return file_of(model, pre=draw(pre_tokenizers), decoders=draw(decoders), **common)
    before = draw(st.lists(splits, max_size=1))
    model = bpe(
        ["?", *(byte for byte in ALPHABET if byte not in draw(st.just("x©")) or not before)],
        draw(merge_lists("abĠÃ1")),
        unk_token=draw(st.sampled_from([None, "?"])),
        ignore_merges=draw(flags),
    )
    if draw(flags):
        del model["vocab"]["x" if "x" in model["vocab"] else "y"]  # which leaves a gap in the ids
        common["tokens"] = []
    last = byte_level(draw(flags), draw(flags) and not before)
    return file_of(model, pre=[*before, last], **common)


@pytest.mark.slow
@settings(max_examples=150)
@given(made_up_files(), st.lists(texts_of(SMALL, 12), min_size=4, max_size=4))
def test_made_up_files(tmp_path_factory, fields, texts):
    trio = Trio(save(fields, tmp_path_factory.getbasetemp()))
    for text in texts:
        trio.check_text(text)
        spans = trio.halves[-1].spans(text, parse_special=True)
        assert len(spans) == len(trio.expected(text, parse_special=True))
        check_cuts(trio, text)


def test_the_last_bit_of_a_score_is_the_oracles(tmp_path):
    """`a b` and `ab` tie when the scores are read exactly, so the rounding alone decides."""
    results = set()
    for step in range(40):
        half_score = float.fromhex(f"-0x1.{0xEB91AC + 7919 * 2 * step:x}p+1")
        vocab = [["<unk>", 0.0], ["a", half_score], ["b", half_score], ["ab", 2 * half_score]]
        trio = Trio(save(file_of(part("Unigram", vocab=vocab, unk_id=0)), tmp_path))
        trio.check_text("ab")
        results.add(json.dumps(trio.expected("ab")))
    assert len(results) == 2


def test_a_unigram_model_too_large_for_the_processors_cache(tmp_path):
    """From this size on, the C core walks the trie ahead of its search."""
    rng, letters = random.Random(0), "abcdefghéя雨雪😀"

    def word(longest):
        return "".join(rng.choices(letters, k=rng.randint(1, longest)))

    pieces = dict.fromkeys(["<unk>", "▁", *(word(8) for _ in range(120_000))])
    vocab = [[piece, -rng.randint(8, 400) / 16] for piece in pieces]
    model = part("Unigram", vocab=vocab, unk_id=0)
    trio = Trio(save(file_of(model, pre=[metaspace()]), tmp_path))
    for longest in 5, 40, 900:
        trio.check_text(" ".join(word(longest) + rng.choice(["", "?"]) for _ in range(30)))
