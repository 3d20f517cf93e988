"""What each stage draws, and the reasons that it gives."""

import math
import re
from functools import cache
from itertools import pairwise
from pathlib import Path

import hf_files
import jieba
import pytest
import sentencepiece
from hypothesis import given, settings
from rank_files import small_model
from strategies import OPTIONS, texts_for

from tokenmirror import reference
from tokenmirror.explain.explanation import view_of
from tokenmirror.explain.lines import as_text
from tokenmirror.reference.pipeline import Entry
from tokenmirror.reference.pipeline.models import BpeModel, Fallback, ScoredBpeModel, WordLevelModel

pytestmark = pytest.mark.no_sanitizer
HARD = "Héllo,  WORLD ﬁ½ 12345 a☃☃b 🦊\n杭研 " + "unable" * 9 + " " + "a" * 40


@pytest.fixture(scope="session")
def half():
    return reference


@pytest.fixture(scope="module")
def real(models):
    return cache(lambda name: reference.load(models / name))


@pytest.fixture
def bert(tmp_path):
    return reference.load(tmp_path, **small_model("wordpiece", tmp_path))


def panels_of(tokenizer, text, parse_special=False, add_special=False):
    return view_of("", tokenizer, text, parse_special, add_special).panels


def steps_of(title, tokenizer, text, **options):
    return next(p.steps for p in panels_of(tokenizer, text, **options) if p.title == title)


def labels(step, looks=("new", "kept")):
    return [bar.label for bar in step.bars if bar.look in looks]


def changes(step):
    return [(step.cells[b.start : b.end], b.label) for b in step.bars if b.look == "new"]


def note(step):
    return "".join(step.note)


def check_every_step(tokenizer, text, **options):
    panels = panels_of(tokenizer, text, **options)
    assert panels[-1].steps[0].listing == str(tokenizer.encode(text, **options))
    for step in (step for panel in panels for step in panel.steps):
        assert all(0 <= bar.start <= bar.end <= len(step.cells) for bar in step.bars)
        assert note(step)
        assert labels(step, ("new", "dropped")) or not step.bars
    # No piece turns up among the ids without a step that made it.
    made = {
        label for panel in panels[:-1] for step in panel.steps for label in labels(step, ["new"])
    }
    assert set(tokenizer.pieces(text, **options)) <= made
    assert all(line.isprintable() for line in as_text(panels).replace("\u200e", "").split("\n"))


def test_each_step_has_a_note_and_a_highlight_and_each_piece_a_step(any_tokenizer):
    @settings(max_examples=25)
    @given(texts_for(any_tokenizer).map(lambda text: text[:50]), OPTIONS)
    def check(text, options):
        check_every_step(any_tokenizer, text, **options)

    check()


@pytest.mark.parametrize("shape", hf_files.SHAPES)
def test_so_it_is_for_each_shape_of_tokenizer_json(shape, tmp_path):
    tokenizer = reference.load(hf_files.save(hf_files.SHAPES[shape](), tmp_path))
    text = HARD + "".join(list(tokenizer.special_tokens)[:2])
    check_every_step(tokenizer, text, parse_special=True, add_special=True)


def test_a_merge_shows_all_rivals_with_their_lines_in_the_merges_file(models):
    folder = models / "gpt2"
    lines = (folder / "merges.txt").read_text(encoding="utf-8").splitlines()[1:]
    rank = {tuple(line.split()): at for at, line in enumerate(lines)}
    *steps, stop = steps_of("Merges", reference.load(folder, kind="byte-bpe"), "Tokenizers")
    assert len(steps) == 1 + len("Tokenizers") - 2
    for before, step in pairwise(steps):
        pairs = sorted((rank[p], *p) for p in pairwise(labels(before)) if p in rank)
        drawn = sorted((int(bar.detail), bar.label) for bar in step.bars if bar.detail)
        assert drawn == [(at, left + right) for at, left, right in pairs]
        rows = [("".join(row.name), *row.values) for row in step.table.rows]
        assert rows == [(f"{left} + {right}", str(at)) for at, left, right in pairs[:5]]
        assert step.table.left_out == len(pairs[5:])
    assert labels(stop) == ["Token", "izers"]
    assert "no two neighbours are in the list" in note(stop)


@pytest.mark.parametrize(
    ("file", "title"), [("llama2/tokenizer.model", "Merges"), ("t5/spiece.model", "Lattice")]
)
def test_the_stages_end_where_sentencepiece_does(models, real, file, title):
    text, tokenizer = "Untangle  ﬁshnets, " + "antidisestablishmentarian" * 3, real(file)
    oracle = sentencepiece.SentencePieceProcessor(str(models / file))
    assert "".join(labels(steps_of("Normalized", tokenizer, text)[0])) == oracle.normalize(text)
    *steps, last = steps_of(title, tokenizer, text)
    assert labels(last) == oracle.encode_as_pieces(text)
    # It is worked through in parts, whose own results are the same pieces.
    ends = {(step.offset + len(step.cells)): step for step in steps}.values()
    assert [label for step in ends for label in labels(step)] == labels(last)
    for bar in (bar for step in steps for bar in step.bars if bar.detail not in ("", "none")):
        score = oracle.get_score(oracle.piece_to_id(bar.label))
        assert float(bar.detail) == pytest.approx(score, abs=0.051)


def test_the_lattice_compares_whole_ways(models, real):
    file = "t5/spiece.model"
    oracle = sentencepiece.SentencePieceProcessor(str(models / file))
    rows = steps_of("Lattice", real(file), "Untangle")[-2].table.rows
    assert len(rows) > 2
    for row in rows:
        [piece] = row.name
        way = [*oracle.encode("Untangle".removesuffix(piece)), oracle.piece_to_id(str(piece))]
        assert float(row.values[-1]) == pytest.approx(sum(map(oracle.get_score, way)), abs=0.006)


