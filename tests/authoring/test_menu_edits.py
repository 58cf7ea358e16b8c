"""Edits by menu: what they write, what they leave alone, and what they refuse."""

import pytest
from support.menu_author import Author

import rulecore
from rulecore import UsageError
from rulecore.api.analysis.menus import browsing, editing

SMALL = """\
game "Small"
  players 2

setting goal "Points to win" = (2 + 3) * 2 from 1 to 99  # enough
setting purse = 0
enum mood: glad, sad
type item
  price: number
  moods: list of mood = []
  text = "Costs {item.price}."

item hat "Hat"
  price = 5

deck pack "Pack"
card ace "Ace" in pack x2
  text "Reach {goal} points, or \\{not}."
card king "King" in pack
card jack "Jack" in pack
  text "Gain 2 points, and a friend 10."
  effect
    # Both at once.
    gain(me, 2)
    gain(left_of(me), 10)
rule no_aces forbids ace

state points per player = 0
event gain(player, amount: number)
  says "{player} is about to gain {amount} point{plural(amount)}."
  effect
    player.points += amount

procedure main
  tie("Over.")
"""
ON_SMALL = "extends small\n"


@pytest.fixture
def author(tmp_path):
    (tmp_path / "small.rules").write_text(SMALL)
    return lambda text: Author(tmp_path, text)


def field_of(author, name, field):
    return next(x for x in browsing.details(author.own, name)["fields"] if x["name"] == field)


def marks(author):
    things = (x for each in browsing.contents(author.own)["sections"] for x in each["things"])
    return {thing["id"]: thing["mark"] for thing in things if thing["mark"]}


def test_changes_read_like_a_bundled_variant_and_are_marked(author):
    start = ON_SMALL + 'variant "Mine"\n'
    scenario = '\nscenario "It starts" with anna, ben\n  expect anna.points == 0\n'
    mine = author(start + scenario)
    mine.do(editing.change, "hat", "price", "50.000")
    mine.do(editing.change, "purse", "", "80,000")
    mine.do(editing.change, "goal", "", 15)
    mine.do(editing.change, "hat", "moods", ["sad"])
    mine.do(editing.change, "ace", "copies", "4")
    changes = (
        "\nset purse = 80_000\nset goal = 15\n"
        "\nchange hat\n  price = 50_000\n  moods = [sad]\n"
        "\nchange ace\n  copies = 4\n"
    )
    assert mine.text == start + changes + scenario
    assert marks(mine) == {"hat": "changed", "ace": "changed"}
    price = field_of(mine, "hat", "price")
    assert (price["value"], price["was"], price["can_put_back"]) == (50_000, "5", True)


@pytest.mark.parametrize(
    "text",
    [
        ON_SMALL,
        "extends small",
        "\ufeff# Mine\r\nextends   small  # the game\r\n\r\n\r\n# The end\r\n",
        'extends small\nchange king\n\ticon = "e\u0301"  # odd\n\t# last\n\n\n# Notes',
        '  extends small\n  change hat\n      icon = "x"\n',
    ],
)
def test_putting_everything_back_gives_the_very_same_text(author, text):
    mine = author(text)
    mine.do(editing.change, "goal", "", 8)
    mine.do(editing.change, "goal", "", 7)
    mine.do(editing.change, "hat", "moods", ["sad", "glad"])
    mine.do(editing.change, "king", "text", "Long words. " * 20)
    mine.do(editing.change, "king", "copies", 3)
    mine.remove("ace")
    assert "\r\n" not in text or "\n" not in mine.text.replace("\r\n", "")
    assert field_of(mine, "king", "text")["value"] == "Long words. " * 20
    mine.do(editing.put_back, "ace")
    mine.do(editing.change, "king", "copies", 1)
    mine.do(editing.put_back, "king", "text")
    mine.do(editing.change, "hat", "moods", [])
    mine.do(editing.put_back, "goal")
    assert mine.text == text


def test_a_rewritten_line_keeps_its_spacing_and_comment(author):
    mine = author(ON_SMALL + "set goal   =  ((previous) + 1) * (2)  # ours\n")
    mine.do(editing.change, "goal", "", 30)
    assert mine.text == ON_SMALL + "set goal   =  30  # ours\n"
    mine.do(editing.put_back, "goal")
    assert mine.text == ON_SMALL + "# ours\n"


def test_what_the_file_declares_is_edited_in_place(author):
    mine = author(SMALL)
    for edit in [
        ("goal", "", 12),
        ("ace", "copies", 3),
        ("ace", "name", "One"),
        ("hat", "price", 6),
    ]:
        mine.do(editing.change, *edit)
    mine.do(editing.change, "king", "icon", "♚")
    mine.do(editing.change, "glad", "name", "Glad")
    assert mine.text == (
        SMALL.replace("(2 + 3) * 2", "12")
        .replace('"Ace" in pack x2', '"One" in pack x3')
        .replace("price = 5", "price = 6")
        .replace('"King" in pack\n', '"King" in pack\n  icon = "♚"\n')
        + '\nchange glad\n  name = "Glad"\n'
    )
    assert mine.remove("ace") == ["the rule “No aces”"]
    assert "ace" not in mine.text


