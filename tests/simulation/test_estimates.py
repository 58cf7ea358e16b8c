import random
from collections import Counter

import pytest

from rulecore.playtest.simulation.comparing import compare
from rulecore.playtest.simulation.estimates import (
    Mean,
    Median,
    Rate,
    Share,
    correlation,
    difference,
)
from rulecore.playtest.simulation.figures import Figure, Group
from rulecore.playtest.simulation.totals import MOST_VALUES, Pairing, Sums, Totals

KEY = ("section", "name", None)


def sums(pairs):
    totals = Totals()
    for x, y in pairs:
        totals.add(KEY, x, y)
    return Sums(*totals.sums[KEY])


def each(values):
    return sums((value, 1) for value in values)


def test_a_share_of_games_has_wilsons_interval():
    assert Share(each([1] * 81 + [0] * 182)).interval() == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert Share(each([0] * 20)).interval() == pytest.approx((0, 0.1611), abs=1e-4)


def test_a_mean_has_students_interval():
    assert Mean(each(range(1, 11))).interval() == pytest.approx((3.334, 7.666), abs=5e-3)
    assert Mean(each([7])).interval() is None


def test_huge_values_lose_no_precision():
    assert Mean(each([10**15, 10**15 + 2])).variance == 1


def test_seats_that_win_together_count_as_one_game():
    together = Share(sums([(4, 4)] * 50 + [(0, 4)] * 50))
    assert together.interval() == pytest.approx(Share(each([1, 0] * 50)).interval(), abs=1e-3)


def test_what_never_happened_may_still_happen():
    low, high = Rate(each([0] * 1_000)).interval()
    assert low == 0 and 0.003 < high < 0.004


def bursts(chance):
    return 10 * (chance.random() < 0.1)


def clustered(chance):
    seats = chance.randint(1, 5)
    return seats * (chance.random() < 0.3), seats


@pytest.mark.parametrize(
    ("truth", "estimate"),
    [
        (1, lambda chance: Rate(each(bursts(chance) for _ in range(100)))),
        (0.3, lambda chance: Share(sums(clustered(chance) for _ in range(100)))),
        (0.3, lambda chance: Mean(sums(clustered(chance) for _ in range(100)))),
        (500, lambda chance: Median(Counter(chance.randint(1, 999) for _ in range(100)))),
    ],
)
def test_intervals_hold_the_truth_about_95_times_in_100(truth, estimate):
    chance = random.Random(1)
    intervals = [estimate(chance).interval() for _ in range(1_000)]
    assert 925 <= sum(low <= truth <= high for low, high in intervals) <= 980


def paired(kind, games):
    """The interval of the difference between two sides, from each game's `(x, y)` on both."""
    pairing = Pairing()
    for base, variant in games:
        pairing.add({KEY: base}, {KEY: variant})
    before, after = (kind(sums(side), KEY) for side in zip(*games, strict=True))
    return difference(before, after, correlation(before, after, pairing))


def test_paired_means_have_nearly_the_paired_t_interval():
    games = [((n % 50, 1), (n % 50 + n % 7 * 10, 1)) for n in range(1_000)]
    gaps = Mean(each(after[0] - before[0] for before, after in games))
    assert paired(Mean, games) == pytest.approx(gaps.interval(), abs=0.01)


def test_sides_that_always_agreed_leave_room_for_a_rare_difference():
    low, high = paired(Share, [((n % 2, 1), (n % 2, 1)) for n in range(1_000)])
    assert -low == pytest.approx(high) and 0.002 < high < 0.004


@pytest.mark.parametrize("parting", [0.02, 0.3])
@pytest.mark.parametrize(
    ("kind", "game"), [(Share, clustered), (Rate, lambda chance: (bursts(chance), 1))]
)
def test_paired_intervals_hold_the_truth_however_seldom_the_games_part(kind, game, parting):
    chance, held = random.Random(5), 0
    for _ in range(300):
        bases = [game(chance) for _ in range(100)]
        games = [(base, game(chance) if chance.random() < parting else base) for base in bases]
        low, high = paired(kind, games)
        held += low <= 0 <= high
    assert held >= 280


def coins(chance, first=0.5):
    odds = [first] + [0.5] * 59
    heads = [sum(chance.random() < each for _ in range(200)) for each in odds]
    figures = [
        Figure(f"c{i}", "", Share(Sums(200, n, 200, n, n, 200))) for i, n in enumerate(heads)
    ]
    return [Group("coins", "Coins", "share", figures)]


def test_many_comparisons_of_the_same_thing_seldom_find_a_change():
    chance = random.Random(2)
    runs = [
        Counter(d.verdict for d in compare(coins(chance), coins(chance), Pairing()))
        for _ in range(100)
    ]
    assert sum(bool(run["changed"]) for run in runs) <= 9
    assert sum(bool(run["unsure"]) for run in runs) > 80


def test_a_real_change_is_found_among_many_comparisons():
    chance = random.Random(3)
    differences = compare(coins(chance), coins(chance, first=0.8), Pairing())
    assert [d.figure.id for d in differences if d.verdict == "changed"] == ["c0"]


def test_totals_stay_bounded_and_do_not_depend_on_the_order_of_merging():
    chance, batches = random.Random(4), [Totals() for _ in range(6)]
    for batch in batches:
        for _ in range(1_000):
            batch.add(("tallies", "name", chance.randrange(3_000)), 1)
            batch.add_to_spread(KEY, chance.randrange(10**8, 10**9))
    forwards, backwards = Totals(), Totals()
    for first, last in zip(batches, reversed(batches), strict=True):
        forwards, backwards = forwards.merged(first), backwards.merged(last)
    assert forwards == backwards
    assert len(forwards.sums) == MOST_VALUES and len(forwards.spreads[KEY]) <= 901
