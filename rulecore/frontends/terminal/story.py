"""Tells what has happened, and what is waiting to."""

from __future__ import annotations

from collections.abc import Sequence

from rich.text import Text

from rulecore.api import types as v
from rulecore.frontends.terminal.scene import Scene, seat_in
from rulecore.frontends.terminal.styled_text import Lines


def told(scene: Scene, entries: Sequence[v.LogEntry]) -> Lines:
    """A run of sentences about one player names that player once, so a round fits on a screen."""
    paragraphs: Lines = []
    previous = None
    for entry in entries:
        subject = _subject(scene, entry["parts"])
        if subject is not None and subject == previous:
            earlier = paragraphs[-1]
            earlier.remove_suffix(".")
            earlier.append_text(scene.styler(" ·", "dim") + scene.sentence(entry["parts"][1:]))
        else:
            paragraphs.append(scene.sentence(entry["parts"]))
        previous = subject
    return [line for paragraph in paragraphs for line in scene.styler.wrap(paragraph, scene.width)]


def _subject(scene: Scene, parts: Sequence[v.Part]) -> str | None:
    """The name that a sentence opens with, if it is a player's, in the form that it has there."""
    if (
        len(parts) < 2
        or not parts[1]["text"].startswith(" ")
        or parts[1]["text"].startswith(f" {scene.language.text('and')} ")
    ):
        return None
    return None if seat_in(parts[0]["refers_to"]) is None else parts[0]["text"]


def stack(scene: Scene, most: int) -> Lines:
    """The events that can still be answered, each set in beneath the one that it answers."""
    entries = scene.view["stack"]
    decision = scene.view["decision"]
    if decision and entries and entries[-1]["text"] == decision["prompt"]:
        entries = entries[:-1]
    lines: Lines = []
    waiting = scene.styler(scene.say("Waiting:") + " ", "dim")
    if len(entries) > most:
        earlier = scene.language.say_counted(
            "{count} earlier event", "{count} earlier events", count=len(entries) - most + 1
        )
        lines.append(waiting + scene.styler(earlier, "dim"))
        entries = entries[len(entries) - most + 1 :]
    for entry in entries:
        lead = Text(" " * min(len(lines) + 6, 16)) + scene.styler("› ") if lines else waiting.copy()
        lead.stylize("dim")
        lines.append(scene.styler.clip(lead + scene.sentence(entry["parts"]), scene.width))
    return lines
