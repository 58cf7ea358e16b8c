"""Draws tracks: a strip of icons with the pawns on it, or every square by name."""

from __future__ import annotations

from math import ceil
from typing import NamedTuple

from rich.text import Text

from rulecore.api import types as v
from rulecore.frontends.terminal.rows import marks_on
from rulecore.frontends.terminal.scene import Scene
from rulecore.frontends.terminal.styled_text import Lines, joined, tinted
from rulecore.wording import capitalised

_SQUARE_WIDTH = 3
_STEPS_AHEAD = 12


class Track(NamedTuple):
    name: str
    squares: list[v.Entry]
    anchor: v.Entry | None


def tracks_of(scene: Scene) -> list[Track]:
    anchors = scene.role("anchor") or {}
    found = []
    for display in scene.displays("track"):
        by_owner = display["value"] if display["per"] else {None: display["value"]}
        for owner, squares in by_owner.items():
            name = scene.entries[owner]["name"] if owner else display["label"]
            entries = [scene.entries[square] for square in squares or () if square]
            if entries:
                anchor = scene.entries.get(anchors.get(owner, ""))
                found.append(Track(capitalised(name), entries, anchor))
    return found


def strips(scene: Scene, *, only_in_use: bool = False) -> Lines:
    """The main track, and then the side tracks next to one another."""
    lines: Lines = []
    sides: Lines = []
    for place, track in enumerate(tracks_of(scene)):
        is_in_use = any(scene.pawns_on(square["id"]) for square in track.squares)
        name = scene.styler(f"{track.name.removeprefix('The ')} ", "dim")
        if place == 0:
            lines += _strip(scene, track)
        elif is_in_use or not only_in_use:
            first, *rest = _strip(scene, track)
            fits = not rest and name.cell_len + first.cell_len <= scene.width
            sides += [name + first] if fits else [name, first, *rest]
    return lines + scene.styler.flow(sides, scene.width, " ")


def _strip(scene: Scene, track: Track) -> Lines:
    # Room is kept for all the pawns to crowd on one square, so that lines break where they did.
    most = max((scene.width - len(scene.seats)) // _SQUARE_WIDTH, 1)
    per_line = ceil(len(track.squares) / ceil(len(track.squares) / most))
    squares = [_square(scene, square) for square in track.squares]
    lines = [joined(squares[n : n + per_line], "") for n in range(0, len(squares), per_line)]
    for line in lines:
        line.rstrip()
    return lines


def _square(scene: Scene, square: v.Entry) -> Text:
    styler = scene.styler
    face = styler(styler.icon(square["icon"]) or square["name"])
    face.truncate(2, overflow="crop", pad=True)
    # An emoji has its own colours, and on a coloured ground the pawns beside it would be lost.
    if styler.icon(square["icon"]).isascii():
        face.stylize(tinted(square["tint"]) or "bold")
    return face + (joined(map(scene.token, scene.pawns_on(square["id"])), "") or Text(" "))


def ahead(scene: Scene) -> Lines:
    """The squares in front of this seat's pawn, by distance."""
    pawns = scene.role("pawn")
    if scene.seat is None or not pawns:
        return []
    for number, track in enumerate(tracks_of(scene)):
        ids = [square["id"] for square in track.squares]
        if pawns[scene.seat] in ids:
            place = ids.index(pawns[scene.seat])
            beyond = [] if number and track.anchor else track.squares[:place]
            squares = (track.squares[place + 1 :] + beyond)[:_STEPS_AHEAD]
            return _by_distance(scene, squares) if squares else []
    return []


def _by_distance(scene: Scene, squares: list[v.Entry]) -> Lines:
    styler = scene.styler
    for longest in range(24, 5, -1):
        steps = [
            styler(f"+{step} ", "dim") + styler.clip(scene.named(square), longest)
            for step, square in enumerate(squares, 1)
        ]
        lines = styler.flow(steps, scene.width, " ")
        if len(lines) <= 2:
            break
    return lines


def in_full(scene: Scene) -> Lines:
    styler, lines = scene.styler, []
    for track in tracks_of(scene):
        joins = (
            " " + scene.say("(joins at {square})", square=track.anchor["name"])
            if track.anchor
            else ""
        )
        lines.append(styler(track.name, "bold") + styler(joins, "dim"))
        for square in track.squares:
            line = styler.cell(_square(scene, square), 2 + len(scene.seats)) + Text(" ")
            notes = [scene.labelled(mark, square["id"]) for mark in marks_on(scene, square["id"])]
            words = [scene.named(square, "bold"), *notes, styler(square["text"], "dim")]
            lines += styler.wrap(line + joined(words, "  "), scene.width, line.cell_len)
    return lines
