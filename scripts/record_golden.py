"""Record tests/golden/ from the unchanged source tokenizers. No code of ours gives a result here.

Run it in an environment made from the sources' requirements.txt.
"""

import argparse
import json
import logging
import sys
import tempfile
import unicodedata
from importlib import metadata
from pathlib import Path
from typing import Any

import regex

sys.path.insert(0, str(Path(__file__).parent.parent / "tests" / "support"))
from outcomes import outcome
from scenarios import Case, Scenario, all_scenarios


class Sources:
    """The source classes by name. Sapnous has its one missing bounds check."""

    def __getattr__(self, name: str) -> Any:
        from originals import original

        return original(name, repaired=name == "SapnousTokenizer")


def record_case(case: Case) -> dict[str, Any]:
    if case.departure is None:
        record = outcome(case.call)
    else:
        source = "kills the process" if case.departure.kills_source else outcome(case.call)
        record = outcome(case.departure.expected)
        if record == source:
            raise SystemExit(f"{case.name} is marked as a departure, but the source agrees")
        record |= {"departure": case.departure.why, "source": source}
    if recent := recent_characters(case.text):
        record["needs_unicode"] = recent
    return record


def recent_characters(text: str) -> str:
    """Return the characters that `regex` knows and this Python's older Unicode does not."""
    unassigned = (c for c in set(text) if unicodedata.category(c) == "Cn")
    return "".join(sorted(c for c in unassigned if not regex.match(r"\p{Cn}", c)))


def record_text(scenario: Scenario, models: Path) -> str:
    lines: dict[str, str] = {}
    with tempfile.TemporaryDirectory() as folder:
        for case in scenario.cases(Sources(), scenario.model_path(models), Path(folder)):
            if case.name in lines:
                raise SystemExit(f"{scenario.name} has two cases named {case.name}")
            record = json.dumps(record_case(case), separators=(",", ":"))
            lines[case.name] = f"{json.dumps(case.name)}:{record}"
    oracles = json.dumps({name: metadata.version(name) for name in scenario.oracles})
    cases = ",\n".join(lines.values())
    return f'{{"oracles":{oracles},"cases":{{\n{cases}\n}}}}\n'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, help="the folder that holds originals.py")
    parser.add_argument("--models", type=Path, help="default: the folder models beside it")
    parser.add_argument("--only", default="", help="the start of the scenarios' names")
    parser.add_argument("--check", action="store_true", help="compare, and write nothing")
    args = parser.parse_args()
    sys.path.insert(0, str(args.sources))
    logging.disable(logging.ERROR)
    chosen = [scenario for scenario in all_scenarios() if scenario.name.startswith(args.only)]
    if not chosen:
        parser.error(f"no scenario's name starts with {args.only!r}")
    for scenario in chosen:
        text = record_text(scenario, args.models or args.sources.resolve().parent / "models")
        if not args.check:
            scenario.record_path.write_bytes(text.encode())
        elif json.loads(text)["cases"] != json.loads(scenario.record_path.read_bytes())["cases"]:
            raise SystemExit(f"{scenario.record_path.name} is not what the sources give")
        print(scenario.name)


if __name__ == "__main__":
    main()
