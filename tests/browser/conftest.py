"""Real servers for Chromium to visit."""

import pytest
from support.browser import RIGGED, Server


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    home = tmp_path_factory.mktemp("host")
    (home / "rigged.rules").write_text(RIGGED)
    server = Server(home / "tables", home / "rigged.rules")
    yield server
    assert "Traceback" not in server.kill()


@pytest.fixture
def serve(browser, write, tmp_path):
    servers = []

    def start(text, *arguments):
        servers.append(Server(tmp_path / "tables", path := write(text), *arguments))
        servers[-1].ruleset = path
        return servers[-1]

    yield start
    for server in servers:
        assert "Traceback" not in server.kill()
