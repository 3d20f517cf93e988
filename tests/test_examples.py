"""The examples in docstrings, in the docs, and in the docs of each release.

stored/examples-VERSION.zip has that release's pages, as they were. Never write one again.
"""

import doctest
import importlib
import pkgutil
import re
import sys
import zipfile

import pytest
from scenarios import ROOT


def module_names():
    for part in "reference", "fast", "corpus", "explain", "conformance", "cli":
        package = importlib.import_module(f"tokenmirror.{part}")
        yield package.__name__
        found = pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
        yield from (m.name for m in found if not m.name.endswith("__main__"))


def test_docstring_examples():
    elsewhere = ".posix_" if sys.platform == "win32" else ".windows_"  # these refuse to be imported
    names = (n for n in module_names() if ".transformers" not in n and elsewhere not in n)
    results = [doctest.testmod(importlib.import_module(name)) for name in names]
    assert sum(result.attempted for result in results) > 20
    assert not any(result.failed for result in results)


PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
MARKS = {"transformers.md": [pytest.mark.transformers, pytest.mark.torch]}


def pages_with_examples():
    named = [(page.name, page) for page in PAGES]
    for archive in sorted(ROOT.glob("tests/stored/examples-*.zip")):
        released = zipfile.ZipFile(archive)
        named += [(f"{archive.stem}/{n}", zipfile.Path(released, n)) for n in released.namelist()]
    for name, page in named:
        if page.is_file() and b">>> " in page.read_bytes():
            yield pytest.param(page, id=name, marks=MARKS.get(page.name, ()))


@pytest.mark.parametrize("page", list(pages_with_examples()))
def test_page_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = page.read_text(encoding="utf-8").replace("```", "")  # a fence would read as output
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    assert not doctest.DocTestRunner().run(examples).failed


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
