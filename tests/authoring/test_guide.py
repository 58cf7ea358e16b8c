import pytest
from support import GAMES, bundled

import rulecore


def guide(rules):
    return {each["name"]: each["text"] for each in rules.describe()["types"]["guide"]}


@pytest.mark.parametrize("name", GAMES)
def test_a_bundled_game_opens_with_its_goal_and_every_card_has_a_text(name):
    game = bundled(name).describe()
    assert game["types"]["guide"][0]["name"] == "The goal"
    assert all(card["text"] for deck in game["decks"] for card in deck["cards"])


def test_every_component_of_danger_game_has_a_text():
    types = bundled("danger-game").describe()["types"]
    assert {name for name, rows in types.items() if not all(row["text"] for row in rows)} == {
        "origin",
        "reason",
        "way",
    }
    assert types["intoxicant"][0]["text"] == (
        "Locks away 1 brain cell. A moon costs 1 point and 5,000 kr."
    )


def test_a_variant_fills_the_holes_and_adds_a_section(write):
    path = write('extends pig\nset goal = 50\nguide oink "Oink" after guide_goal\n  text "Say it."')
    assert rulecore.lint(path) == []
    sections = guide(rulecore.load(path))
    assert list(sections) == ["The goal", "Oink", "Your turn"]
    assert sections["The goal"] == "Be the first to bank 50 points."


def test_a_section_goes_when_a_variant_removes_what_it_quotes(write):
    path = write('extends pig\nremove goal, target\nreplace procedure main\n  tie("")\nremove bank')
    path.write_text(path.read_text() + "\nreplace procedure pass_the_die\n  at_risk = 0\n")
    assert list(guide(rulecore.load(path))) == ["Your turn"]


def test_a_variant_may_have_its_own_type_called_guide(write):
    path = write('extends pig\ntype guide\n  fee: number\nguide sherpa "Sherpa"\n  fee = 2')
    assert list(guide(rulecore.load(path))) == ["Sherpa"]
