"""Pipelines that are built in code, with no files, on both engines."""

from dataclasses import dataclass, replace

import pytest

from tokenmirror.fast.engine import CEngine
from tokenmirror.reference.engine import Engine
from tokenmirror.reference.pipeline import AddedTokens, Entry, Pipeline, Template
from tokenmirror.reference.pipeline.decoders import Metaspace
from tokenmirror.reference.pipeline.models import BpeModel, Fallback, MergeIds
from tokenmirror.reference.pipeline.normalizers import Lowercase, Normalizer, Replace
from tokenmirror.reference.pipeline.pre_tokenizers import Split, Splitter
from tokenmirror.reference.pipeline.segment import Edit

VOCAB = {"?": 0, "a": 1, "b": 2, "▁": 3, "ab": 4, "▁ab": 5}
UNKNOWN = Fallback(Entry("?", 0))
SMALL = Pipeline(
    added_tokens=AddedTokens.special({"<s>": 6}),
    normalizers=(Lowercase(), Replace(" ", "▁")),
    pre_tokenizers=(Split.before("▁"),),
    model=BpeModel(VOCAB, {("a", "b"): 0, ("▁", "ab"): 1}, fallback=UNKNOWN),
    template=Template(before=(Entry("<s>", 6),)),
    decoders=(Metaspace("▁"),),
)


@pytest.fixture(params=[Engine, CEngine])
def new_engine(request):
    return request.param


def test_each_stage_does_its_part(new_engine):
    engine = new_engine(SMALL)
    assert engine.encode("AB ab bz") == [4, 5, 3, 2, 0]
    assert engine.encode("a<s>", parse_special=True, add_special=True) == [6, 1, 6]
    assert engine.encode_batch(["ab", "", "b a"]).tolist() == [[4], [], [2, 3, 1]]
    assert engine.decode([4, 5, 6]) == "ab ab<s>"


@pytest.mark.parametrize("stray", [7, 2**24, 2**32 - 1, 2**32, -1])
@pytest.mark.parametrize("place", range(3))
def test_a_merge_with_an_id_out_of_range_is_refused(new_engine, place, stray):
    ids = [[stray if at == place else id_] for at, id_ in enumerate([1, 2, 4])]
    with pytest.raises(ValueError, match=r"\bid\b|malformed"):
        new_engine(replace(SMALL, model=BpeModel(VOCAB, MergeIds(*ids)))).encode("ab")


@dataclass(frozen=True)
class Swap(Normalizer):
    def edits(self, text):
        if "!" in text:
            raise ZeroDivisionError(text)
        return (Edit(at, at + 1, "ab"[c == "a"]) for at, c in enumerate(text) if c in "ab")


@dataclass(frozen=True)
class Pairs(Splitter):
    def bounds(self, text):
        return [(at, min(at + 2, len(text))) for at in range(0, len(text), 2)]


@pytest.mark.parametrize(
    ("stages", "text", "ids"),
    [
        ({"normalizers": (Lowercase(), Swap())}, "BAa", [4, 2]),
        (
            {"pre_tokenizers": (Pairs(),)},
            "aabb ab" + "a" * 10_001,
            [1, 1, 2, 2, 3, 1, 2] + [1] * 10_001,
        ),
    ],
    ids=["normalizer", "splitter"],
)
def test_a_stage_without_a_twin_runs_in_python_with_a_warning(stages, text, ids):
    pipeline = replace(SMALL, **stages)
    with pytest.warns(RuntimeWarning, match=r"stage (Swap|Pairs) has no twin in C"):
        in_c = CEngine(pipeline)
    for engine in Engine(pipeline), in_c:
        assert engine.encode(text) == ids
        assert engine.encode_batch([text] * 3, threads=2).tolist() == [ids] * 3


@pytest.mark.filterwarnings("ignore:.*no twin in C")
def test_an_error_in_such_a_stage_reaches_the_caller(new_engine):
    engine = new_engine(replace(SMALL, normalizers=(Swap(),)))
    for call in engine.encode, lambda text: engine.encode_batch(["a", text]):
        with pytest.raises(ZeroDivisionError, match="a!"):
            call("a!")
    assert engine.encode("a") == [2]
