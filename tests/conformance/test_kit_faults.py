"""The kit finds each planted fault, shrinks it, and reports it once. Faultless ports pass."""

import pytest
from kit import search
from planted_faults import ByteBpePort, CpmPort, SentencePiecePort

from tokenmirror.conformance import assert_conforms

pytestmark = [
    pytest.mark.slow,
    pytest.mark.no_sanitizer,
    pytest.mark.usefixtures("one_judge_a_model"),
]

INPUTS = 1200
PORTS = {
    "demo-bpe": ByteBpePort,
    "gpt2": ByteBpePort,
    "demo-cpm": CpmPort,
    "demo-spm": SentencePiecePort,
    "t5": SentencePiecePort,
}
FAULTS = [
    ("gpt2", "contractions in any case", "split", "'Sa"),
    ("gpt2", "digits one by one", "split", "00"),
    ("gpt2", "the last merge lost", "merge", " gazed"),
    ("gpt2", "overlaps merged from the right", "merge", "aaa"),
    ("demo-bpe", "no look-ahead after spaces", "split", "  a"),
    ("demo-bpe", "special tokens parsed", "split", "<|endoftext|>"),
    ("demo-bpe", "composed accents", "normalize", "\u2000"),
    ("demo-bpe", "text ends at NUL", "normalize", "\0"),
    ("demo-bpe", "pieces decoded one by one", "decode", "\xa0"),
    ("demo-cpm", "no HMM", "split", ".."),
    ("demo-cpm", "decimals cut at the point", "split", "0.0"),
    ("demo-cpm", "words of at most 100", "merge", "a" * 101),
    ("demo-cpm", "unknown as in BERT", "merge", ".."),
    ("demo-cpm", "no space filter", "normalize", "a a"),
    ("demo-cpm", "prefixes joined in decoding", "decode", "aa"),
    ("demo-spm", "no dummy prefix", "normalize", "a"),
    ("demo-spm", "no byte fallback", "merge", "\n"),
    ("demo-spm", "ties to the right", "merge", "  "),
    ("demo-spm", "decoding squeezes spaces", "decode", "  "),
    ("t5", "no character map", "normalize", "\n"),
    ("t5", "unknowns not fused", "merge", "<<"),
]


@pytest.fixture
def place(request, model):
    return model if model.startswith("demo-") else request.getfixturevalue("models") / model


@pytest.mark.parametrize(("model", "fault", "stage", "text"), FAULTS, ids=[f[1] for f in FAULTS])
def test_a_planted_fault_is_one_shrunk_finding(model, place, fault, stage, text):
    port = PORTS[model](place, fault)
    port.encode("a")  # builds its tables once, and not in each fork
    result = search(port, place, kind=port.kind, inputs=INPUTS)
    assert [(f.fault.stage, f.mismatch.text) for f in result.findings] == [(stage, text)]
    assert result.findings[0].minimal
    assert result.findings[0].repeatable


@pytest.mark.parametrize("model", PORTS)
def test_the_faultless_port_passes(model, place):
    port = PORTS[model](place)
    assert_conforms(port, place, kind=port.kind, inputs=INPUTS, timeout=60)


def test_a_limit_on_length_is_shrunk_to_the_limit():
    port = ByteBpePort("demo-bpe", "words cut at 20 letters")
    [finding] = search(port, "demo-bpe", inputs=INPUTS).findings
    assert (finding.fault.stage, len(finding.mismatch.text)) == ("split", 21)


def test_a_stale_cache_is_one_finding_that_needs_earlier_inputs():
    port = ByteBpePort("demo-bpe", "cache keyed by a prefix")
    result = search(port, "demo-bpe", inputs=INPUTS)
    assert [finding.repeatable for finding in result.findings].count(False) == 1


def test_two_faults_are_two_findings():
    port = ByteBpePort("demo-bpe", "no look-ahead after spaces")
    result = search(lambda text: port.encode(text.replace("\0", "")), "demo-bpe", inputs=INPUTS)
    assert {finding.mismatch.text for finding in result.findings} == {"  a", "\0"}


def test_collapsing_is_told_from_the_trimming_that_comes_with_it():
    result = search(SentencePiecePort("demo-spm", "spaces collapsed"), "demo-spm")
    assert [(f.mismatch.text, f.fault.how) for f in result.findings] == [
        (" ", "drops whitespace at an end"),
        ("  ", "drops spaces"),
    ]
