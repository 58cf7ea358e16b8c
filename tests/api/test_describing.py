"""Option ids, which saves keep, and what a frontend needs to draw a game it has never seen."""

import pytest
from support import GAMES, VARIANTS
from support.api import DUEL, duel, play, rules_of, small_game

import rulecore

PARTS = """
    type colour
      _secret: number = 1
      heat: number = 2
    colour red "Red"
      text "Hot."
    colour blue "Blue"
    setting favourite = red
    deck chip "Chips"
      back = "a chip"
      _worth: number = 1
    card coin "Coin" in chip x4
    state weight per chip = 0
    zone table "Table" of chip
    zone box "Box" of chip
      seen by nobody
    zone purse "Purse" per player of chip
      seen by owner
"""
LAYOUT = """
    let me = players[0]
    draw(chip, table)
    draw(chip, me.purse)
    draw(chip, box)
    draw(chip, box)
"""


def asking(candidates, lines=""):
    return small_game(f'{LAYOUT}    {lines}\n    ask me for {candidates} "?"', PARTS).new_game(2)


@pytest.mark.parametrize(
    ("candidates", "ids"),
    [
        ("x from [-5, 15_000, -5]", "-5 15000"),
        ("optional x from players", "seat:0 seat:1 pass"),
        ("x from [true, false]", "yes no"),
        ("x from every colour", "red blue"),
        ("x from [table, me.purse, chip.discards]", "table purse:0 chip.discards"),
        ("x from [coin]", "coin"),
        ("x from every chip", "coin box#1 box#2 coin#2"),
    ],
)
def test_option_ids_are_spelt_as_documented(candidates, ids):
    game = asking(candidates)
    assert " ".join(game.pending[0].options) == ids
    assert all(each["label"] for each in game.view(0)["decision"]["options"])
    for option in game.pending[0].options:
        assert rulecore.restore(play(game.clone(), option).save()).pending[0].prompt == "Done?"


@pytest.mark.parametrize(
    ("candidates", "option", "label", "refers_to"),
    [
        ("x from players", "seat:1", "Player 2", {"kind": "player", "seat": 1}),
        ("x from [15_000]", "15000", "15,000", {"kind": "number", "value": 15_000}),
        ("x from [red]", "red", "Red", {"kind": "entry", "id": "red", "type": "colour"}),
        ("x from [me.purse]", "purse:0", "Purse (Player 1)", {"kind": "zone", "id": "purse:0"}),
        ("optional x from [1]", "pass", "Pass", None),
    ],
)
def test_an_option_says_what_it_refers_to(candidates, option, label, refers_to):
    described = asking(candidates).pending[0].describe(option)
    assert (described["label"], described["refers_to"]) == (label, refers_to)


def test_a_card_option_points_at_its_place_in_the_view():
    view = asking("x from every chip").view(0)
    zones = {zone["id"]: zone["cards"] for zone in view["zones"]}
    pointers = [option["refers_to"] for option in view["decision"]["options"]]
    assert [(each["zone"], each["index"]) for each in pointers] == [
        ("table", 0),
        ("box", 0),
        ("box", 1),
        ("purse:0", 0),
    ]
    for pointer in pointers:
        assert pointer["card"]["face"] == zones[pointer["zone"]][pointer["index"]]["face"]


def test_a_mark_shows_on_a_face_down_card_on_the_table():
    zones = asking("x from [1]", "box[1].weight = 7").view(1)["zones"]
    box = next(zone for zone in zones if zone["id"] == "box")
    assert [(card["face"], card["state"]["weight"]) for card in box["cards"]] == [
        (None, 0),
        (None, 7),
    ]


def test_a_target_decision_says_what_is_being_played_and_what_was_picked():
    game = play(duel("dud dud", "tax veto"), "small", "small", "tax", "seat:0")
    decision = game.view(1)["decision"]
    assert (decision["playing"]["id"], decision["chosen"]) == ("tax", ["Player 1"])


def test_the_stack_builds_up_oldest_first():
    game = play(duel("veto dud", "snatch veto"), "small", "snatch", "veto")
    stack = game.view(None)["stack"]
    assert [(each["event"], each["cause"]) for each in stack] == [
        ("prize", None),
        ("snatch", "prize"),
        ("veto", "snatch"),
    ]
    assert (stack[0]["fields"], stack[0]["answerable"]) == ({"player": 0, "amount": 1}, True)
    assert game.pending[0].describe("veto")["timing"] == "answer"


def test_each_item_of_a_list_is_a_part_of_its_sentence():
    (entry,) = small_game('log "{players} win."', players=3).new_game(3).log(None)
    assert entry["text"] == "Player 1, Player 2 and Player 3 win."
    assert [part["refers_to"]["seat"] for part in entry["parts"] if part["refers_to"]] == [0, 1, 2]


def test_a_description_has_settings_entries_and_cards_but_no_private_fields():
    description = asking("x from [1]").rules.describe()
    assert description["settings"][0]["choices"] == ["red", "blue"]
    assert description["types"]["colour"][0]["fields"] == {"heat": 2}
    (coin,) = description["decks"][0]["cards"]
    assert (coin["name"], coin["copies"], coin["fields"]) == ("Coin", 4, {})
    assert rules_of(DUEL).describe()["players"] == [2, 3]


def test_the_catalog_lists_every_bundled_game_with_its_variants():
    catalog = rulecore.catalog()
    assert sorted(game["name"] for game in catalog) == sorted(GAMES)
    assert sorted(each["name"] for game in catalog for each in game["variants"]) == sorted(VARIANTS)
