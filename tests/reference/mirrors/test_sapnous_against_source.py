"""Random calls on SapnousTokenizer, whose inherited interface is too wide to record."""

import logging

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from outcomes import outcome
from scenarios import DEMOS

pytestmark = pytest.mark.sources

FILES = [str(DEMOS / "demo-bpe" / name) for name in ("vocab.json", "merges.txt")]
fragments = st.sampled_from([*"abc? é\n", " the", "<|pad|>", "<|endoftext|>", " ,"])
texts = st.lists(fragments, max_size=12).map("".join)
tokens = st.text("abc?", min_size=1, max_size=4)
batches = st.lists(texts, min_size=2, max_size=2)
sides = st.sampled_from(["left", "right"])
OPTIONS = {
    "add_special_tokens": st.booleans(),
    "padding": st.sampled_from([True, False, "max_length"]),
    "truncation": st.sampled_from([True, False, "only_first", "only_second"]),
    "max_length": st.integers(1, 12),
    "stride": st.integers(0, 3),
    "pad_to_multiple_of": st.integers(1, 4),
    "return_token_type_ids": st.booleans(),
    "return_attention_mask": st.booleans(),
    "return_overflowing_tokens": st.booleans(),
    "return_special_tokens_mask": st.booleans(),
    "return_length": st.booleans(),
    "return_tensors": st.sampled_from(["np", "pt"]),
}
SETTINGS = {
    "padding_side": sides,
    "truncation_side": sides,
    "add_prefix_space": st.booleans(),
    "model_max_length": st.integers(1, 12),
}


@pytest.fixture
def both(half, original, caplog):
    caplog.set_level(logging.CRITICAL)
    classes = half.SapnousTokenizer, original("SapnousTokenizer", repaired=True)
    return lambda **settings: [cls(*FILES, **settings) for cls in classes]


def test_calls(both):
    @settings(max_examples=1500)
    @given(
        st.fixed_dictionaries({}, optional=SETTINGS),
        st.one_of(
            st.lists(texts, min_size=1, max_size=2), st.lists(batches, min_size=1, max_size=2)
        ),
        st.fixed_dictionaries({}, optional=OPTIONS),
    )
    def check(settings, inputs, options):
        ours, source = both(**settings)
        assert outcome(lambda: ours(*inputs, **options)) == outcome(
            lambda: source(*inputs, **options)
        )

    check()


def test_added_tokens(both):
    @settings(max_examples=1500)
    @given(st.lists(tokens, max_size=4), st.lists(tokens, max_size=2), texts, st.booleans())
    def check(added, special, text, skip):
        results = []
        for tokenizer in both():
            counts = (
                tokenizer.add_tokens(added),
                tokenizer.add_special_tokens({"additional_special_tokens": special}),
            )
            ids = tokenizer.encode(text)
            results.append([counts, tokenizer.tokenize(text), ids, tokenizer.decode(ids, skip)])
        assert results[0] == results[1]

    check()


@pytest.mark.parametrize(
    "call",
    [
        lambda t: [t._tokenize(""), t._tokenize("the end")],
        lambda t: list(map(t._convert_token_to_id, ["a", "no such token"])),
        lambda t: list(map(t._convert_id_to_token, [97, -1])),
    ],
)
def test_the_sources_own_private_methods(both, call):
    ours, source = both(add_prefix_space=True)
    assert call(ours) == call(source)


def test_a_collator_pads_plain_lists(both):
    from transformers import DataCollatorForLanguageModeling

    ours, source = (DataCollatorForLanguageModeling(t, mlm=False)([[1], [1, 2]]) for t in both())
    assert ours["labels"].tolist() == source["labels"].tolist()


@pytest.mark.parametrize("text", ["UNK", "a\nUNK"])
def test_a_token_without_any_id(both, text):
    ours, source = both(unk_token="UNK")
    assert outcome(lambda: ours.encode(text)) == outcome(lambda: source.encode(text))
    assert outcome(lambda: ours(["", text])) == outcome(lambda: source(["", text]))


def test_an_override_that_would_be_passed_over_gives_a_warning(half):
    with pytest.warns(UserWarning, match="Lowering overrides _tokenize") as caught:

        class Lowering(half.SapnousTokenizer):
            def _tokenize(self, text):
                return super()._tokenize(text.lower())

    assert caught[0].filename == __file__
