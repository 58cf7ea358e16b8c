import re
from pathlib import Path

import pytest
from support import run
from support.simulation import SCRIPTED, figures, values

import rulecore

RISKY = """
game "Risky"
  players 2
state zero = 0
procedure main
  {opening}
  ask players[0] for way from 1 to 4 "Which way?"
    if way == 1
      zero = 1 / zero
    while way == 2
      ask players[1] "Again?"
        option again "Again"
  win([players[0]], "Through.")
"""


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("bots", ["random", "greedy", "search,random"])
def test_every_figure_of_a_scripted_game(write, bots):
    found = figures(write(SCRIPTED), "--games", 5, "--bots", bots, "--jobs", 1)
    assert (found["games"], found["unfinished"]) == (5, 0)
    assert (found["wins"], found["mean_scores"]) == ([5, 0], [6, 2])
    expected = {
        "wins": {"seat:0": 1, "seat:1": 0},
        "trait:home": {"north": 1, "south": 0},
        "endings": {"drawn": 0, "shared": 0, "faulty": 0, "endless": 0},
        "decisions": {"mean": 3, "median": 3},
        "lead_changes": {"mean": 2, "median": 2},
        "measure:total": {"mean": 8, "median": 8},
        "measure:final": {"mean": 4, "seat:0": 6, "seat:1": 2},
        "outcome:is_close": {"yes": 1},
        "tally:visits": {"north": 2, "south": 1, "nowhere": 0},
        "measure:strides": {"mean": 2},
        "tally:strides": {"1": 2, "4": 1},
        "drawn": {"bolt": 1, "spark": 1, "blank": 0},
        "played": {"bolt": 1, "spark": 1},
        "countered": {"bolt": 1, "spark": 0},
    }
    assert {group: values(found, group) for group in expected} == expected


def test_a_bots_look_ahead_is_not_counted():
    found = figures("dangerous", "--players", 2, "--games", 2, "--bots", "greedy", "--jobs", 1)
    assert sum(values(found, "tally:pair_scores").values()) == pytest.approx(2 * 2 * 3)


@pytest.mark.parametrize(
    ("ruleset", "group", "figure", "truth"),
    [
        ("tic-tac-toe", "wins", "seat:0", 737 / 1260),
        ("tic-tac-toe", "endings", "drawn", 8 / 63),
        ("kuhn-poker", "scores", "seat:0", 1 / 8),
    ],
)
def test_figures_agree_with_what_is_known_of_random_play(ruleset, group, figure, truth):
    found = figures(ruleset, "--games", 1_500, "--jobs", 1)
    low, high = found["groups"][group]["figures"][figure]["interval"]
    # One interval in twenty misses, so this allows twice its reach.
    assert abs((low + high) / 2 - truth) < high - low < 0.2


def test_every_figure_of_the_flagship_lies_in_its_interval():
    groups = figures("danger-game", "--games", 20, "--jobs", 1)["groups"]
    assert {"trait:characters", "measure:turns", "tally:landings", "countered"} <= set(groups)
    for group in groups.values():
        for figure in group["figures"].values():
            low, high = figure["interval"]
            assert low <= figure["value"] <= high


def test_a_seed_gives_the_same_figures_on_any_number_of_workers(write):
    path = write(RISKY.format(opening="zero = 0"))
    for ruleset, status in (("kuhn-poker", 0), (path, 1)):
        arguments = ruleset, "--games", 300, "--limit", 20
        alone = figures(*arguments, "--jobs", 1, status=status)
        assert figures(*arguments, "--jobs", 3, status=status) == alone
        assert figures(*arguments, "--seed", 1, status=status)["groups"] != alone["groups"]


def test_rotated_bots_sit_in_every_seat(write):
    found = figures(write(SCRIPTED), "--games", 6, "--bots", "greedy,random", "--rotate")
    assert values(found, "bots") == {"greedy": 0.5, "random": 0.5}


def test_the_last_bot_fills_the_remaining_seats():
    arguments = "--bots", "greedy,random", "--players", 3, "--set", "rounds=1", "--games", 1
    assert figures("dangerous", *arguments)["bots"] == ["greedy", "random", "random"]


@pytest.mark.parametrize("bots", ["random", "random,greedy"])
def test_faulty_and_endless_games_are_counted_and_saved(write, bots):
    path = write(RISKY.format(opening="zero = 0"))
    found = figures(path, "--games", 60, "--limit", 9, "--bots", bots, "--jobs", 1, status=1)
    problems = {problem["kind"]: problem for problem in found["problems"]}
    assert found["unfinished"] == problems["faulty"]["games"] + problems["endless"]["games"]
    assert 0 < found["wins"][0] == 60 - found["unfinished"]
    assert problems["faulty"]["message"].startswith(f"{path}:9:")
    assert problems["faulty"]["message"].endswith("when Player 1 chose `1`")
    faulty, endless = (
        rulecore.restore(Path(problems[kind]["save"]).read_text()) for kind in ("faulty", "endless")
    )
    with pytest.raises(rulecore.RuleError, match="divided by 0"):
        faulty.choose(0, "1")
    assert endless.pending[0].options == ("again",)


def test_a_fault_before_the_first_decision_is_counted(write):
    path = write(RISKY.format(opening='fail("No board.")'))
    found = figures(path, "--games", 3, status=1)
    assert (found["unfinished"], found["mean_scores"]) == (3, [None, None])
    assert "3 faulty games" in run("simulate", path, "--games", 3).stdout


@pytest.mark.parametrize(
    "broken",
    [
        "measure bad = 1 / (players[1].points - 2)",
        "measure bad after visit = 1 / (event.steps - 4)",
        "display bad per player as score = 1 / (player.points - 2)",
    ],
)
@pytest.mark.parametrize("bots", ["random", "greedy"])
def test_a_measure_that_goes_wrong_is_a_fault_at_its_own_line(write, broken, bots):
    path = write(SCRIPTED + broken)
    found = figures(path, "--games", 2, "--bots", bots, "--jobs", 1, status=1)
    assert found["wins"] == [0, 0]
    assert found["problems"][0]["message"].startswith(f"{path}:{len(SCRIPTED.splitlines()) + 1}:")


def test_figures_survive_a_save_that_cannot_be_written(write):
    path = write(RISKY.format(opening="zero = 0"))
    result = run("simulate", path, "--games", 20, "--limit", 5, "--saves", path / "inside")
    assert "Wins by seat" in result.stdout and "is not saved" in result.stderr


def test_text_gives_an_interval_with_each_figure_and_no_progress_bar_off_a_terminal():
    result = run("simulate", "pig", "--games", 50)
    assert re.search(r"Player 1 +\d+\.\d% +\(\d+\.\d% to \d+\.\d%\)", result.stdout)
    assert result.stderr == ""


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--bots", "clever"], "no bot is called 'clever'"),
        (["--bots", "random,random,random"], "3 bots do not fit in 2 seats"),
        (["--players", "5"], "for 2 players, not 5"),
        (["--players", "0"], "for 2 players, not 0"),
        (["--games", "0"], "--games"),
        (["--report", "missing/page.html"], "there is no folder missing"),
        (["--jobs", "2", "--scheduler", "unused"], "takes no --jobs"),
    ],
)
def test_wrong_usage_is_refused_before_any_game(arguments, complaint):
    result = run("simulate", "pig", *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert complaint in result.stderr
