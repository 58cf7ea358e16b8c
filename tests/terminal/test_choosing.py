import pytest
from support import bundled
from support.terminal import typing

import rulecore
from rulecore.frontends.shared.pacing import passes_unasked

WINDOWS = """
    game "Windows"
      players 1
    state spent: list of number = []
    event tick(n: number)
      says "Tick {n}."
      window players
      stop when event.n == 3
    action boost "Boost"
      anytime when event is tick
      target size from [10, 20] "How much?"
      effect
        spent += size
    action parry "Parry"
      answers tick when event.n == 2
      effect
        cancel event
    procedure main
      for n in 1 to 5
        tick(n)
      end_game(nobody, [0], "Done.")
"""


@pytest.fixture
def windows(write):
    return rulecore.load(write(WINDOWS)).new_game(1)


@pytest.fixture
def asking(write):
    def start(question, extra=""):
        source = (
            f'game "Ask"\n  players 1\n{extra}\nprocedure main\n  ask players[0] for {question}\n'
        )
        return rulecore.load(write(source + '  end_game(nobody, [0], "{x}")\n')).new_game(1)

    return start


def ticks(screens):
    return [n for screen in screens for n in range(1, 6) if f"Tick {n}. Will you" in screen]


def test_only_answers_and_the_rulesets_stops_are_asked(windows):
    game, screens = typing(windows, "0", "pass")
    assert ticks(screens) == [2, 3]
    assert game.outcome


def test_w_stops_at_every_window_until_it_is_typed_again(windows):
    game, screens = typing(windows, "w", "0", "0", "w", "0")
    assert ticks(screens) == [2, 2, 3, 4, 4]
    assert game.outcome


def test_a_target_is_never_passed_over(windows):
    assert passes_unasked(windows.pending[0])
    windows.choose(0, "boost")
    assert not passes_unasked(windows.pending[0])


def test_a_card_can_be_taken_back_until_it_has_its_target(windows):
    game, screens = typing(windows, "boost", "u", "boost", "20", "u")
    assert ["How much?" in screen for screen in screens[:4]] == [False, True, False, True]
    assert "no half-made choice" in screens[-1]
    assert game.view(0)["state"]["spent"] == [20]


@pytest.mark.parametrize(
    "line", ["", "0", "10", "-1", "1.5", "²", "x", "9" * 400, "\x1b[A", "? 77"]
)
def test_wrong_input_asks_again(line):
    game, screens = typing(bundled("tic-tac-toe").new_game(2), line)
    assert len(game.pending[0].options) == 9
    assert len(screens) == 2
    assert screens[1] != screens[0]


def test_a_name_picks_or_narrows():
    game, screens = typing(bundled("tic-tac-toe").new_game(2), "Bot", "bottom R", "top", humans=2)
    assert "3 options match" in screens[1]
    assert "centre" not in screens[1]
    owners = game.view(None)["state"]["owner"]
    assert (owners["bottom_right"], owners["top"]) == (0, 1)


@pytest.mark.parametrize(
    ("typed", "chosen"), [("12,000", "12,000"), ("0", "0"), ("3000", "3,000"), ("pass", "nothing")]
)
def test_a_range_is_one_line_and_takes_the_number_itself(asking, typed, chosen):
    game, screens = typing(asking('optional x from 0 to 900_000 step 1_000 "Bid?"'), "1", typed)
    assert "From 0 to 900,000, in steps of 1,000" in screens[0]
    assert game.outcome.reason == chosen


def test_a_long_list_is_set_in_columns_and_then_in_pages(asking):
    def enum(count):
        return "enum spot: " + ", ".join(f"a_rather_long_name_{n}" for n in range(count))

    _, screens = typing(asking('x from every spot "Where?"', enum(44)))
    assert all(f"{n}) " in screens[0] for n in range(1, 45))
    game, screens = typing(asking('x from every spot "Where?"', enum(100)), "m", "m", "100")
    assert all(f" {n}) " in "".join(screens) for n in range(1, 101))
    assert game.outcome.reason == "a rather long name 99"


def test_hot_seat_covers_each_hand_until_its_owner_is_alone():
    game = bundled("kuhn-poker").new_game(2, seed=1)
    first, second = (
        next(
            card["name"]
            for zone in game.view(seat)["zones"]
            for card in zone["cards"]
            if card["face"]
        )
        for seat in (0, 1)
    )
    _, screens = typing(game, "", "1", "", humans=2)
    # A card's text names the other cards.
    for card in game.rules.describe()["decks"][0]["cards"]:
        screens = [screen.replace(card["text"], "") for screen in screens]
    assert [(first in screen, second in screen) for screen in screens] == [
        (False, False),
        (True, False),
        (False, False),
        (False, True),
    ]
    assert "Player 2 alone" in screens[2]


def test_hot_seat_keeps_sealed_picks_apart(write):
    source = """
        game "Sealed"
          players 2
        enum sign: rock, paper, scissors
        state picks per player: list of sign = []
        procedure main
          for player in players together
            ask player for 2 pair from every sign "Two?"
            player.picks = pair
          end_game(nobody, [0, 0], "Done.")
    """
    game = rulecore.load(write(source)).new_game(2)
    game, screens = typing(game, "", "rock", "paper", "", "scissors", "rock", humans=2)
    assert "So far: rock" in screens[2]
    assert "Player 2 alone" in screens[3]
    assert "rock" not in screens[3]
    assert "So far" not in screens[4]
    assert game.view(None)["state"]["picks"] == [["rock", "paper"], ["scissors", "rock"]]


def test_a_game_with_real_dice_asks_for_them():
    game, _ = typing(bundled("pig").new_game(2, chance="manual"), "roll", "5")
    assert "5" in game.log(0)[-1]["text"]
