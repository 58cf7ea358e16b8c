"""What the tests of `simulate` and `compare` share."""

import json

from support import run

# Each game is the same, so every count is known. The first seat leads, the second overtakes, its
# bolt is cancelled, and the first seat wins with a spark.
SCRIPTED = """
game "Scripted"
  players 2
include "std/decks.rules"

enum side: north, south, nowhere
state points per player = 0

deck spell
  window others(player)
zone hand per player of spell
  seen by owner
  playable
card bolt in spell
  effect
    me.points += 100
card spark in spell
  effect
    me.points += 5
card blank in spell

rule blocked before bolt
  cancel event

event visit(player, side, steps: number)

procedure pause(player)
  ask player "Ready?"
    option go "Go"

procedure main
  for card in every spell where card is not blank
    put(card, spell)
  draw(spell, players[0].hand)
  draw(spell, players[1].hand)
  players[0].points = 1
  pause(players[0])
  players[1].points = 2
  visit(players[1], north, 1)
  visit(players[1], north, 1)
  visit(players[0], south, 4)
  pause(players[1])
  play(players[1], players[1].hand[0])
  play(players[0], players[0].hand[0])
  pause(players[0])
  end_game(players[0], p.points for p in players, "Done.")

function score(player) = player.points

measure home per player = if player.seat == 0 then north else south
measure total = sum(p.points for p in players)
measure final per player = player.points
measure is_close = players[0].points - players[1].points < 5
measure visits after visit = event.side
measure strides after visit = event.steps
"""


def figures(*arguments, command="simulate", status=0):
    result = run(command, *arguments, "--format", "json")
    assert result.exit_code == status, result.output
    return json.loads(result.stdout)


def values(found, group):
    return {name: each["value"] for name, each in found["groups"][group]["figures"].items()}
