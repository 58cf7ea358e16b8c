"""A real `rulecore serve`, and the small rulesets that the browser table's tests play."""

import http.client
import json
import re
import subprocess
import sys

# Whoever is asked may score, and a Block cancels that or another Block. A Dud does nothing.
DUEL = """
game "Duel"
  players 2 to 3

include "std/decks.rules"

setting blocker = 1 from 0 to 9
setting goal = 3 from 1 to 99

deck trick "Tricks"
  window others(player)

zone hand "Hand" per player of trick
  seen by owner
  playable

card block "Block" in trick x3
  answers gain when event.player != me
  answers trick when event.player != me
  effect
    cancel event

card dud "Dud" in trick x3

card nudge "Nudge" in trick
  anytime
  effect
    me.points += 1

state points "Points" per player = 0

event gain(player)
  says "{player} is about to score."
  window others(player)
  effect
    player.points += 1
    log "{player} scores."

event rest(player)
  window others(player)

procedure setup
  for player in players
    fetch(if player.seat == blocker or blocker == 9 then block else dud, player.hand)

procedure main
  while true
    ask players[0] "Your turn."
      option score "Score"
        gain(players[0])
      option wait "Wait"
        rest(players[0])
        log "Time passes."
      option crash "Crash"
        fail("the secret is {players[1].hand[0].name}")
    if players[0].points >= goal
      end_game(players[0], p.points for p in players, "Enough.")
"""

# Everyone seals two of their four cards, and the table is cleared as soon as they are shown.
PAIRS = """
game "Pairs"
  players 2 to 3
include "std/decks.rules"
deck pack "Pack"
card ace "Ace" in pack x6
card two "Two" in pack x3
card three "Three" in pack x3
zone hand "Hand" per player of pack
  seen by owner
procedure main
  for round in 1 to 2
    for player in players
      for face in [ace, two, three, ace]
        fetch(face, player.hand)
    for player in players together
      ask player for 2 pair from player.hand "Choose two."
      for card in pair
        reveal(card)
      log "{player} shows {pair}."
    put_all(every pack, pack)
    shuffle(pack)
  tie("Done.")
"""

# Seat 0 is about to gain points, and each seat has a counter and a card that it never plays.
RIGGED = """
extends danger-game

replace procedure setup
  scenario_setup()
  fetch(i_dont_think_so, players[0].hand)
  fetch(earthquake, players[0].hand)
  fetch(brazen, players[1].hand)
  fetch(i_dont_think_so, players[1].hand)
  fetch(robbery, players[1].hand)
  fetch(depression, players[1].hand)
  players[0].points = 10
  ask players[0] "Ready?"
    option go "Go"
      award(players[0], 5)
"""

PHONE = {"width": 390, "height": 760, "is_mobile": True, "has_touch": True}


def option(page, name):
    return page.locator(f'#action [data-option="{name}"]')


class Server:
    def __init__(self, folder, *arguments):
        self.folder = folder
        self.arguments = [*map(str, arguments)]
        self.port = 0
        self.start()

    def start(self):
        command = [sys.executable, "-m", "rulecore", "serve", *self.arguments]
        self.process = subprocess.Popen(
            [*command, "--port", str(self.port), "--tables", str(self.folder)],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        self.greeting = self.process.stdout.readline()
        while self.greeting.startswith("cannot open"):
            self.greeting = self.process.stdout.readline()
        found = re.search(r"(http://127\.0\.0\.1:(\d+))/", self.greeting)
        assert found, self.greeting + self.kill()
        self.url, self.port = found[1], int(found[2])

    def kill(self):
        """Gives what it printed."""
        self.process.kill()
        return self.process.communicate()[0]

    def send(self, path, body=None, **headers):
        """Gives the response, with its text as `.text`. A body makes it a POST."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        headers = {"Content-Type": "application/json"} | {
            name.replace("_", "-"): value for name, value in headers.items()
        }
        data = body if body is None or isinstance(body, bytes) else json.dumps(body)
        connection.request("GET" if body is None else "POST", path, data, headers)
        response = connection.getresponse()
        response.text = response.read().decode()
        connection.close()
        return response

    def book(self, game, *seats, variants=(), settings=None, pause=600):
        """A seat is a person's name, or None for a bot. Gives the paths by seat."""
        response = self.send(
            "/api/tables",
            {
                "rules": {"game": game, "variants": variants, "settings": settings or {}},
                "seats": [{"name": name} if name else {"bot": "random"} for name in seats],
                "beat": 0,
                "pause": pause,
            },
        )
        assert response.status == 201, response.text
        return {link["seat"]: link["path"] for link in json.loads(response.text)["links"]}
