"""At every step of a long text, on a projector and on a phone, all that matters is in view."""

from pathlib import Path

import pytest
from rank_files import small_model

from tokenmirror import fast
from tokenmirror.explain.explanation import view_of
from tokenmirror.explain.page import page

TEXT = (
    "Héllo, WORLD! Tokenizers untangle ﬁshnets, and a snow☃man waves at the 🦊. "
    "他来到了网易杭研大厦，研究生命起源。李小福是创新办主任 مرحبا بالعالم "
    "It's 2024: pneumonoultramicroscopicsilicovolcanoconiosis costs $12345.67, doesn't it?\n\t"
    "The quick brown fox jumps over the lazy dog      while nobody watches, because every reader "
    "wants to know why a word falls into these pieces. Привет, мир! ------------------------------"
    "---------- The end of it all."
)[:400]
LONG_NAME = "/home/teacher/" + "models_of_the_course/" * 8
STAGES = {
    "gpt2": "Words Bytes Merges Ids",
    "tiktoken": "Words Bytes Merges Ids",
    "llama2": "Normalized Merges Template Ids",
    "t5": "Normalized Lattice Unknown Ids",
    "wordpiece": "Normalized Words WordPiece Template Ids",
    "cpm2": "Route Runs HMM Words Marks WordPiece Spaces Ids",
}
STEP_THROUGH = (Path(__file__).parent / "in_view.js").read_text(encoding="utf-8")


def load(name, models, folder):
    if name in ("tiktoken", "wordpiece"):
        return fast.load(folder, **small_model(name, folder))
    return fast.load(models / name, kind="byte-bpe" if name == "gpt2" else None)


def check_every_step(opened, view, text):
    shown = opened(page(text, view))
    for width, height in (1920, 1080), (390, 844):
        shown.set_viewport_size({"width": width, "height": height})
        shown.keyboard.press("Home")
        assert shown.evaluate(STEP_THROUGH) == {
            "stages": [panel.title for panel in view.panels],
            "steps": sum(len(panel.steps) for panel in view.panels),
            "faults": [],
        }


@pytest.mark.parametrize("name", STAGES)
def test_400_characters(opened, models, tmp_path, name):
    assert len(TEXT) == 400
    view = view_of(LONG_NAME, load(name, models, tmp_path), TEXT, False, True)
    assert " ".join(panel.title for panel in view.panels) == STAGES[name]
    check_every_step(opened, view, TEXT)


def test_long_words(opened, models, tmp_path):
    text = "x" * 250 + " " + "unable" * 6 + "☃ " + "\u200d\u202e" * 20
    check_every_step(
        opened, view_of("", load("wordpiece", models, tmp_path), text, False, False), text
    )
