"""A bot's pick depends on nothing that its seat cannot see."""

from pathlib import Path

import pytest
from support import advanced, bundled

import rulecore
from rulecore.playtest.bots.determinization import Determinization, Meter

THINKERS = ["greedy", "search"]

GUESSING = """
    game "Guessing"
      players 2
    procedure main
      let said: list of number = []
      for player in players together
        ask player for number from 1 to 5 "Think of a number."
        said += number otherwise 0
      end_game(players[if said[0] == said[1] then 0 else 1], said, "Done.")
"""

CALLING = """
    game "Calling"
      players 1
    procedure main
      ask players[0] for call from 1 to 6 "Call the die."
        let face = die(6)
        end_game(if face == call then players else nobody, [0], "Done.")
"""


def picks(name, game, seat, seeds=range(4)):
    decision = next(each for each in game.pending if each.seat == seat)
    return [rulecore.bot(name, seed=seed, budget=100).pick(game, decision) for seed in seeds]


@pytest.fixture(scope="module")
def positions():
    return rulecore.load(Path(__file__).with_name("positions.rules"))


@pytest.mark.parametrize("name", THINKERS)
def test_it_cannot_tell_whose_hand_is_worth_spoiling(name, positions):
    strong = ["admiration", "misunderstanding", "brazen", "i_dont_think_so", "hreyfill"]
    weak = ["sale", "sale", "robbery", "robbery", "generous_friend"]
    views, found = [], []
    for cards in (strong + weak, weak + strong):
        game = positions.new_game(4, chance="manual", windows="everyone")
        game.choose(0, "two_full_hands")
        for card in cards:
            game.choose(rulecore.CHANCE, card)
        game.choose(0, "depression")
        views.append(game.view(0))
        found.append(picks(name, game, 0, range(8)))
    assert views[0] == views[1]
    assert found[0] == found[1]


@pytest.mark.parametrize("name", THINKERS)
def test_a_queen_answers_a_bet_alike_from_a_jack_and_a_king(name):
    found = []
    for hidden in ("jack", "king"):
        game = bundled("kuhn-poker").new_game(2, chance="manual")
        game.choose(rulecore.CHANCE, "queen")
        game.choose(rulecore.CHANCE, hidden)
        game.choose(0, "check")
        game.choose(1, "bet")
        found.append(picks(name, game, 0, range(20)))
    assert found[0] == found[1]


@pytest.mark.parametrize("name", THINKERS)
@pytest.mark.parametrize("ruleset", ["danger-game", "dangerous"])
def test_redealing_all_that_is_hidden_makes_no_difference(name, ruleset):
    game, compared = bundled(ruleset).new_game(4, seed=5), 0
    for step in range(14):
        decision = advanced(game, step, 5).pending[0]
        twin = game.resample(decision.seat, step)
        assert picks(name, game, decision.seat, [step]) == picks(name, twin, decision.seat, [step])
        compared += len(decision.options) > 1 and twin._state.faces != game._state.faces
    assert compared >= 5


@pytest.mark.parametrize("name", THINKERS)
def test_a_sealed_choice_makes_no_difference(name, write):
    rules, found = rulecore.load(write(GUESSING)), set()
    for sealed in (None, "1", "2", "5"):
        game = rules.new_game(2, seed=1)
        if sealed:
            game.choose(1, sealed)
        found.add(tuple(picks(name, game, 0)))
    assert len(found) == 1


@pytest.mark.parametrize("name", THINKERS)
def test_the_dice_to_come_make_no_difference(name, write):
    rules = rulecore.load(write(CALLING))
    assert len({tuple(picks(name, rules.new_game(1, seed=seed), 0)) for seed in range(6)}) == 1


def test_the_forks_of_a_world_roll_the_same_dice(write):
    game = rulecore.load(write(CALLING)).new_game(1, seed=1)
    for seed in range(10):
        world, winners = Determinization(game, 0, seed, Meter(1_000)), 0
        for call in range(6):
            fork = world.fork()
            fork.answer(fork.question, call)
            winners += len(fork.ending[0])
        assert winners == 1
