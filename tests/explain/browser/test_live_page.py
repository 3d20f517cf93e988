"""The page of `explain --serve`, as a class types into it."""

import pytest
from playwright.sync_api import expect
from scenarios import DEMOS
from serving import serving

from tokenmirror import fast

NAMES = "demo-spm", DEMOS / "demo-bpe"
KINDS = "sentencepiece", "sapnous"  # the second refuses what is not Latin-1
SPM = fast.load("demo-spm")


@pytest.fixture(scope="module")
def url():
    flags = [
        flag
        for name, kind in zip(NAMES, KINDS, strict=True)
        for flag in ("-m", name, "--kind", kind)
    ]
    with serving("</textarea>a", *flags) as (_, address):
        yield address


@pytest.fixture
def live(page, url, requests):
    page.goto(url)
    yield page
    assert set(requests) <= {url, f"{url}explain"}


def shows(page, text):
    expect(page.locator(".viewer").first.locator(".chip")).to_have_text(SPM.pieces(text))


def test_typing_changes_both_models_and_keeps_the_stage(live):
    assert live.input_value("textarea") == "</textarea>a"
    left, right = live.locator(".viewer").all()
    assert left.bounding_box()["y"] == right.bounding_box()["y"]
    right.get_by_role("button", name="Merges").click()
    live.fill("textarea", "")  # which has no merges
    shows(live, "")
    live.keyboard.type("the cat")
    shows(live, "the cat")
    assert right.locator(".chip").all_inner_texts() == fast.load("demo-bpe").pieces("the cat")
    assert live.locator("[aria-current=true]").all_inner_texts() == ["Normalized", "Merges"]

    live.keyboard.press("End")  # which is the field's, until Escape leaves it
    assert live.locator("[aria-current=true]").all_inner_texts() == ["Normalized", "Merges"]
    live.keyboard.press("Escape")
    live.keyboard.press("End")
    assert live.locator("[aria-current=true]").all_inner_texts() == ["Normalized", "Ids"]


def test_a_refusal_is_only_that_models(live):
    live.fill("textarea", "☃")
    shows(live, "☃")
    expect(live.locator(".error").last).to_contain_text("beyond Latin-1")
    live.fill("textarea", "a")
    expect(live.locator(".error").last).to_be_hidden()
    expect(live.locator(".next").last).to_be_visible()


def test_a_text_that_is_too_long_is_named_and_kept(live):
    live.fill("textarea", "🦊" * 501)
    expect(live.locator("#trouble")).to_contain_text("501 characters")
    assert len(live.input_value("textarea")) == 501
    live.fill("textarea", "cat")
    expect(live.locator("#trouble")).to_be_hidden()


def test_a_late_reply_is_not_shown_and_typing_makes_no_queue(live, requests):
    live.evaluate("""() => {
        const send = fetch, held = new Promise((resolve) => (window.release = resolve));
        window.fetch = async (...request) => (await held, send(...request));
    }""")
    for text in "dog", "dogs", "a cat":
        live.fill("textarea", text)
    live.evaluate("release()")
    shows(live, "a cat")
    assert sum(request.endswith("/explain") for request in requests) == 2


def test_a_lost_server_is_named(live):
    live.route("**/explain", lambda route: route.abort(), times=1)
    live.fill("textarea", "a")
    expect(live.locator("#trouble")).to_contain_text("does not answer")
    live.fill("textarea", "an")
    shows(live, "an")
    expect(live.locator("#trouble")).to_be_hidden()
