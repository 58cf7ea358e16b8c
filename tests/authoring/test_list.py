import pytest
from support import GAMES, VARIANTS, run

GAME = """
    game "Orchard \x1b[31m"
      players 2 to 3

    enum fruit: apple, pear
    setting goal "Fruit to win" = 1_000 * player_count from 1 to 9_000
    state basket per player and fruit = 0
    state _secret = 0

    deck weather
      strength: number = 1
      _worth: number = 0

    card storm in weather
      target victim from players
      effect
        pick(victim, apple)

    # Takes fruit from the tree.
    event pick(player, fruit, amount = goal / 2)
      effect
        player.basket[fruit] += amount

    rule no_pears "Pears are not ripe" forbids pick when event.fruit == pear

    function plural(amount: number) = amount > 1

    procedure main
      tie("Over.")
"""


def listed(*arguments):
    result = run("list", *arguments)
    assert result.exit_code == 0, result.output
    return " ".join(result.output.split())


def test_the_games_are_listed_with_their_players():
    output = listed()
    assert all(f" {game} " in output for game in GAMES)
    assert "Danger Game: 2 to 6 players" in output


def test_every_variant_is_listed_under_its_game_within_the_width():
    outputs = "".join(run("list", game).output for game in GAMES)
    assert all(f"\n  {variant} " in outputs for variant in VARIANTS)
    assert max(map(len, outputs.splitlines())) < 100


def test_names_are_shown_as_they_are_used(write):
    output = listed(write(GAME))
    for wanted in [
        "goal = 2_000 with 2 players; 3_000 with 3 players Fruit to win, from 1 to 9_000",
        "player.basket[fruit]: number",
        "pick(player, fruit, amount: number = goal / 2) Takes fruit from the tree.",
        "no_pears forbids pick Pears are not ripe",
        "deck weather, with strength: number storm(victim)",
        "fruit apple, pear",
        "left_of(player) gives player",
        "plural(amount: number) gives bool",
    ]:
        assert wanted in output
    for unwanted in ["_secret", "_worth", "plural(amount: number) gives text", "\x1b"]:
        assert unwanted not in output


def test_variants_and_settings_are_applied(write):
    variant = write("extends test\nremove no_pears\nstate rain = 0\n", "wet.rules")
    output = listed(write(GAME), "--with", variant, "--set", "goal=7")
    assert "goal = 7" in output
    assert "rain: number" in output
    assert "no_pears" not in output


@pytest.mark.parametrize(
    ("words", "kept", "dropped"),
    [("APPLE", "fruit apple", "pear"), ("events", "pick(", "basket"), ("zzz", "Nothing", "pick")],
)
def test_the_list_can_be_narrowed(write, words, kept, dropped):
    output = listed(write(GAME), "--only", words)
    assert kept in output
    assert dropped not in output


def test_bad_input_is_explained():
    assert run("list", "--with", "teams").exit_code == 2
    result = run("list", "danger-gaem")
    assert (result.exit_code, "did you mean `danger-game`" in result.output) == (1, True)
