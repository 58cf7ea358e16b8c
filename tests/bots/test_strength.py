"""Quick checks of strength. The measured figures are in docs/bots.md."""

from collections import Counter
from statistics import mean

import pytest
from support import bundled

import rulecore


def finish(game, bots):
    while game.pending:
        decision = game.pending[0]
        game.choose(decision.seat, bots[decision.seat].pick(game, decision))
    return game.outcome


def margins_over_three_random(ruleset, name, games, **options):
    """By game, how far the bot ends above the others' mean. That is steadier than who wins."""
    margins = []
    for seed in range(games):
        bots = [rulecore.bot("random", seed=4 * seed + seat) for seat in range(4)]
        bots[seed % 4] = rulecore.bot(name, seed=seed, **options)
        scores = list(finish(bundled(ruleset).new_game(4, seed=seed), bots).scores)
        margins.append(scores.pop(seed % 4) - mean(scores))
    return margins


def outcomes_of_every_line(game, player, seat):
    if game.outcome:
        return Counter([game.outcome.winners])
    decision, outcomes = game.pending[0], Counter()
    for option in [player.pick(game, decision)] if decision.seat == seat else decision.options:
        twin = game.clone()
        twin.choose(decision.seat, option)
        outcomes += outcomes_of_every_line(twin, player, seat)
    return outcomes


@pytest.mark.parametrize("seat", [0, 1])
def test_search_loses_no_line_of_tic_tac_toe(seat):
    game = bundled("tic-tac-toe").new_game(2)
    outcomes = outcomes_of_every_line(game, rulecore.bot("search", seed=1), seat)
    assert set(outcomes) <= {(), (seat,)}
    assert outcomes.total() > 70


def test_greedy_beats_random_players_at_danger_game():
    assert mean(margins_over_three_random("danger-game", "greedy", 24)) > 3


def test_search_beats_random_players_at_dangerous():
    assert mean(margins_over_three_random("dangerous", "search", 3, budget=200)) > 30


def test_greedy_takes_every_character_in_every_seat():
    """If it had a favourite, wins by character would measure the seat as well."""
    taken = Counter()
    for seed in range(150):
        game = bundled("danger-game").new_game(4, seed=seed)
        for seat in range(4):
            character = rulecore.bot("greedy", seed=4 * seed + seat).pick(game, game.pending[0])
            game.choose(seat, character)
            taken[seat, character] += 1
    assert len(taken) == 4 * 6
    # 100 is a fair share, and 120 is more than three standard deviations above it.
    characters = Counter(character for _, character in taken.elements())
    assert max(characters.values()) <= 120


def test_greedy_posts_the_letter_that_is_stamped_for_it():
    game = bundled("night-mail").new_game(2, seed=1)
    for option in "strike", "seat:1":
        game.choose(0, option)
    game.choose(0, game.pending[0].options[2])
    game.choose(0, "post_it")
    game.choose(1, "post")
    decision = game.pending[0]
    picks = {rulecore.bot("greedy", seed=seed).pick(game, decision) for seed in range(5)}
    assert picks == {decision.options[2]}
