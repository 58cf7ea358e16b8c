"""What a seat is told does not depend on what it has not seen, in any bundled game."""

import functools
import itertools
import json
from collections import Counter

import pytest
from support import GAMES, bundled, play_randomly
from support.api import everything, seen_by

SEEDS = range(20)
# For each game and kind of window, the decisions tried, and how often the slower checks are made.
DECISIONS = 200
PLAY_OUT_EVERY = 25


def positions(name, windows):
    """Each decision of as many seeded games as it takes, with every number of players in turn."""
    rules = bundled(name)
    counts = rules.describe()["players"][::-1]
    games = (
        play_randomly(rules.new_game(players, seed=seed, windows=windows), seed, DECISIONS // 2)
        for seed, players in enumerate(itertools.cycle(counts))
    )
    return itertools.islice(itertools.chain.from_iterable(games), DECISIONS)


@functools.cache
def decks_of(rules, players):
    return rules.describe(players)["decks"]


def has_hidden_faces(game, view):
    """By the view and the box's contents alone: could any card be one of two faces?"""
    decks = decks_of(game.rules, game.players)
    shown = Counter(card["face"] for zone in view["zones"] for card in zone["cards"])
    piles = Counter(zone["name"] for zone in view["zones"])
    return any(
        sum(card["copies"] * piles[deck["name"]] > shown[card["face"]] for card in deck["cards"])
        > 1
        for deck in decks
    )


@pytest.mark.parametrize("windows", ["holders", "everyone"])
@pytest.mark.parametrize("name", GAMES)
def test_a_resampled_game_looks_the_same_differs_within_and_plays_on(name, windows):
    for step, game in enumerate(positions(name, windows)):
        for decision in game.pending:
            seat, twin = decision.seat, game.resample(decision.seat, step)
            view = game.view(seat)
            assert twin.view(seat) == view
            lately = max(game._state.logged - 10, 0)
            assert twin.log(seat, since=lately) == game.log(seat, since=lately)
            own = next(each for each in twin.pending if each.seat == seat)
            assert (own.id, own.options) == (decision.id, decision.options)
            faces = (game.resample(seat, seed)._state.faces for seed in SEEDS)
            assert any(each != game._state.faces for each in faces) == has_hidden_faces(game, view)
            if step % PLAY_OUT_EVERY == 0:
                assert twin.view(None) == game.view(None)
                assert twin.log(seat) == game.log(seat)
                assert all(twin.log(other) == [] for other in range(game.players) if other != seat)
                assert_plays_to_a_valid_end(twin, step)


def assert_plays_to_a_valid_end(game, seed):
    def cards():
        """Tokens, which have no copies in the box, come and go."""
        decks = decks_of(game.rules, game.players)
        tokens = {card["face"] for deck in decks for card in deck["cards"] if not card["copies"]}
        lying = (card for zone in game.view(None)["zones"] for card in zone["cards"])
        return Counter(card["deck"] for card in lying if card["face"] not in tokens)

    before, outcome = cards(), game.play_out(seed)
    assert len(outcome.scores) == game.players
    assert set(outcome.winners) <= set(range(game.players))
    assert (game.pending, cards()) == ((), before)


@pytest.mark.parametrize("name", GAMES)
def test_a_resampled_game_owes_nothing_to_the_true_faces_or_the_seed(name):
    """The true game and a stand-in for it resample to the very same game."""
    for step, game in enumerate(itertools.islice(positions(name, "holders"), 3, None, 31)):
        seat = game.pending[-1].seat
        twins = game.resample(seat, 1), game.resample(seat, 100 + step).resample(seat, 1)
        for twin in twins:
            twin.play_out(step, limit=15)
        assert everything(twins[0]) == everything(twins[1])


@pytest.mark.parametrize("name", GAMES)
def test_nothing_that_a_seat_reads_holds_the_seed(name):
    seed = 12_345_678_901_234_567_890
    game = bundled(name).new_game(bundled(name).describe()["players"][0], seed=seed)
    for _ in play_randomly(game, 1, 5):
        read = json.dumps([seen_by(game, 0), game.rules.describe()]) + repr([game, game.pending])
        assert str(seed) not in read
        assert str(game._state.rng) not in read
