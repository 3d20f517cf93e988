"""One fault hides no other: not in the same text, not while it is shrunk, and not from a baseline.

Here each pair meets in one text. `python tests/support/paired_faults.py` leaves the kit to its own.
"""

from functools import cache
from itertools import combinations

import pytest
from kit import search
from paired_faults import FAULTS, Port, save_model, titles

from tokenmirror.conformance.baseline.record import baseline_of
from tokenmirror.conformance.findings import Findings

pytestmark = [
    pytest.mark.slow,
    pytest.mark.no_sanitizer,
    pytest.mark.usefixtures("one_judge_a_model"),
]

SINGLES = [(algorithm, name) for algorithm, faults in FAULTS.items() for name in faults]
# Each pair of the eleven that all models have is tried on one of them, by turns. A twelfth, of one
# model's own, meets them all, and the other such faults meet every third.
PAIRS = [
    (algorithm, pair)
    for turn, (algorithm, faults) in enumerate(FAULTS.items())
    for pair in combinations(faults, 2)
    if sum(map(list(faults).index, pair)) % len(FAULTS) == turn or "a merge lost" in pair
]


@pytest.fixture(autouse=True)
def one_process_a_check(monkeypatch):
    """No port here has state, and a second fork would take as long as the check."""
    monkeypatch.setattr(Findings, "repeat_in_new_process", lambda *_: None)


class Bench:
    def __init__(self, algorithm, folder):
        self.faults, self.folder = FAULTS[algorithm], folder
        self.model = save_model(algorithm, folder)
        self.alone = cache(self._alone)

    def check(self, *names, **options):
        faults = [self.faults[name] for name in names]
        corpus = self.folder / "corpus.txt"
        corpus.write_text(f"so {' on '.join(f.trigger for f in faults)} too", encoding="utf-8")
        options = {"add_special": True, "corpus": [corpus], "inputs": 4} | options
        return search(Port(self.model, *faults), self.model, **options)

    def _alone(self, name):
        result = self.check(name, writes_baseline=True)
        (self.folder / name).write_text(baseline_of(result), encoding="ascii")
        return result.accepted


@pytest.fixture(scope="module")
def benches(tmp_path_factory):
    return cache(lambda algorithm: Bench(algorithm, tmp_path_factory.mktemp(algorithm)))


@pytest.mark.parametrize("algorithm", FAULTS)
def test_the_faultless_port_passes(benches, algorithm):
    result = benches(algorithm).check(inputs=150)
    assert (result.conforms, result.calls) == (True, ["encode", "decode", "spans"])


@pytest.mark.parametrize(("algorithm", "name"), SINGLES)
def test_a_fault_is_one_finding_at_its_stage_and_passes_its_baseline(benches, algorithm, name):
    bench = benches(algorithm)
    [finding] = bench.alone(name)
    assert finding.fault.stage == bench.faults[name].stage
    assert len(finding.mismatch.case) <= len(bench.faults[name].trigger)
    known = bench.check(name, baseline=bench.folder / name)
    assert (known.conforms, titles(known.known), known.gone) == (True, titles([finding]), [])


@pytest.mark.parametrize(
    ("algorithm", "pair"),
    PAIRS,
    ids=lambda each: " + ".join(each) if isinstance(each, tuple) else each,
)
def test_two_faults_are_two_findings_and_the_second_fails_a_baseline(benches, algorithm, pair):
    bench = benches(algorithm)
    first, second = (titles(bench.alone(name)) for name in pair)
    assert first != second
    both = titles(bench.check(*pair).findings)
    # Dropping a character can leave a lone id, and the two faults then look like a third.
    assert both == first | second or (both > first | second and "doubles a lone id" in pair)
    result = bench.check(*pair, baseline=bench.folder / pair[0])
    assert second <= titles(result.findings) <= both


@pytest.mark.parametrize(
    ("name", "text", "how"),
    [
        ("reads S as s", "</S>", "lowers the case"),
        ("always reads special tokens", "</s>a", "reads a token"),
    ],
)
def test_a_token_that_is_also_a_piece_adds_no_finding(benches, name, text, how):
    bench = benches("unigram")
    [finding] = bench.check(name, corpus=[], only=text).findings
    assert (finding.fault.stage, finding.fault.how) == (bench.faults[name].stage, how)


def test_faults_in_neighbouring_words_are_two_findings_where_pieces_have_no_spaces(benches):
    model = benches("wordpiece").model
    port = Port(model)
    faulty = lambda text: port.encode(text.replace("☃", "").replace("\u2028", ""))  # noqa: E731
    result = search(faulty, model, add_special=True, only="x ☃ y a\u2028a")
    shrunk = [(finding.fault.stage, finding.witness.mismatch.text) for finding in result.findings]
    assert shrunk == [("normalize", "☃"), ("split", "a\u2028a")]