@pytest.mark.parametrize("typed", ['Say "hi" \\ {me} }{', "{goal", 'a"\nrule x forbids king', "#1"])
def test_typed_text_stays_text(author, typed):
    mine = author(ON_SMALL)
    mine.do(editing.change, "king", "text", typed)
    mine.do(editing.describe, "text", typed)
    mine.do(editing.describe, "title", typed)
    described = rulecore.load(mine.path).describe()
    variant, wanted = described["variants"][0], typed.replace("\n", " ")
    assert (
        described["decks"][0]["cards"][1]["text"] == variant["title"] == variant["text"] == wanted
    )


def test_holes_survive_the_editing_of_their_text(author):
    mine = author(ON_SMALL + "set goal = 42\n")
    assert field_of(mine, "ace", "text")["value"] == "Reach {goal} points, or {not}."
    mine.do(editing.change, "ace", "text", "Get {goal}, or {not}!")
    mine.do(editing.change, "hat", "text", field_of(mine, "hat", "text")["value"] + " Cheap.")
    described = rulecore.load(mine.path).describe()
    assert described["decks"][0]["cards"][0]["text"] == "Get 42, or {not}!"
    assert described["types"]["item"][0]["text"] == "Costs 5. Cheap."


def test_a_number_in_an_effect_is_changed_with_the_text_that_states_it(author):
    mine = author(ON_SMALL)
    assert field_of(mine, "jack", "#0")["label"] == "You gain … points"
    mine.do(editing.change, "jack", "#0", "1,000")
    mine.do(editing.change, "jack", "#1", 3)
    assert mine.text == ON_SMALL + (
        '\nchange jack\n  text "Gain 1,000 points, and a friend 3."\n'
        "  effect\n    # Both at once.\n    gain(me, 1_000)\n    gain(left_of(me), 3)\n"
    )
    assert field_of(mine, "jack", "#1")["was"] == "10"
    mine.do(editing.put_back, "jack", "#0")
    mine.do(editing.put_back, "jack", "#1")
    assert mine.text == ON_SMALL


def test_changes_to_the_workings_are_listed_too(author):
    code = "state gains = 0\nchange gain\n  effect\n    gains += 1\nfunction two = 2\n"
    assert marks(author(ON_SMALL + code)) == {"gains": "added", "gain": "changed", "two": "added"}


def test_one_card_of_a_whole_pack_can_be_changed(author):
    mine = author("extends hearts\n")
    assert field_of(mine, "c_hearts_12", "name")["value"] == "Q♥"
    mine.do(editing.change, "c_hearts_12", "name", "Queen")
    mine.do(editing.change, "c_clubs_3", "name", "Three")
    mine.do(editing.change, "c_hearts_12", "name", "Lady")
    assert marks(mine) == {"c_hearts_12": "changed", "c_clubs_3": "changed"}
    assert field_of(mine, "c_hearts_12", "name")["value"] == "Lady"
    mine.do(editing.put_back, "c_hearts_12")
    assert mine.text.endswith(
        '\nchange c\n  name = if card == c_clubs_3 then "Three" else previous\n'
    )


def test_a_removal_takes_along_the_rules_that_name_it_and_brings_them_back(author):
    mine = author(ON_SMALL)
    assert mine.remove("ace") == ["the rule “No aces”"]
    assert mine.text == ON_SMALL + "\nremove ace, no_aces\n"
    assert marks(mine) == {"ace": "removed", "no_aces": "removed"}
    with pytest.raises(UsageError, match="which has been removed"):
        mine.do(editing.put_back, "no_aces")
    mine.do(editing.put_back, "ace")
    assert mine.text == ON_SMALL


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (("goal", "", 100), "“Points to win” must be from 1 to 99, not 100."),
        (("goal", "", "1.5"), "“1.5” is not a whole number"),
        (("goal", "", " "), "needs a number"),
        (("hat", "price", "9" * 20), "Numbers go up to"),
        (("hat", "moods", ["glad\nremove hat"]), "not one of the choices"),
        (("king", "copies", -1), "fewer than 0"),
        (("hat", "weight", 1), "no `weight` to change"),
        (("coat", "price", 1), "no longer have"),
    ],
)
def test_a_wrong_value_is_refused_in_plain_words(author, edit, message):
    with pytest.raises(UsageError, match=message.replace("`", ".")):
        author(ON_SMALL).do(editing.change, *edit)


def test_what_the_game_needs_cannot_be_removed(author):
    with pytest.raises(UsageError, match="since the rules need it for “Rows” and “Diagonals”"):
        author("extends tic-tac-toe\n").remove("bottom_right")


def test_a_text_with_a_mistake_is_not_edited(author):
    with pytest.raises(UsageError, match="has a mistake"):
        author(ON_SMALL + "set gaol = 3\n").do(editing.change, "goal", "", 5)
