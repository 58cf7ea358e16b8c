"""What the rulebook says or implies about the box, which any reconstruction of it must respect."""

import re
from collections import Counter
from itertools import pairwise

import pytest
from support import ROOT, bundled

import rulecore
from rulecore.api.loading import build
from rulecore.syntax import nodes as n

RING_KINDS = {"cell_square", "destiny_square", "double_destiny"}
BLACK_KINDS = {"moon", "toxin"}


@pytest.fixture(scope="module")
def described():
    return bundled("danger-game").describe()


@pytest.fixture(scope="module")
def box(described):
    return {
        name: {entry["id"]: entry["fields"] for entry in entries}
        for name, entries in described["types"].items()
    }


@pytest.fixture(scope="module")
def copies(described):
    return {
        deck["name"]: {card["face"]: card["copies"] for card in deck["cards"]}
        for deck in described["decks"]
    }


def squares_on(box, track):
    return [box["square"][name] for name in box["track"][track]["squares"]]


def kinds_on(box, track):
    return Counter(square["kind"] for square in squares_on(box, track))


def test_the_main_track_has_thirteen_of_the_eighteen_kinds_of_square(box):
    assert len(box["square_kind"]) == 18
    assert set(kinds_on(box, "main_track")) == set(box["square_kind"]) - RING_KINDS - BLACK_KINDS


def test_some_squares_are_unique_and_some_are_not(box):
    kinds = kinds_on(box, "main_track")
    for kind in ("start_square", "taxi", "mynto", "insurance", "bank", "aur"):
        assert kinds[kind] == 1, kind
    assert kinds["hospital"] >= 2
    assert kinds["incident_square"] >= 2


@pytest.mark.parametrize("field", ["item", "hobby"])
def test_everything_that_scores_has_a_square(box, field):
    assert {square[field] for square in squares_on(box, "main_track")} - {None} == set(box[field])


def test_an_arrow_comes_straight_after_some_hobby(box):
    kinds = [square["kind"] for square in squares_on(box, "main_track")]
    assert ("hobby_square", "arrow") in pairwise(kinds)


def test_the_financial_squares_are_grey(described):
    for kind in described["types"]["square_kind"]:
        if kind["id"] in ("insurance", "bank", "aur"):
            channels = bytes.fromhex(kind["tint"].removeprefix("#"))
            assert max(channels) - min(channels) < 24


def test_there_is_a_ring_for_each_of_three_colours_and_a_black_one(box):
    assert len(box["colour"]) == 3
    assert {"blue", "green"} < set(box["colour"])
    rings = {name: ring for name, ring in box["track"].items() if name != "main_track"}
    assert Counter(ring["colour"] for ring in rings.values()) == Counter([*box["colour"], None])
    for name, ring in rings.items():
        assert box["square"][ring["entrance"]]["kind"] == "arrow"
        assert set(kinds_on(box, name)) == (RING_KINDS if ring["colour"] else BLACK_KINDS)


def test_sixty_item_cards_go_round_six_players(box):
    assert len(box["item"]) == 10


def test_the_named_items_are_as_the_rulebook_says(box):
    items = box["item"]
    assert (items["suit"]["colour"], items["suit"]["points"][3]) == ("blue", 6)
    assert items["computer"]["colour"] == "green"
    assert "coffee_machine" in items
    prices = [item["price"] for item in items.values()]
    assert {20_000, 40_000} <= set(prices)
    assert items["car"]["price"] == max(prices)
    assert all(price / 2 % 5_000 == 0 for price in prices)


def test_more_cells_pay_more(box):
    for name, scorer in {**box["item"], **box["hobby"]}.items():
        points = scorer["points"]
        assert len(points) == 6, name
        assert points == sorted(points), name
        assert points[0] < points[-1], name
    assert any(5 in hobby["points"] for hobby in box["hobby"].values())


def test_six_characters_each_have_their_own_hobby_and_three_cells(box):
    characters = box["character"].values()
    assert len(characters) == 6
    assert sorted(character["hobby"] for character in characters) == sorted(box["hobby"])
    assert {len(character["cells"]) for character in characters} == {3}


def test_the_intoxicants_are_as_printed(box):
    costs = [(c["moon_points"], c["moon_money"], c["cells"]) for c in box["intoxicant"].values()]
    assert costs == [(1, 5_000, 1), (3, 15_000, 3), (6, 30_000, 6)]


def test_the_decks_are_the_size_of_the_printed_ones(copies):
    assert len(copies["destiny"]) == 23
    assert copies["destiny"]["i_dont_think_so"] >= 2
    assert sum(copies["destiny"].values()) == sum(copies["incident"].values()) == 44


def test_everything_says_whether_it_is_from_the_rulebook(described, box):
    cards = [card["fields"] for deck in described["decks"] for card in deck["cards"]]
    tables = ("square", "square_kind", "item", "hobby", "character", "intoxicant", "colour")
    for fields in (*cards, *(entry for table in tables for entry in box[table].values())):
        assert fields["origin"] in ("rulebook", "reconstructed")


def test_incidents_have_thirty_effects_that_differ_in_more_than_their_numbers_and_words():
    effects = {
        re.sub(r"value=\d+|pieces=\(.*?\)", "", repr(clause.body))
        for card in build("danger-game").linked.definitions.values()
        if isinstance(card, n.Composite) and card.word == "card" and card.of.text == "incident"
        for clause in card.clauses
        if clause.word == "effect"
    }
    assert len(effects) >= 30


def test_the_games_page_names_every_variant():
    page = (ROOT / "docs/danger-game.md").read_text(encoding="utf-8")
    game = next(game for game in rulecore.catalog() if game["name"] == "danger-game")
    assert [each["name"] for each in game["variants"] if f"`{each['name']}`" not in page] == []
