"""No move is lost to a kill, or to another sitting on the same save."""

import os
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest
from support import bundled, run

import rulecore
from rulecore.frontends.shared import savefiles, shell
from rulecore.frontends.shared.files import write_atomically
from rulecore.frontends.terminal import saving
from rulecore.frontends.terminal.saving import SaveKeeper, Seating

SAVE = "tic-tac-toe.save.toml"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("RULECORE_COMMAND", raising=False)


def moves_by_file():
    games = {path.name: savefiles.read_save(path) for path in Path().iterdir()}
    return {name: len(game.history) for name, game in games.items()}


class Sitting:
    def __init__(self, process):
        self.process = process
        self.until_asked()

    def until_asked(self):
        output = b""
        while not output.endswith("› ".encode()):
            output += (more := self.process.stdout.read(4096))
            assert more, output
        return " ".join(output.decode().split())

    def move(self):
        self.process.stdin.write(b"1\n")
        return self.until_asked()


@contextmanager
def sitting(*arguments):
    command = [sys.executable, "-m", "rulecore", "play", *arguments]
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    environment = {**os.environ, "PYTHONUTF8": "1"}
    with subprocess.Popen(command, bufsize=0, env=environment, **pipes) as process:
        try:
            yield Sitting(process)
        finally:
            process.kill()


def test_a_kill_loses_no_move_of_a_person_or_a_bot():
    with sitting("tic-tac-toe", "--bot", "random") as table:
        table.move()
        table.move()
    assert moves_by_file() == {SAVE: 4}


def test_two_sittings_on_one_save_both_keep_their_moves():
    run("play", "tic-tac-toe", "--humans", 2, input="5\n")
    with sitting("--resume", SAVE) as first, sitting("--resume", SAVE) as second:
        first.move()
        assert "so this game is now in tic-tac-toe-2.save.toml" in second.move()
        assert "Warning" not in first.move() + first.move() + second.move()
        farewell = second.process.communicate(b"q\n")[0]
    assert b"--resume tic-tac-toe-2.save.toml" in farewell
    assert moves_by_file() == {SAVE: 4, "tic-tac-toe-2.save.toml": 3}


def test_writers_that_start_at_the_same_instant_each_get_a_file():
    games = [bundled("pig").new_game(2, seed=seed) for seed in range(6)]
    start = threading.Barrier(len(games))

    def save(game):
        keeper = SaveKeeper(Path("shared"), Seating(1, "random"))
        start.wait()
        keeper.save(game)

    threads = [threading.Thread(target=save, args=[game]) for game in games]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, threads))
    assert sorted(savefiles.read_save(path).seed for path in Path().iterdir()) == [*range(6)]


def test_an_interrupt_just_after_a_write_is_not_taken_for_another_sitting(monkeypatch):
    keeper, game = SaveKeeper(None, Seating(1, "random")), bundled("pig").new_game(2)

    def interrupted(*given):
        write_atomically(*given)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(saving, "write_atomically", interrupted)
        keeper.save(game)
    game.choose(0, "roll")
    assert keeper.save(game) == []
    assert moves_by_file() == {"pig.save.toml": 1}


def test_a_finished_game_leaves_a_file_only_if_it_was_asked_for():
    assert "Game over" in run("play", "tic-tac-toe", "--humans", 2, input="1\n" * 9).output
    assert moves_by_file() == {}
    run("play", "tic-tac-toe", "--humans", 2, input="1\n")
    assert f"replay {SAVE}" in run("play", "--resume", SAVE, input="1\n" * 9).output
    assert savefiles.read_save(SAVE).outcome


@pytest.mark.skipif(os.name != "posix", reason="needs a lock on the folder")
def test_the_draft_of_a_killed_writer_is_cleared_away_and_nothing_else_is():
    run("play", "tic-tac-toe", "--humans", 2, input="5\n")
    dying = (
        "import os; from rulecore.frontends.shared.files import write_atomically\n"
        "os.fsync = lambda _: os._exit(9)\n"
        f"write_atomically({SAVE!r}, 'half')"
    )
    assert subprocess.run([sys.executable, "-c", dying]).returncode == 9
    Path(f".{SAVE}.mine.tmp").write_text("mine")
    assert len(os.listdir()) == 3  # noqa: PTH208
    with sitting("--resume", SAVE) as table:
        table.move()
    assert sorted(path.name for path in Path().iterdir()) == [f".{SAVE}.mine.tmp", SAVE]


def test_a_save_file_keeps_a_setting_whose_accent_is_not_composed():
    files = {"a.rules": 'extends pig\nsetting title = "x"'}
    game = rulecore.load("a.rules", files=files, settings={"title": "a\u0301\u00a0"}).new_game(2)
    write_atomically("x", game.save())
    assert savefiles.read_save("x").save() == game.save()


@pytest.mark.parametrize(
    ("platform", "variable", "words", "line"),
    [
        ("linux", None, ["rulecore", "my game's"], "rulecore 'my game'\"'\"'s'"),
        ("win32", "SHELL", ["rulecore", "a b"], "rulecore 'a b'"),
        ("win32", "PROMPT", ["rulecore", r"C:\Þór\a.toml"], r"rulecore C:\Þór\a.toml"),
        ("win32", "PROMPT", [r"C:\My Py\py.exe", "a & b"], r'"C:\My Py\py.exe" "a & b"'),
        ("win32", "PROMPT", ["rulecore", r"a\%TEMP%"], r'rulecore "a\\"^%"TEMP"^%""'),
        ("win32", None, [r"C:\My Py\py.exe", "a b"], r'& "C:\My Py\py.exe" "a b"'),
        ("win32", None, ["rulecore", "Jo's $5"], "rulecore 'Jo''s $5'"),
    ],
)
def test_commands_are_quoted_for_the_shell(platform, variable, words, line, monkeypatch):
    monkeypatch.setattr(sys, "platform", platform)
    monkeypatch.setattr(os, "environ", {variable: "/usr/bin/bash"})
    spelt = shell.command_line(*words)
    monkeypatch.undo()
    assert spelt == line
