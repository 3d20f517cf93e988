"""The line that shows one finding again."""

import json
from collections.abc import Mapping

from ..findings import Finding
from ..result import Result
from ..settings import DEFAULT_TIMEOUT
from .spelling import as_argument, shell_word


def reproduce(finding: Finding, result: Result) -> str:
    """Return a command, or a Python call if the candidate is an object and so has no name."""
    settings = result.settings
    options: dict[str, object] = {
        "kind": result.judge.kind,
        "corrected": settings.corrected,
        **{name: value for name, value in settings.loading.items() if name != "token"},
        "parse_special": settings.parse_special,
        "add_special": settings.add_special,
        "timeout": settings.timeout if settings.timeout != DEFAULT_TIMEOUT else False,
    }
    if finding.repeatable is False:  # it needs the whole search before it
        options |= {
            "seed": settings.seed,
            "inputs": result.compared.total() + result.skipped.total(),
            "exhaustive": settings.exhaustive,
            "corpus": [str(path) for path in settings.corpus] or False,
        }
    else:
        options["only"] = finding.mismatch.case
    options = {
        name: value for name, value in options.items() if value is not False and value is not None
    }
    if not isinstance(settings.against, str):
        written = "".join(f", {name}={value!a}" for name, value in options.items())
        return f"assert_conforms(candidate, {result.judge.model!a}{written})"
    words = ["tokenmirror", "check", "--model", result.judge.model, "--against", settings.against]
    for name, value in options.items():
        for item in value if isinstance(value, list) else [value]:
            words.append("--" + name.replace("_", "-"))
            if isinstance(item, Mapping):
                words.append(json.dumps(dict(item), default=int))
            elif item is not True:
                words.append(as_argument(finding.mismatch.case) if name == "only" else str(item))
    return " ".join(map(shell_word, words))
