"""The classics, checked against OpenSpiel through the public API."""

import functools
import json
import random
from collections import Counter
from fractions import Fraction

import pytest
from support import bundled, skip_outside_ci

import rulecore
from rulecore import CHANCE

try:
    import pyspiel
except ModuleNotFoundError:
    skip_outside_ci("open_spiel is not installed, so the classics are not compared with it")


def after(game, option):
    twin = game.clone()
    twin.choose(twin.pending[0].seat, option)
    return twin


def assert_same_standing(game, state):
    if state.is_terminal():
        assert list(game.outcome.scores) == state.returns()
        assert list(game.outcome.winners) == [s for s in (0, 1) if state.returns()[s] > 0]
    else:
        (decision,) = game.pending
        assert decision.seat == (CHANCE if state.is_chance_node() else state.current_player())


def test_tic_tac_toe_has_openspiels_tree_of_255168_games():
    rules = bundled("tic-tac-toe")
    cells = [cell["id"] for cell in rules.describe()["types"]["cell"]]
    endings = {}

    def count(game, state):
        assert_same_standing(game, state)
        if game.outcome:
            return Counter([tuple(game.outcome.winners)])
        # Every move from every position is checked, but a position's subtree is walked just once.
        position = json.dumps(game.view(None)["state"])
        assert game.pending[0].options == tuple(cells[cell] for cell in state.legal_actions())
        if position not in endings:
            endings[position] = Counter()
            for cell in state.legal_actions():
                endings[position] += count(after(game, cells[cell]), state.child(cell))
        return endings[position]

    games = count(rules.new_game(2), pyspiel.load_game("tic_tac_toe").new_initial_state())
    assert games.total() == 255_168
    assert games == {(0,): 131_184, (1,): 77_904, (): 46_080}


def kuhn_tree(game=None, state=None, odds=Fraction(1)):
    """Every point of the game, with OpenSpiel's state and its odds under uniformly random play."""
    if game is None:
        game = bundled("kuhn-poker").new_game(2, chance="manual")
        state = pyspiel.load_game("kuhn_poker").new_initial_state()
    assert_same_standing(game, state)
    yield game, state, odds
    if game.outcome:
        return
    (decision,) = game.pending
    actions = {"jack": 0, "queen": 1, "king": 2, "check": 0, "fold": 0, "bet": 1, "call": 1}
    assert sorted(actions[option] for option in decision.options) == state.legal_actions()
    weights = decision.weights or [1] * len(decision.options)
    for option, weight in zip(decision.options, weights, strict=True):
        child = state.child(actions[option])
        yield from kuhn_tree(after(game, option), child, odds * Fraction(weight, sum(weights)))


def test_kuhn_poker_has_30_histories_worth_an_eighth_to_the_first_seat():
    endings = [(game.outcome, odds) for game, _, odds in kuhn_tree() if game.outcome]
    assert len(endings) == 30
    assert sum(odds * outcome.scores[0] for outcome, odds in endings) == Fraction(1, 8)


def test_view_and_log_tell_apart_exactly_the_12_information_states_of_kuhn_poker():
    pairs = set()
    for game, state, _ in kuhn_tree():
        if state.is_player_node():
            seat = state.current_player()
            known = json.dumps([game.view(seat), game.log(seat)])
            pairs.add((known, state.information_state_string(seat)))
    ours, theirs = map(set, zip(*pairs, strict=True))
    assert len(pairs) == len(ours) == len(theirs) == 12


def play_pig(pick, dice):
    """Plays both in step, and gives the finished game and the number of decisions."""
    game = bundled("pig").new_game(2, chance="manual")
    state = pyspiel.load_game("pig", {"players": 2, "winscore": 100}).new_initial_state()
    decisions = 0
    while True:
        assert_same_standing(game, state)
        if state.is_terminal():
            return game, decisions
        (decision,) = game.pending
        if state.is_chance_node():
            assert decision.options == tuple("123456") and len(set(decision.weights)) == 1
            face = dice()
            game.choose(CHANCE, str(face))
            state.apply_action(face - 1)
        else:
            assert decision.options == tuple(map(state.action_to_string, state.legal_actions()))
            option = pick(decisions, decision.options)
            game.choose(decision.seat, option)
            state.apply_action(state.string_to_action(option))
            decisions += 1


