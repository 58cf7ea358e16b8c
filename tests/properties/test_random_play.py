"""What must hold of every bundled game, however it is played."""

import os
import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import GAMES, advanced, bundled, play_randomly

import rulecore
from rulecore.api.inspection import broken_invariants

seeds = st.integers(0, 2**64 - 1)
modes = st.fixed_dictionaries(
    {
        "chance": st.sampled_from(["auto", "manual"]),
        "windows": st.sampled_from(["holders", "everyone"]),
    }
)


def table(data, name):
    rules = bundled(name)
    players = data.draw(st.sampled_from(rules.describe()["players"]))
    return rules.new_game(players, seed=data.draw(seeds), **data.draw(modes))


def everything(game):
    return [(game.view(seat), game.log(seat)) for seat in [None, *range(game.players)]]


@pytest.mark.parametrize("name", GAMES)
@settings(max_examples=8)
@given(data=st.data())
def test_no_invariant_breaks_and_cards_are_conserved(name, data):
    game = table(data, name)
    state = game._state
    zones = [slot for slot, zone in enumerate(state.program.zones) if zone]
    for _ in play_randomly(game, data.draw(seeds), 1500):
        assert broken_invariants(game) == []
        found = Counter((card, zone) for zone in zones for card in state.slots[zone])
        assert found == Counter(enumerate(state.where))


@pytest.mark.parametrize("name", GAMES)
@settings(max_examples=6)
@given(data=st.data())
def test_a_clone_and_a_restored_save_play_on_identically(name, data):
    game = advanced(table(data, name), data.draw(seeds), data.draw(st.integers(0, 200)))
    copies, seed = [game.clone(), rulecore.restore(game.save())], data.draw(seeds)
    expected = everything(advanced(game, seed, 300))
    for copy in copies:
        assert everything(advanced(copy, seed, 300)) == expected


@pytest.mark.parametrize("name", GAMES)
@settings(max_examples=6)
@given(data=st.data())
def test_the_fast_path_plays_the_game_that_its_choices_would(name, data):
    game = table(data, name)
    game.play_out(data.draw(seeds), limit=data.draw(st.integers(1, 400)))
    assert everything(rulecore.restore(game.save())) == everything(game)


@pytest.mark.parametrize("players", range(2, 7))
def test_random_danger_games_end_with_a_winner(players):
    rules = bundled("danger-game")
    for seed in range(100):
        assert rules.new_game(players, seed=seed).play_out(seed).winners


def test_a_seed_gives_the_same_game_under_any_hash_seed():
    script = (
        "import rulecore\n"
        "for name in ('course-of-life', 'dangerous'):\n"
        "    game = rulecore.load(name).new_game(4, seed=5)\n"
        "    game.play_out(5)\n"
        "    print(ascii((game.log(0), game.view(1), game.save())))\n"
    )
    outputs = {
        subprocess.run(
            [sys.executable, "-c", script],
            env={**os.environ, "PYTHONHASHSEED": hash_seed},
            capture_output=True,
            check=True,
        ).stdout
        for hash_seed in ("0", "1", "4242")
    }
    assert len(outputs) == 1
