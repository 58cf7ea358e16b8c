import re
from html.parser import HTMLParser

import pytest
from support import GAMES, bundled, run

GAME = """
    game "Pond"
      players 2 to 3

    include "std/tracks.rules"

    setting prize "Prize" = 5
    setting laps "Laps" = player_count

    track pond
    change type square
      track = pond
      toll: number = 0

    square jetty "Jetty"
    square reeds "Reeds"
      toll = 2
    square rocks "Rocks"

    deck luck "Luck"

    card fish "Fish" in luck x2
      text "Gain {prize}."
    card boot "Boot" in luck
    card duck "Duck" in luck
      effect
        log "Quack."

    event splash(player)
    rule calm "No splashing" forbids splash

    display water as track = pond.squares

    procedure main
      tie("Over.")
"""


class Page(HTMLParser):
    """The text of every element, with its tag and attributes."""

    def __init__(self, *arguments):
        super().__init__()
        self.elements, self._open = [], []
        result = run("rulebook", *arguments)
        assert result.exit_code == 0, result.output
        self.html = result.stdout
        self.feed(self.html)

    def handle_starttag(self, tag, attributes):
        self.elements.append({"tag": tag, "words": [], **dict(attributes)})
        if tag != "meta":
            self._open.append(self.elements[-1])

    def handle_endtag(self, tag):
        assert self._open.pop()["tag"] == tag

    def handle_data(self, data):
        for element in self._open:
            element["words"] += data.split()

    def texts(self, selector):
        tag, *classes = selector.split(".")
        return [
            " ".join(element["words"])
            for element in self.elements
            if tag in ("", element["tag"]) and set(classes) <= set(element.get("class", "").split())
        ]


@pytest.fixture
def varied(write):
    def page(*variants, settings=()):
        files = [write(f"extends test\n{text}\n", f"v{n}.rules") for n, text in enumerate(variants)]
        return Page(write(GAME), *(part for file in files for part in ("--with", file)), *settings)

    return page


@pytest.mark.parametrize("name", GAMES)
def test_a_game_shows_all_its_settings_and_cards_and_no_marks(name):
    page, game = Page(name), bundled(name).describe()
    assert page.texts("h1") == [game["title"]]
    assert page.texts("code") == [setting["name"] for setting in game["settings"]]
    cards = [card for deck in game["decks"] for card in deck["cards"]]
    for shown, card in zip(page.texts(".card"), cards, strict=True):
        assert card["name"] in shown
        assert card["text"] in shown
    assert page.texts(".badge") == []
    assert not re.search(r'<script|src=|href="[^#]|url\(|@import', page.html)


def test_every_square_is_drawn_once():
    squares = bundled("danger-game", "casino-and-rehab").describe()["types"]["square"]
    page = Page("casino-and-rehab")
    assert len(page.texts(".square")) == len(squares)
    assert any("Casino" in text for text in page.texts(".square.added"))


@pytest.mark.parametrize("count", [1, 2, 4, 7, 8, 9, 10, 11, 32, 45])
def test_a_loop_of_any_length_has_each_square_beside_the_last(write, count):
    squares = "".join(f"    square s{n}\n" for n in range(count))
    game = re.sub(r"    square jetty.*?Rocks\"\n", squares, GAME, flags=re.DOTALL)
    elements = Page(write(game)).elements
    areas = [e["style"].split(":")[1] for e in elements if e.get("class") == "square"]
    places = [tuple(map(int, area.split("/")[:2])) for area in areas]
    assert len(set(places)) == count
    for here, there in zip(places, places[1:], strict=False):  # noqa: RUF007
        assert here[0] == there[0] or here[1] == there[1]


def test_a_value_that_depends_on_the_players_is_given_for_each(varied):
    assert varied().texts("dd") == ["5", "2 with 2 players; 3 with 3 players"]


def test_fewer_player_counts_change_no_value(varied):
    assert varied('variant "Three"\n  players 3').texts("del") == ["struck out"]


def test_a_setting_marks_itself_and_the_texts_that_quote_it(varied):
    page = varied(settings=["--set", "prize=9"])
    assert page.texts("ins") == ["9", "Gain 9."]
    assert page.texts("del")[1:] == ["5", "Gain 5."]


def test_additions_changes_and_removals_are_marked(varied):
    page = varied(
        'card eel "Eel" in luck x4\nremove boot, rocks, calm\nchange reeds\n  toll = 3\n'
        'square isle "Isle" after jetty'
    )
    assert page.texts(".card.added") == ["Eel added ×4"]
    assert page.texts(".card.removed") == ["Boot removed ×1"]
    assert page.texts(".square") == ["1 Jetty", "2 Isle added", "3 Reeds changed"]
    assert page.texts("tr.changed") == ["Reeds changed 2 3"]
    assert page.texts("li.removed") == ["Rocks removed", "No splashing removed"]
    assert "4 cards 7 cards" in page.texts("p.note")


def test_a_deck_that_is_removed_is_still_shown(varied):
    assert len(varied("remove fish, boot, duck, luck").texts(".card.removed")) == 3