@pytest.mark.parametrize("daring", [0.02, 0.5, 0.8, 1])
def test_pig_matches_openspiel_move_for_move(daring):
    chance = random.Random(daring)
    for _ in range(10):
        play_pig(
            lambda _, options: options[0] if chance.random() < daring else "stop",
            lambda: chance.randint(1, 6),
        )


def test_in_pig_stopping_is_the_only_move_once_it_wins():
    game, decisions = play_pig(lambda _, options: options[0], lambda: 5)
    assert (decisions, game.outcome.scores) == (21, (1, -1))


@pytest.mark.parametrize("option", ["roll", "stop"])
def test_in_pig_1000_decisions_make_a_draw(option):
    game, decisions = play_pig(lambda *_: option, lambda: 1)
    assert (decisions, game.outcome.scores) == (1_000, (0, 0))


def test_in_pig_the_last_decision_can_still_win():
    game, decisions = play_pig(lambda made, options: options[0 if made >= 979 else -1], lambda: 5)
    assert (decisions, game.outcome.scores) == (1_000, (-1, 1))


@pytest.mark.parametrize("seed", range(20))
def test_reversi_is_openspiels_othello_move_for_move(seed):
    rules, chooser = bundled("reversi"), random.Random(seed)
    cells = [cell["id"] for cell in rules.describe()["types"]["cell"]]
    game, state = rules.new_game(2), pyspiel.load_game("othello").new_initial_state()
    while not game.outcome:
        # OpenSpiel has a move for passing, where these rules skip the turn.
        if state.legal_actions() == [len(cells)]:
            state.apply_action(len(cells))
        assert_same_standing(game, state)
        assert game.pending[0].options == tuple(cells[cell] for cell in state.legal_actions())
        cell = chooser.choice(state.legal_actions())
        game.choose(state.current_player(), cells[cell])
        state.apply_action(cell)
    assert state.is_terminal()
    assert_same_standing(game, state)


def hearts_card(action):
    rank, suit = divmod(action, 4)
    return f"c_{['clubs', 'diamonds', 'hearts', 'spades'][suit]}_{rank + 2}"


@functools.cache
def one_deal_of_hearts(distance):
    return rulecore.load("hearts", settings={"deals": 1, "passes": [distance]})


@pytest.mark.parametrize("seed", range(40))
def test_a_deal_of_hearts_is_openspiels_move_for_move(seed):
    chooser, distance = random.Random(seed), seed % 4
    game = one_deal_of_hearts(distance).new_game(4, chance="manual")
    state = pyspiel.load_game("hearts").new_initial_state()
    state.apply_action(distance)
    # Every fifth deal is in order of rank, which makes shooting the moon likely.
    pack = list(range(52)) if seed % 5 == 0 else chooser.sample(range(52), 52)
    hands = [pack[start : start + 13] for start in range(0, 52, 13)]
    for cards in zip(*hands, strict=True):
        for card in cards:
            state.apply_action(card)
    for card in pack:
        game.choose(CHANCE, hearts_card(card))
    while not state.is_terminal():
        seat, legal = state.current_player(), state.legal_actions()
        (decision,) = (each for each in game.pending if each.seat == seat)
        assert sorted(decision.options) == sorted(map(hearts_card, legal))
        card = chooser.choice(legal)
        game.choose(seat, hearts_card(card))
        state.apply_action(card)
    # OpenSpiel counts down from the 26 points of a deal.
    assert [26 + score for score in game.outcome.scores] == state.returns()
