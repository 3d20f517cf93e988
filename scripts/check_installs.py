"""Install the last commit in each way that a user might, and run the README's command on each.

Everything happens in a temporary folder, so nothing can be imported from the checkout.
"""

import argparse
import configparser
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
# transformers itself asks for later versions than our lowest, and torch has no lowest.
EXTRAS = ["dask", "parquet", "tiktoken"]
# The README's command imports few of the dependencies. These tests use the others.
TESTS = [
    "tests/cli/test_cli.py",
    "tests/corpus/test_corpus_cluster.py::test_every_input_format_gives_the_same_ids",
    "tests/corpus/test_corpus_formats.py",
    "tests/test_stored.py",
]


def run(*command: str | Path, **variables: str) -> str:
    environment = os.environ | variables
    done = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True)
    if done.returncode:
        sys.exit(f"{done.stdout}This failed: {shlex.join(map(str, command))}")
    return done.stdout


class Environment:
    """A new virtual environment. Its `variables` are set for every command in it."""

    def __init__(self, name: str, **variables: str) -> None:
        run(sys.executable, "-m", "venv", name)
        self.programs, self.variables = Path(name, "bin").resolve(), variables

    def run(self, program: str, *arguments: str | Path) -> str:
        return run(self.programs / program, *arguments, **self.variables)

    def install(self, *arguments: str | Path) -> None:
        self.run("pip", "install", "-q", "--no-compile", *arguments)

    def check(self, title: str) -> None:
        readme = Path("source/README.md").read_text(encoding="utf-8")
        command = shlex.split(re.search(r"\.venv/bin/(tokenmirror encode .*)", readme)[1])
        # Without its core the command would use the reference, and print the same.
        self.run("python", "-c", "import tokenmirror.fast")
        ids = self.run(*command).split()
        if (text := self.run("tokenmirror", "decode", *ids).strip()) != command[-1]:
            sys.exit(f"{title}: the README's command gave {ids}, which decode to {text!r}")
        print(f"{title}: {shlex.join(command)} gives {' '.join(ids)}", flush=True)


def lowest_versions() -> list[str]:
    """Pin each requirement, of the build and of the package, to the lowest that it allows."""
    setup = configparser.ConfigParser()
    setup.read("source/setup.cfg", encoding="utf-8")
    lists = [setup["options"]["install_requires"]]
    lists += [setup["options.extras_require"][extra] for extra in EXTRAS]
    project = tomllib.loads(Path("source/pyproject.toml").read_text(encoding="utf-8"))
    lines = [*project["build-system"]["requires"], *filter(None, "\n".join(lists).splitlines())]
    pins = [line.replace(">=", "==", 1) for line in lines]
    if unbounded := [pin for pin in pins if "==" not in pin]:
        sys.exit(f"No lowest version is declared for {', '.join(unbounded)}")
    return pins


def check_lowest(sdist: Path, wheel: Path) -> None:
    old = Environment("lowest")
    old.install(*lowest_versions(), "hypothesis", "pandas", "pytest")
    old.install("--no-cache-dir", "--no-build-isolation", sdist)
    old.check("sdist, with the lowest versions")
    # The wheel was built with the newest cffi, and must load beside the oldest.
    old.install("--force-reinstall", "--no-deps", wheel)
    old.check("wheel, with the lowest versions")
    old.run("tokenmirror", "encode", "Hello", "--model", "demo-spm")  # it is read with protobuf
    for offline in "0", "1":
        hub = {"HF_HOME": str(Path("hub").resolve()), "HF_HUB_OFFLINE": offline}
        run(old.programs / "tokenmirror", "encode", "Hello", "-m", "openai-community/gpt2", **hub)
    old.install("--upgrade", "protobuf")  # the tests' fixtures need a newer one than we do
    tests = [Path("source", test) for test in TESTS]
    print(old.run("pytest", "-q", "-m", "not torch", *tests).splitlines()[-1])


def check_all(keep: Path | None) -> None:
    run("git", "clone", "-q", ROOT, "source")
    run(sys.executable, "-m", "build", "-q", "-o", "dist", "source")  # the wheel from the sdist
    [sdist] = Path("dist").glob("*.tar.gz")
    run("auditwheel", "repair", "-w", "repaired", *Path("dist").glob("*.whl"))
    [wheel] = Path("repaired").glob("*manylinux*.whl")
    if keep:
        keep.mkdir(parents=True, exist_ok=True)
        shutil.copy(wheel, keep)

    bare = Environment("wheel", PATH=str(Path("wheel/bin").resolve()), CC="/no/compiler")
    bare.install(wheel)
    bare.check(f"{wheel.name}, with no compiler")

    check_lowest(sdist, wheel)
    for name, target in {"sdist": sdist, "git": f"git+{ROOT.as_uri()}"}.items():
        built = Environment(name)
        built.install("--no-cache-dir", target)
        built.check(name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="a folder to copy the manylinux wheel into")
    keep = parser.parse_args().keep
    keep = keep and keep.resolve()
    with TemporaryDirectory() as folder, chdir(folder):
        check_all(keep)


if __name__ == "__main__":
    main()
