"""In Chromium: people who come and go, and a table that holds up."""

import json
import shutil
import socket
import subprocess
import time

from support import ROOT, skip_outside_ci
from support.browser import DUEL, PAIRS, PHONE, Server, option

OLD_TABLE = ROOT / "tests/browser/tables/danger-game.format-1.json"


def test_a_bot_plays_for_someone_who_left_a_sealed_choice_until_they_return(serve, visit, expect):
    server = serve(PAIRS)
    paths = server.book("own:1", "Anna", "Ben")
    anna, ben = visit(server.url + paths[0]), visit(server.url + paths[1], **PHONE)
    expect(option(ben, "ace")).to_be_visible()
    for card in ("two", "three"):
        option(anna, card).click()
    expect(anna.locator("#prompt")).to_contain_text("You have sealed Two and Three.")
    expect(anna.locator("#absent")).to_be_hidden()

    def lock(is_locked):
        ben.evaluate(
            """(value) => {
              Object.defineProperty(document, "hidden", { value, configurable: true });
              document.dispatchEvent(new Event("visibilitychange"));
            }""",
            is_locked,
        )

    lock(True)
    expect(anna.locator("#absent")).to_have_text("2Ben is away.")
    anna.get_by_role("button", name="Let a bot play for Ben").click()
    expect(anna.locator("#reveal")).to_contain_text("Ben shows")
    expect(anna.locator("#absent")).to_contain_text("a bot is playing")
    assert anna.locator('.player[data-seat="1"] [data-face]').count() == 0
    lock(False)
    expect(anna.locator("#absent")).to_be_hidden()
    expect(ben.locator("#lines p")).to_have_count(2)


def test_a_connection_that_falls_silent_in_a_window_counts_as_away(serve, visit, expect):
    server = serve(DUEL)
    paths = server.book("own:1", "Anna", "Ben", "Cleo")
    anna, ben = (visit(server.url + paths[seat]) for seat in (0, 1))
    with socket.create_connection(("127.0.0.1", server.port)) as silent:
        events = f'/api{paths[2]}/events?caller={{"page":"1"}}'
        silent.sendall(f"GET {events} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        option(anna, "score").click()
        option(ben, "block").click()
        expect(ben.locator("#absent")).to_be_hidden()
        for page in (anna, ben):
            expect(page.locator("#absent")).to_have_text("3Cleo is away.")
    expect(ben.locator("#prompt")).to_contain_text("Your answer is in: Block")


def test_six_seats_and_a_spectator_play_in_one_browser(server, visit, expect):
    paths = server.book("danger-game", *"ABCDEF")
    pages = [visit(server.url + paths[0])]
    for seat in (1, 2, 3, 4, 5, None):
        pages.append(pages[0].context.new_page())
        pages[-1].goto(server.url + paths[seat])
    for page in pages[:6]:
        page.locator("#options button").first.click()
    for page in pages:
        expect(page.locator("#lines p", has_text=" is ")).to_have_count(6)
    pages[5].close()
    expect(pages[0].locator("#absent")).to_contain_text("F is away")


def test_a_table_of_the_last_release_opens_and_a_damaged_one_says_so(tmp_path, visit, expect):
    text = OLD_TABLE.read_text(encoding="utf-8")
    token = json.loads(text)["sitters"][0]["token"]
    (tmp_path / "old.json").write_text(text, encoding="utf-8")
    (tmp_path / "cut.json").write_text(text.replace(token, "cut")[:2000], encoding="utf-8")
    (tmp_path / "bad.json").write_text(text.replace(token, "bad").replace("seed =", "weed ="))
    server = Server(tmp_path)
    try:
        page = visit(f"{server.url}/seat/{token}")
        expect(page.locator("#lines")).to_contain_text("Anna is")
        ticket = page.get_attribute("#action", "data-ticket")
        page.locator("#action [data-option]").last.click()
        expect(page.locator("#action")).not_to_have_attribute("data-ticket", ticket)
        log = page.locator("#lines").text_content()
        server.kill()
        server.start()
        page.reload()
        expect(page.locator("#lines")).to_contain_text(log)
        for name in ("cut", "bad"):
            page.goto(f"{server.url}/seat/{name}")
            expect(page.locator("#notice")).to_contain_text(f"{name}.json, is damaged")
    finally:
        assert "Traceback" not in server.kill()
    assert (tmp_path / "old.json").read_text(encoding="utf-8").startswith(text)


def test_a_game_is_played_through_nginx_as_it_comes(serve, visit, expect, tmp_path):
    if not shutil.which("nginx"):
        skip_outside_ci("this needs `nginx` on PATH (Debian: apt install nginx-light)")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    public = f"http://localhost:{port}"
    server = serve(DUEL, "--public-url", f"{public}/")
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    folders = "".join(f"{kind}_temp_path {tmp_path};" for kind in kinds)
    (tmp_path / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {tmp_path}/pid; events {{}} http {{ access_log off;"
        f"{folders} server {{ listen 127.0.0.1:{port};"
        f"location / {{ proxy_pass {server.url}; }} }} }}"
    )
    with subprocess.Popen(["nginx", "-e", "stderr", "-c", tmp_path / "nginx.conf"]) as nginx:
        try:
            while not (tmp_path / "pid").exists():
                assert nginx.poll() is None
                time.sleep(0.02)
            page = visit(public)
            page.get_by_role("button", name="Start the game").click()
            option(page, "wait").click()
            expect(page.locator("#lines")).to_have_text("Time passes.")
            assert not [each for each in page.replies if each.url.endswith("/poll")]
        finally:
            nginx.terminate()
