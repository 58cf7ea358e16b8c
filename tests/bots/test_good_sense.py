"""The default opponent, in arranged positions."""

from pathlib import Path

import pytest

import rulecore
from rulecore.playtest.bots import DEFAULT_BOT

ANNA, BEN, CLEO = 0, 1, 2


@pytest.fixture(scope="module")
def rules():
    return rulecore.load(Path(__file__).with_name("positions.rules"))


@pytest.fixture(
    params=[(DEFAULT_BOT, 1), (DEFAULT_BOT, 2), (DEFAULT_BOT, 3), ("search", 1)], ids=str
)
def play(request, rules):
    """Gives Anna's picks, passes aside, until the first turn or the end. Ben follows a script."""
    name, seed = request.param

    def play_position(position, bens=(), **modes):
        game = rules.new_game(4, seed=seed, **modes)
        game.choose(ANNA, position)
        anna, script, picks = rulecore.bot(name, seed=seed), list(bens), []
        while game.pending and game.pending[0].options != ("roll",):
            decision = game.pending[0]
            if decision.seat == ANNA:
                picks.append(anna.pick(game, decision))
                game.choose(ANNA, picks[-1])
            else:
                game.choose(decision.seat, script.pop(0) if script else "pass")
        return [pick for pick in picks if pick != "pass"], game

    return play_position


def test_it_buys_what_will_score(play):
    assert play("at_a_shop")[0] == ["buy"]


def test_it_takes_a_taxi_to_the_win(play):
    assert play("in_a_taxi")[1].outcome.winners == (ANNA,)


def test_it_counters_a_card_that_hurts(play):
    assert play("robbed_of_a_big_score", ["brazen"])[0] == ["i_dont_think_so"]


def test_it_wastes_no_counter_on_a_trifle(play):
    assert play("pickpocketed", ["generous_friend", "seat:0"])[0] == []


def test_it_keeps_a_card_for_a_score_worth_stealing(play):
    assert play("a_small_score_for_ben")[0] == []
    assert play("a_big_score_for_ben")[0] == ["misunderstanding"]


def test_it_keeps_an_attack_while_nobody_is_close(play):
    assert play("early_with_laziness")[0] == []


@pytest.mark.parametrize("windows", ["holders", "everyone"])
def test_it_stops_the_winner_at_the_last_call(play, windows):
    picks, game = play("cleo_is_winning", windows=windows)
    assert picks[picks.index("laziness") + 1] == f"seat:{CLEO}"
    assert game.outcome is None


def test_it_plays_two_cards_when_one_would_not_stop_the_winner(play):
    picks, game = play("cleo_is_winning_easily")
    assert sorted(picks) == ["laziness", "no_swimsuit", f"seat:{CLEO}", f"seat:{CLEO}"]
    assert game.outcome is None


def test_it_plays_the_card_that_wins(play):
    picks, game = play("admiration_would_win")
    assert picks == ["admiration", f"seat:{CLEO}"]
    assert game.outcome.winners == (ANNA,)


def test_it_steers_onto_its_hobby(play):
    assert play("one_short_of_the_hobby")[0] == ["clear_direction", "1"]
