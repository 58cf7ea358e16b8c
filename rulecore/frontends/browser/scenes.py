"""Works out, from views and log lines alone, what pages are told besides the view itself."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rulecore import Description, LogEntry, View
from rulecore.frontends.browser.position import Position
from rulecore.frontends.browser.record import Summary

MOST_REVEALED_LINES = 16


def peeked(view: View, public: View) -> dict[str, list[str]]:
    """By zone, the faces that this seat has seen and the whole table has not."""
    found = {}
    for own, common in zip(view["zones"], public["zones"], strict=True):
        faces = {card["face"] for card in own["cards"]} - {card["face"] for card in common["cards"]}
        if faces and view["seat"] not in own["seen_by"]:
            found[own["id"]] = sorted(filter(None, faces))
    return found


def revealed(before: Position, after: Position) -> list[LogEntry]:
    """The lines of a step, if it showed something that people need time to take in.

    That is the result of a sealed choice, cards shown as the game ends, or a card that was shown
    and is already out of sight again.
    """
    named = {
        target["card"]["face"]
        for entry in after.news
        for part in entry["parts"]
        if (target := part["refers_to"]) and target["kind"] == "card"
    } - {None}
    in_sight = {card["face"] for zone in after.public["zones"] for card in zone["cards"]}
    was_sealed = len(before.public["waiting_for"]) > 1
    is_notable = was_sealed or (named and after.public["outcome"]) or named - in_sight
    return after.news[:MOST_REVEALED_LINES] if is_notable else []


def summarise(rules: Description, names: Sequence[str], position: Position) -> Summary:
    """Where there is no score, the last line of the log stands for progress."""
    view = position.public
    displays = {each["role"]: each for each in reversed(view["displays"])}
    progress = position.latest_line
    if (score := displays.get("score")) and any(score["text"]):
        progress = ", ".join(
            f"Player {seat + 1}: {text}" for seat, text in enumerate(score["text"])
        )
        if goal := displays.get("goal"):
            progress += f" (to {goal['text']})"
    elif view["outcome"]:
        progress = view["outcome"]["reason"]
    by_number = {str(seat + 1): name for seat, name in enumerate(names)}
    progress = re.sub(
        r"\bPlayer (\d+)\b", lambda found: by_number.get(found[1], found[0]), progress
    )
    variants = tuple(variant["title"] for variant in rules["variants"])
    return Summary(rules["title"], variants, progress, view["outcome"] is not None)
