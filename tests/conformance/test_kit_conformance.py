"""The kit at work on this project's own `fast`, on the sources, on peers and on a port."""

import shlex
import shutil
from types import SimpleNamespace

import hf_files
import pytest
from effort import THOROUGH
from kit import found, search
from paired_faults import save_model
from rank_files import small_model
from scenarios import ROOT

from tokenmirror import fast
from tokenmirror.conformance import assert_conforms
from tokenmirror.conformance.golden import golden_texts
from tokenmirror.conformance.judge import Judge
from tokenmirror.reference.formats.places import DEMOS

pytestmark = pytest.mark.usefixtures("one_judge_a_model")

SEARCH = {"inputs": 2000, "timeout": 60}
OWN_SEARCH = SEARCH if THOROUGH else SEARCH | {"inputs": 600}  # other tests compare the halves too
DEMO_OF = {
    "byte-bpe": "demo-bpe",
    "sapnous": "demo-bpe",
    "cpm": "demo-cpm",
    "sentencepiece": "demo-spm",
}


@pytest.fixture(scope="module")
def c_dictionary():
    """Build it once, and not in each fork."""
    fast.load("demo-cpm").encode("中")


@pytest.mark.usefixtures("c_dictionary")
@pytest.mark.parametrize("switched", [False, True], ids=["plain", "corrected-special"])
@pytest.mark.parametrize("kind", DEMO_OF)
def test_fast_conforms_on_the_demos(kind, switched):
    options = {"corrected": switched, "parse_special": switched, "add_special": switched}
    assert_conforms("fast", DEMO_OF[kind], kind=kind, **options, **OWN_SEARCH)


@pytest.mark.usefixtures("c_dictionary")
@pytest.mark.parametrize(
    ("model", "kind"), [("gpt2", "byte-bpe"), ("cpm2", None), ("llama2", None), ("t5", None)]
)
def test_fast_conforms_on_real_models(models, model, kind):
    assert_conforms("fast", models / model, kind=kind, **OWN_SEARCH)


@pytest.mark.sources
def test_the_sources_conform(original, models):
    gpt2, cpm2 = models / "gpt2", models / "cpm2"
    vocab, merges = gpt2 / "vocab.json", gpt2 / "merges.txt"
    curated = original("ByteBPEProcessor").load_from_files(vocab=vocab, merges=merges)
    both_ways = SimpleNamespace(encode=curated.encode_as_ids, decode=curated.decode_from_ids)
    # It raises on half a character, and so does its mirror. `load` gives U+FFFD.
    [broken] = search(both_ways, gpt2, kind="byte-bpe", **SEARCH).findings
    assert (broken.fault[:3], broken.mismatch.expected) == (
        ("decode", "raises", "UnicodeDecodeError"),
        "\ufffd",
    )
    sapnous = original("SapnousTokenizer", repaired=True)(str(vocab), str(merges))
    assert_conforms(sapnous.encode, gpt2, kind="sapnous", **SEARCH)
    # This source raises on an empty text, where the reference departs from it on purpose.
    result = search(original("EncDecTokenizer")(cpm2 / "vocab.txt"), cpm2, **SEARCH)
    assert found(result) == [("encode", "raises", ""), ("decode", "raises", "")]


@pytest.mark.no_sanitizer
@pytest.mark.parametrize("kind", DEMO_OF)
def test_the_stages_add_up_to_the_reference(kind):
    judge = Judge(DEMO_OF[kind], kind=kind)
    texts = [text for text in golden_texts().values() if len(text) < 500]
    staged = [stages for stages in map(judge.trace, texts) if stages]
    assert len(staged) > 50
    for stages in staged:
        assert judge.anatomy.merge(stages.words) == stages.ids


@pytest.mark.no_sanitizer
@pytest.mark.parametrize("shape", ["o200k", "bert-added", "mistral", "t5"])
def test_a_tokenizer_json_conforms_and_its_stages_add_up(shape, tmp_path):
    path = hf_files.save(hf_files.SHAPES[shape](), tmp_path)
    options = {"inputs": 400, "timeout": 60, "ignore_unicode_version": True}
    assert_conforms("fast", path, **options)
    assert_conforms("tokenizers", path, parse_special=True, add_special=True, **options)
    judge = Judge(path, parse_special=True)
    for text in [*(t for t in golden_texts().values() if len(t) < 200), "a</s> [SEP]<tool>Zé"]:
        if stages := judge.trace(text):
            assert judge.anatomy.merge(stages.words) == stages.ids


@pytest.mark.no_sanitizer
def test_a_tokenizer_json_goes_to_tiktoken_and_a_wrong_pattern_is_named(models, tmp_path):
    assert_conforms("tiktoken", models / "gpt2", only="It's a fox.", timeout=60)
    tekken = fast.load(hf_files.save(hf_files.SHAPES["tekken"](), tmp_path))
    o200k = hf_files.save(hf_files.SHAPES["o200k"](), tmp_path)
    [finding] = search(tekken, o200k, only="a's b's t's").findings
    assert finding.fault.stage == "split"


