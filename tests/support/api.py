"""Small games for the tests of the API, and ways to drive them."""

import functools
import tempfile
import textwrap
import tomllib
from pathlib import Path

import tomli_w

import rulecore
from rulecore.api import save_format

# Two cards each, then rounds of: a prize that can be answered, and a sealed choice of two numbers.
DUEL = """
game "Duel"
  players 2 to 3

include "std/decks.rules"

setting rounds = 3 from 1 to 9
state points "Points" per player = 0
state is_truce = false

deck trick "Tricks"
  back = "a trick"
  window others(player)

zone hand "Hand" per player of trick
  seen by owner
  playable

event prize(player, amount: number)
  says "{player} is about to gain {amount}."
  window clockwise(player)
  effect
    player.points += amount
    log "{player} gains {amount}."

card veto "Veto" in trick x3
  text "Cancel a trick."
  answers trick
  effect
    cancel event

card snatch "Snatch" in trick x2
  text "Take someone else's prize."
  answers prize when event.player != me
  effect
    event.player = me

card tax "Tax" in trick x2
  anytime
  target victim from others(me) where victim.points > 0 "Who pays?"
  target amount from [1, 2] "How much?"
  effect
    victim.points -= amount

card truce "Truce" in trick
  anytime
  effect
    is_truce = true

card dud "Dud" in trick x2

rule keep_the_peace "Nobody snatches in a truce" forbids snatch when is_truce
rule small_taxes "A tax is never above what the victim has"
  forbids tax when event.amount > event.victim.points

procedure main
  for player in players
    deal(trick, player.hand, 2)
    log "{player} is dealt {player.hand}."
  for round in 1 to rounds
    for player in players
      ask player "Claim a prize?"
        option small "One point"
          prize(player, 1)
        option gamble "Roll for it" when round > 1
          let roll = die(6)
          prize(player, roll)
    for player in players together
      ask player for 2 picks from 1 to 4 "Pick two."
      player.points += sum(picks)
      log "{player} picked {picks}."
  end_game(most(p in players by p.points), p.points for p in players, "The duel is over.")
"""


@functools.cache
def rules_of(source):
    """The file is gone by the time that the rules are used."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "test.rules")
        path.write_text(textwrap.dedent(source), encoding="utf-8")
        return rulecore.load(path)


def small_game(main, declarations="", players=2):
    """A game whose `main` runs these lines, waits for seat 0 once more, and ends."""
    lines = textwrap.dedent(main).strip("\n")
    ending = (
        'ask players[0] for last from [1] "Done?"\nend_game(players[0], 0 for p in players, "")'
    )
    body = textwrap.indent(f"{lines}\n{ending}", "  ")
    head = f'game "Test"\n  players {players}\ninclude "std/decks.rules"\n'
    return rules_of(f"{head}{textwrap.dedent(declarations)}\nprocedure main\n{body}\n")


def play(game, *options):
    """Each option goes to the first decision that is pending."""
    for option in options:
        game.choose(game.pending[0].seat, option)
    return game


def duel(*hands, **modes):
    """A duel with manual chance, and these cards dealt."""
    game = rules_of(DUEL).new_game(len(hands), chance="manual", **modes)
    return play(game, *" ".join(hands).split())


def seen_by(game, seat):
    return game.view(seat), game.log(seat)


def everything(game):
    """All that the API tells anyone."""
    seats = [*range(game.players), None, rulecore.CHANCE]
    return [seen_by(game, seat) for seat in seats], game.outcome


def cards_in(game, seat, zone):
    cards = next(each for each in game.view(seat)["zones"] if each["id"] == zone)["cards"]
    return [card["face"] for card in cards]


def first_options(game, decisions=1_000):
    """Plays on by the first option of each decision."""
    for _ in range(decisions):
        if game.pending:
            play(game, game.pending[0].options[0])
    return game


def forged(text, **changes):
    """A stranger can work out a checksum as well as we can."""
    data = tomllib.loads(text)
    del data["checksum"]
    data = {key: value for key, value in (data | changes).items() if value is not None}
    return tomli_w.dumps({"checksum": save_format.sha256(data), **data})
