"""Inlining, keeping results and stopping early change nothing but the time that play takes."""

import ast
import re

import pytest
from support import ROOT
from support.random_functions import endings, random_game

import rulecore
from rulecore import RuleError
from rulecore.compile import assembly, compiler, unit
from rulecore.ir import flow
from rulecore.ir.safety import Safety

HEAD = 'game "T"\n  players 2\n'


def loaded(text):
    return rulecore.load("game.rules", files={"game.rules": HEAD + text})


def fault_of(text):
    with pytest.raises(RuleError) as caught:
        loaded(text).new_game(2)
    return caught.value


@pytest.mark.parametrize("seed", range(16))
def test_random_functions_give_the_same_results_and_faults_unoptimised(seed, monkeypatch):
    text = random_game(seed)
    optimised = endings(text)
    monkeypatch.setattr(unit, "_ROOM_TO_INLINE", 0)
    monkeypatch.setattr(assembly, "TABLE_ROOM", 0)
    monkeypatch.setattr(flow, "invariants", lambda query: [])
    monkeypatch.setattr(flow, "opening_guard", lambda loop: None)
    monkeypatch.setattr(Safety, "is_safe", lambda *code: False)
    monkeypatch.setattr(Safety, "is_within_limit", lambda *number: False)
    # Another text, so that the last build is not reused.
    assert endings(text + "\n") == optimised


def test_the_architecture_page_shows_the_code_that_is_generated(monkeypatch):
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    rules, shown = re.findall(r"```text\n(.*?)```", page.partition("## Generated")[2], re.S)[:2]
    functions = []

    def spy(module, *arguments, **options):
        functions.extend(map(ast.unparse, module.body))
        return compile(module, *arguments, **options)

    monkeypatch.setattr(compiler, "compile", spy, raising=False)
    loaded(rules + 'procedure main\n  take_turn(players[0])\n  tie("Over.")\n').new_game(2)
    unnumbered = [re.sub(r"\b([rc])\d+", r"\1", each) for each in functions]
    assert ast.unparse(ast.parse(shown)) in unnumbered


@pytest.mark.filterwarnings("error")
def test_an_inlined_none_draws_no_warning_from_python():
    rules = loaded("""record box(n: number)
function nothing gives box? = none
function nothing_for(n: number) gives box? = none
procedure main
  let n = 1
  if nothing != none and nothing_for(n) != none
    n = nothing.n + nothing_for(n).n
  tie("{n}")
""")
    assert rules.new_game(2).outcome.reason == "1"


def test_a_fault_in_an_inlined_function_names_each_call():
    fault = fault_of("""state n = 0
function share(amount: number) = amount / n
function shares = share(p.seat) for p in players
procedure main
  tie("{sum(shares)}")
""")
    assert (fault.message, fault.line) == ("a number was divided by 0", 4)
    places = [(cause.split("`")[1], cause.split(":")[-2]) for cause in fault.causes]
    assert places == [("share", "4"), ("shares", "5"), ("main", "7")]


def test_a_list_that_is_only_tested_still_meets_a_fault_after_its_first_item():
    fault = fault_of("""state ns = [1, 0]
function whole = n in ns where 6 / n > 0
procedure main
  tie("{any(whole)}")
""")
    assert (fault.message, fault.line) == ("a number was divided by 0", 4)


def test_a_kept_result_costs_its_steps_every_time():
    rules = loaded("""function slow(n: number) = count(i in 1 to 10_000 where i mod n == 0)
state total = 0
procedure main
  ask players[0] for times from [50, 80]
    for i in 1 to times
      total += slow(2)
  tie("{total}")
""")
    for _ in ("works it out", "finds it kept"):
        game = rules.new_game(2)
        with pytest.raises(RuleError, match="steps"):
            game.choose(0, "80")
        game.choose(0, "50")
        assert game.outcome.reason == "250,000"


def test_queries_nest_deeper_than_python_lets_loops():
    query = "n"
    for depth in range(22):
        query = f"sum({query} + x{depth} for x{depth} in ns)"
    rules = loaded(f'state ns = [1]\nprocedure main\n  let n = 5\n  tie("{{{query}}}")\n')
    assert rules.new_game(2).outcome.reason == "27"


def test_a_seat_that_held_no_answer_is_asked_once_it_draws_one():
    game = loaded("""deck pack
zone hand per player of pack
  seen by owner
  playable
card veto in pack
  answers ping
  effect
    cancel event
event ping
  window players
procedure main
  ping()
  draw(pack, players[1].hand)
  ping()
  tie("Over.")
""").new_game(2)
    assert [(each.seat, each.options) for each in game.pending] == [(1, ("veto", "pass"))]


CARDS = """
include "std/decks.rules"
deck pack "Pack"
  rank: number
card c "{rank}" in pack COPIES for rank in 1 to 12
zone hand "Hand" per player of pack
  seen by owner
  sorted
"""


@pytest.mark.parametrize("copies", ["x1", "x2"])
def test_a_sorted_hand_stays_sorted_in_a_resampled_game_too(copies):
    rules = loaded(
        CARDS.replace("COPIES", copies)
        + """
procedure main
  shuffle(pack)
  deal(pack, players[0].hand, 4)
  ask players[1] for more from [6] "How many more?"
    deal(pack, players[0].hand, more)
  let ranks = card.rank for card in players[0].hand
  tie("{ranks == sorted(rank in ranks by rank)}")
"""
    )
    game = rules.new_game(2, seed=1)
    for each in (game.resample(1, 5), game):
        assert each.play_out(0).reason == "yes"


@pytest.mark.parametrize("showing", ["reveal(card)", "show(card, [players[0]])"])
def test_a_pile_that_is_shown_between_draws_does_not_tell_which_card_left(showing):
    rules = loaded(
        CARDS.replace("COPIES", "x1")
        + f"""
procedure main
  shuffle(pack)
  draw(pack, players[1].hand)
  for card in pack
    {showing}
  draw(pack, players[1].hand)
  tie("Over.")
"""
    )
    zones = rules.new_game(2, seed=1).view(0)["zones"]
    assert [card["face"] for card in zones[-1]["cards"]] == [None, None]


def test_a_seat_that_may_be_nobody_compares_as_any_value_does():
    rules = loaded("""
state holder: player? = none
procedure main
  let before = holder == players[0]
  holder = players[(1_000_001 - player_count) mod 2]
  tie("{[before, holder == players[1], holder != left_of(players[0]), holder != players[0]]}")
""")
    assert rules.new_game(2).outcome.reason == "no, yes, no and yes"
