"""What a repository of house rules runs on each commit: `--all`, the hooks and annotations."""

import json
import re
import shutil
from pathlib import Path

import pytest
from support import ROOT, run

from rulecore.api.explanations import EXAMPLE_GAME

GAME = EXAMPLE_GAME.read_text(encoding="utf-8")
PRIZES = 'type prize\n  worth: number\ntable prize from "prizes.csv"\ndisplay all = every prize\n'
SHORT = "race/variants/short.rules"


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch, write):
    write(f'{GAME}\ninclude "parts/prizes.rules"\n', "race/game.rules")
    write(PRIZES, "race/parts/prizes.rules")
    write("name,worth\nCup,3\n", "race/parts/prizes.csv")
    write('scenario "Goal" with a, b\n  expect goal == 10\n', "race/scenarios/goal.rules")
    write("extends race\nset goal = 5\n", SHORT)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)


def hook(name):
    hooks = (ROOT / ".pre-commit-hooks.yaml").read_text().split("- id: ")
    (fields,) = (dict(re.findall(r"(\w+): (.*)", each)) for each in hooks if each.startswith(name))
    assert (fields["always_run"], fields["pass_filenames"]) == ("true", "false")
    return run(*fields["entry"].split()[1:])


def places(*arguments):
    found = json.loads(run("lint", *arguments, "--format", "json").stdout)
    return [(each["code"], Path(each["file"]).as_posix()) for each in found]


def replace(file, old, new):
    Path(file).write_text(Path(file).read_text().replace(old, new))


@pytest.mark.parametrize("arguments", [["--all"], ["--all", "race", "."], ["."]])
def test_each_ruleset_under_a_folder_is_checked_once(write, arguments):
    for junk in (".git/a", ".#a", "node_modules/a", "env/lib/a", "lib/site-packages/a"):
        write("nonsense", f"{junk}.rules")
    write("", "env/pyvenv.cfg")
    Path("loop").symlink_to(".")
    assert run("lint", *arguments).stdout == "No mistakes found in 2 rulesets.\n"


def test_a_games_folder_without_all_is_the_game_alone():
    assert run("lint", "./race").stdout == "No mistakes found.\n"


def test_the_hook_catches_a_rename_that_breaks_a_variant():
    assert hook("rulecore-lint").exit_code == 0
    for file in ("race/game.rules", "race/scenarios/goal.rules"):
        replace(file, "goal", "aim")
    assert hook("rulecore-lint").exit_code == 1
    assert places("--all") == [("unknown-name", SHORT)]


def test_a_deleted_table_is_reported_once_and_blames_no_variant():
    Path("race/parts/prizes.csv").unlink()
    result = hook("rulecore-lint")
    assert result.exit_code == 1
    assert "while checking" not in result.stdout
    assert places("--all") == [("missing-file", "race/parts/prizes.rules")]


def test_a_variant_whose_first_line_is_broken_is_not_passed_over():
    replace(SHORT, "extends", "extend")
    assert places("--all") == [("syntax", SHORT)]


def test_a_link_to_nothing_is_reported():
    Path("gone.rules").symlink_to("gone.rules")
    assert places("--all") == [("missing-file", "gone.rules")]


def test_all_needs_a_folder_with_rules_in_it():
    Path("empty").mkdir()
    result = run("lint", "--all", "empty")
    assert (result.exit_code, result.stderr) == (
        1,
        "Error: there is no game or variant under `empty`\n",
    )
    assert run("lint", "--all", "nowhere").exit_code == 2


def test_what_a_variant_breaks_in_its_game_names_the_variant(write):
    write("extends race\nremove take_turn\n", SHORT)
    assert f"= found while checking {SHORT}\n" in run("lint", "--all").stdout
    (line,) = run("lint", "--all", "--format", "github").stdout.splitlines()
    assert "file=race/game.rules," in line
    assert line.endswith(f"%0Afound while checking {SHORT}")


def test_annotations_start_from_the_workspace(tmp_path, monkeypatch):
    replace(SHORT, "goal", "gaol")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    monkeypatch.chdir("race/variants")
    assert f",file={SHORT},line=2," in run("lint", "short.rules", "--format", "github").stdout


def test_annotations_land_in_the_authors_file_and_never_in_an_installed_one(write):
    write("# Mine.\nextends pig\nremove goal\n", "mine.rules")
    lines = run("lint", "mine.rules", "--format", "github").stdout.splitlines()
    assert lines
    for line in lines:
        assert ",file=mine.rules,line=2," in line
        assert "::in classics/pig.rules, line " in line
    Path("race/parts/prizes.csv").unlink()
    shutil.move("race", "env/site-packages/race")
    assert "file=" not in run("lint", "env/site-packages/race", "--format", "github").stdout


FAILING = 'extends race\nscenario "Short, sharp" with a, b\n  expect goal == 5\n'


def test_the_test_hook_runs_every_scenario(write):
    assert hook("rulecore-test").exit_code == 0
    write(FAILING, SHORT)
    result = hook("rulecore-test")
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (1, "1 passed, 1 failed")


def test_scenarios_as_json_go_on_past_a_ruleset_that_does_not_load(write):
    write("extends pig\nset gaol = 1", "broken.rules")
    result = run("test", "--all", "--format", "json")
    assert result.exit_code == 1
    write(FAILING, SHORT)
    found = json.loads(run("test", "--all", "--format", "json").stdout)
    assert [each["file"] for each in found["diagnostics"]] == ["broken.rules"]
    passed, failed = found["scenarios"]
    assert (passed["title"], passed["failure"]) == ("Goal", None)
    assert (failed["line"], failed["failure"]["line"]) == (2, 3)
    assert run("test", "./race", "--format", "json").exit_code == 0
    assert run("test", "./race", "--format", "json", "--only", "nothing").exit_code == 1


def test_a_failed_scenario_is_annotated_on_its_line(write):
    write(FAILING, SHORT)
    note, summary = run("test", "--all", "--format", "github").stdout.splitlines()
    assert note.startswith(f"::error title=Short%2C sharp,file={SHORT},line=3,")
    assert note.endswith("%0Aactual: 10")
    assert summary == "1 passed, 1 failed"


def test_a_fault_in_installed_code_is_annotated_on_the_scenario(write):
    write(
        'extends race\ninclude "std/dice.rules"\nscenario "Odd" with a, b\n  roll_dice(1, 0)', SHORT
    )
    note, _ = run("test", SHORT, "--format", "github").stdout.splitlines()
    assert f",file={SHORT},line=3," in note
    assert "::in std/dice.rules, line " in note
