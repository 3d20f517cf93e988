"""The exercises of docs/lessons/, done as a student does them: in a folder, with their files.

A block of Python that opens with a comment such as `# unigram.py` is a file to save.
"""

import ast
import re
import runpy
import shutil
import sys

import pytest
from scenarios import ROOT

LESSONS = ROOT / "docs" / "lessons"
SOLUTIONS = LESSONS / "solutions"
PAGES = re.findall(r"^\| \d+ \| \[.*?\]\((.*?)\)", (LESSONS / "README.md").read_text("utf-8"), re.M)

# For each: the lesson, what its solution says, and what a student might write in its place.
MISTAKES = {
    "normalizes before it finds added tokens": (
        "pipeline.md",
        "split(text)",
        "split(text.lower())",
    ),
    "merges the leftmost pair": ("byte-bpe.md", "min(listed, key=self.ranks.get)", "listed[0]"),
    "takes byte 173 for visible": ("byte-bpe.md", "173), *range(174, 256)", "256)"),
    "drops broken UTF-8": ("byte-bpe.md", '"replace"', '"ignore"'),
    "gives a tie to the first pair seen": ("train-bpe.md", ", vocab[pair[0]], vocab[pair[1]]", ""),
    "counts each word once": ("train-bpe.md", "+= times", "+= 1"),
    "keeps the start of an unknown word": (
        "wordpiece.md",
        'fitting:\n                return ["[UNK]"]',
        'fitting:\n                return [*pieces, "[UNK]"]',
    ),
    "has no limit on a word": ("wordpiece.md", "LONGEST_WORD = 100", "LONGEST_WORD = 200"),
    "keeps the earliest pieces": ("train-wordpiece.md", "-uses[piece]", "made[piece]"),
    "stops once it is full": ("train-wordpiece.md", "room + room // 10 + 1", "room"),
    "merges the rightmost of equals": ("sentencepiece-bpe.md", "max(places,", "max(places[::-1],"),
    "strips all first spaces": ("sentencepiece-bpe.md", "text[1:] if", 'text.lstrip(" ") if'),
    "gives a tie to the shorter piece": ("unigram.md", "max(ways,", "max(reversed(ways),"),
    "drops the rarest pieces": ("train-unigram.md", "key=loss.get", "key=uses.get"),
    "leaves the extra uses out of the total": ("train-unigram.md", " + len(uses)", ""),
    "gives a tie to the earlier tag": (
        "jieba.md",
        'max((score[tag], tag) for tag in "ES")',
        'None, max("ES", key=score.get)',
    ),
}

# jieba's import warns under some versions of setuptools.
pytestmark = [pytest.mark.no_sanitizer, pytest.mark.filterwarnings("ignore:pkg_resources")]


class Exercise:
    def __init__(self, page):
        text = (LESSONS / page).read_text(encoding="utf-8").split("\n## Exercise\n")[1]
        files = re.findall(r"```python\n# (\w+\.py)\n(.*?)```", text, re.S)
        (self.name, self.starter), (self.grader_name, self.grader) = files
        self.finding = re.search(r"```text\n(.*?)```", text, re.S)[1]
        self.solution = (SOLUTIONS / self.name).read_text(encoding="utf-8")


@pytest.fixture
def grade(tmp_path, monkeypatch):
    """Runs a lesson's grader on an answer, for a student who has done the lessons before it."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    solutions = list(SOLUTIONS.glob("*.py"))
    for solution in solutions:
        shutil.copy(solution, tmp_path)

    def run(exercise, answer):
        if 'like="word-pieces"' in exercise.grader:  # which an earlier grader has written
            exec(Exercise("wordpiece.md").grader.split("\nassert_conforms(")[0], {})
        (tmp_path / exercise.name).write_text(answer, encoding="utf-8")
        (tmp_path / exercise.grader_name).write_text(exercise.grader, encoding="utf-8")
        runpy.run_path(exercise.grader_name)

    yield run
    for solution in solutions:
        sys.modules.pop(solution.stem, None)


def test_each_lesson_is_in_the_course_and_has_a_solution_and_a_mistake():
    assert {*PAGES, "README.md"} == {page.name for page in LESSONS.glob("*.md")}
    assert {Exercise(page).name for page in PAGES} == {f.name for f in SOLUTIONS.glob("*.py")}
    assert {page for page, _, _ in MISTAKES.values()} == set(PAGES)


@pytest.mark.parametrize("page", PAGES)
def test_a_solution_imports_no_tokenizer_but_earlier_solutions(page):
    nodes = list(ast.walk(ast.parse(Exercise(page).solution)))
    imported = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    imported |= {name.name for node in nodes if isinstance(node, ast.Import) for name in node.names}
    earlier = {Exercise(before).name.removesuffix(".py") for before in PAGES[: PAGES.index(page)]}
    assert imported <= {"regex", *earlier, *sys.stdlib_module_names}


@pytest.mark.parametrize("page", PAGES)
def test_the_solution_passes(page, grade, capsys):
    exercise = Exercise(page)
    grade(exercise, exercise.solution)
    assert capsys.readouterr().out == "passed\n"


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES)
def test_the_starter_fails_with_the_finding_that_the_lesson_shows(page, grade):
    exercise = Exercise(page)
    with pytest.raises(AssertionError, match="does not conform") as failure:
        grade(exercise, exercise.starter)
    assert exercise.finding in re.sub(" +\n", "\n", str(failure.value))


@pytest.mark.slow
@pytest.mark.parametrize(("page", "right", "wrong"), MISTAKES.values(), ids=MISTAKES)
def test_a_typical_mistake_fails(page, right, wrong, grade):
    exercise = Exercise(page)
    assert exercise.solution.count(right) == 1
    with pytest.raises(AssertionError, match=r"does not conform|must score"):
        grade(exercise, exercise.solution.replace(right, wrong))
