"""The limits on numbers and on remembered results hold however a value comes about."""

import pytest
from support.api import forged

import rulecore
from rulecore import RuleError
from rulecore.api.loading import build_from
from rulecore.link.loaders import MemoryLoader
from rulecore.resources import bundled_folder
from rulecore.semantics import LATEST, Semantics

GROWING = """
game "T"
  players 2
state x = 0
record box(n: number)
event note(n: number)
function same(n: number) = n
function more(n: number) = n + 1_000_000_000_000_000
procedure main
  for i in 1 to 10_000
    %s
  ask players[0] "Go?"
    option go
      log "{count(0 to x)}"
  tie("Over.")
"""
ESCAPES = [
    "x = max(x + BIG, 0)",
    "x = abs(x + BIG)",
    "x = -(0 - BIG - x)",
    "x = if i > 0 then x + BIG else 0",
    "x = [x + BIG][0]",
    "x = box(x + BIG).n",
    "x = same(x + BIG)",
    "x = more(x)",
    "x = first(x + BIG for p in players) otherwise 0",
    "x = max((x + BIG) / 1, 0)",
    "let done = note(x + BIG)\n    if done != none\n      x = done.n",
]


def growing(line):
    return GROWING % line.replace("BIG", "1_000_000_000_000_000")


@pytest.mark.parametrize("line", ESCAPES)
def test_no_number_gets_past_the_limit(line, write):
    with pytest.raises(RuleError, match="a number went beyond"):
        rulecore.load(write(growing(line))).new_game(2)


def test_a_sum_that_is_only_compared_may_pass_the_limit(write):
    line = "x = if BIG + i > BIG then (BIG + i) mod 7 else 0"
    game = rulecore.load(write(growing(line))).new_game(2)
    assert game.view(0)["state"]["x"] == (10**15 + 10_000) % 7


def test_a_save_is_played_by_its_own_semantics():
    core = "rulesets/std/core.rules"
    files = {
        "1/t.rules": growing(ESCAPES[0]),
        core: (bundled_folder("rulesets").parent / core).read_text(),
    }
    built = build_from(MemoryLoader(files), ["1/t.rules"], {}, semantics=Semantics(1))
    text = rulecore.Rules(built).new_game(2, seed=1).save()
    game = rulecore.restore(text)
    assert game.view(0)["state"]["x"] == 10**19
    assert game.save() == text and "\nsemantics = 1\n" in text
    with pytest.raises(RuleError, match="a list holds up to"):
        game.choose(0, "go")
    with pytest.raises(rulecore.SaveError, match="a number went beyond"):
        rulecore.restore(forged(text, semantics=LATEST.number))


WEIGHTS = """
game "T"
  players 2
enum spot: s0, s1, s2, s3, s4, s5, s6, s7, s8, s9
function weight(spot) gives number
  let n = 0
  while n < 600_000
    n += 1
  return n
function doubled(spot) = 2 * weight(spot)
display shown = weight(s9)
procedure main
  while true
    ask players[0] for s from every spot
      log "{doubled(s) + weight(s)}"
"""


def test_a_game_is_charged_the_same_whatever_was_played_before_it(write):
    """Eight of these results fit in a game's budget for them, and a ninth does not."""
    rules = rulecore.load(write(WEIGHTS))
    for _ in ("works them out", "finds them remembered"):
        game = rules.new_game(2)
        for spot in [*range(8), *range(8)]:
            if len(game.log(0)) == 3:
                # Reading a view uses up nothing.
                game.view(0)
            game.choose(0, f"s{spot}")
        assert {line["text"] for line in game.log(0)} == {"1,800,000"}
        with pytest.raises(RuleError, match="steps"):
            game.clone().choose(0, "s8")
        other = rules.new_game(2)
        other.choose(0, "s8")
        assert other.log(0)[0]["text"] == "1,800,000"
