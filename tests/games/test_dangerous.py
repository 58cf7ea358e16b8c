"""Whole games of Dangerous, audited from outside by what the seats are shown."""

from collections import Counter

import pytest
from support import bundled, play_randomly

import rulecore


def zones(view):
    return {zone["id"]: zone["cards"] for zone in view["zones"]}


def events(game, name):
    return [entry["fields"] for entry in game.log(None) if entry["event"] == name]


def worth(tile, pair, stake):
    suits, values = ([card["fields"][name] for card in pair] for name in ("suit", "value"))
    if prophecy := tile["fields"]["foretells"]:
        return sum(v if suit == prophecy else -v for suit, v in zip(suits, values, strict=True))
    return stake * sum(values) * (1 if values[0] == values[1] and suits[0] != suits[1] else -1)


@pytest.mark.parametrize("doubled", [False, True])
@pytest.mark.parametrize(("players", "tiles"), [(2, 3), (3, 3), (4, 4)])
def test_totals_follow_from_the_tiles_and_the_pairs_shown(players, tiles, doubled):
    rules = rulecore.load("dangerous", settings={"doubled": doubled})
    for seed in range(5):
        game = rules.new_game(players, seed=seed)
        outcome = game.play_out(seed)
        truths, pairs = events(game, "come_true"), events(game, "score_pair")
        assert len(truths) == players * tiles
        totals = [0] * players
        for place, shown in enumerate(pairs):
            tile = truths[place // players]["truth"]
            totals[shown["player"]] += worth(tile, shown["pair"], 2 if doubled else 1)
        assert list(outcome.scores) == totals
        assert list(outcome.winners) == [s for s in range(players) if totals[s] == max(totals)]
        drafted = Counter((e["player"], e["card"]["face"]) for e in events(game, "take_card"))
        assert drafted == Counter((e["player"], c["face"]) for e in pairs for c in e["pair"])
        assert drafted.total() == players * players * 2 * tiles


@pytest.mark.parametrize("players", [2, 3, 4])
def test_everyone_leads_twice_a_round_and_opens_one_round(players):
    game = bundled("dangerous").new_game(players, seed=players)
    game.play_out(0)
    leads = [each["player"] for each in events(game, "place_token")]
    assert leads == [
        (leads[0] + round + turn) % players
        for round in range(players)
        for turn in range(2 * players)
    ]


@pytest.mark.parametrize("players", [2, 4])
def test_a_seat_sees_a_hoax_exactly_while_its_token_is_there(players):
    for game in play_randomly(bundled("dangerous").new_game(players, seed=1), 1, decisions=120):
        for seat in (0, None):
            view = game.view(seat)
            cards = zones(view)
            for column, tokens in view["state"]["tokens"].items():
                for hoax in cards[f"hoax_tile:{column}"]:
                    assert (hoax["face"] is not None) == (seat in tokens)
            true_row = [c for id, zone in cards.items() if id.startswith("true") for c in zone]
            turned_up = [tile["face"] for tile in view["state"]["fulfilled"]]
            assert [tile["face"] for tile in true_row if tile["face"]] == turned_up


def test_a_sealed_pair_shows_nothing_until_the_last_is_chosen():
    game = bundled("dangerous").new_game(3, seed=2)
    next(each for each in play_randomly(game, 2) if len(each.pending) > 1)
    first, _, last = (decision.seat for decision in game.pending)
    before = game.view(last), game.log(last)
    for _ in range(2):
        game.choose(first, game.pending[0].options[0])
    assert first not in [decision.seat for decision in game.pending]
    assert (game.view(last), game.log(last)) == before


@pytest.mark.parametrize(
    "settings",
    [
        {"tokens_per_player": 1, "rounds": 1},
        {"tokens_per_player": 3, "tokens_per_tile": 3, "card_copies": 4},
        {"tokens_per_player": 4, "tokens_per_tile": 1, "card_copies": 1},
    ],
)
def test_other_settings_still_play_to_the_end(settings):
    rules = rulecore.load("dangerous", settings=settings)
    assert all(rules.new_game(players, seed=3).play_out(3).winners for players in (2, 3, 4))
