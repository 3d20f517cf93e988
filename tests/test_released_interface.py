"""A program written against a release must keep working: no name, parameter or flag may go.

stored/interface-VERSION.json lists what that release offered. To record a new release, run this
file with its version as the argument, in the `transformers` environment. Never write one again.
"""

import importlib
import inspect
import json
import re
import sys
from pathlib import Path

import pytest
import typer
from scenarios import DEMOS, ROOT

RECORDS = sorted((ROOT / "tests" / "stored").glob("interface-*.json"))
PACKAGES = [
    "reference",
    "fast",
    "conformance",
    "cli",
    "reference.tiktoken",
    "fast.tiktoken",
    "reference.transformers",
    "fast.transformers",
]
PROTOCOLS = {"__call__", "__getitem__", "__iter__", "__len__"}
VARIADIC = ("VAR_POSITIONAL", "VAR_KEYWORD")


def signature_of(thing):
    """Return each parameter's name, kind and default, or None for what cannot be called."""
    if not (inspect.isfunction(thing) or inspect.ismethod(thing) or inspect.isclass(thing)):
        return None
    return [
        [p.name, p.kind.name, None if p.default is p.empty else repr(p.default)]
        for p in inspect.signature(thing).parameters.values()
    ]


def members_of(thing):
    """Return the public members that this project gives a class or an object."""
    kind = thing if inspect.isclass(thing) else type(thing)
    ours = [base for base in kind.__mro__ if base.__module__.startswith("tokenmirror")]
    names = {name for base in ours for name in vars(base)}
    if ours and thing is not kind:
        names |= vars(thing).keys()
    return sorted(name for name in names if not name.startswith("_") or name in PROTOCOLS)


def objects_of(half):
    """What calls return. Some attributes exist only on an instance."""
    files = DEMOS / "demo-bpe/vocab.json", DEMOS / "demo-bpe/merges.txt"
    tokenizer, sapnous = half.load("demo-bpe"), half.SapnousTokenizer(*files)
    return {
        "a Batch": tokenizer.encode_batch([]),
        "a stream decoder": tokenizer.stream_decoder(),
        "an EncDecTokenizer": half.EncDecTokenizer("demo-cpm"),
        "a WordpieceTokenizer": half.WordpieceTokenizer({}),
        "an ExLlamaTokenizer": half.ExLlamaTokenizer("demo-spm", tensors="np"),
        "a SapnousTokenizer": sapnous,
        "a Sapnous encoding": sapnous("a"),
    }


def find(module_name, name):
    module = importlib.import_module(module_name)
    return objects_of(module)[name] if " " in name else getattr(module, name)


def member(thing, name):
    """Like getattr, without running a property."""
    found = inspect.getattr_static(thing, name)
    return getattr(thing, name) if isinstance(found, classmethod | staticmethod) else found


def commands():
    from tokenmirror.cli import app

    group = typer.main.get_command(app)
    return {
        name: {
            spelling: {"flag": getattr(p, "is_flag", False), "required": p.required}
            | {"repeats": p.multiple or p.nargs != 1, "default": repr(p.default)}
            for p in command.params
            for spelling in [*p.opts, *p.secondary_opts]
        }
        for name, command in {"": group, **group.commands}.items()
    }


def check_call(old, new, where):
    """Each call that fitted the old parameters must fit the new ones, and mean the same."""
    if old is None:
        return
    positional = [p for p in old if p[1].startswith("POSITIONAL")]
    assert new[: len(positional)] == positional, where
    for name, kind, default in old[len(positional) :]:
        kept = [p[1] for p in new] if kind in VARIADIC else [[p[0], p[2]] for p in new]
        assert (kind if kind in VARIADIC else [name, default]) in kept, (where, name)
    added = [p for p in new if p[0] not in [q[0] for q in old] and p[1] not in VARIADIC]
    assert all(default is not None for _, _, default in added), where


def released_modules():
    needs_transformers = [pytest.mark.transformers, pytest.mark.torch]
    for record in RECORDS:
        for module, names in json.loads(record.read_bytes())["modules"].items():
            marks = needs_transformers if module.endswith("transformers") else ()
            yield pytest.param(module, names, id=f"{record.stem}-{module}", marks=marks)


@pytest.mark.parametrize(("module", "names"), list(released_modules()))
def test_released_names_keep_their_members_and_parameters(module, names):
    for name, old in names.items():
        thing = find(module, name)
        assert not old["exported"] or name in sys.modules[module].__all__
        check_call(old["parameters"], signature_of(thing), name)
        for key, parameters in old["members"].items():
            check_call(parameters, signature_of(member(thing, key)), f"{name}.{key}")


@pytest.mark.parametrize("record", RECORDS, ids=lambda record: record.stem)
def test_released_commands_keep_their_flags(record):
    """A flag may learn to repeat."""
    now = commands()
    for command, options in json.loads(record.read_bytes())["commands"].items():
        for spelling, old in options.items():
            assert now[command].get(spelling) in (old, old | {"repeats": True}), spelling
        assert not any(now[command][new]["required"] for new in now[command].keys() - options)


def _names_to_record():
    """Yield all that is exported, what its calls return, and what the docs' examples import."""
    for package in PACKAGES:
        module = importlib.import_module(f"tokenmirror.{package}")
        returned = objects_of(module) if package in ("reference", "fast") else {}
        yield from ((module.__name__, name) for name in [*module.__all__, *returned])
    for page in ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")):
        statement = r">>> from (tokenmirror\S+) import (\([^)]*|.*)"
        for module_name, names in re.findall(statement, page.read_text(encoding="utf-8")):
            yield from ((module_name, name) for name in re.findall(r"\w+", names))


def _record(path):
    modules = {}
    for module, name in _names_to_record():
        thing = find(module, name)
        if inspect.ismodule(thing):  # it is among PACKAGES
            continue
        modules.setdefault(module, {})[name] = {
            "exported": name in getattr(sys.modules[module], "__all__", ()),
            "parameters": signature_of(thing),
            "members": {key: signature_of(member(thing, key)) for key in members_of(thing)},
        }
    with path.open("x", encoding="utf-8") as file:
        json.dump({"modules": modules, "commands": commands()}, file)


if __name__ == "__main__":
    _record(Path(ROOT, "tests", "stored", f"interface-{sys.argv[1]}.json"))
