"""The bundled variants, alone and together."""

from itertools import combinations

import pytest
from support import VARIANTS, bundled

import rulecore
from rulecore.diagnostics import Report
from rulecore.link.linker import link
from rulecore.link.loaders import DiskLoader

EXPANSIONS = ["course-of-life", "game-over", "happiness-over-money", "points-by-players"]
DANGER_VARIANTS = [
    variant["name"]
    for game in rulecore.catalog()
    if game["name"] == "danger-game"
    for variant in game["variants"]
]


def plays_at_every_count(rules, games=1):
    for players in rules.describe()["players"]:
        for seed in range(games):
            assert rules.new_game(players, seed=seed).play_out(seed).winners


@pytest.mark.parametrize("name", VARIANTS)
def test_a_variant_plays_at_every_count(name):
    plays_at_every_count(bundled(name), games=3)


@pytest.mark.parametrize(
    "chosen",
    [chosen for size in range(5) for chosen in combinations(EXPANSIONS, size)],
    ids="+".join,
)
def test_the_expansions_play_in_every_combination(chosen):
    plays_at_every_count(bundled("danger-game", *chosen))


def conflicts():
    addresses, found = DiskLoader().bundled(), {}
    for pair in combinations(DANGER_VARIANTS, 2):
        report = Report()
        link(DiskLoader(), [addresses[name] for name in pair], {}, report)
        if report.diagnostics:
            found[pair] = report.diagnostics
    return found


def test_every_pair_plays_or_is_refused_as_a_named_conflict():
    """Each pair that links is played inside some larger stack; tools/soak.py plays each alone."""
    refused = conflicts()
    assert ("points-by-players", "quick-game") in refused
    for pair, diagnostics in refused.items():
        for diagnostic in diagnostics:
            assert diagnostic.code == "variant-conflict"
            assert all(name in diagnostic.message for name in pair)
    untried = [pair for pair in combinations(DANGER_VARIANTS, 2) if pair not in refused]
    while untried:
        stack = set(untried[0])
        for name in [name for pair in untried for name in pair] + DANGER_VARIANTS:
            if not any(name in pair and set(pair) - {name} <= stack for pair in refused):
                stack.add(name)
        ordered = [name for name in DANGER_VARIANTS if name in stack]
        plays_at_every_count(rulecore.load("danger-game", variants=ordered))
        untried = [pair for pair in untried if not set(pair) <= stack]


@pytest.mark.parametrize("other", ["game-over", "happiness-over-money", "exact-start"])
@pytest.mark.parametrize("order", [list, reversed])
def test_partners_win_together_however_the_game_ends(other, order):
    variants, settings = [*order(["teams", other])], {"cell_limit": 3, "target_points": 60}
    rules = rulecore.load("danger-game", variants=variants, settings=settings)
    for seed in range(8):
        outcome = rules.new_game(4, seed=seed).play_out(seed)
        assert outcome.winners in ((0, 2), (1, 3), (0, 1, 2, 3))
        if other != "happiness-over-money":
            totals = [outcome.scores[seat] + outcome.scores[seat - 2] for seat in range(4)]
            assert totals[outcome.winners[0]] == max(totals)
