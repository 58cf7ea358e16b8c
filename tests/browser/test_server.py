"""`rulecore serve` as a process: what it offers, and what it refuses."""

import ast
import json
import re
import signal
import socket
import sys

import pytest
from support import GAMES, ROOT, run
from support.browser import DUEL, Server

import rulecore

SOURCE = ROOT / "rulecore/frontends/browser"
SEATS = [{"name": "A"}, {"name": "B"}]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    home = tmp_path_factory.mktemp("host")
    (home / "duel.rules").write_text(DUEL)
    (home / "long.rules").write_text('extends duel\nvariant "Long duel"\nset goal = 9\n')
    own = [home / "duel.rules", "--with", home / "long.rules", "--set", "blocker=0"]
    server = Server(home / "tables", *own)
    yield server
    assert "Traceback" not in server.kill()


def test_the_menu_has_the_hosts_files_first_and_names_no_path(server):
    text = server.send("/api/menu").text
    catalog = json.loads(text)
    own, *bundled = catalog["games"]
    assert (own["title"], own["variants"][0]["title"]) == ("Duel", "Long duel")
    assert sorted(game["name"] for game in bundled) == sorted(GAMES)
    assert server.folder.parent.name not in text
    settings = json.loads(server.send("/api/preview", catalog["first"]).text)["settings"]
    assert {each["name"]: each["value"] for each in settings} == {"blocker": 0, "goal": 9}


def test_a_visitor_cannot_name_a_path(server):
    path = str(server.folder.parent / "duel.rules")
    for order in ({"game": path}, {"game": "pig", "variants": [path]}):
        assert "not on offer" in server.send("/api/preview", order).text
        assert "not on offer" in server.send("/api/tables", {"rules": order, "seats": SEATS}).text
    assert server.send("/static/../registry.py").status == 404


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        (b"{", "not a JSON object"),
        (b"[" * 50_000, "not a JSON object"),
        (b"7", "makes no sense"),
        (b" " * 70_000, "too large"),
        ({"seats": SEATS[:1]}, "2 or 3 players"),
        ({"seats": [{"name": "x" * 25}, {}]}, "seats[0]"),
        ({"seats": [{"name": 7}, {}]}, "seats[0].name"),
        ({"seats": [{"bot": "oracle"}, {}]}, "no bot is called"),
        ({"beat": -1}, "makes no sense"),
        ({"pause": float("nan")}, "makes no sense"),
        ({"seed": 1}, "seed"),
        ({"rules": {"game": "own:1", "settings": {"goal": "0"}}}, "“Goal” must be from 1 to 99"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_booking_is_refused_with_the_reason(server, body, complaint):
    if isinstance(body, dict):
        body = {"rules": {"game": "own:1"}, "seats": SEATS, **body}
    before = set(server.folder.iterdir())
    response = server.send("/api/tables", body)
    assert response.status in (400, 413)
    assert complaint in json.loads(response.text)["error"]
    assert server.folder.parent.name not in response.text
    assert set(server.folder.iterdir()) == before


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "127.0.0.1.rebound.example"},
        {"Origin": "http://elsewhere.example"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "same-site"},
        {"Content_Type": "text/plain"},
    ],
    ids=str,
)
def test_other_sites_are_refused(server, headers):
    assert server.send("/api/preview", {"game": "pig"}, **headers).status == 403


def test_pages_may_load_nothing_from_elsewhere(server):
    response = server.send("/", Host=f"localhost:{server.port}")
    assert response.status == 200
    assert response.getheader("Content-Security-Policy").startswith("default-src 'none'")
    assert response.getheader("Referrer-Policy") == "no-referrer"
    for path in (SOURCE / "static").iterdir():
        text = path.read_text(encoding="utf-8").replace("http://www.w3.org/2000/svg", "")
        assert not re.search(r"https?://|innerHTML|insertAdjacentHTML", text), path


def test_a_link_acts_for_its_own_seat_alone(server):
    paths = server.book("own:1", "A", "B")
    assert len(set(paths.values())) == 3
    assert all(len(path.removeprefix("/seat/")) >= 24 for path in paths.values())
    click = {"ticket": "0.0.0", "option": "wait"}
    statuses = [
        server.send(f"/api{path}/choose", click).status
        for path in (paths[0][:-1], paths[None], paths[1], paths[0], paths[0])
    ]
    assert statuses == [404, 403, 409, 200, 409]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no file modes")
def test_tokens_are_kept_where_only_the_host_can_read_them(server):
    server.book("own:1", "A", "B")
    for path in (server.folder, *server.folder.glob("*.json")):
        assert path.stat().st_mode & 0o077 == 0


def test_a_port_or_folder_in_use_is_a_plain_error(server, tmp_path):
    result = run("serve", "--port", server.port, "--tables", tmp_path)
    assert (result.exit_code, "Try another --port" in result.output) == (1, True)
    result = run("serve", "--port", 0, "--tables", server.folder)
    assert (result.exit_code, "another server is using it" in result.output) == (1, True)


def test_wrong_arguments_are_refused_before_listening():
    assert run("serve", "--with", "quick-game").exit_code == 2
    result = run("serve", "pig", "--set", "gaol=3")
    assert (result.exit_code, "goal" in result.output) == (1, True)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_stops_it_cleanly_while_a_page_is_open(tmp_path):
    server = Server(tmp_path)
    try:
        path = server.book("pig", "A\x1b[2J", "B")[0]
        with socket.create_connection(("127.0.0.1", server.port)) as page:
            page.sendall(f"GET /api{path}/events HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
            assert page.recv(12) == b"HTTP/1.1 200"
            server.process.send_signal(signal.SIGINT)
            assert server.process.wait(30) == 0
    finally:
        console = server.kill()
    assert server.url + path in console
    assert not re.search("Traceback|ERROR|\x1b", console)


def test_the_server_uses_the_public_api_alone():
    helpers = ("browser", "cli.arguments", "shared")
    allowed = {f"rulecore.{name}" for name in rulecore.__all__}
    allowed |= {"rulecore", "rulecore.playtest.bots.DEFAULT_BOT"}
    used = set()
    for path in (*SOURCE.glob("*.py"), SOURCE.parent / "cli/commands/serve.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                used |= {each.name for each in node.names}
            elif isinstance(node, ast.ImportFrom):
                used |= {f"{node.module}.{each.name}" for each in node.names}
            elif isinstance(node, ast.Attribute):
                owner = ast.unparse(node.value)
                used |= {f"rulecore.{node.attr}"} if owner == "rulecore" else set()
                assert owner == "self" or not re.match("_[a-z]", node.attr), (path, node.lineno)
    assert "rulecore.load" in used
    assert not [
        name
        for name in used - allowed
        if name.startswith("rulecore.")
        and not name.startswith(
            (
                "rulecore.api.types.",
                "rulecore.api.languages.",
                "rulecore.api.analysis.",
                "rulecore.wording.",
                *(f"rulecore.frontends.{each}." for each in helpers),
            )
        )
    ]
