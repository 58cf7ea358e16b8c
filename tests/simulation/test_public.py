"""The Python forms of scenarios, `simulate` and `compare` give what the commands do."""

import json
import subprocess
import sys

import pytest
from support import bundled, run

import rulecore

FLAWED = """
extends pig
scenario "Wrong" with anna, ben
  dice(4)
  main()
  anna picks roll, stop
  expect anna.points == 5
"""


def test_simulate_and_compare_match_the_commands():
    flags = "--games", 20, "--seed", 3, "--jobs", 1, "--format", "json"
    pig, short = bundled("pig"), rulecore.load("pig", settings={"goal": 10})
    printed = json.loads(run("simulate", "pig", *flags).stdout)
    assert rulecore.simulate(pig, games=20, seed=3) == printed
    printed = json.loads(run("compare", "pig", "--set", "goal=10", *flags).stdout)
    assert rulecore.compare(pig, short, games=20, seed=3) == printed


def test_progress_is_told_and_can_stop_a_run():
    told = []
    result = rulecore.simulate(bundled("pig"), progress=lambda n: told.append(n) or n > 3)
    assert result["interrupted"]
    assert told == sorted(told)
    assert result["games"] == told[-1] > 3


def test_a_game_that_does_not_finish_comes_with_its_save():
    [problem] = rulecore.simulate(bundled("pig"), games=2, limit=3)["problems"]
    assert (problem["kind"], problem["games"]) == ("endless", 2)
    assert len(rulecore.restore(problem["save"]).history) == 3


@pytest.mark.parametrize(
    "wrong",
    [
        {"games": 0},
        {"players": 9},
        {"players": "2"},
        {"bots": "random"},
        {"bots": [None]},
        {"bots": ["random"] * 3},
        {"rotate": "no"},
        {"seed": None},
        {"limit": 0},
        {"progress": 1},
        {"rules": "pig"},
    ],
)
def test_wrong_arguments_are_usage_errors(wrong):
    with pytest.raises(rulecore.UsageError):
        rulecore.simulate(**{"rules": bundled("pig"), **wrong})


def test_a_failed_scenario_says_where_and_what_happened():
    [result] = rulecore.run_scenarios("a.rules", files={"a.rules": FLAWED})
    failure = result["failure"]
    assert (result["title"], result["line"], failure["line"]) == ("Wrong", 3, 7)
    assert (failure["expected"], failure["actual"]) == ("5", "4")
    assert failure["log"][0] == "anna rolls a 4."


def test_they_need_neither_processes_nor_the_command_line():
    code = (
        "import sys, rulecore\n"
        "sys.modules.update(multiprocessing=None, click=None, rich=None)\n"
        "pig = rulecore.load('pig')\n"
        "rulecore.compare(pig, pig, games=1), rulecore.run_scenarios('pig')"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_worker_with_other_code_is_refused(tmp_path, monkeypatch):
    from rulecore.playtest.simulation import cluster

    monkeypatch.setattr(rulecore, "__file__", str(tmp_path / "__init__.py"))
    names = []
    for text in (b"x = 1\n", b"x = 1\r\n", b"x = 2\n"):
        (tmp_path / "engine.py").write_bytes(text)
        names.append(cluster._code_name())
    assert names[0] == names[1] != names[2]
    with pytest.raises(cluster.WorkersError, match="install the same code"):
        cluster._play_as(names[0], [], range(0), 1)
