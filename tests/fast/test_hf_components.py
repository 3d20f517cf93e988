"""Both halves against `tokenizers`, on seeded files from all models, templates and decoders."""

import pytest
from hf_files import Trio, bpe, byte_level, file_of, part, replace, save, token
from random_hf import FLAGS, Maker, check_seed

from tokenmirror.fast.engine import CEngine
from tokenmirror.reference.algorithms.byte_alphabet import spell
from tokenmirror.reference.pipeline import Pipeline
from tokenmirror.reference.pipeline.decoders import JoinWordPieces, StripStart
from tokenmirror.reference.pipeline.models import WordLevelModel
from tokenmirror.reference.tokenizer import pipeline_of


@pytest.mark.slow
@pytest.mark.parametrize("first", range(0, 300, 100))
def test_random_files(first, tmp_path):
    loaded = 0
    for seed in range(first, first + 100):
        print("seed", seed)
        loaded += check_seed(seed, tmp_path)
    assert 50 < loaded < 100


def test_spans_leave_out_the_affixes(half, tmp_path):
    model = bpe(["a", "##b", "##c</w>", "ab"], [], continuing_subword_prefix="##")
    model |= {"merges": [["a", "##b"]], "end_of_word_suffix": "</w>"}
    tokenizer = half.load(save(file_of(model), tmp_path))
    assert tokenizer.pieces("abc") == ["ab", "##c</w>"]
    assert tokenizer.spans("abc") == [(0, 2), (2, 3)]


@pytest.mark.parametrize("count", [1, 2, 5, 12, 40, 3000])
def test_added_tokens_are_found_at_every_distance(tmp_path, count):
    """C skips ordinary text in blocks, in a way that depends on how many bytes start a token."""
    maker = Maker(count)
    letters = " <[é中\n" + "".join(map(chr, range(0x30, 0x7B))) * (count > 12)
    for _ in range(1 if count > 100 else 4):
        texts = [maker.word(letters, 4) for _ in range(count)]
        tokens = [token(text, *maker.some(FLAGS, 0.1)) for text in texts]
        trio = Trio(save(file_of(bpe("~ ", []), tokens=tokens), tmp_path))
        for gap in range(0, 140, 3 if count > 100 else 1):
            trio.check_text("~" * gap + maker.choice(texts) + "~ " * gap + maker.word(letters))


@pytest.mark.parametrize(
    ("decoders", "expected"),
    [
        ([part("Fuse"), replace("b", "c")], ["a", "c", "a", ""]),
        ([part("Fuse"), replace("ab", "c")], ["", "", "", "ca"]),
        ([part("Fuse"), part("Strip", content="a", start=0, stop=1)], ["", "ab", "", ""]),
        ([part("BPEDecoder", suffix="b")], ["a", "", " a", ""]),
    ],
)
def test_a_stream_holds_back_only_what_could_change(half, tmp_path, decoders, expected):
    stream = half.load(save(file_of(bpe("ab", []), decoders=decoders), tmp_path)).stream_decoder()
    assert [*map(stream.push, [0, 1, 0]), stream.flush()] == expected


def test_broken_utf8_is_repaired_in_steps_as_the_oracle_does(tmp_path):
    edges = bytes.fromhex("41 7f 80 8f 90 9f a0 bf c0 c2 df e0 e1 ed ef f0 f1 f4 f5 ff")
    decoders = [byte_level(), replace("A", "B")]
    trio, maker = Trio(save(file_of(bpe(spell(edges), []), decoders=decoders), tmp_path)), Maker(0)
    for _ in range(20):
        trio.check_ids(maker.choices(range(len(edges)), k=1000))


def test_decoding_in_python_is_not_silent():
    """No file gives this order: the second decoder depends on how the first parts its text."""
    stages = StripStart("a", 1), JoinWordPieces("##", cleanup=False)
    engine = CEngine(Pipeline(model=WordLevelModel({"a": 0, "b": 1}), decoders=stages))
    with pytest.warns(RuntimeWarning, match="JoinWordPieces has no twin in C"):
        assert engine.decode([0, 1, 0]) == " b a"


@pytest.mark.parametrize("trims", [False, True])
def test_how_offsets_are_trimmed_is_kept(half, tmp_path, trims):
    post = byte_level(add_prefix_space=True) | {"trim_offsets": trims}
    template = pipeline_of(half.load(save(file_of(bpe("a", []), post=post), tmp_path))).template
    assert (template.trim_offsets, template.add_prefix_space) == (trims, trims)
