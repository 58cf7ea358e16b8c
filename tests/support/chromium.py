"""Fixtures for a real Chromium."""

import shutil

import pytest

from support import skip_outside_ci

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        skip_outside_ci("the browser tests need `chromium` on PATH (Debian: apt install chromium)")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


@pytest.fixture(scope="module")
def expect(browser):
    from playwright.sync_api import expect

    return expect


@pytest.fixture
def visit(browser):
    """Opens an address in a browser of its own, which notes all that it is sent and any error."""
    pages, errors = [], []

    def open_page(url, width=1280, height=720, **options):
        size = {"width": width, "height": height}
        page = browser.new_context(viewport=size, reduced_motion="reduce", **options).new_page()
        page.pushed, page.replies = [], []
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.on("console", lambda note: "Policy" in note.text and errors.append(note.text))
        page.on("response", lambda response: page.replies.append(response))
        devtools = page.context.new_cdp_session(page)
        devtools.on("Network.eventSourceMessageReceived", lambda data: page.pushed.append(data))
        devtools.send("Network.enable")
        page.goto(url)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.context.close()
    assert errors == []
