"""Measures what keeping games in a database costs, as ratios of CPU time in one run."""

import subprocess
import sys
import time
from collections.abc import Callable
from statistics import median

import rulecore

_RESTORES = """
import sys, time, rulecore
text = sys.stdin.buffer.read().decode()
rulecore.restore(rulecore.load("pig").new_game(2).save())
for _ in range(6):
    start = time.process_time()
    rulecore.restore(text)
    print(time.process_time() - start)
"""


def seconds(action: Callable[[], object], rounds: int) -> float:
    start = time.process_time()
    for _ in range(rounds):
        action()
    return (time.process_time() - start) / rounds


def costs_after(choices: int) -> tuple[float, float]:
    """Of a move with its save, and of an undo, in a game of Pig that is saved as it goes."""
    rules = rulecore.load("pig", settings={"goal": 10_000, "horizon": 1_000_000})
    game = rules.new_game(2, seed=1)

    def move() -> None:
        game.choose(game.pending[0].seat, "roll")
        game.save()

    seconds(move, choices)
    rounds = [(seconds(move, 50), seconds(game.undo, 50)) for _ in range(9)]
    return median(each[0] for each in rounds), median(each[1] for each in rounds)


def restores() -> tuple[float, float]:
    """The first and a later restore of Danger Game, in a process that has its imports done."""
    game = rulecore.load("danger-game").new_game(3, seed=1)
    game.play_out(1, limit=100)
    done = subprocess.run(
        [sys.executable, "-c", _RESTORES],
        input=game.save().encode(),
        capture_output=True,
        check=True,
    )
    first, *later = map(float, done.stdout.split())
    return first, median(later)


if __name__ == "__main__":
    early, late = costs_after(100), costs_after(10_000)
    rows = [
        ("first restore / a later one", *restores()),
        ("move and save, after 10,000 choices / after 100", late[0], early[0]),
        ("undo, after 10,000 choices / after 100", late[1], early[1]),
    ]
    for name, over, under in rows:
        print(f"{name}: {over * 1000:.3f} ms / {under * 1000:.3f} ms = {over / under:.1f}")
