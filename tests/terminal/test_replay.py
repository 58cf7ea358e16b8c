import re

import pytest
from support import advanced, bundled, run

import rulecore

SOURCE = """\
game "Traced"
  players 2
deck pack "Pack"
card ace "Ace" in pack
card king "King" in pack
zone hand "Hand" per player of pack
  seen by owner
state money per player = 10
state wear per pack = 0
state _secret = 0
event pay(player, amount: number)
  effect
    player.money -= amount
    log "{player} pays {amount}."
rule half_price before pay
  event.amount = event.amount / 2
  if event.amount == 0
    cancel event
invariant solvent "Nobody owes" per player = player.money >= 0
procedure main
  for player in players
    let card = draw(pack, player.hand)
    if card != none
      card.wear = 70 + player.seat
      log "{player} draws {card}."
  _secret = 4321
  while true
    ask players[1] for sum from [0, 1, 8, 40] "How much?"
      pay(players[1], sum * sum / sum)
"""


@pytest.fixture
def save(write):
    def make(*choices):
        game = rulecore.load(write(SOURCE)).new_game(2, seed=1)
        for choice in choices:
            game.choose(1, choice)
        return write(game.save(), "game.save.toml")

    return make


def lines(*arguments):
    return [" ".join(line.split()) for line in run("replay", *arguments).output.splitlines()]


def test_replay_tells_the_log_and_the_result(tmp_path):
    game = bundled("danger-game").new_game(3, seed=1)
    game.play_out(1)
    path = tmp_path / "done.save.toml"
    path.write_text(game.save(), encoding="utf-8")
    for seat, flags in ((None, ()), (1, ("--seat", 1))):
        _, *story, result = run("replay", path, *flags).output.splitlines()
        assert story == [entry["text"] for entry in game.log(seat)]
        assert game.outcome.reason in result


def test_the_trace_names_the_rule_and_line_of_each_change(save):
    told = [re.sub(r"\S*test\.rules", "", line) for line in lines(save("8", "1"), "--trace")]
    assert told[told.index("> Player 2 chooses: 8") :] == [
        "> Player 2 chooses: 8",
        "pay.amount: 8 -> 4 :16 in half_price, during pay",
        "money (Player 2): 10 -> 6 :13 in pay",
        "Player 2 pays 4.",
        "> Player 2 chooses: 1",
        "pay.amount: 1 -> 0 :16 in half_price, during pay",
        "pay is cancelled :18 in half_price, during pay",
        "The game is not over.",
    ]
    assert "_secret: 0 -> 4,321 :26 in main" in told
    assert {line.split(":")[0] for line in told if "Pack -> Hand" in line} == {"Ace", "King"}


def test_a_seats_trace_has_nothing_that_is_hidden_from_it(save):
    told = "\n".join(
        re.sub(r"\S*test\.rules", "", line) for line in lines(save("8"), "--trace", "--seat", 0)
    )
    assert ("Ace" in told) != ("King" in told)
    assert "0 -> 70" in told
    assert "money (Player 2): 10 -> 6" in told
    for hidden in ("71", "4,321", "chooses", "pay.amount"):
        assert hidden not in told


def test_a_card_that_could_have_been_played_leaves_no_trace(write):
    rules = write("""
        extends danger-game
        replace procedure setup
          scenario_setup()
          fetch(laziness, players[1].hand)
    """)
    game = rulecore.load(rules).new_game(2, seed=1)
    assert game.pending[0].options == ("laziness", "pass")
    game.choose(1, "pass")
    told = "\n".join(lines(write(game.save(), "game.save.toml"), "--trace", "--seat", 0))
    assert "Destiny -> Hand (Player 2)" in told
    assert "laziness" not in told.lower() and "in play" not in told


@pytest.mark.parametrize("name", ["danger-game", "dangerous"])
def test_a_seats_trace_names_only_cards_that_its_views_or_log_did(name, tmp_path):
    game = bundled(name).new_game(4, seed=3)
    known = str(game.view(2))
    for step in range(12):
        known += str(advanced(game, step, 1).view(2))
    known += str(game.log(2))
    path = tmp_path / "game.save.toml"
    path.write_text(game.save(), encoding="utf-8")
    moves = re.findall(
        r"^    (.*?)(?:: \D* -> | is shown)",
        run("replay", path, "--trace", "--seat", 2).output,
        re.M,
    )
    names = {card["name"] for deck in game.rules.describe(4)["decks"] for card in deck["cards"]}
    assert names & set(moves)
    assert all(name in known for name in names & set(moves))


@pytest.mark.parametrize("flags", [(), ("--trace",)])
def test_then_goes_on_into_a_fault(save, flags):
    path = save()
    before = path.read_bytes()
    result = run("replay", path, *flags, "--then", 1, 8, "--then", 1, 0)
    assert result.exit_code == 1
    assert "Player 2 pays 4." in result.stdout
    assert "test.rules:29" in result.stderr
    assert path.read_bytes() == before


def test_a_broken_invariant_is_reported(save):
    result = run("replay", save("40"))
    assert result.exit_code == 1
    assert "Nobody owes" in result.stderr


@pytest.mark.parametrize(
    ("flags", "status", "complaint"),
    [
        (("--seat", 2), 2, "seats are 0 to 1"),
        (("--then", "me", 8), 2, "a seat is a number"),
        (("--trace", "--then", 1, 9), 1, "9"),
    ],
)
def test_wrong_arguments_are_named(save, flags, status, complaint):
    result = run("replay", save(), *flags)
    assert result.exit_code == status
    assert complaint in result.stderr


def test_a_file_that_is_no_save_is_named(write):
    result = run("replay", write("hello", "notes.txt"))
    assert result.exit_code == 1
    assert "notes.txt" in result.stderr
