import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support import GAMES, run

import rulecore
from rulecore.errors import SaveError
from rulecore.frontends.terminal import saving, table

QUICK = ("--bot", "random", "--seed", 1)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Home is elsewhere, since the first parse in a process writes the parser's cache there.
    monkeypatch.setenv("HOME", str(tmp_path_factory.mktemp("home")))
    monkeypatch.delenv("RULECORE_COMMAND", raising=False)


def saved(name):
    return rulecore.restore(Path(name).read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", GAMES)
def test_bots_play_every_game_to_the_end_and_leave_no_file(name):
    result = run("play", name, "--humans", 0, *QUICK)
    assert result.exit_code == 0
    assert "Game over." in result.output
    assert not list(Path().iterdir())


def test_a_seed_repeats_the_whole_sitting():
    first, second = (run("play", "pig", "--humans", 0, *QUICK).output for _ in range(2))
    assert first == second != run("play", "pig", "--humans", 0, "--bot", "random").output


def test_piped_input_plays_a_whole_game():
    result = run("play", "dangerous", "--players", 2, *QUICK, "--save", "x", input="1\n" * 200)
    assert "Game over." in result.output
    assert "rulecore replay x" in result.output
    assert saved("x").outcome


@pytest.mark.parametrize("ending", ["", "q\n", "QUIT\n", b"\xff\xfe\n"])
def test_leaving_saves_and_says_how_to_resume(ending):
    keys = b"5\n" + (ending if isinstance(ending, bytes) else ending.encode())
    result = run("play", "tic-tac-toe", "--humans", 2, input=keys)
    assert result.exit_code == 0
    assert "rulecore play --resume tic-tac-toe.save.toml" in result.output
    assert len(saved("tic-tac-toe.save.toml").pending[0].options) == 8


def test_resuming_seats_the_same_people_and_saves_to_the_same_file():
    run("play", "tic-tac-toe", "--humans", 2, "--save", "my game", input="1\n")
    result = run("play", "--resume", "my game", input="1\n1\n")
    assert "--resume 'my game'" in result.output
    assert len(saved("my game").pending[0].options) == 6
    assert "Game over." in run("play", "--resume", "my game", "--humans", 0, *QUICK).output
    assert saved("my game").outcome is None


def test_a_default_name_is_never_taken_twice():
    Path("pig.save.toml").write_text("mine")
    run("play", "pig", input="")
    run("play", "pig", input="")
    assert Path("pig.save.toml").read_text() == "mine"
    assert saved("pig-2.save.toml").pending
    assert saved("pig-3.save.toml").pending


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ((), "name a RULESET"),
        (("pig", "--players", 9), "not 9"),
        (("pig", "--humans", 3), "3 humans"),
        (("pig", "--bot", "nobody"), "no bot"),
        (("pig", "--resume", "notes"), "its own rules"),
        (("pig", "--save", "notes"), "not a saved game"),
        (("pig", "--save", "."), "not a saved game"),
        (("pig", "--save", "nowhere/x"), "no folder"),
    ],
)
def test_wrong_usage_is_refused_before_play(arguments, complaint):
    Path("notes").write_text("mine")
    result = run("play", *arguments)
    assert result.exit_code == 2
    assert complaint in result.output
    assert [path.read_text() for path in Path().iterdir()] == ["mine"]


def test_a_save_that_fails_goes_elsewhere(monkeypatch):
    write = saving.write_atomically

    def refuse(path, text, over):
        if path.name == "full":
            raise SaveError("cannot write full: no space left")
        write(path, text, over)

    monkeypatch.setattr(saving, "write_atomically", refuse)
    result = run("play", "pig", "--save", "full", input="q\n")
    assert "no space left" in result.output
    assert "--resume pig.save.toml" in result.output
    assert saved("pig.save.toml").pending


def test_with_nowhere_to_write_the_save_is_printed(monkeypatch):
    def refuse(path, text, over):
        raise SaveError(f"cannot write {path}")

    monkeypatch.setattr(saving, "write_atomically", refuse)
    result = run("play", "pig", input="s\nq\n")
    assert result.exit_code == 1
    assert "The game is not saved" in result.stdout
    assert rulecore.restore(result.stdout.partition("into one.\n")[2]).pending


ENDLESS = """
    game "Endless"
      players 1
    state n = 2
    procedure main
      while true
        ask players[0] "Again?"
          option again "Again"
            n -= 1
            log "{DIVIDEND / n}"
"""


def test_a_fault_in_the_rules_keeps_the_game(write):
    result = run("play", write(ENDLESS.replace("DIVIDEND", "6")), input="\n\n")
    assert result.exit_code == 1
    assert "divided by 0" in result.output
    assert saved("test.save.toml").view(0)["state"] == {"n": 1}


def test_bots_give_up_on_a_game_that_never_ends(write, monkeypatch):
    monkeypatch.setattr(table, "MOST_UNATTENDED_DECISIONS", 50)
    result = run("play", write(ENDLESS.replace("DIVIDEND / ", "")), "--humans", 0, *QUICK)
    assert result.exit_code == 1
    assert "not ended after 50 decisions" in result.output


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_at_a_real_terminal_saves_and_gives_the_screen_back(name):
    ours, theirs = os.openpty()
    process = subprocess.Popen(
        [sys.executable, "-m", "rulecore", "play", "tic-tac-toe", "--humans", "2"],
        stdin=theirs,
        stdout=theirs,
        env={**os.environ, "TERM": "xterm", "NO_COLOR": "1"},
        preexec_fn=lambda: signal.signal(getattr(signal, name), signal.SIG_DFL),
    )
    os.close(theirs)

    def read_until(wanted):
        output = b""
        while wanted not in output:
            output += os.read(ours, 4096)
        return output

    try:
        assert b"\x1b[?1049h" in read_until(b"1-9")
        os.write(ours, b"5\n")
        read_until(b"1-8")
        process.send_signal(getattr(signal, name))
        assert b"\x1b[?1049l" in read_until(b"--resume")
        assert process.wait(30) == 0
    finally:
        process.kill()
        os.close(ours)
    assert len(saved("tic-tac-toe.save.toml").pending[0].options) == 8
