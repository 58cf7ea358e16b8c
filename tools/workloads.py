"""The work that `benchmark.py` times, by name. It uses only what the first release made public.

Run as a program, it reads a name on each line, does one batch of that work, and prints the CPU
seconds for each unit. PYTHONPATH says which commit's rulecore does it, and the one argument is the
earlier commit's folder of rulesets.
"""

from __future__ import annotations

import random
import sys
import time
from collections.abc import Callable
from functools import cache, partial
from itertools import count, islice
from typing import Any

import rulecore

# Does a batch of work, and gives how many units (games, moves, turns, views or clones) it did.
Work = Callable[[], int]


def spiel_game(name: str) -> Any:
    import open_spiel.python.games  # noqa: F401 - registers the games that are written in Python
    import pyspiel

    return pyspiel.load_game(name)


def spiel_games(name: str, games: int, *, count_moves: bool = False) -> Work:
    game = spiel_game(name)

    def work() -> int:
        moves, chooser = 0, random.Random(0)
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


def spiel_clones() -> Work:
    state = spiel_game("python_tic_tac_toe").new_initial_state()
    for cell in (4, 0, 8, 2):
        state.apply_action(cell)
    return clones(state)


def chosen_games(name: str, games: int) -> Work:
    rules = rulecore.load(name)

    def work() -> int:
        chooser = random.Random(0)
        for seed in range(games):
            game = rules.new_game(2, seed=seed)
            while game.outcome is None:
                decision = game.pending[0]
                game.choose(decision.seat, chooser.choice(decision.options))
            _ = game.outcome.scores
        return games

    return work


def played_out(name: str, players: int, games: int, **settings: int) -> Work:
    rules, seeds = rulecore.load(name, settings=settings), count()

    def work() -> int:
        for seed in islice(seeds, games):
            rules.new_game(players, seed=seed).play_out(seed)
        return games

    return work


def danger_turns(games: int) -> Work:
    rules, turns = rulecore.load("danger-game"), 0
    for seed in range(games):
        game = rules.new_game(4, seed=seed)
        game.play_out(seed)
        turns += game.view(None)["state"]["turns_taken"]

    def work() -> int:
        for seed in range(games):
            rules.new_game(4, seed=seed).play_out(seed)
        return turns

    return work


def danger_positions(decisions: int, wanted: int, name: str = "danger-game") -> list[rulecore.Game]:
    rules = rulecore.load(name, settings={"target_points": 1000})
    games = (rules.new_game(4, seed=seed) for seed in range(100))
    unfinished = (game for game in games if game.play_out(1, limit=decisions) is None)
    return list(islice(unfinished, wanted))


def clones(position: Any, times: int = 3000) -> Work:
    def work() -> int:
        for _ in range(times):
            position.clone()
        return times

    return work


def danger_views(games: int, decisions: int, name: str = "danger-game") -> Work:
    """The deciding seat's view after each of some decisions in a row, as a table would ask."""
    positions, chooser = [], random.Random(0)
    for game in danger_positions(60, games, name):
        for _ in range(decisions):
            decision = game.pending[0]
            positions.append((game.clone(), decision.seat))
            game.choose(decision.seat, chooser.choice(decision.options))

    def work() -> int:
        for game, seat in positions:
            game.view(seat)
        return len(positions)

    return work


def greedy_games(games: int) -> Work:
    rules, seeds = rulecore.load("danger-game"), count()

    def work() -> int:
        for seed in islice(seeds, games):
            game = rules.new_game(4, seed=seed)
            bots = [rulecore.bot("greedy", seed=4 * seed + seat) for seat in range(4)]
            while game.pending:
                decision = game.pending[0]
                game.choose(decision.seat, bots[int(decision.seat)].pick(game, decision))
        return games

    return work


def earlier_rules() -> str:
    return f"{sys.argv[1]}/danger-game"


WORKLOADS: dict[str, Callable[[], Work]] = {
    "tic-tac-toe": partial(chosen_games, "tic-tac-toe", 400),
    "kuhn-poker": partial(chosen_games, "kuhn-poker", 600),
    "pig": partial(played_out, "pig", 2, 100),
    "reversi": partial(played_out, "reversi", 2, 20),
    "hearts": partial(played_out, "hearts", 4, 50, deals=1),
    "danger-game": partial(played_out, "danger-game", 4, 20),
    "same-rules": lambda: played_out(earlier_rules(), 4, 10),
    "danger-turn": partial(danger_turns, 10),
    "greedy": partial(greedy_games, 2),
    "view": partial(danger_views, 5, 20),
    "same-view": lambda: danger_views(5, 20, earlier_rules()),
    "first-view": partial(danger_views, 30, 1),
    "early-clone": lambda: clones(*danger_positions(150, 1)),
    "late-clone": lambda: clones(*danger_positions(2000, 1)),
    "python_tic_tac_toe": partial(spiel_games, "python_tic_tac_toe", 100),
    "python_tic_tac_toe move": partial(spiel_games, "python_tic_tac_toe", 200, count_moves=True),
    "python_tic_tac_toe clone": spiel_clones,
    "python_kuhn_poker": partial(spiel_games, "python_kuhn_poker", 500),
    "C++ pig": partial(spiel_games, "pig", 100),
    "C++ othello": partial(spiel_games, "othello", 50),
    "C++ hearts": partial(spiel_games, "hearts", 100),
}


@cache
def warmed_up(name: str) -> Work:
    work = WORKLOADS[name]()
    work()
    return work


def main() -> None:
    for line in sys.stdin:
        work = warmed_up(line.strip())
        started = time.process_time()
        units = work()
        print((time.process_time() - started) / units, flush=True)


if __name__ == "__main__":
    main()
