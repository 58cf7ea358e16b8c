"""Times a click at the browser table: early and late in a long game, and beside busy tables.

    tools/click_speed.py [--choices 10000] [--tables 50]

A click is timed from sending it until the page is told of its next decision.
"""

from __future__ import annotations

import argparse
import http.client
import json
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Any

SAMPLES = 150
# With no pay and few brain cells, points come slowly enough for 10,000 choices.
SETTINGS = {"target_points": "1000", "starting_money": "0", "start_money": "0", "cell_limit": "3"}
ENDLESS = {"game": "danger-game", "settings": SETTINGS}


class Server:
    def __init__(self, folder: str) -> None:
        command = [sys.executable, "-m", "rulecore", "serve", "--port", "0", "--tables", folder]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        assert self.process.stdout
        self.port = int(re.findall(r":(\d+)/", self.process.stdout.readline())[0])
        threading.Thread(target=self.process.stdout.read, daemon=True).start()

    def open(self, path: str, body: object = None) -> http.client.HTTPResponse:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        method, data = ("GET", None) if body is None else ("POST", json.dumps(body))
        connection.request(method, path, data, {"Content-Type": "application/json"})
        return connection.getresponse()

    def book(self, seats: list[dict[str, str]]) -> str:
        """Gives the first person's link, or else the spectators'."""
        booking = {"rules": ENDLESS, "seats": seats, "beat": 0}
        return "/api" + json.load(self.open("/api/tables", booking))["links"][-1]["path"]


class Player:
    """Sits with one easy bot, and always takes the last option."""

    def __init__(self, server: Server) -> None:
        self.server = server
        self.path = server.book([{"name": "Anna"}, {"bot": "random"}])
        self.events = server.open(f"{self.path}/events")
        self.scene = self._next_decision()

    def _next_decision(self, old_ticket: str | None = None) -> dict[str, Any]:
        while line := self.events.readline():
            scene = json.loads(line[5:]) if line.startswith(b"data:") else {}
            if scene.get("ticket") not in (None, old_ticket):
                return scene
            if scene.get("view", {}).get("outcome"):
                raise SystemExit("the game ended; ask for fewer --choices")
        raise SystemExit("the table closed")

    def click(self) -> float:
        began, ticket = time.perf_counter(), self.scene["ticket"]
        option = self.scene["view"]["decision"]["options"][-1]["id"]
        self.server.open(f"{self.path}/choose", {"ticket": ticket, "option": option}).read()
        self.scene = self._next_decision(ticket)
        return time.perf_counter() - began


def compare(title: str, base: list[float], other: list[float]) -> None:
    one, two = statistics.median(base) * 1000, statistics.median(other) * 1000
    print(f"{title}: {two:.1f} ms against {one:.1f} ms, a ratio of {two / one:.2f}", flush=True)


def long_game(server: Server, folder: str, choices: int) -> None:
    old = Player(server)
    (file,) = Path(folder).glob("*.json")
    made = 0
    while made < choices:
        for _ in range(100):
            old.click()
        lines = file.read_text().splitlines()
        made = sum(len(json.loads(each).get("choices", ())) for each in lines if each[:2] == '{"')
    new = Player(server)
    # In turns, so that both suffer alike from whatever else the machine is doing.
    early, late = zip(*[(new.click(), old.click()) for _ in range(SAMPLES)], strict=True)
    compare(f"After {made:,} choices, against a new game", [*early], [*late])


def busy_server(server: Server, tables: int) -> None:
    paths = [server.book([{"bot": "greedy"}] * 4) for _ in range(tables)]
    player = Player(server)
    idle = [player.click() for _ in range(SAMPLES)]
    scenes = [0] * tables

    def watch(number: int) -> None:
        for line in server.open(f"{paths[number]}/events"):
            scenes[number] += line.startswith(b"event: scene")

    for number in range(tables):
        threading.Thread(target=watch, args=[number], daemon=True).start()
    time.sleep(3)
    player, before, began = Player(server), sum(scenes), time.perf_counter()
    busy = [player.click() for _ in range(SAMPLES)]
    compare(f"Beside {tables} tables of greedy bots, against an idle server", idle, busy)
    rate = (sum(scenes) - before) / (time.perf_counter() - began)
    print(f"Meanwhile those tables showed {rate:.0f} new scenes a second.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--choices", type=int, default=10_000)
    parser.add_argument("--tables", type=int, default=50)
    arguments = parser.parse_args()
    threading.excepthook = lambda _: None  # The watchers are cut off when the server is killed.
    with tempfile.TemporaryDirectory() as folder:
        server = Server(folder)
        try:
            long_game(server, folder, arguments.choices)
            busy_server(server, arguments.tables)
        finally:
            server.process.kill()


if __name__ == "__main__":
    main()
