import pickle
import subprocess
import sys
from html.parser import HTMLParser

import pytest
from support import run
from support.simulation import SCRIPTED, figures

import rulecore
from rulecore.playtest.simulation import batches, plans, results, wording


def compared(*arguments):
    found = figures(*arguments, "--jobs", 1, command="compare")
    return found["summary"], {(d["group"], d["figure"]): d for d in found["differences"]}


@pytest.mark.parametrize("sides", [[], ["--set", "goal=20", "--base-set", "goal=20"]])
def test_a_game_against_itself_finds_nothing(sides):
    summary, differences = compared("pig", "--games", 40, *sides)
    assert summary.startswith("Nothing changed")
    assert {each["verdict"] for each in differences.values()} == {"noise"}


def test_a_variant_that_only_moves_the_dice_along_finds_nothing(write):
    path = write("extends pig\nprocedure setup\n  die(6)\n")
    summary, differences = compared("pig", "--with", path, "--games", 100)
    assert differences["decisions", "mean"]["difference"] != 0
    assert summary.startswith("Nothing")


def test_the_sentence_says_what_changed_and_which_way():
    summary, differences = compared("pig", "--set", "goal=30", "--games", 100)
    assert "Decisions in a game (mean) fell from" in summary and "noise" in summary
    assert differences["decisions", "mean"]["interval"][1] < 0
    assert differences["wins", "seat:0"]["verdict"] != "changed"


def test_a_new_card_is_compared_with_never_and_a_new_measure_with_nothing(write):
    base = write(SCRIPTED, "base.rules")
    extra = write("extends base\ncard zap in spell\nmeasure fresh = 1\n", "extra.rules")
    _, differences = compared(base, "--with", extra, "--games", 100)
    zap = differences["drawn", "zap"]
    assert (zap["base"], zap["variant"], zap["verdict"]) == (0, 1, "changed")
    assert differences["measure:fresh", "mean"]["verdict"] == "unmatched"
    _, backwards = compared(base, "--base-with", extra, "--games", 100)
    assert backwards["drawn", "zap"]["difference"] == -1


SELDOM = """
game "Seldom"
  players 2
setting bonus = 0
state total = 0
measure sum_rolled = total
procedure main
  total = die(100)
  let roll = die(10)
  if roll == 1
    total += bonus
  tie("Done.")
"""


def test_pairing_finds_a_small_change_that_the_sides_own_intervals_hide(write):
    found = figures(
        write(SELDOM), "--set", "bonus=20", "--games", 400, "--jobs", 1, command="compare"
    )
    (change,) = (each for each in found["differences"] if each["verdict"] == "changed")
    low, high = found["base"]["groups"]["measure:sum_rolled"]["figures"]["mean"]["interval"]
    assert low < change["variant"] < high
    assert change["interval"][0] < 2 < change["interval"][1]
    assert found["headlines"][-1]["label"] == "Sum rolled (mean)"


def test_batches_played_apart_and_merged_in_any_order_give_the_same_comparison():
    sides = [rulecore.load("pig", settings={"goal": goal}) for goal in (20, 25)]
    both = plans.plans_for(sides, None, ("random",), False, 0, 100_000)
    so_far = batches.Batch.empty(2)
    for numbers in range(25, 40), range(10), range(10, 25):
        batch = batches.play_batch(pickle.loads(pickle.dumps(both)), numbers)
        so_far = so_far.merged(pickle.loads(pickle.dumps(batch)))
    assert results.comparison_of(sides, both, so_far, 40) == rulecore.compare(*sides, games=40)


def test_those_steps_import_nothing_that_a_browser_lacks():
    code = "import sys, rulecore.playtest.simulation.results; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "rulecore" in loaded.split()
    assert not {"multiprocessing", "distributed", "altair"} & set(loaded.split())


@pytest.mark.parametrize("how", [["--jobs", 1], ["--jobs", 2], ["--jobs", 1, "--bots", "greedy"]])
def test_a_time_limit_ends_a_game_that_never_would_and_drops_both_sides(write, how):
    looping = write(
        "extends pig\nfunction stuck() = true\nprocedure setup\n  while stuck()\n"
        '    ask players[0] "Again?"\n      option again "Again"\n'
    )
    limits = "--limit", 10**12, "--time-limit", 1
    found = figures("pig", "--with", looping, *limits, *how, command="compare")
    assert found["base"]["games"] == found["variant"]["games"] == 0
    assert found["variant"]["interrupted"] and not found["variant"]["problems"]


def test_a_time_limit_says_how_far_a_stalled_game_got(monkeypatch):
    ticks = iter(range(10**9))
    monkeypatch.setattr("time.monotonic", lambda: next(ticks))
    shown = run("compare", "pig", "--set", "goal=5000", "--time-limit", 900, "--jobs", 1).stdout
    assert "stopped after 0 of 1,000 games, with one still going after " in shown


@pytest.mark.parametrize("seconds", [0, -1, float("nan"), "soon"])
def test_a_time_limit_is_a_number_above_0(seconds):
    assert run("simulate", "pig", "--time-limit", seconds).exit_code == 2
    with pytest.raises(rulecore.UsageError, match="time_limit"):
        rulecore.simulate(rulecore.load("pig"), time_limit=seconds)


def test_a_handful_of_games_proves_nothing():
    summary, _ = compared("pig", "--set", "goal=1", "--games", 3)
    assert "too few games" in summary


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.names, self.attributes, self.text = [], set(), ""
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.names.append(tag)
        self.attributes |= {name for name, _ in attrs}

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("command", ["simulate", "compare"])
def test_the_report_is_one_page_of_charts_where_a_rulesets_words_stay_words(write, command):
    pytest.importorskip("vl_convert")
    markup = "<img src=x onerror='go()'>"
    rules = SCRIPTED.replace("Scripted", markup).replace("card bolt", f'card bolt "{markup}"')
    rules = rules.replace("card spark", 'card spark "constructor"')
    path = write(rules.replace("measure total", f'measure total "{markup}"'))
    report = path.with_name("report.html")
    assert run(command, path, "--games", 12, "--jobs", 1, "--report", report).exit_code == 0
    page = Tags(report.read_text(encoding="utf-8"))
    assert page.names.count("svg") == page.names.count("section") > 10
    assert not {"script", "img", "link", "iframe", "image"} & set(page.names)
    assert not {"src", "href", "onerror"} & page.attributes
    assert markup in page.text and "Wins by seat" in page.text


@pytest.mark.parametrize(
    "command", [["simulate", "--report"], ["compare", "--report"], ["rulebook", "--output"]]
)
def test_a_page_never_takes_the_place_of_rules(command, write):
    path = write("extends pig\n")
    assert run(command[0], path, command[1], path).exit_code == 2
    assert path.read_text() == "extends pig\n"


def test_two_sides_that_are_the_same_are_pointed_out():
    few = "--games", 2, "--jobs", 1
    assert "two sides are the same" in run("compare", "pig", *few).stderr
    assert not run("compare", "pig", "--set", "goal=9", *few).stderr


def test_a_simulation_fits_in_80_columns():
    lines = run("simulate", "danger-game", "--games", 5, "--jobs", 1).stdout.splitlines()
    assert "Cards countered, per game" in lines and max(map(len, lines)) <= 80


@pytest.mark.parametrize(("value", "shown"), [(-0.5, "-0.5"), (-0.2, "0"), (3.2, "+3")])
def test_a_difference_keeps_its_sign(value, shown):
    assert wording._numbers("mean", value, (-8.3, 7.1), "+")[0] == shown