def test_normalizing_marks_each_change_in_the_original(bert):
    *each, together = steps_of("Normalized", bert, "Héllo,\xad WO")
    assert [note(step).split()[0] for step in each] == [
        "Control",
        "Unicode's",
        "Accents",
        "Capitals",
    ]
    assert "é becomes e + \u0301" in note(each[1])
    assert together.cells == "Héllo,\xad WO"
    assert changes(together) == [("H", "h"), ("é", "e"), ("W", "w"), ("O", "o")]
    assert labels(together, ["dropped"]) == ["\xad"]


def test_in_plain_text_a_mark_keeps_arabic_tries_in_their_order(bert):
    assert "“مر\u200e”, “م\u200e”" in as_text(panels_of(bert, "مر"))


def test_each_byte_lies_under_its_character():
    [step] = steps_of("Bytes", reference.load("demo-bpe"), "aمر")
    drawn = [(step.cells[bar.start : bar.end], bar.detail) for bar in step.bars[1:]]
    assert drawn == [("م", "D9"), ("م", "85"), ("ر", "D8"), ("ر", "B1")]


def test_unknown_text_gets_a_step_that_says_why(real, bert):
    step = steps_of("Merges", real("llama2/tokenizer.model"), "a🦊")[-1]
    assert changes(step) == [("🦊", f"<0x{byte:X}>") for byte in "🦊".encode()]
    assert "no piece for 🦊" in note(step)

    t5 = real("t5/spiece.model")
    assert "no piece for 🦊, so it becomes <unk>" in note(steps_of("Lattice", t5, "a🦊")[-1])
    assert changes(*steps_of("Unknown", t5, "a🦊🐍")) == [("🦊🐍", "<unk>")]

    *_, stuck, given_up = steps_of("WordPiece", bert, "un☃able")
    assert "no piece starts at ☃" in note(stuck)
    assert (changes(given_up), labels(given_up, ["tried"])) == ([("un☃able", "[UNK]")], ["un"])
    assert "101 characters" in note(*steps_of("WordPiece", bert, "a" * 101))


@pytest.mark.parametrize(
    ("model", "word", "reason"),
    [
        (BpeModel({"a": 0}, {}), "ab", "no piece for b, and no unknown piece either"),
        (BpeModel({"a": 0, "ab": 1}, {}, whole_words={"ab"}), "ab", "without merging"),
        (BpeModel({"a": 0, "a</w>": 1}, {}, suffix="</w>"), "aa", "</w> marks the end"),
        (
            BpeModel({}, {("a", "b"): 0}, looks_up_last=True, fallback=Fallback(Entry("?", 0))),
            "ab",
            "lacks ab, so it gets the id of the unknown piece",
        ),
        (ScoredBpeModel({"a": 0}, {"aa": 0.0}), "aa", "such as aa, falls apart"),
        (ScoredBpeModel({"a": 0, "aa": 1}, {"aa": 0.0}), "aaa", "the leftmost goes first"),
        (ScoredBpeModel({"a": 0, "xy": 1}, {}, frozenset(["xy"])), "axy", "xy, is taken whole"),
        (WordLevelModel({}, fallback=Fallback(Entry("?", 0))), "a", "becomes ?"),
        (WordLevelModel({"a": 0}), "a", "spells a with 1 piece"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_rarer_settings_are_explained(model, word, reason):
    assert reason in " ".join(map(note, model.explain(word).steps))


def test_a_special_token_is_taken_or_said_to_stay_text():
    demo, text = reference.load("demo-bpe"), "a<|endoftext|>"
    assert "stays ordinary text" in note(*steps_of("Added tokens", demo, text))
    assert "has its id" in note(*steps_of("Added tokens", demo, text, parse_special=True))


def test_a_word_that_recurs_is_worked_through_once(bert):
    [step] = steps_of("WordPiece", bert, "the The")
    assert step.places == [(0, 3), (4, 7)]


def test_the_route_compares_whole_ways_by_jiebas_counts():
    lines = (Path(jieba.__file__).parent / "dict.txt").read_text(encoding="utf-8").splitlines()
    total = sum(int(line.split()[1]) for line in lines)
    count = {word: int(n) for word, n, _ in (s.split() for s in lines if s[0] in "网易")}
    *_, choice, _ = steps_of("Route", reference.load("demo-cpm"), "网易")
    sums = {"".join(row.name): float(row.values[-1]) for row in choice.table.rows}
    ways = {"网易": count["网易"] / total, "网": count["网"] * count["易"] / total**2}
    assert sums == pytest.approx({word: math.log(p) for word, p in ways.items()}, abs=0.006)


def test_cpm_leaves_out_no_step(real):
    tokenizer, text = real("cpm2"), "他来到了网易杭研大厦"  # jieba's own example
    assert " ".join(labels(steps_of("Route", tokenizer, text)[-1])) == "他 来到 了 网易 杭 研 大厦"
    *_, tags, words = steps_of("HMM", tokenizer, text)
    assert (labels(tags), labels(words)) == (["B", "B←E"], ["杭研"])
    assert any(
        re.search("lacks 杭研.* is 杭", note(s)) for s in steps_of("WordPiece", tokenizer, text)
    )
    assert labels(*steps_of("Runs", tokenizer, "hello")) == ["hello"]


def test_a_prefix_is_never_drawn_as_text(models):
    tokenizer = reference.load(models / "cpm2" / "vocab-cn-en.txt", corrected=True)
    [step] = steps_of("Spaces", tokenizer, "big unaffable")
    assert any(label.startswith("##") for label in labels(step))
    assert (step.cells, labels(step, ["dropped"])) == ("big▂unaffable", ["▂"])
