"""Plays at the terminal table on a pretend screen."""

import io
import random

from rich.console import Console

from rulecore.frontends.terminal.device import Device
from rulecore.frontends.terminal.saving import SaveKeeper, Seating
from rulecore.frontends.terminal.table import TerminalTable


class Glass(Device):
    """A terminal that is redrawn in place. `typist(prompt)` gives each line, or None to stop."""

    def __init__(self, typist, width=80, height=24, encoding="utf-8"):
        self.output = io.TextIOWrapper(io.BytesIO(), encoding=encoding)
        super().__init__(Console(file=self.output, width=width, height=height))
        self._is_redrawn = True
        self.typist = typist
        self.lines = []
        self.seen = []

    def show(self, lines):
        self.lines = lines
        self.write(lines)

    def ask(self, prompt):
        self.seen.append(self.text + "\n" + prompt.plain)
        typed = self.typist(prompt.plain)
        if typed is None:
            raise EOFError
        return typed

    @property
    def text(self):
        return "\n".join(line.plain for line in self.lines)


def sit_down(game, typist, humans=1, **screen):
    glass = Glass(typist, **screen)
    keeper = SaveKeeper(None, Seating(humans, "random"))
    return TerminalTable(game, glass, keeper, 1), glass


def play_on(table):
    try:
        table.play()
    except EOFError:
        return


def typing(game, *lines, **arguments):
    """Types the lines. Gives the game as it then stands, and the screen at each prompt."""
    remaining = iter(lines)
    table, glass = sit_down(game, lambda prompt: next(remaining, None), **arguments)
    play_on(table)
    return table.game, glass.seen


def watch_random_play(game, seed, inspect, questions=40, **arguments):
    """Calls `inspect(glass, game, decision)` at each prompt; between menus, decision is None."""
    chooser, asked = random.Random(seed), []

    def typist(prompt):
        is_menu = "? help" in prompt
        decision = min(table.game.pending, key=table._urgency)
        inspect(glass, table.game, decision if is_menu else None)
        asked.append(prompt)
        if len(asked) >= questions:
            return None
        # Holding cards back fills the hand, and so the screen.
        if decision.kind == "reaction" and "pass" in decision.options and chooser.random() < 0.8:
            return "pass"
        return chooser.choice(decision.options) if is_menu else ""

    table, glass = sit_down(game, typist, **arguments)
    play_on(table)
    return asked
