import shutil

import pytest
from playwright.sync_api import sync_playwright

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium") or pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=OFFLINE)
        yield launched
        launched.close()


@pytest.fixture(scope="session")
def tab(browser):
    """One for all tests, since to open one takes longer than most of them."""
    return browser.new_page()


@pytest.fixture
def requests():
    return []


@pytest.fixture
def page(tab, requests):
    """It must raise no error and no dialog."""
    events = []
    listeners = {
        "pageerror": lambda error: events.append(error),
        "dialog": lambda dialog: (events.append(dialog), dialog.dismiss()),
        "request": lambda request: requests.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.set_viewport_size({"width": 1920, "height": 1080})
    tab.emulate_media(color_scheme="light")
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert events == []


@pytest.fixture
def opened(page, requests, tmp_path):
    """Open some HTML as a file, which must fetch nothing."""
    file = tmp_path / "page.html"

    def open_html(html):
        file.write_text(html, encoding="utf-8")
        page.goto(file.as_uri())
        return page

    yield open_html
    assert set(requests) == ({file.as_uri()} if file.exists() else set())  # a test may be skipped
