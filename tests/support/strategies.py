"""Hypothesis strategies for texts on which splitting rules and shortcuts bite."""

from hypothesis import strategies as st
from outcomes import result_or_error

FRAGMENTS = [
    *"ab Z9_'.-\n\t\r\x00\x1c\x85\xa0é²ñ",
    *["'s", "'ll", "'re", "'T", "  ", " the", "ing", "<|endoftext|>"],
]
WIDE_FRAGMENTS = [*"中文。，яא\u0301\u200d\u3000\u2028’４🦊𝐀", " 的", "\u0558"]
# Lengths that put what follows at the end of a vector, or of the C splitter's window.
BOUNDARIES = st.one_of(st.integers(0, 70), st.integers(4070, 4100))


def _texts(fragments, characters):
    part = st.one_of(st.sampled_from(fragments), st.sampled_from(fragments), characters)
    run = st.builds(str.__mul__, st.sampled_from(fragments), st.integers(2, 140))
    return st.lists(st.one_of(part, part, part, run), max_size=25).map("".join)


latin1_texts = _texts(FRAGMENTS, st.characters(max_codepoint=0xFF))
texts = _texts(FRAGMENTS + WIDE_FRAGMENTS, st.characters(codec="utf-8"))


@st.composite
def across_boundaries(draw, tails):
    filler = draw(st.sampled_from(["so on ", "x", " ", "\n", "!", "é"]))
    length = draw(BOUNDARIES)
    return (filler * length).encode()[:length].decode(errors="ignore") + draw(tails)


@st.composite
def merge_lists(draw, alphabet):
    """Lists as training makes them, and then perhaps shuffled, with duplicates or with gaps."""
    pieces, merges = list(alphabet), []
    for _ in range(draw(st.integers(0, 14))):
        merges.append((draw(st.sampled_from(pieces)), draw(st.sampled_from(pieces))))
        if len(joined := "".join(merges[-1])) < 9:
            pieces.append(joined)
    if draw(st.booleans()):
        merges = draw(st.permutations(merges))[draw(st.integers(0, 2)) :]
    return merges


OPTIONS = st.fixed_dictionaries({"parse_special": st.booleans(), "add_special": st.booleans()})


def texts_for(tokenizer):
    special = st.sampled_from(sorted(tokenizer.special_tokens))
    parts = st.one_of(texts, latin1_texts, special, st.sampled_from(["ﬁ", "㎏", "e\u0301", "##s"]))
    joined = st.lists(parts, max_size=3).map("".join).map(lambda text: text[:250])
    return joined.filter(lambda text: isinstance(result_or_error(tokenizer.count, text), int))
