"""The real files behind `rulecore studio`, and who may reach them."""

import http.client
import json
import os
import stat

import pytest
from support import run
from support.studio import CHEER, RACE

from rulecore import UsageError
from rulecore.api.analysis.discovery import home_of
from rulecore.frontends.shared.files import ChangedError
from rulecore.frontends.studio.folder import Folder


def test_a_scan_has_the_rulesets_and_what_they_read_and_nothing_else(write, tmp_path):
    write('extends pig\ninclude "parts/more.rules"\n', "mine.rules")
    for name in ("parts/more.rules", "box/game.rules", "is.po", "notes.csv", "far/other.rules"):
        write("", name)
    folder = Folder(tmp_path)
    found = folder.scan({})
    assert sorted(found) == ["box/game.rules", "is.po", "mine.rules", "parts/more.rules"]
    known = {name: each["version"] for name, each in found.items()}
    write("extends pig\n", "mine.rules")
    texts = {name: each["text"] for name, each in folder.scan(known).items() if each["text"]}
    assert texts == {"mine.rules": "extends pig\n"}


def test_a_file_that_has_changed_is_neither_overwritten_nor_removed(write, tmp_path):
    folder = Folder(tmp_path)
    version = folder.write("mine.rules", "one", None)
    path = write("theirs", "mine.rules")
    for text, over in [("two", version), ("two", None), (None, version)]:
        with pytest.raises(ChangedError):
            folder.write("mine.rules", text, over)
    assert path.read_text() == "theirs"


def test_a_file_keeps_its_line_ends_and_permissions(tmp_path):
    path, folder = tmp_path / "items.csv", Folder(tmp_path)
    path.write_bytes("name\r\nBíll\r\n".encode("cp1252"))
    path.chmod(0o660)
    found = folder.scan({"items.csv": ""})["items.csv"]
    version = folder.write("items.csv", found["text"] + "Hjól\n", found["version"])
    assert path.read_bytes() == "name\r\nBíll\r\nHjól\r\n".encode("utf-8-sig")
    assert stat.S_IMODE(path.stat().st_mode) == 0o660
    assert folder.scan({"items.csv": version})["items.csv"]["text"] is None
    assert os.listdir(tmp_path) == ["items.csv"]  # noqa: PTH208


def test_nothing_outside_the_folder_is_read_or_written(write, tmp_path):
    outside = write("secret", "outside/secret.rules")
    write('extends pig\ninclude "../outside/secret.rules"\n', "inside/mine.rules")
    (tmp_path / "inside/link.rules").symlink_to(outside)
    (tmp_path / "inside/door").symlink_to(outside.parent)
    folder = Folder(tmp_path / "inside")
    names = ["../outside/secret.rules", str(outside), "link.rules", "door/new.rules", "run.sh"]
    assert list(folder.scan(dict.fromkeys([*names, "door/secret.rules"], ""))) == ["mine.rules"]
    for name in names:
        with pytest.raises(UsageError):
            folder.write(name, "mine", None)
    assert [each.read_text() for each in outside.parent.iterdir()] == ["secret"]


def test_a_variant_or_a_part_opens_with_its_game(write, tmp_path):
    write(f'{RACE}include "more.rules"\n', "race/game.rules")
    part, variant = write("", "race/more.rules"), write(CHEER, "race/variants/cheer.rules")
    assert home_of(part) == home_of(part.parent) == (tmp_path / "race", part.with_stem("game"))
    assert home_of(variant) == (tmp_path / "race", variant)


def test_the_server_answers_only_its_own_address(host, tmp_path):
    studio = host()
    own = studio.url.partition(f":{studio.port}")[2]

    def status(path, body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", studio.port, timeout=60)
        connection.request("GET" if body is None else "POST", path, body, headers)
        return connection.getresponse().status

    wanted = json.dumps({"name": "new.rules", "text": "x", "over": None})
    assert [status(path) for path in (own, "/", "/wrong/")] == [200, 404, 404]
    assert status("/wrong/write", wanted) == 404
    assert status(f"{own}write", wanted, Host="other.example") == 400
    assert {status(f"{own}{verb}", x) for verb in ("scan", "write") for x in ("{", "[1]")} == {400}
    assert list(tmp_path.iterdir()) == []
    assert [status(f"{own}write", wanted), status(f"{own}write", wanted)] == [200, 409]
    assert "cannot listen" in run("studio", "--port", studio.port).output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["studio", "danger-gam"], "did you mean `danger-game`"),
        (["studio", "missing.rules"], "there is no such file"),
        (["publish", "bad.rules", "--output", "out.html"], "bad.rules:2"),
        (["publish", "pig", "--output", "bad.rules"], "end it in `.html`"),
    ],
)
def test_the_commands_refuse_what_is_wrong(arguments, message, write, tmp_path, monkeypatch):
    path = write("extends pig\nset gaol = 1\n", "bad.rules")
    monkeypatch.chdir(tmp_path)
    result = run(*arguments)
    assert result.exit_code
    assert message in result.output
    assert list(tmp_path.iterdir()) == [path]
