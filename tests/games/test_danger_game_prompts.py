"""What Danger Game tells a player, and where it asks a table to stop."""

import pytest

import rulecore
from rulecore.frontends.shared.pacing import passes_unasked

POSITION = """
extends danger-game
{more}
replace procedure setup
  scenario_setup()
  players[0].money = {money}
  fetch({card}, players[{holder}].hand)
replace procedure main
  {start}
  tie("Over.")
"""


def decision(card, start, *, money=50_000, holder=0, more=""):
    text = POSITION.format(card=card, start=start, money=money, holder=holder, more=more)
    game = rulecore.load("mine.rules", files={"mine.rules": text}).new_game(2, seed=1)
    return game, game.pending[0]


@pytest.mark.parametrize(
    ("card", "holder", "money", "stops"),
    [
        ("generous_friend", 0, 15_000, True),
        ("generous_friend", 0, 14_000, False),
        ("generous_friend", 0, 30_000, False),
        ("robbery", 1, 30_000, True),
        ("robbery", 1, 50_000, False),
    ],
)
def test_a_table_stops_at_a_shop_only_for_a_card_that_would_decide_the_sale(
    card, holder, money, stops
):
    _, asked = decision(card, "jump(players[0], suit_shop, by_card)", money=money, holder=holder)
    assert card in asked.options
    assert passes_unasked(asked) is not stops


def test_a_stop_never_lets_a_card_be_played_where_it_could_not():
    limit = "change generous_friend\n  anytime when event is between_turns"
    start = "jump(players[0], suit_shop, by_card)\n  turn(players[0])"
    _, asked = decision("generous_friend", start, money=15_000, more=limit)
    assert asked.options == ("roll",)


@pytest.mark.parametrize(
    ("start", "prompt", "labels"),
    [
        (
            "roll(players[0], [3, 5])",
            "move 8, to Vörður.",
            ["One more, to Computer", "One less, to Jigsaws"],
        ),
        (
            "players[0].trip = black_ring\n  roll(players[0], [6])",
            "move 6, to Moon.",
            ["One more, out of the black ring", "One less, to Toxin"],
        ),
    ],
)
def test_a_roll_says_where_it_would_land(start, prompt, labels):
    game, asked = decision("clear_direction", start)
    assert asked.prompt.endswith(prompt)
    game.choose(0, "clear_direction")
    asked = game.pending[0]
    assert [asked.describe(option)["label"] for option in asked.options] == labels


@pytest.mark.parametrize(
    ("price", "shown"),
    [
        ("item.price * 2", ["60,000 kr"]),
        ("item.price + player.seat", ["Player 1 30,000 kr", "Player 2 30,001 kr"]),
    ],
)
def test_a_shop_shows_a_price_that_a_variant_has_changed(price, shown):
    more = f"replace function price_for(player, item) = {price}"
    game, _ = decision("sale", "turn(players[0])", more=more)
    (prices,) = (each for each in game.view(0)["displays"] if each["label"] == "Price now")
    assert prices["value"]["suit_shop"] == shown
