"""Which C stages a model's splits become."""

from base64 import b64encode

import pytest
import tiktoken
from hf_files import PATTERNS, byte_level, file_of, on_bytes, replace, save, split, wordpiece
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tokenmirror import reference
from tokenmirror.fast.stages.fusing import fuse
from tokenmirror.fast.stages.pre_tokenizers import compile_pre_tokenizers
from tokenmirror.fast.stages.splits import compile_splits
from tokenmirror.reference.patterns import Pattern
from tokenmirror.reference.pipeline.pre_tokenizers import Split, patterns
from tokenmirror.reference.tokenizer import pipeline_of

CL100K = PATTERNS["cl100k"]
TIKTOKEN_CL100K = (
    r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}++|\p{N}{1,3}+| ?[^\s\p{L}\p{N}]++[\r\n]*+"
    r"|\s++$|\s*[\r\n]|\s+(?!\S)|\s"
)
TIKTOKEN_GPT2 = r"'(?:[sdmt]|ll|ve|re)| ?\p{L}++| ?\p{N}++| ?[^\s\p{L}\p{N}]++|\s++$|\s+(?!\S)|\s"
TWINS = {
    TIKTOKEN_GPT2: "by_class",
    TIKTOKEN_CL100K: "cl100k",
    CL100K.replace("{1,3}", "{1,4}"): "cl100k",
    CL100K.replace("{1,3}", "{1,}"): "cl100k",
    patterns.by_letters("", with_marks=True).source: "cl100k",
    PATTERNS["o200k"].replace("{1,3}", "{1,2}"): "cl100k",
    # These differ only in rare texts.
    CL100K.replace("(?i:", "(?:"): "split",
    CL100K.replace("|'ve", ""): "split",
    CL100K.replace("{1,3}", "{0,3}"): "split",
    PATTERNS["gpt2"].replace(r"\p{N}", r"\d"): "split",
}
FRAGMENTS = [*"aB1٣². /\n\r\u0301中", "'s", "'VE", "'ve", "123"]


@pytest.mark.parametrize("source", TWINS, ids=range(len(TWINS)))
def test_a_splitter_is_chosen_by_meaning(source):
    assert [twin.name for twin in compile_splits([Split(Pattern(source))])] == [TWINS[source]]


@pytest.mark.parametrize("source", [s for s in TWINS if "{0,3}" not in s], ids=lambda _: "")
def test_it_gives_tiktokens_ids(half, source, tmp_path):
    """Each two bytes are a piece, so a wrong cut shows."""
    singles = [bytes([byte]) for byte in sorted(set("".join(FRAGMENTS).encode()))]
    pieces = [*(bytes([byte]) for byte in range(256)), *(a + b for a in singles for b in singles)]
    ranks = {piece: rank for rank, piece in enumerate(pieces)}
    oracle = tiktoken.Encoding("", pat_str=source, mergeable_ranks=ranks, special_tokens={})
    lines = (b"%s %d\n" % (b64encode(piece), rank) for piece, rank in ranks.items())
    (path := tmp_path / "made-up.tiktoken").write_bytes(b"".join(lines))
    tokenizer = half.load(path, pattern=source)

    @settings(max_examples=20)
    @given(st.lists(st.sampled_from(FRAGMENTS), max_size=20).map("".join))
    @example("a \n ")
    def check(text):
        assert tokenizer.encode(text) == oracle.encode(text)

    check()


@pytest.mark.parametrize("known", patterns.COVERING, ids=range(len(patterns.COVERING)))
def test_a_well_known_pattern_is_not_compiled_but_would_get_the_same_twin(known):
    split, respelled = Split(Pattern(known.source)), Pattern(f"(?:{known.source})")
    twins = compile_splits([split])
    assert "program" not in vars(split.pattern)
    assert twins == compile_splits([Split(respelled, "Removed", invert=True)])


def twins_of(fields, folder):
    pipeline = pipeline_of(reference.load(save(fields, folder)))
    return [twin.name for twin in compile_pre_tokenizers(fuse(pipeline), None)]


def test_splits_in_a_row_become_one_stage(tmp_path):
    fields = on_bytes(split(r"\p{N}{1,3}"), split("[一-龥]+"), split(CL100K), byte_level())
    assert twins_of(fields, tmp_path) == ["split", "cache"]


@pytest.mark.parametrize(("new", "first"), [("▁", "unjoined"), ("  ", "split")])
def test_a_split_on_what_has_been_replaced_is_left_out(new, first, tmp_path):
    on_spaces = split("", "MergedWithPrevious") | {"pattern": {"String": " "}}
    fields = file_of(wordpiece("a"), normalizers=[replace(" ", new)], pre=[on_spaces])
    assert twins_of(fields, tmp_path) == [first, "cache"]
