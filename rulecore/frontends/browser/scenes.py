"""Works out, from views and log lines alone, what pages are told besides the view itself."""

from __future__ import annotations

from collections.abc import Sequence

from rulecore import Description, LogEntry, View
from rulecore.api.languages import language_of
from rulecore.api.types import Part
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
    view, language = position.public, language_of(position.game.rules)
    displays = {each["role"]: each for each in reversed(view["displays"])}
    if (score := displays.get("score")) and any(score["text"]):
        progress = ", ".join(map("{}: {}".format, names, score["text"]))
        if goal := displays.get("goal"):
            progress += " " + language.say("(to {goal})", goal=str(goal["text"]))
    else:
        parts = view["outcome"]["parts"] if view["outcome"] else position.latest_line
        progress = "".join(_named(part, names) for part in parts)
    variants = tuple(variant["title"] for variant in rules["variants"])
    return Summary(rules["title"], variants, progress, view["outcome"] is not None)


def _named(part: Part, names: Sequence[str]) -> str:
    target = part["refers_to"]
    return names[target["seat"]] if target and target["kind"] == "player" else part["text"]
