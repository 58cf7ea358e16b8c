import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import run

from rulecore.api.explanations import EXAMPLE_GAME
from rulecore.diagnostics import Diagnostic
from rulecore.frontends.cli.diagnostic_formats import as_github
from rulecore.playtest.probing import games

MISSPELT = "extends race\nrule bonus after gain\n  event.player.ponts += 1\n"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    shutil.copy(EXAMPLE_GAME, tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)


def found_in(*arguments):
    return json.loads(run("lint", *arguments, "--format", "json").stdout)


def test_text_shows_the_line(write):
    write(MISSPELT)
    result = run("lint", "test.rules")
    assert result.exit_code == 1
    assert result.stdout == (
        "error[unknown-name]: a player has no `ponts`\n"
        "  --> test.rules:3:16\n"
        "   |\n"
        " 3 |   event.player.ponts += 1\n"
        "   |                ^^^^^\n"
        "   = did you mean `points`?\n"
        "\n"
        "1 error. For more about one: rulecore explain unknown-name\n"
    )


def test_other_commands_show_load_errors_the_same_way(write):
    assert " 3 |   event.player.ponts += 1\n" in run("test", write(MISSPELT)).stderr


def test_json_has_the_documented_keys(write):
    write(MISSPELT)
    assert found_in("test.rules") == [
        {
            "code": "unknown-name",
            "severity": "error",
            "message": "a player has no `ponts`",
            "file": "test.rules",
            "line": 3,
            "column": 16,
            "end_line": 3,
            "end_column": 21,
            "hint": "did you mean `points`?",
        }
    ]
    assert found_in("race.rules") == []


def test_github_paths_start_from_the_working_folder(write):
    assert run("lint", write(MISSPELT), "--format", "github").stdout == (
        "::error title=unknown-name,file=test.rules,line=3,endLine=3,col=16,endColumn=21"
        "::a player has no `ponts`%0Adid you mean `points`?\n"
    )


def test_github_output_cannot_be_made_to_hold_a_second_command():
    hostile = Diagnostic("syntax", "error", "5%\n::add-mask::x\r##[error]", "a,b::c\n", 1, 1, 2, 1)
    assert as_github(hostile) == (
        "::error title=syntax,file=a%2Cb%3A%3Ac ,line=1,endLine=2"
        "::5%25 ::add-mask::x\ufffd##[error]"
    )


def test_warnings_fail_only_when_strict(write):
    path = write("extends race\nstate idle = 0")
    assert run("lint", path).exit_code == 0
    assert run("lint", path, "--strict").exit_code == 1
    assert run("lint", "race.rules", "--strict").exit_code == 0


@pytest.mark.parametrize("arguments", [[], ["x", "--play", "-1"], ["x", "--format", "xml"]])
def test_wrong_usage(arguments):
    assert run("lint", *arguments).exit_code == 2


@pytest.mark.parametrize(
    ("before", "cells"),
    [("\t", 4), ("", 0), ("漢字", 4), ("🎲", 2), ("e\u0301", 1), ("x\u0301", 1), ("\x1b[2J", 4)],
)
def test_carets_stand_under_the_mistake(write, before, cells):
    write(f'extends race\nprocedure setup\n  log "{before}{{gaol}}"\n')
    output = run("lint", "test.rules").stdout
    assert f"   | {' ' * (8 + cells)}^^^^\n" in output
    assert "\x1b" not in output


def test_a_very_long_line_is_cut_around_the_mistake(write):
    write(f'extends race\nprocedure setup\n  log "{"a" * 3000}{{gaol}}{"b" * 3000}"\n')
    line, carets = run("lint", "test.rules").stdout.split("\n")[3:5]
    assert len(line) < 200
    assert line.index("gaol") == carets.index("^")


def test_what_has_no_source_gets_no_excerpt():
    output = run("lint", "race.rules", "nowhere.rules", "--set", "gaol=3").stdout
    assert "--> <settings>\n" in output
    assert "--> nowhere.rules\n" in output
    assert " |" not in output


def test_included_files_are_checked_once_as_part_of_their_ruleset(write):
    write('extends race\ninclude "parts/more.rules"\ntype prize\n  worth: number\n', "mine.rules")
    write('table prize from "prizes.toml"\ndisplay prizes = every prize', "parts/more.rules")
    write("[cup]\nwroth = 3\n", "parts/prizes.toml")
    write("extends mine\nstate idle = 0", "other.rules")
    for files in (["parts/more.rules"], ["parts/prizes.toml", "mine.rules", "parts/more.rules"]):
        (found,) = found_in(*files)
        assert (found["code"], Path(found["file"])) == ("unknown-name", Path("parts/prizes.toml"))


def test_a_scenario_file_is_checked_with_its_game(write):
    write(EXAMPLE_GAME.read_text(encoding="utf-8"), "mine/game.rules")
    path = write('scenario "Goal" with a, b\n  expect gaol == 10', "mine/scenarios/one.rules")
    assert [each["hint"] for each in found_in(path)] == ["did you mean `goal`?"]


