"""Measures how long `rulecore lint` takes, as ratios of CPU time within one run.

    python tools/lint_speed.py [--rounds 9] [--against REVISION]

Each figure is the median of its rounds, which alternate so that a busy machine slows all alike.
Bytecode and the parse tables are cached first, as they are after installing and one use.
"""

import argparse
import os
import re
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from revisions import ROOT, export

from rulecore.api.loading import build
from rulecore.syntax import nodes as n
from rulecore.syntax.parser import parse_file

GAME = "danger-game"
# Prints the CPU time of one lint in a new process, once a small game has paid for starting up.
TIMED_LINT = """
import sys, time, rulecore
rulecore.lint("tic-tac-toe")
start = time.process_time()
errors = [each for each in rulecore.lint(sys.argv[1]) if each.severity == "error"]
print(time.process_time() - start)
sys.exit(errors[0] if errors else 0)
"""
# Prints the CPU times of linting a variant in a new process, and of linting it again after an edit.
EDITED_LINT = """
import pathlib, sys, time, rulecore
for points in (15, 16):
    pathlib.Path(sys.argv[1]).write_text(f"extends danger-game\\nset target_points = {points}")
    start = time.process_time()
    rulecore.lint(sys.argv[1])
    print(time.process_time() - start)
"""


def multiply(folder, copies):
    """Writes a game of so many copies of every file, each copy with names of its own."""
    built = build(GAME, scenarios="all")
    standard, game = built.linked.layers
    texts = {built.loader.shown_as(address): text for address, text in built.loader.texts.items()}
    # The game adds fields to the types of std/tracks.rules, so each copy needs its own.
    files = [*(file for file in standard.files if file.endswith("tracks.rules")), *game.files]
    roots = [node for node in standard.declarations + game.declarations if node.span.file in files]
    roots += [
        node for file in files if file.endswith(".rules") for node in declarations(file, texts)
    ]
    names = {node.name.text for node in roots if isinstance(node, n.Definition)}
    kept = {node.role.span for node in roots if isinstance(node, n.Readout) and node.role}
    # A display may share its name with something built in.
    unused = {node.name.text for node in roots if isinstance(node, n.Readout | n.Rule)}
    calls = (node for root in roots for node in n.walk(root) if isinstance(node, n.Call))
    kept |= {call.name.span for call in calls if call.name.text in unused}
    ends = {file: set() for file in files}
    for node in (node for root in roots for node in n.walk(root)):
        if isinstance(node, n.Name | n.Cell) and node.text in names and node.span not in kept:
            ends[node.span.file].add(
                (node.span.line, node.span.end_column - isinstance(node, n.Cell))
            )
    includes = []
    for copy in range(copies):
        for file in files:
            lines = texts[file].split("\n")
            for line, column in sorted(ends[file], reverse=True) if copy else ():
                text = lines[line - 1]
                lines[line - 1] = f"{text[: column - 1]}_copy{copy}{text[column - 1 :]}"
            text = re.sub(r'(?m)^include "(?!std/[dg]).*', "", "\n".join(lines))
            path = Path(f"copy{copy}", *Path(file).parts[-1 - ("scenarios" in Path(file).parts) :])
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            text = re.sub(r"(?m)^game .*(\n .*)*", "", text) if copy else text
            (folder / path).write_text(text, encoding="utf-8")
            includes += [f'include "{path.as_posix()}"\n'] * (path.suffix == ".rules")
    (folder / "game.rules").write_text("".join(includes), encoding="utf-8")
    return str(folder / "game.rules")


def declarations(file, texts):
    return parse_file(file, texts[file]).declarations


def run(command, environment):
    """Gives the CPU time of the process, and what it printed."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, done.stdout


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--against", metavar="REVISION", help="also time that commit's lint")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        environment = {**os.environ, "PYTHONPYCACHEPREFIX": f"{scratch}/bytecode"}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        once, tenfold = multiply(Path(scratch, "once"), 1), multiply(Path(scratch, "tenfold"), 10)

        def printed(script, path):
            return [*map(float, run([sys.executable, "-c", script, path], environment)[1].split())]

        def whole_process(tree):
            command = [sys.executable, "-P", "-m", "rulecore", "lint", GAME]
            return [run(command, {**environment, "PYTHONPATH": str(tree)})[0]]

        trials = {
            ("whole process",): lambda: whole_process(ROOT),
            ("first lint", "second lint"): lambda: printed(EDITED_LINT, f"{scratch}/mine.rules"),
            ("one copy",): lambda: printed(TIMED_LINT, once),
            ("ten copies",): lambda: printed(TIMED_LINT, tenfold),
        }
        ratios = [("second lint", "first lint"), ("ten copies", "one copy")]
        if arguments.against:
            other = export(arguments.against, Path(scratch, "other"))
            trials[arguments.against,] = lambda: whole_process(other)
            ratios.append(("whole process", arguments.against))
        rounds = [
            [seconds for trial in trials.values() for seconds in trial()]
            for _ in range(arguments.rounds + 1)
        ]
    medians = map(statistics.median, zip(*rounds[1:], strict=True))
    times = dict(zip((name for names in trials for name in names), medians, strict=True))
    for name, seconds in times.items():
        print(f"{seconds * 1000:7.0f} ms  {name}")
    for top, bottom in ratios:
        print(f"{top} against {bottom}: {times[top] / times[bottom]:.2f} times as long")


if __name__ == "__main__":
    main()
