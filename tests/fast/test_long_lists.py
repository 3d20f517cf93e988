"""A tokenizer.json's long lists, as C reads them and as Python's json module does."""

import json
import random
import struct

import pytest
from outcomes import result_or_error
from sentencepiece.sentencepiece_model_pb2 import ModelProto
from sentencepiece_models import train

from tokenmirror import fast
from tokenmirror.fast.tokenizer_json import QuickTokenizerJson
from tokenmirror.reference.formats.model_file import ModelFile
from tokenmirror.reference.formats.tokenizer_json import read
from tokenmirror.reference.formats.tokenizer_json.scores import read_score
from tokenmirror.reference.pipeline.models import MergeIds
from tokenmirror.reference.tokenizer import pipeline_of

PIECES = ["a", "é", "🦊", '"', "\\", "\n", "/", "aé", "🦊🦊", '"\\', "\n/"]
VOCAB = {piece: id_ for id_, piece in enumerate(PIECES)}
PAIRS = [["a", "é"], ["🦊", "🦊"], ['"', "\\"], ["\n", "/"]]
IDS = ([0, 2, 3, 5], [1, 2, 4, 6], [7, 8, 9, 10])


def file_of(model, **layout):
    other = {"added_tokens": [], "decoder": {"type": "CTC", "pad_token": '{"vocab": ['}}
    other["decoder"] |= {"word_delimiter_token": "]", "cleanup": False}
    return json.dumps({**other, "model": model}, **layout).encode()


@pytest.mark.parametrize("merges", [PAIRS, list(map(" ".join, PAIRS))])
@pytest.mark.parametrize("layout", [{}, {"indent": "\t", "ensure_ascii": False}])
def test_usual_files_are_read_in_c(merges, layout):
    data = file_of({"vocab": VOCAB, "merges": merges}, **layout)
    model = QuickTokenizerJson("file", data).json_object()["model"]
    assert isinstance(model["merges"], MergeIds)
    assert (model["vocab"], tuple(map(list, model["merges"]))) == (VOCAB, IDS)


def test_scores_have_the_references_bits():
    chance = random.Random(0)
    sizes = [chance.uniform(0, 10 ** chance.choice([-2, 0, 1, 1, 2, 3])) for _ in range(20_000)]
    sizes += [struct.unpack("f", struct.pack("f", size))[0] for size in sizes]
    written = [f"-{size:.{chance.randint(13, 16)}f}" for size in sizes]
    written += [f"-{size!r}" for size in sizes if size > 0.1] + ["-0.0", "0", "-3"]
    entries = ",".join(f'["{id_}",{score}]' for id_, score in enumerate(written))
    data = f'{{"model": {{"type": "Unigram", "vocab": [{entries}]}}}}'.encode()
    scores = QuickTokenizerJson("file", data).json_object()["model"]["vocab"].scores
    assert list(map(float.hex, scores)) == [float.hex(read_score(score)) for score in written]


def summary(file_type, data):
    model = read({"tokenizer.json": file_type("file", data)}, False).model
    return (
        type(model).__name__,
        model.vocab,
        *map(list, getattr(model, "merges", None) or [model.scores]),
    )


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "model",
    [
        {"type": "BPE", "vocab": VOCAB, "merges": PAIRS},
        {"merges": ["a é"], "vocab": VOCAB},
        {"vocab": VOCAB, "merges": ["#version: 0.2", "a é"]},
        {
            "vocab": VOCAB | {"#é": 11, "a#é": 12},
            "merges": ["a #é"],
            "continuing_subword_prefix": "#",
        },
        {"unk_id": 0, "vocab": [[piece, -1.5] for piece in [*PIECES, "a"]]},
    ],
)
def test_a_damaged_file_gives_the_references_model_or_its_error(model):
    chance, whole = random.Random(0), file_of(model)
    assert summary(QuickTokenizerJson, whole) == summary(ModelFile, whole)
    for _ in range(400):
        at = chance.randrange(len(whole))
        new = chance.choice([b"", *(bytes([sign]) for sign in b'"\\,:[]{} 0-.e\n\xffd')])
        data = whole[:at] + new + whole[at + chance.randint(0, 2) :]
        ours, theirs = (result_or_error(summary, t, data) for t in (QuickTokenizerJson, ModelFile))
        assert ours == theirs


def test_a_damaged_character_map_is_judged_as_the_reference_does(tmp_path):
    (rules := tmp_path / "rules.tsv").write_text("61 62\t58\n61 62 63\t20 4E2D\n65\t\n")
    model = ModelProto.FromString(train(normalization_rule_tsv=rules))
    chance, whole, verdicts = random.Random(0), model.normalizer_spec.precompiled_charsmap, set()
    used = [at for at in range(4, len(whole)) if at < 8 or whole[at // 4 * 4] in b"abce"]
    for _ in range(500):
        packed = bytearray(whole)
        packed[chance.choice(used)] ^= 1 << chance.randrange(8)
        ours, theirs = (
            result_or_error(lambda t=t, p=packed: t("file", b"").character_map(bytes(p)).packed)
            for t in (QuickTokenizerJson, ModelFile)
        )
        assert ours == theirs
        verdicts.add(isinstance(theirs, tuple))
    assert verdicts == {False, True}


@pytest.mark.parametrize("ids", [(0, 1, 2, 3, 9), (0, 1, 5, 7, 9), (9, 7, 5, 2, 0)])
def test_merges_need_no_table_of_pairs_when_the_ids_have_gaps(ids, tmp_path):
    vocab = dict(zip(["a", "b", "ab", "aba", "c"], ids, strict=True))
    model = {"type": "BPE", "vocab": vocab, "merges": [["a", "b"], ["ab", "a"]]}
    (tmp_path / "tokenizer.json").write_text(json.dumps({"model": model}))
    tokenizer = fast.load(tmp_path)
    assert tokenizer.encode("abacabb") == [vocab[piece] for piece in ("aba", "c", "ab", "b")]
    assert "ranks" not in vars(pipeline_of(tokenizer).model)
