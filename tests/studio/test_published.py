"""Published files and the embedders' module, under Pyodide in Chromium."""

import base64
import functools
import http.server
import json
import re
import shutil
import subprocess
import threading
import zlib

import pytest
from support import ROOT, run
from support.browser import PHONE
from support.studio import CHEER, RACE, append, choose, start_game, table_of, text_of

from rulecore.frontends.studio.publishing import project_of

HOSTILE = "</script><!--<script>alert(1)</script><img src=x onerror=alert(2)>"


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    """A folder with a published file in it, which is also on a static host."""
    folder = tmp_path_factory.mktemp("site")
    (folder / "race.rules").write_text(RACE)
    (folder / "cheer.rules").write_text(CHEER.replace('"Cheer"', f'"{HOSTILE}"'))
    result = run("publish", folder / "cheer.rules", "--output", folder / "cheer.html")
    assert result.exit_code == 0, result.output
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield folder, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def downloaded(page, label, path):
    with page.expect_download() as downloading:
        page.get_by_role("button", name=label).click()
    downloading.value.save_as(path)
    return path


def use_every_part(page, expect, folder):
    """The pack leaves out some of Python, so each kind of work must be seen to run there."""
    page.locator("#tab-change").click()
    page.get_by_role("button", name="+ New rule").first.click()
    expect(page.get_by_role("button", name="Choose what happens")).to_be_visible()
    page.locator("#tab-compare").click()
    page.locator("#compare select").first.select_option("random")
    page.locator("#compare-go").click()
    expect(page.locator("#charts figure.changed").first).to_be_visible()
    (folder / "more.rules").write_text("# Þetta er nýtt.", "utf-16")
    page.locator("#add-file").click()
    page.locator("#dialog input[type=file]").set_input_files(folder / "more.rules")
    page.locator("#file-tabs").get_by_text("more.rules").click()
    expect(page.locator(".cm-content")).to_have_text("# Þetta er nýtt.")


def test_a_file_plays_offline_and_passes_a_new_rule_on(site, visit, expect, tmp_path):
    file = site[0] / "cheer.html"
    assert file.stat().st_size <= 12_000_000
    page = visit(file.as_uri(), offline=True)
    page.on("dialog", lambda dialog: pytest.fail("a ruleset's text ran as a script"))
    expect(page.locator(".welcome h1")).to_have_text(HOSTILE)
    start_game(page, "Anna", None)
    choose(page, "walk")
    expect(table_of(page).locator("#lines")).to_contain_text("Ada steps")
    table_of(page).locator("#edit").click()
    append(page, "set goal = 1\n")
    expect(page.locator("#saved")).to_have_text("Saved")

    page.reload()
    expect(table_of(page).locator(".ending")).to_contain_text("You win!")
    assert text_of(page).endswith("set goal = 1\n")
    expect(page.locator(".badge")).to_contain_text("trial games")
    use_every_part(page, expect, tmp_path)
    page.locator("#share").click()
    assert "Race" in downloaded(page, "Handout", tmp_path / "handout.html").read_text()
    copy = downloaded(page, "Save the game as a file", tmp_path / "copy.html")
    page.close()

    friend = visit(copy.as_uri(), offline=True, **PHONE)
    expect(friend).to_have_title(HOSTILE)
    start_game(friend, "Ben", "Cleo")
    table_of(friend).locator('#action [data-option="walk"]').tap()
    expect(table_of(friend).locator(".ending")).to_contain_text("Home.")


def fragment(data):
    return "#rules=" + base64.urlsafe_b64encode(zlib.compress(data)).decode().rstrip("=")


def test_a_link_carries_a_rule_and_a_bad_one_is_refused(site, edit, visit, expect):
    author = edit('extends danger-game\nvariant "Stutt leið"\nset target_points = 7\n')
    author.locator("#share").click()
    author.get_by_label("Where such a file is on the web").fill(f"{site[1]}/cheer.html")
    expect(author.get_by_label("The link")).to_have_value(re.compile("cheer.html#rules="))
    page = visit(author.get_by_label("The link").input_value())
    author.close()
    expect(page.locator(".welcome h1")).to_have_text("Stutt leið")
    page.get_by_label("Language").select_option("is")
    start_game(page, "Anna", None)
    expect(table_of(page).locator("#goal")).to_contain_text("7")
    expect(table_of(page).locator("html")).to_have_attribute("lang", "is")

    escaping = {"entry": "../cheer.rules", "files": {"../cheer.rules": "extends pig"}}
    for data in (json.dumps(escaping).encode(), b" " * 50_000_000 + b"{}", b"null"):
        page.evaluate("document.getElementById('toast').replaceChildren()")
        page.evaluate("text => location.hash = text", fragment(data))
        expect(page.locator("#toast")).to_contain_text("cannot be read")


def test_the_web_example_plays_a_game_and_its_types_hold(site, visit, expect):
    folder, address = site
    assert run("rpc", "--web", folder).exit_code == 0
    example = shutil.copy(ROOT / "docs/web-example.html", folder)
    page = visit(f"{address}/web-example.html")
    button = page.locator("button").first
    # A button that outlived its click would take a second one, and do nothing with it.
    assert not button.evaluate("async (each) => (await each.click(), each.isConnected)")
    while True:
        page.locator("button, h1:text('First to 10.')").first.wait_for()
        if not button.count():
            break
        button.click()
    expect(page.locator("#log li").last).to_contain_text("banks")

    if (compiler := ROOT / "node_modules/.bin/tsc").exists():
        with open(example, encoding="utf-8") as text:  # noqa: PTH123
            (script,) = re.findall(r"(?s)<script.*?>(.*)</script>", text.read())
        wrong = '// @ts-expect-error\nawait rulecore.call("view", { gaem: game });'
        (folder / "example.mts").write_text(f"{script}\n{wrong}")
        (folder / "package.json").write_text('{"type": "module"}')
        options = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2023"]
        checked = subprocess.run(
            [compiler, *options, "example.mts"], cwd=folder, capture_output=True, text=True
        )
        assert checked.stdout == ""


def test_what_the_command_line_adds_is_published_as_a_variant(write, monkeypatch, tmp_path):
    write(RACE, "race/game.rules")
    write(CHEER, "race/variants/cheer.rules")
    monkeypatch.chdir(tmp_path)
    alone = project_of("race/variants/cheer.rules", [], {})
    assert alone["entry"] == "race/variants/cheer.rules"
    assert sorted(alone["files"]) == ["race/game.rules", "race/variants/cheer.rules"]
    write("extends danger-game\nset policies = 3\n", "few.rules")
    stacked = project_of("danger-game", ["quick-game", "few.rules"], {"starting_money": "9"})
    assert stacked["files"][stacked["entry"]] == (
        "extends danger-game\nrequires quick-game\nrequires few\n\nset starting_money = 9\n"
    )