def test_a_changed_effect_is_marked_and_quoted_though_its_text_is_the_same(varied):
    page = varied('change duck\n  effect\n    log "Honk."\n\n# Another.\nstate wet = 0')
    assert page.texts(".card.changed") == ["Duck changed ×1"]
    assert page.texts("pre") == ['change duck effect log "Honk."', "state wet = 0"]


def test_only_the_edits_still_in_force_are_quoted(varied):
    page = varied(
        'change duck\n  effect\n    log "Lost."',
        'overrides v0\nchange duck\n  effect\n    log "Won."',
        "change duck\n  effect\n    previous()",
    )
    assert page.texts("pre") == ['change duck effect log "Won."', "change duck effect previous()"]


def test_a_rulesets_words_stay_text(varied):
    words = '</style></title><script>alert(1)</script>\\" onclick=\\"x \x1b\u202e'
    page = varied(
        f'variant "{words}"\n  text "{words}"\n'
        f'square trap "{words}"\n  text "{words}"\n  icon = "{words}"\n'
        '  tint = "#fff;background:url(x)"\n'
        f'# {words}\nrule loud "{words}" after splash\n  log "{words}"'
    )
    assert "<script>alert(1)</script>" in page.texts(".square.added")[0]
    assert not any(e["tag"] == "script" or "onclick" in e for e in page.elements)
    assert not re.search("url\\(|\x1b|\u202e", page.html)


def test_the_rulebook_opens_with_how_to_play_and_ends_with_source():
    page = Page("course-of-life", "--set", "target_points=20")
    headings = page.texts("h2")
    assert headings[:2] == ["How to play", "What is different tonight"]
    assert headings[-1] == "Appendix: the variants' source"
    assert "Be the first to have 20 points" in page.texts(".guide")[0]
    assert not any("Your turn" in table for table in page.texts(".table"))
    assert "Locks away 3 brain cells" in page.html
    assert "Points needed to win: 20, instead of 25." in page.texts("li")
    assert "What is different tonight" not in Page("pig").texts("h2")


def test_what_is_different_is_said_in_words(varied):
    page = varied(
        'set prize = 9\nremove boot, calm\ncard eel "Eel" in luck x4\n  text "Slip away."\n'
        'change reeds\n  name = "Rushes"\n  toll = 3\nchange fish\n  copies = 1\n'
        'change duck\n  effect\n    log "Honk."\nreplace square jetty "Jetty" after rocks'
    )
    assert page.texts(".differences") == [
        "Prize: 9, instead of 5.",
        "No longer in force: No splashing.",
        "Fish comes in 1 copy instead of 2. It now reads: Gain 9. "
        "Duck works differently, as the appendix shows. "
        "Eel is new (×4). Slip away. Boot is left out.",
        "Reeds is called Rushes and has toll 3 instead of 2. The order is not the usual one.",
    ]


def test_sheets_hold_every_copy_of_every_card_nine_at_a_time():
    page, decks = Page("danger-game", "--cards"), bundled("danger-game").describe()["decks"]
    names = [
        card["name"] for deck in decks for card in deck["cards"] for _ in range(card["copies"])
    ]
    assert page.texts("h2") == names
    assert len(page.texts(".sheet")) == 10
    assert len(page.texts(".cut")) == 8 * 10


@pytest.mark.parametrize(
    ("variant", "names"),
    [
        ('card eel "Eel" in luck x2\nremove boot', ["Eel", "Eel"]),
        ("set prize = 9", ["Fish", "Fish"]),
        ("change fish\n  copies = 3", ["Fish"]),
        ("change fish\n  copies = 1", []),
    ],
)
def test_a_variants_sheets_hold_only_what_the_box_lacks(variant, names, varied):
    assert varied(variant, settings=["--cards"]).texts("h2") == names


def test_any_deck_or_type_can_be_printed_whole():
    page = Page("kind-deck", "--cards", "--only", "intoxicant")
    assert len(page.texts(".card")) == 3
    result = run("rulebook", "kind-deck", "--cards", "--only", "toxin")
    assert (result.exit_code, "`intoxicant`" in result.output) == (2, True)


def test_a_cards_words_stay_text_and_one_too_long_is_reported(varied):
    card = f'card eel "<b>" in luck\n  text "{"<script> " * 100}"\n  tint = "red;x:url(y)"'
    page = varied(card, settings=["--cards"])
    assert page.texts("h2") == ["<b>"]
    assert not re.search("<script|<b>|url\\(", page.html)
    assert "too long for a card" in page.texts(".advice")[0]


def test_the_page_goes_to_a_file_but_never_over_rules(write, tmp_path):
    game = write(GAME)
    assert run("rulebook", game, "--output", tmp_path / "pond.html").exit_code == 0
    assert (tmp_path / "pond.html").read_text(encoding="utf-8") == Page(game).html
    assert run("rulebook", game, "--output", game).exit_code == 2
    assert "Pond" in game.read_text()
    result = run("rulebook", game, "--output", tmp_path / "missing/pond.html")
    assert (result.exit_code, "cannot write" in result.output) == (1, True)


def test_a_broken_ruleset_leaves_an_earlier_page_alone(write):
    earlier = write("earlier", "pond.html")
    assert run("rulebook", write(GAME + "oops"), "--output", earlier).exit_code == 1
    assert earlier.read_text() == "earlier"
