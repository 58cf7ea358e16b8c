"""Checks that seeded games play here exactly as they do at another commit.

    python tools/same_play.py REVISION [--games 3]

Each bundled game is played at every number of players, and each variant at its smallest, in every
mode of chance and windows. Both sides use the rulesets of REVISION, so only the engine can differ.
A game's fingerprint covers the views along the way, every seat's log, and a `play_out`.
"""

import argparse
import hashlib
import itertools
import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from revisions import ROOT, export

import rulecore

MODES = list(itertools.product(("auto", "manual"), ("holders", "everyone")))
DECISIONS = 400
# Reading every seat's view at every decision would take most of the time.
VIEW_EVERY = 7


def fingerprint(game: rulecore.Game, seed: int) -> str:
    digest, chooser = hashlib.sha256(), random.Random(seed)
    seats = [None, *range(game.players)]
    for made in range(DECISIONS):
        if game.outcome:
            break
        decision = chooser.choice(game.pending)
        read = [game.view(seat) for seat in seats] if made % VIEW_EVERY == 0 else decision.options
        digest.update(json.dumps(read).encode())
        game.choose(decision.seat, chooser.choice(decision.options))
    game.play_out(seed)
    digest.update(json.dumps([(game.view(seat), game.log(seat)) for seat in seats]).encode())
    return digest.hexdigest()[:16]


def record(rulesets: Path, games: int) -> Iterator[str]:
    whole = [*rulesets.glob("*/game.rules"), *rulesets.glob("classics/*.rules")]
    for path in sorted([*whole, *rulesets.glob("*/variants/*.rules")]):
        rules = rulecore.load(path)
        counts = rules.describe()["players"]
        cases = itertools.product(counts if path in whole else counts[:1], MODES, range(games))
        for seed, (players, (chance, windows), _) in enumerate(cases):
            game = rules.new_game(players, seed=seed, chance=chance, windows=windows)
            name = path.relative_to(rulesets)
            yield f"{name}, {players} players, seed {seed}: {fingerprint(game, seed)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("revision")
    parser.add_argument("--games", type=int, default=3, help="for each count and mode")
    parser.add_argument("--record", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.record:
        print(*record(arguments.record, arguments.games), sep="\n")
        return
    with tempfile.TemporaryDirectory() as other:
        export(arguments.revision, Path(other))
        command = [sys.executable, __file__, *sys.argv[1:], "--record", f"{other}/rulesets"]
        sides = [
            subprocess.Popen(
                command, env={**os.environ, "PYTHONPATH": str(tree)}, stdout=subprocess.PIPE
            )
            for tree in (other, ROOT)
        ]
        before, after = (side.communicate()[0].decode().splitlines() for side in sides)
    if any(side.returncode for side in sides):
        sys.exit("a side could not play its games")
    changed = [new for old, new in zip(before, after, strict=True) if old != new]
    print(*changed, f"{len(changed)} of {len(after)} games differ", sep="\n")
    sys.exit(bool(changed))


if __name__ == "__main__":
    main()
