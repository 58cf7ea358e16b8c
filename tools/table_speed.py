"""Shows how the time to load a table grows with its rows, as CPU time in one run."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import rulecore

GAME = 'game "T"\n  players 2\ntype t\n  n: number\ntable t from "{}"\nprocedure main\n  tie("")\n'
FORMATS: dict[str, tuple[str, Callable[[int], str]]] = {
    "t.toml": ("", lambda row: f'[r{row}]\nname = "Röð {row}"\nn = {row}\n'),
    "t.csv": ("name,n\n", lambda row: f"Röð {row},{row}\n"),
}


def seconds(file: str, rows: int) -> float:
    """The best of five, each in a new folder so that nothing is reused."""
    header, row = FORMATS[file]
    times = []
    for _ in range(5):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, file).write_text(header + "".join(map(row, range(rows))), "utf-8")
            Path(folder, "game.rules").write_text(GAME.format(file), "utf-8")
            start = time.process_time()
            rulecore.load(Path(folder))
            times.append(time.process_time() - start)
    return min(times)


if __name__ == "__main__":
    for file in FORMATS:
        for rows in (200, 1_500):
            few, many = seconds(file, rows), seconds(file, rows * 10)
            print(
                f"{file}: {rows:,} rows {few:.3f} s, ten times as many {many / few:.1f} times that"
            )
