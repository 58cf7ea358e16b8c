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
