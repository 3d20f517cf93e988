"""The page of `explain --html`, and a notebook's output, as a reader uses them."""

import re

import pytest
from command import run
from rank_files import small_model

from tokenmirror import fast
from tokenmirror.explain.explanation import view_of
from tokenmirror.explain.page import page as page_of

HOSTILE = (
    "</title></script></pre></iframe><img src=x onerror=alert(1)><!--<script>$style &amp; {} \"'`"
)
DEMO = fast.load("demo-bpe")

LOWEST_CONTRAST_AND_SIZE = """() => {
  const numbers = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const linear = (value) => (value <= 10 ? value / 3294.6 : ((value / 255 + 0.055) / 1.055) ** 2.4);
  const luminance = (colour) => {
    const [red, green, blue] = numbers(colour).map(linear);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const behind = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return numbers(colour)[3] === 0 ? behind(element.parentElement) : colour;
  };
  let [contrast, size] = [21, Infinity];
  for (const _ of Array(Number(document.querySelector("input").max) + 1)) {
    for (const element of document.querySelectorAll("h1, .viewer *")) {
      if (![...element.childNodes].some((node) => node.data?.trim())) continue;
      if (!element.checkVisibility()) continue;
      const style = getComputedStyle(element);
      const ratio = luminance(style.color) / luminance(behind(element));
      contrast = Math.min(contrast, Math.max(ratio, 1 / ratio));
      size = Math.min(size, parseFloat(style.fontSize));
    }
    document.querySelector(".next").click();
  }
  return [contrast, size];
}"""


def where(page):
    return f"{page.inner_text('nav [aria-current=true]')} {page.inner_text('.position')}"


def test_buttons_and_keys_go_through_the_steps(opened):
    page = opened(run("explain", "thx cat", "--html", "-").stdout.decode())
    seen = []
    for move in ".next", "ArrowRight", ".back", ".back", "ArrowRight", "End", "ArrowRight", "Home":
        page.click(move) if move.startswith(".") else page.keyboard.press(move)
        seen.append(where(page).split()[0])
    assert seen == ["Bytes", "Merges", "Bytes", "Words", "Bytes", "Ids", "Ids", "Words"]

    page.click("nav >> text=Merges")
    page.keyboard.press("PageDown")
    assert "".join(page.locator(".cell").all_inner_texts()) == "Ġcat"
    assert "".join(page.locator(".here").all_inner_texts()) == "Ġcat"
    page.locator(".chip").first.click()
    assert where(page).startswith("Merges 1 of")


def test_the_focus_stays_on_a_button_at_the_end(opened):
    page = opened(fast.explain(DEMO, "a").to_html())
    page.focus(".next")
    for _ in range(6):
        page.keyboard.press("Enter")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Space")
    assert where(page) == "Merges 1 of 1"


@pytest.mark.parametrize("model", ["demo-bpe", "demo-cpm", "demo-spm"])
def test_hostile_texts_pieces_and_names_stay_text(opened, model):
    piece = "<img src=y onerror=alert(2)>"
    tokenizer, text = fast.load(model).with_tokens([piece]), HOSTILE + piece
    page = opened(page_of(text, view_of(HOSTILE, tokenizer, text, False, True)))
    assert (page.inner_text("h1"), page.inner_text(".model")) == (text, HOSTILE)
    assert page.title().endswith(text)
    strays = page.evaluate("""() => [...Array(+document.querySelector("input").max)].filter(() => {
        document.querySelector(".next").click();
        return document.querySelectorAll("img, script").length !== 2;  // its data and its code
    })""")
    assert (strays, where(page)) == ([], "Ids 1 of 1")
    assert "".join(page.locator(".cell").all_inner_texts()) == text.replace(" ", "␣")
    ids = tokenizer.encode(text, add_special=True)
    assert page.locator(".bar small").all_inner_texts() == list(map(str, ids))
    assert page.inner_text(".listing") == str(ids)


def test_a_piece_over_several_lines_has_its_number_once(opened):
    tokenizer = DEMO.with_tokens([piece := "x" * 90])
    page = opened(fast.explain(tokenizer, piece).to_html())
    page.set_viewport_size({"width": 390, "height": 844})
    page.keyboard.press("End")
    page.locator(".opens-left.opens-right").first.wait_for()
    assert page.locator(".bar small").all_inner_texts() == [str(DEMO.vocab_size)]


def test_arabic_tries_are_read_in_their_order(opened, tmp_path):
    bert = fast.load(tmp_path, **small_model("wordpiece", tmp_path))
    page = opened(fast.explain(bert, "مرح").to_html())
    page.click("nav >> text=WordPiece")
    tries = page.locator(".note .quote").all()[:3]
    assert [each.inner_text() for each in tries] == ["مرح", "مر", "م"]
    places = [each.evaluate("it => [it.offsetTop, it.offsetLeft]") for each in tries]
    assert places == sorted(places)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_has_contrast_and_size(opened, scheme):
    page = opened(fast.explain(fast.load("demo-cpm"), "杭研生命 a cat").to_html())
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": 390, "height": 844})
    contrast, size = page.evaluate(LOWEST_CONTRAST_AND_SIZE)
    assert contrast >= 4.5  # WCAG 2's level AA
    assert size >= 14


def notebook(*texts):
    outputs = "".join(fast.explain(DEMO, text)._repr_html_() for text in texts)
    return f"<!doctype html><meta charset=utf-8><style>button {{ display: none }}</style>{outputs}"


def test_a_notebooks_outputs_keep_to_themselves(opened):
    page = opened(notebook("the cat", HOSTILE))
    first, second = page.main_frame.child_frames
    second.click("nav >> text=Ids")
    scrolled = page.evaluate("scrollY")
    second.press("nav >> text=Ids", "Home")
    assert page.evaluate("scrollY") == scrolled
    first.click(".next")
    assert (where(first), where(second)) == ("Bytes 1 of 1", "Words 1 of 1")
    assert second.inner_text("h1") == HOSTILE
    assert page.locator("img, script").count() == 0
    assert page.evaluate("document.querySelector('iframe').contentDocument") is None


def test_without_scripts_or_frames_the_steps_can_be_read(opened):
    pieces = zip(DEMO.pieces(HOSTILE), DEMO.encode(HOSTILE), strict=True)
    ids = " ".join(f"{piece}({id_})" for piece, id_ in pieces)
    page = opened(notebook(HOSTILE).replace("allow-scripts", ""))
    assert ids in page.main_frame.child_frames[0].inner_text("main")

    page = opened(re.sub(r"(?s)<iframe.*</iframe>", "", notebook(HOSTILE)))
    assert ids in page.inner_text("body")
    page.click("summary")
    assert "has the lowest rank" in page.inner_text("body")
