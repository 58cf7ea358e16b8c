"""Work made of many parts has one budget, and a ruleset's words never start a line of output."""

import pytest
from support import run

import rulecore
from rulecore.engine.budget import SharedBudget
from rulecore.playtest import scenarios
from rulecore.playtest.probing import games

SPOTS = ", ".join(f"s{i}" for i in range(50))
GAME = f"""
game "G"
  players 2
enum spot: {SPOTS}
state n = 0
function slow(k: number) gives bool
  let i = 0
  while i < 9_000
    i += 1
  return i > k
procedure work
  if slow(0)
    n += 1
procedure main
  while n < 1_000
    ask players[0] for place from every spot
    n += 1
  tie("Done.")
"""
CONSTANT = """
function heavy(spot) gives bool
  let i = 0
  while i < 900_000
    i += %d
  return true
"""


@pytest.fixture(autouse=True)
def small_budgets(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(SharedBudget.__init__, "__defaults__", (50_000,))
    monkeypatch.setattr(scenarios, "SCENARIO_STEPS", 50_000)
    monkeypatch.setattr(games, "GAME_STEPS", 50_000)


def numbered(line):
    return "".join(line.replace("N", str(i)) + "\n" for i in range(50))


@pytest.mark.parametrize(
    "checks",
    [
        numbered("check cN = slow(N)"),
        "check all_hold per spot = slow(0)",
        CONSTANT % 1 + numbered("check cN = heavy(sN)"),
        CONSTANT % 0 + numbered("check cN = heavy(sN)"),
    ],
    ids=["many", "many owners", "remembered", "endless"],
)
def test_checks_share_a_budget_and_running_out_is_one_warning(checks):
    found = rulecore.lint("a.rules", files={"a.rules": GAME + checks})
    [warning] = [each for each in found if each.code == "check-failed"]
    assert warning.severity == "warning"
    assert "steps" in warning.message
    assert "were not tested" in warning.hint


@pytest.mark.parametrize("word", ["invariant", "display"])
def test_replay_tests_a_position_within_one_budget(word, write):
    game = rulecore.load(write(f"{GAME}{word} fine per spot = slow(n)")).new_game(2)
    result = run("replay", write(game.save(), "save.toml"))
    assert result.exit_code == 1
    assert result.stderr.count("50,000 steps in all") == 1


def test_a_games_measures_share_a_budget(write):
    source = GAME.replace("1_000", "1") + "measure fine per spot = slow(n)"
    [problem] = rulecore.simulate(rulecore.load(write(source)), games=1)["problems"]
    assert "the measures take more than 50,000 steps" in problem["message"]


def test_a_trial_game_has_a_budget_and_ends_the_trial_when_it_is_spent(write):
    result = run("lint", write(GAME + "invariant fine = slow(0)"), "--play", 50)
    assert result.exit_code == 0
    assert "a game was given up" in result.output
    assert "in 1 of 1 game" in result.output


@pytest.mark.parametrize(
    "script",
    [
        numbered('scenario "N" with a, b\n  expect slow(0)'),
        'scenario "One" with a, b\n  while true\n    work()',
        "setting k = 0\nsetting z = slow(k)\n"
        + numbered('scenario "N" with a, b\n  set k = N\n  expect z'),
    ],
    ids=["many", "a loop", "settings"],
)
def test_scenarios_share_a_budget(script):
    results = rulecore.run_scenarios("a.rules", files={"a.rules": GAME + script})
    assert "50,000 steps" in results[-1]["failure"]["message"]
    assert len(results) == 1 or results[0]["failure"] is None


def test_a_table_cannot_be_read_without_end():
    source = GAME + "type thing\n" + 'table thing from "t.toml"\n' * 5_000
    found = rulecore.lint("a.rules", files={"a.rules": source, "t.toml": "#" * 900_000})
    assert [each.message for each in found] == ["this file is named too many times"]


# A text gets a newline from a table, since the language has no way to write one.
TABLE = '[odd]\nname = "Odd\\nFORGED"\ntext = "Strange.\\nFORGED"\n'
NEWLINES = """
game "G"
  players 2
type thing
table thing from "things.toml"
measure oddest = odd
check is_even per thing = false
procedure main
  log "Hello, {odd}."
  ask players[0] for picked from every thing "Take {odd}?"
  fail("Broken by {odd.text}")
scenario "Taking it" with a, b
  main()
  a picks odd
"""


@pytest.mark.parametrize(
    "command",
    [
        "simulate FILE --games 2 --jobs 1",
        "compare FILE --games 2 --jobs 1",
        "lint FILE --play 2",
        "test FILE",
        "play FILE --humans 0 --bot random",
        "replay SAVE --then 0 odd",
        "replay SAVE --trace --then 0 odd",
    ],
)
def test_a_newline_in_a_rulesets_text_starts_no_line(command, write):
    path = write(NEWLINES)
    write(TABLE, "things.toml")
    names = {"FILE": path, "SAVE": write(rulecore.load(path).new_game(2).save(), "save.toml")}
    output = run(*(names.get(word, word) for word in command.split())).output
    assert "FORGED" in output
    assert not [line for line in output.splitlines() if line.strip().startswith("FORGED")]