# The peers are not built with sanitizers, and have no C of ours in them.
@pytest.mark.no_sanitizer
@pytest.mark.parametrize(
    ("peer", "model", "parse_special"),
    [
        ("tiktoken", "demo-bpe", False),
        ("tiktoken", "demo-bpe", True),
        ("tokenizers", "demo-bpe", False),
        ("tokenizers", "demo-bpe", True),
        ("sentencepiece", "demo-spm", False),
    ],
)
def test_a_peer_is_set_up_from_the_model(peer, model, parse_special):
    pytest.importorskip(peer)
    assert_conforms(peer, model, parse_special=parse_special, ignore_unicode_version=True, **SEARCH)


@pytest.mark.no_sanitizer
def test_a_peer_adds_the_template_or_says_that_it_cannot():
    for peer in "sentencepiece", "tokenizers", "fastokens":
        assert_conforms(peer, "demo-spm", add_special=True, only="It's a fox.", timeout=60)
    with pytest.raises(ValueError, match="gigatoken adds no special tokens here; leave out"):
        assert_conforms("gigatoken", "demo-spm", add_special=True)


@pytest.mark.no_sanitizer
@pytest.mark.parametrize(("peer", "flags"), [("fastokens", []), ("gigatoken", ["parse_special"])])
def test_a_peer_reads_special_tokens_as_it_is_told_or_the_finding_says_so(peer, flags):
    text = "It's a 🦊.<|endoftext|>"
    assert_conforms(peer, "demo-bpe", only=text, parse_special=True, timeout=60)
    assert [finding.flag for finding in search(peer, "demo-bpe", only=text).findings] == flags


@pytest.mark.no_sanitizer
def test_fastokens_is_set_up_from_a_rank_file(tmp_path, monkeypatch):
    monkeypatch.undo()  # the judges that are kept go by their options, and these hold a dict
    options = small_model("tiktoken", tmp_path)
    assert_conforms("fastokens", tmp_path, only="a <|x=y|>", parse_special=True, **options)


@pytest.mark.transformers  # whose environment is the one that has 0.2x
@pytest.mark.torch
@pytest.mark.parametrize("algorithm", ["bpe", "wordpiece", "unigram"])
def test_the_older_tokenizers_is_held_to_its_own_offsets(algorithm, tmp_path):
    fast.load(save_model(algorithm, tmp_path)).save(tmp_path / "saved")  # as 0.2x can read it
    result = search("tokenizers", tmp_path / "saved", add_special=True, inputs=150)
    assert (result.calls[-1], found(result)) == ("spans", [])


@pytest.mark.no_sanitizer
def test_tokenizers_is_set_up_from_a_sentencepiece_model(models):
    # That format decodes <unk> and broken bytes in its own way. No text meets them.
    findings = search("tokenizers", models / "llama2", **SEARCH).findings
    assert {(f.fault.stage, type(f.mismatch.case)) for f in findings} == {("decode", tuple)}
    assert_conforms("tokenizers", models / "t5", only="  Ｔhe  ﬁrst fox ", timeout=60)


@pytest.mark.no_sanitizer
def test_a_tie_is_not_taken_for_a_split(models):
    [finding] = search("tokenizers", models / "t5", only="sxxx").findings
    assert finding.fault.stage == "merge"


@pytest.mark.sources  # their environment is the one that has transformers
@pytest.mark.parametrize("model", ["gpt2", "llama2", "t5"])
def test_transformers_is_set_up_from_the_model(models, model):
    pytest.importorskip("transformers")
    kind = "byte-bpe" if model == "gpt2" else None
    assert_conforms("transformers", models / model, kind=kind, only="It's a fox.", timeout=60)


@pytest.mark.no_sanitizer
@pytest.mark.parametrize(
    ("peer", "model", "kind", "text", "inputs"),
    [
        ("kitoken", "gpt2", "byte-bpe", "\n's", 100),
        ("tokie", "gpt2", "byte-bpe", "\t's", 1100),
        ("rjieba", "cpm2", "cpm", "a.a", 1200),
    ],
)
def test_a_real_difference_is_found_unaided(models, monkeypatch, peer, model, kind, text, inputs):
    pytest.importorskip(peer)
    monkeypatch.chdir(ROOT / "scripts")
    monkeypatch.setenv("PEER_MODEL", str(models / model))
    result = search(f"py:peer_adapters:{peer}", models / model, kind=kind, inputs=inputs)
    assert ("split", text) in [(f.fault.stage, f.mismatch.text) for f in result.findings]


@pytest.fixture
def port(tmp_path):
    """Give the command that runs the example, with one stretch of its source replaced."""
    if not shutil.which("node"):
        pytest.skip("needs node")

    def command(old="", new=""):
        source = (ROOT / "examples" / "byte_bpe_port.mjs").read_text(encoding="utf-8")
        assert old in source
        (copy := tmp_path / "my port.mjs").write_text(source.replace(old, new), encoding="utf-8")
        return "cmd:" + shlex.join(["node", str(copy), str(DEMOS / "demo-bpe")])

    return command


@pytest.mark.no_sanitizer
def test_the_javascript_port_conforms(port):
    assert_conforms(port(), "demo-bpe", ignore_unicode_version=True, **SEARCH)


@pytest.mark.no_sanitizer
def test_the_javascript_port_with_a_default_decoder_does_not(port):
    faulty = port("ignoreBOM: true", "ignoreBOM: false")
    with pytest.raises(AssertionError, match=r'(?s)decode: differs.*text +"\\ufeff"\n'):
        assert_conforms(faulty, "demo-bpe", ignore_unicode_version=True, **SEARCH)
