import re

import pytest
from support import GAMES, bundled
from support.terminal import typing, watch_random_play

import rulecore
from rulecore.frontends.terminal.styled_text import tinted


def assert_fits(glass, width=80, height=24):
    assert len(glass.lines) < height
    assert max(line.cell_len for line in glass.lines) <= width


def words(text):
    return " ".join(text.split())


@pytest.mark.parametrize("name", GAMES)
def test_the_fullest_table_of_every_game_fits_80_by_24(name):
    rules = bundled(name)
    players = rules.describe()["players"][-1]

    def inspect(glass, game, decision):
        assert_fits(glass)
        if decision and len(decision.options) < 10:
            assert words(decision.prompt) in words(glass.text)
            for option in decision.options:
                assert decision.describe(option)["label"][:12] in glass.text

    assert watch_random_play(rules.new_game(players, seed=1), 1, inspect, questions=25)


def test_six_players_with_full_hands_see_board_standings_and_hand():
    rules = rulecore.load("danger-game", settings={"starting_cards": 5})

    def inspect(glass, game, decision):
        assert_fits(glass)
        if not decision or len(decision.options) > 3:
            return
        hand = next(zone for zone in game.view(0)["zones"] if zone["id"] == "hand:0")
        assert all(card["name"] in words(glass.text) for card in hand["cards"])
        assert re.findall(r"^[ ›]([1-6]) \D", glass.text, re.M) == list("123456")
        assert glass.text.splitlines()[1].startswith("🏁")
        if decision.options == ("roll",):
            assert all(card["text"][:20] in words(glass.text) for card in hand["cards"])

    assert len(watch_random_play(rules.new_game(6, seed=4), 4, inspect)) == 40


@pytest.mark.parametrize(("width", "height"), [(30, 8), (50, 16), (120, 50)])
@pytest.mark.parametrize("name", ["danger-game", "dangerous"])
def test_other_sizes_are_filled_but_never_overrun(name, width, height):
    def inspect(glass, game, decision):
        assert_fits(glass, width, height)

    game = bundled(name).new_game(4, seed=2)
    assert watch_random_play(game, 2, inspect, questions=10, width=width, height=height)


@pytest.mark.parametrize("encoding", ["ascii", "latin-1", "cp437"])
def test_a_terminal_without_unicode_gets_letters(encoding):
    game = bundled("danger-game").new_game(2, seed=1)
    _, screens = typing(game, "b", "q", "c", "q", "p", "", encoding=encoding)
    assert re.match(r"St12(\w\w ){20}", screens[0].splitlines()[1])
    assert re.search("V[oö]r[dð]ur", "".join(screens))
    assert "".join(screens).encode(encoding)


def test_a_seat_is_reminded_of_what_it_peeked_at():
    reminded = []

    def inspect(glass, game, decision):
        hoaxes = [zone for zone in game.view(0)["zones"] if zone["name"] == "hoax_tile"]
        known = [card["name"] for zone in hoaxes for card in zone["cards"] if card["face"]]
        if decision:
            row = next(line for line in glass.text.splitlines() if line.startswith("Hoax"))
            assert re.findall(r"(\S+) \(seen\)", row) == known
            reminded.extend(known)

    watch_random_play(bundled("dangerous").new_game(4, seed=1), 1, inspect, questions=14)
    assert reminded


def test_a_grid_shows_each_option_in_its_cell():
    _, screens = typing(bundled("tic-tac-toe").new_game(2), "5", humans=2)
    assert " 1 │ 2 │ 3\n 4 │ X │ 5\n 6 │ 7 │ 8" in screens[-1]


PLAIN = """
    game "Plain"
      players 2
    enum field: north, south
    record debt(lender: player, due: number)
    deck loot "Loot"
    card coin "Coin" in loot x3
    zone chest "Chest" of loot
    state pot = 1_500
    state crops per field = 2
    state herds per player and field = 3
    state owed: debt? = none
    state _secret = 777
    procedure main
      owed = debt(players[1], 40)
      draw(loot, chest)
      for n in 1 to 60
        log "Line {n} of the news."
      ask players[0] "Ready?"
        option go "Go"
          end_game(nobody, [0, 0], "Done.")
"""


def test_a_ruleset_without_hints_shows_all_its_public_state(write):
    _, screens = typing(rulecore.load(write(PLAIN)).new_game(2), "", "", "")
    for shown in ("Pot 1,500", "Crops: north 2 · south 2", "3, 3", "Player 2, 40", "Chest Coin"):
        assert shown in screens[-1]
    assert "777" not in screens[-1]


def test_news_too_long_for_the_table_is_told_first(write):
    _, screens = typing(rulecore.load(write(PLAIN)).new_game(2), "", "", "")
    assert re.findall(r"Line (\d+)", "".join(screens[:3])) == [str(n) for n in range(1, 61)]
    assert "Ready?" in screens[3]


def test_a_strangers_text_stays_text(write):
    source = """
        game "[red]T[/red] :smile:"
          players 1
        include "std/tracks.rules"
        track loop
        change type square
          track = loop
        table square from "squares.toml"
        display board as track = loop.squares
        procedure main
          ask players[0] for square from every square "Which?"
            end_game(nobody, [0], "Done.")
    """
    rows = r"""
        a = { name = "A\u001b[2J", icon = "\u001bc", tint = "red link x", text = "\u009b31m" }
        b = { name = "Bb", icon = "👨‍👩‍👧", tint = "#fff" }
        c = { name = "Cc", icon = "❤️" }
    """
    write(rows, "squares.toml")
    _, screens = typing(rulecore.load(write(source)).new_game(1), "b", "", "? 1")
    assert "[red]T[/red] :smile:" in screens[0]
    assert "A\ufffd Bb ❤" in screens[0]
    assert not re.search("[\x1b\x9b\u200d\ufe0f]", "".join(screens))


@pytest.mark.parametrize("tint", ["red link x", "#12345", "#fff\n", "", "#000", "#ffffff"])
def test_a_tint_that_is_no_colour_or_cannot_be_read_is_ignored(tint):
    assert tinted(tint) == ""
