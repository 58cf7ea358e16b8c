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
