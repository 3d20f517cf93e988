"""The rules of docs/architecture.md that can be read off the source."""

import ast
from importlib.util import resolve_name

import pytest
from scenarios import ROOT

from tokenmirror.reference.kinds import KINDS
from tokenmirror.reference.pipeline import models

LAYERS = ("reference", "explain", "corpus", "fast", "conformance", "cli")
"""Each imports only from those before it."""
READERS = ("reference/kinds.py", "reference/formats/")
KNOW_THE_MODELS = (
    *("reference/pipeline/", "reference/formats/", "reference/training/", "fast/stages/"),
    *("reference/mirrors/", "conformance/candidates/"),  # which speak to other libraries
)
MODELS = {name for name in models.__all__ if name.endswith("Model") and name != "Model"}


def kind_switches(_, node):
    """A kind may be shown, stored and looked up in KINDS, but not compared or matched."""
    match node:
        case ast.Compare(left, _, others):
            operands = [left, *others]
        case ast.Match(subject, cases):
            operands = [subject, *(case.pattern for case in cases)]
        case ast.Subscript(table, key) | ast.Call(ast.Attribute(table, "get"), [key, *_]):
            operands = [table, key]
        case ast.Call(ast.Attribute(text, "startswith" | "endswith"), arguments):
            operands = [text, *arguments]
        case _:
            return False
    spelled = [ast.unparse(operand) for operand in operands]
    if {"KINDS", "None"} & set(spelled):
        return False
    if any(each.endswith(".kind") and not each.endswith("dtype.kind") for each in spelled):
        return True
    # A variable of that name may hold something else, such as the kind of a character.
    return "kind" in spelled and any(repr(name) in each for name in KINDS for each in spelled)


def model_names(_, node):
    match node:
        case ast.Name(name) | ast.Attribute(_, name) | ast.alias(name):
            return name in MODELS
    return False


def upward_imports(path, node):
    package = ".".join(["tokenmirror", *path.split("/")[:-1]])
    match node:
        case ast.ImportFrom(module, names, level):
            module = resolve_name("." * level + (module or ""), package)
            imported = [f"{module}.{alias.name}" for alias in names]
        case ast.Import(names):
            imported = [alias.name for alias in names]
        case _:
            return False
    later = LAYERS[LAYERS.index(path.split("/")[0]) + 1 :]
    return any(f"{name}.".startswith(f"tokenmirror.{up}.") for name in imported for up in later)


def breaches(rule, path, source):
    return [f"{path}:{node.lineno}" for node in ast.walk(ast.parse(source)) if rule(path, node)]


@pytest.mark.parametrize(
    ("rule", "exempt"),
    [
        (kind_switches, READERS),
        (model_names, KNOW_THE_MODELS),
        (upward_imports, "reference/__init__.py"),  # it passes on `explain` and `tokenize_files`
    ],
    ids=["no switch on kinds", "tools do not ask for the model's class", "imports run one way"],
)
def test_the_source_keeps_the_rule(rule, exempt):
    files = [file for layer in LAYERS for file in (ROOT / layer).rglob("*.py")]
    sources = {file.relative_to(ROOT).as_posix(): file.read_bytes() for file in files}
    checked = [path for path in sources if not path.startswith(exempt)]
    assert len(checked) > 100
    assert [at for path in checked for at in breaches(rule, path, sources[path])] == []


@pytest.mark.parametrize(
    ("rule", "source"),
    [
        (kind_switches, "tokenizer.kind == 'cpm'"),
        (kind_switches, "self.kind in OLD_KINDS"),
        (kind_switches, "kind not in ('hf', 'tekken')"),
        (kind_switches, "match kind:\n case 'hf': pass"),
        (kind_switches, "CUTTERS[judge.kind]"),
        (kind_switches, "CUTTERS.get(judge.kind)"),
        (kind_switches, "tokenizer.kind.startswith('byte')"),
        (model_names, "isinstance(model, models.UnigramModel)"),
        (upward_imports, "from ..fast import load"),
        (upward_imports, "from .. import cli"),
        (upward_imports, "import tokenmirror.conformance"),
    ],
)
def test_a_breach_is_noticed(rule, source):
    assert breaches(rule, "corpus/planted.py", source)