def test_a_toml_file_of_no_ruleset_is_skipped_but_a_rules_file_is_not(write):
    result = run("lint", write("[project]", "pyproject.toml"))
    assert (result.exit_code, result.stdout) == (0, "")
    assert "no ruleset has it as a table" in result.stderr
    assert [each["code"] for each in found_in(write("state a = 0"))] == ["incomplete-game"]


def test_lint_starts_without_the_slow_libraries():
    code = (
        "import sys; from rulecore.frontends.cli import main\n"
        "try: main(['lint', 'race.rules'])\n"
        "except SystemExit: print(sorted({'rich', 'pygls'} & set(sys.modules)))"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout == "No mistakes found.\n[]\n"


def replay(found):
    return run(*shlex.split(found["hint"].partition("to see it again: rulecore ")[2]))


@pytest.mark.parametrize(
    ("text", "code", "line", "said"),
    [
        ('rule a after gain\n  log "{9 / (event.player.points - 4)}"', "play-fault", 3, "by 0"),
        ('procedure setup\n  fail("No box.")', "play-fault", 3, "No box."),
        ("display ratio = 9 / (players[0].points - 2)", "play-fault", 2, "by 0"),
        ("function score(player) = 9 / (player.points - 2)", "play-fault", 2, "by 0"),
        ("measure worst = 9 / count(nobody)", "play-fault", 2, "by 0"),
        ("invariant low per player = player.points != 4", "broken-invariant", 2, "for Player"),
    ],
)
def test_a_fault_names_its_line_and_its_save_shows_it_again(write, text, code, line, said):
    path = write(f"extends race\n{text}\n")
    (found,) = found_in(path, "--play", 6)
    assert (found["code"], found["severity"], found["line"]) == (code, "error", line)
    assert said in found["message"]
    assert found_in(path, "--play", 6) == [found]
    assert len(list(Path().glob("fault-test-*.toml"))) == 1
    path.unlink()
    result = replay(found)
    assert result.exit_code == 1
    assert f"test.rules:{line}:" in result.output
    assert said in result.output


def test_play_covers_each_player_count(write):
    path = write("extends race\ninvariant small = player_count < 4")
    (found,) = found_in(path, "--play", 6)
    assert found["hint"].startswith("in 2 of 6 games, such as with 4 players, seed 3;")


def test_a_few_games_are_played_well_enough_to_reach_a_fault_that_takes_skill(write):
    path = write("""\
        game "Climb"
          players 1
        state height = 0
        function score(player) = height
        procedure main
          for n in 1 to 12
            ask players[0] for climb from 0 to 3 "How far?"
              height += climb
          win(players, "{1 / (36 - height)}")
        """)
    assert found_in(path, "--play", 4) == []
    (found,) = found_in(path, "--play", 5)
    assert found["code"] == "play-fault" and replay(found).exit_code == 1


def test_a_fault_is_still_reported_when_its_save_cannot_be_written(write):
    path = write("extends race\ninvariant never = false")
    found_in(path, "--play", 1)
    (save,) = Path().glob("fault-*")
    save.unlink()
    save.mkdir()
    assert "could not be saved" in found_in(path, "--play", 1)[0]["hint"]


def test_games_that_never_end_are_given_up_on(write, monkeypatch):
    monkeypatch.setattr(games, "DECISIONS", 50)
    text = "extends race{}\nrule tired before gain when goal > 0\n  cancel event"
    (found,) = found_in(write(text.format("")), "--play", 100)
    assert (found["code"], found["line"]) == ("unfinished-game", 1)
    assert found["hint"].startswith("in 2 of 2 games")
    assert "`run`" in found["message"]
    assert replay(found).exit_code == 0
    assert found_in(write(text.format("  # allow unfinished-game")), "--play", 1) == []


def test_rules_and_cards_that_never_fire(write):
    path = write("""\
        extends race
        rule fires after gain
          log "Yes."
        rule idle before gain when event.amount > 99
          log "No."
        rule stops forbids boost when event.player.seat == 0
        rule never_stops forbids gain when event.amount > 99
        rule rare forbids gain when event.amount > 98  # allow never-fired
        card dud in trick
          answers gain when event.amount > 99
          effect
            log "No."
        """)
    found = found_in(path, "--play", 6)
    assert [(each["code"], each["line"]) for each in found] == [
        ("never-fired", n) for n in (4, 7, 9)
    ]
    assert not list(Path().glob("fault-*"))


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_output_that_cannot_be_written_is_an_error_and_no_traceback():
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "rulecore", "lint", "pig"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (1, "error: No space left on device\n")


def test_interrupted_play_reports_the_games_so_far(write, monkeypatch):
    play = games._play

    def impatient(built, firings, players, seed, *rest):
        if seed == 3:
            raise KeyboardInterrupt
        return play(built, firings, players, seed, *rest)

    monkeypatch.setattr(games, "_play", impatient)
    result = run("lint", write("extends race\ninvariant never = false"), "--play", 50)
    assert "Stopped after 2 of 50 games." in result.output and "in 2 of 2 games" in result.output
    assert len(list(Path().glob("fault-*"))) == 1
    assert run("lint", "pig", "--play", 50).exit_code == 1
