import pytest
from support.studio import Studio


@pytest.fixture
def host(tmp_path):
    """Starts `rulecore studio` in the test's folder, with these arguments."""
    started = []

    def start(*arguments):
        started.append(Studio(tmp_path, *arguments))
        return started[-1]

    yield start
    for each in started:
        assert "Traceback" not in each.kill()


@pytest.fixture
def edit(host, write, visit, expect):
    """Opens the studio on `mine.rules` with this text, and waits for its first check."""

    def open_studio(text, tab="change", width=1440, height=860, **options):
        path = write(text, "mine.rules")
        studio = host("mine.rules")
        page = visit(studio.url, width, height, **options)
        page.path, page.studio = path, studio
        page.locator(f"#tab-{tab}").click()
        expect(page.locator("#status:not([class=''])")).to_be_visible()
        return page

    return open_studio
