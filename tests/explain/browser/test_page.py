"""The page of `explain --html`, as a reader uses it."""

import shutil

import pytest
from command import run
from playwright.sync_api import sync_playwright

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
HOSTILE = "</title></script><img src=x onerror=alert(1)><!--<script>$style &amp; \"'`"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture
def explained(browser, tmp_path):
    """Open a text's page. It must raise no error or dialog, and fetch nothing."""
    page, file, events = browser.new_page(), tmp_path / "page.html", []
    page.on("pageerror", lambda error: events.append(error))
    page.on("dialog", lambda dialog: (events.append(dialog), dialog.dismiss()))
    page.on("request", lambda request: events.append(request.url))

    def open_page(text, model, *options):
        assert run("explain", text, "--model", model, "--html", file, *options).returncode == 0
        page.goto(file.as_uri())
        return page

    yield open_page
    page.close()
    assert events == [file.as_uri()]


def test_buttons_and_keys_go_through_the_steps(explained):
    page = explained("the cat", "demo-bpe")
    seen = []
    for move in "#next", "ArrowRight", "#back", "#back", "ArrowRight", "End", "ArrowRight", "Home":
        page.click(move) if move.startswith("#") else page.keyboard.press(move)
        seen.append(page.inner_text("[aria-current=true]"))
    assert seen == ["Bytes", "Merges", "Bytes", "Words", "Bytes", "Ids", "Ids", "Words"]
    page.click("nav >> text=Ids")
    page.keyboard.press("ArrowLeft")
    assert page.inner_text("#position").startswith("Merges")


@pytest.mark.parametrize("model", ["demo-bpe", "demo-cpm", "demo-spm"])
def test_hostile_text_stays_text_and_every_id_is_drawn(explained, model):
    page = explained(HOSTILE, model, "--add-special")
    assert page.inner_text("h1") == HOSTILE
    assert page.title().endswith(HOSTILE)
    while page.is_enabled("#next"):
        assert page.locator("img, script").count() == 2  # its data and its code
        page.keyboard.press("ArrowRight")
    assert "".join(page.locator(".cell").all_inner_texts()).strip() == HOSTILE.replace(" ", "␣")
    ids = run("encode", HOSTILE, "--model", model, "--add-special").stdout.decode().split()
    assert page.locator(".bar small").all_inner_texts() == ids


def test_a_long_text_wraps(explained):
    page = explained("the quick brown fox " * 25, "demo-spm")
    page.keyboard.press("End")
    assert page.locator("#drawing").evaluate("it => it.scrollWidth <= it.clientWidth")
