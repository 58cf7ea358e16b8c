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


def looping(declarations, line):
    return f"""
game "T"
  players 2
{declarations}
procedure main
  for round in 1 to 40
    for i in 1 to 50
      {line}
    ask players[0] "Go on?"
      option go "Yes"
  tie("Done.")
"""


@pytest.mark.parametrize(
    ("declarations", "line"),
    [
        ("", 'log "{1 to 10_000}"'),
        ('event note(xs: list of number)\n  effect\n    log "Noted."', "note(1 to 10_000)"),
        ("record box(xs: list of number)", 'log "{box(1 to 10_000)}"'),
    ],
)
def test_the_log_is_bounded_over_a_whole_game(declarations, line, write):
    game = rulecore.load(write(looping(declarations, line))).new_game(2)
    with pytest.raises(RuleError, match="the log has grown beyond 5,000,000 items"):
        game.play_out(0)
    assert game.pending


def test_equal_long_texts_are_one_object_wherever_they_come_from(write):
    long = "x" * 5_000
    source = f"""
game "T"
  players 2
setting word = "{long}1"
state n = 1
state texts: list of text = []
state tests: list of bool = []
procedure main
  texts = [word, "{long}1", "{long}{{n}}", "{long}{{n + 1}}"]
  tests = [texts[0] == texts[2], texts[2] != texts[3], word in texts, texts == reversed(texts)]
  n = count(distinct(texts))
  tie("Done.")
"""
    game = rulecore.load(write(source)).new_game(2)
    [texts] = [x for x in game._state.slots if isinstance(x, tuple) and f"{long}1" in x]
    assert texts[0] is texts[1] is texts[2] is not texts[3]
    state = game.view(0)["state"]
    assert state["tests"] == [True, True, True, False] and state["n"] == 2
    assert {type(text) for text in state["texts"]} == {str}


WIDE = ", ".join(f"f{place}: number" for place in range(60))
ONCE_FREE = [
    (
        "state xs = 1 to 10_000\nstate n = 0",
        "n = count([0] - xs) + count([0] - xs) + count([0] - xs)",
    ),
    (
        f"record r({WIDE})\nsetting one = r({', '.join('1' * 60)})\n"
        "state rs = (one for i in 1 to 6_000)\nstate n = 0",
        "n = if one in rs then 1 else 0",
    ),
]


@pytest.mark.parametrize(("declarations", "line"), ONCE_FREE, ids=["without", "wide records"])
def test_passes_that_were_free_are_charged_but_old_games_have_a_waiver(declarations, line):
    core = "rulesets/std/core.rules"
    files = {
        "1/t.rules": looping(declarations, line),
        core: (bundled_folder("rulesets").parent / core).read_text(),
    }
    old, new = (
        rulecore.Rules(build_from(MemoryLoader(files), ["1/t.rules"], {}, semantics=semantics))
        for semantics in (Semantics(1), LATEST)
    )
    with pytest.raises(RuleError, match="steps"):
        new.new_game(2)
    game = old.new_game(2)
    game.choose(0, "go")
    with pytest.raises(RuleError, match="steps"):
        game.play_out(0)
