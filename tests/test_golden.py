"""Both halves against what the sources gave. scripts/record_golden.py makes the records."""

import json

import pytest
import regex
from effort import THOROUGH
from outcomes import outcome
from scenarios import GOLDEN, all_scenarios

from tokenmirror import reference
from tokenmirror.reference.engine import Engine

SCENARIOS = all_scenarios()
NOTES = {"departure", "source", "needs_unicode"}
HUGE = "hard/long-run-crash"  # 300,000 characters, which take the reference minutes in all


@pytest.fixture
def engines_that_ran(monkeypatch):
    """The half of each engine that was called from outside any engine."""
    halves, calls_open = set(), []

    def watched(method):
        def call(self, *args, **kwargs):
            if not calls_open:
                halves.add(type(self).__module__.split(".")[1])
            calls_open.append(method)
            try:
                return method(self, *args, **kwargs)
            finally:
                calls_open.pop()

        return call

    classes = [Engine]
    for engine in classes:
        classes += engine.__subclasses__()
        for name in {"pieces", "encode", "encode_batch", "count", "decode"} & vars(engine).keys():
            monkeypatch.setattr(engine, name, watched(vars(engine)[name]))
    return halves


@pytest.mark.parametrize(
    "scenario",
    [pytest.param(s, id=s.name, marks=[pytest.mark.torch] if s.torch else []) for s in SCENARIOS],
)
def test_half_gives_the_recorded_results(half, scenario, engines_that_ran, tmp_path, request):
    models = request.getfixturevalue("models") if scenario.needs_real_model else None
    records = json.loads(scenario.record_path.read_bytes())["cases"]
    takes_huge = half is not reference or (THOROUGH and not scenario.needs_real_model)
    names, wrong = [], {}
    for case in scenario.cases(half, scenario.model_path(models), tmp_path):
        names.append(case.name)
        if case.name.startswith(HUGE) and not takes_huge:
            continue
        record, actual = records[case.name], outcome(case.call)
        expected = {key: value for key, value in record.items() if key not in NOTES}
        regex_is_older = regex.search(r"\p{Cn}", record.get("needs_unicode", ""))
        if actual != expected and not regex_is_older:
            wrong[case.name] = {"expected": expected, "actual": actual}
    assert not wrong, f"{len(wrong)} differ:\n" + "\n".join(map(str, list(wrong.items())[:10]))
    assert names == list(records)
    this_half = {half.__name__.split(".")[1]}
    assert engines_that_ran == this_half if scenario.uses_engine else engines_that_ran <= this_half


def test_every_record_has_a_scenario():
    assert sorted(GOLDEN.iterdir()) == sorted(scenario.record_path for scenario in SCENARIOS)
