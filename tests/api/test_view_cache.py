"""A view is the same whether its parts were kept from earlier views or made afresh."""

import random

import pytest

import rulecore
from rulecore.engine import view_cache


def scribble(data):
    for part in data.values() if isinstance(data, dict) else data:
        if isinstance(part, dict | list):
            scribble(part)
    data.clear()


@pytest.mark.parametrize(
    ("name", "players", "language"),
    [
        ("danger-game", 3, None),
        ("danger-game", 2, "is"),
        ("kuhn-poker", 2, None),
        ("hearts", 4, None),
        ("reversi", 2, None),
        ("werewolf", 6, None),
    ],
)
def test_kept_parts_are_current_and_each_callers_own(name, players, language, monkeypatch):
    rules, chooser = rulecore.load(name, language=language), random.Random(0)
    games = [rules.new_game(players, seed=seed) for seed in range(2)]
    for turn in range(40):
        game = games[turn // 10 % 2]
        if game.outcome:
            continue
        decision = chooser.choice(game.pending)
        for seat in (decision.seat, None, turn % players):
            with monkeypatch.context() as patch:
                patch.setattr(view_cache, "part", lambda g, r, _, __, make, x: make(g, r, x))
                fresh = game.view(seat)
            for _ in ("may make a part", "finds it kept"):
                view = game.view(seat)
                assert view == fresh
                scribble(view)
        game.choose(decision.seat, chooser.choice(decision.options))
