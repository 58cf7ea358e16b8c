"""Measures rulecore beside OpenSpiel, as ratios within one run.

Run it in the environment that tools/test makes: .venv/bin/python tools/benchmark.py
"""

from __future__ import annotations

import argparse
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import open_spiel.python.games  # noqa: F401 - registers the games that are written in Python
import pyspiel

import rulecore

# Does a batch of work, and gives how many units (games, moves, turns or clones) it did.
Work = Callable[[], int]


def spiel_games(name: str, games: int, *, count_moves: bool = False) -> Work:
    game, chooser = pyspiel.load_game(name), random.Random(0)

    def work() -> int:
        moves = 0
        for _ in range(games):
            state = game.new_initial_state()
            while not state.is_terminal():
                if state.is_chance_node():
                    # Every chance node in these games is uniform.
                    state.apply_action(chooser.choice(state.chance_outcomes())[0])
                else:
                    state.apply_action(chooser.choice(state.legal_actions()))
                moves += 1
            state.returns()
        return moves if count_moves else games

    return work


def chosen_games(name: str, games: int) -> Work:
    rules, chooser = rulecore.load(name), random.Random(0)

    def work() -> int:
        for seed in range(games):
            game = rules.new_game(2, seed=seed)
            while game.outcome is None:
                decision = game.pending[0]
                game.choose(decision.seat, chooser.choice(decision.options))
            _ = game.outcome.scores
        return games

    return work


def played_out(name: str, players: int, games: int, units: int | None = None) -> Work:
    rules = rulecore.load(name)

    def work() -> int:
        for seed in range(games):
            rules.new_game(players, seed=seed).play_out(seed)
        return units or games

    return work


def danger_turns(games: int) -> Work:
    rules, turns = rulecore.load("danger-game"), 0
    for seed in range(games):
        game = rules.new_game(4, seed=seed)
        game.play_out(seed)
        turns += game.view(None)["state"]["turns_taken"]
    return played_out("danger-game", 4, games, turns)


def clones(position: Any, count: int = 5000) -> Work:
    def work() -> int:
        for _ in range(count):
            position.clone()
        return count

    return work


def danger_position(decisions: int) -> rulecore.Game:
    rules = rulecore.load("danger-game", settings={"target_points": 1000})
    games = (rules.new_game(4, seed=seed) for seed in range(100))
    return next(game for game in games if game.play_out(1, limit=decisions) is None)


def spiel_position() -> Any:
    state = pyspiel.load_game("python_tic_tac_toe").new_initial_state()
    for cell in (4, 0, 8, 2):
        state.apply_action(cell)
    return state


def seconds_each(work: Work) -> float:
    started = time.process_time()
    units = work()
    return (time.process_time() - started) / units


def compare(label: str, ours: Work, theirs: Work, target: str, rounds: int) -> None:
    """The two take turns, so that both meet the same machine; the medians are compared."""
    timings = [(seconds_each(ours), seconds_each(theirs)) for _ in range(rounds)]
    own, other = (statistics.median(column) for column in zip(*timings, strict=True))
    ratio = f"{other / own:.2f}x the speed" if "speed" in target else f"{own / other:.2f}x the time"
    print(
        f"{label:<34}{own * 1e6:>9.1f} µs{other * 1e6:>9.1f} µs   {ratio:<18} {target}", flush=True
    )


def simulation_seconds(games: int, jobs: int) -> float:
    command = [sys.executable, "-m", "rulecore", "simulate", "danger-game", "--players", "4"]
    command += ["--bots", "random", "--seed", "1", "--games", str(games), "--jobs", str(jobs)]
    started = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15, help="batches of each kind of work")
    parser.add_argument("--games", type=int, default=2000, help="games to simulate; 0 to skip")
    options = parser.parse_args()
    spiel_move = spiel_games("python_tic_tac_toe", 300, count_moves=True)
    rows = [
        (
            "tic-tac-toe, a game",
            chosen_games("tic-tac-toe", 1000),
            spiel_games("python_tic_tac_toe", 300),
            "at least 3x the speed",
        ),
        (
            "kuhn-poker, a game",
            chosen_games("kuhn-poker", 2000),
            spiel_games("python_kuhn_poker", 2000),
            "at least 1x the speed",
        ),
        (
            "pig, a game",
            played_out("pig", 2, 300),
            spiel_games("pig", 300),
            "at least 0.5x the speed",
        ),
        ("danger-game, a turn (to a move)", danger_turns(20), spiel_move, "at most 2x the time"),
        *(
            (
                f"clone after {decisions:,} decisions",
                clones(danger_position(decisions)),
                clones(spiel_position()),
                "at most 3x the time",
            )
            for decisions in (150, 2000)
        ),
    ]
    print(f"{'':<34}{'rulecore':>12}{'OpenSpiel':>12}   {'ratio':<18} target")
    for row in rows:
        compare(*row, options.rounds)
    if options.games:
        one, two = (simulation_seconds(options.games, jobs) for jobs in (1, 2))
        print(
            f"simulate: {one:.1f} s on one core, {two:.1f} s on two: {one / two:.2f}x (target 1.7x)"
        )


if __name__ == "__main__":
    main()
