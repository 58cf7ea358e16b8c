"""Lays the table out, giving up detail in a set order until it fits the terminal's height."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from rulecore.api import types as v
from rulecore.frontends.terminal import story, tracks, zones
from rulecore.frontends.terminal.option_list import OptionList
from rulecore.frontends.terminal.rows import rows
from rulecore.frontends.terminal.scene import Scene, is_blank
from rulecore.frontends.terminal.standings import standings
from rulecore.frontends.terminal.styled_text import Lines, joined

UNLIMITED = 10_000
_MOST_NEWS = 300


class Screen(NamedTuple):
    lines: Lines
    has_all_news: bool


def screen(
    scene: Scene,
    log: Sequence[v.LogEntry],
    unread: int,
    height: int,
    menu: OptionList | None,
    foot: Lines,
) -> Screen:
    """At most `height` lines. The last `unread` entries of the log are news to this seat."""
    read = max(len(log) - unread, 0)
    news = story.told(scene, log[read:][-_MOST_NEWS:])
    if log and not news:
        news, read = _dimmed(story.told(scene, log[-1:])), read - 1
    players = standings(scene)
    told = menu.faces_told() if menu else set()
    rule = [scene.styler.rule(scene.width)]

    def options(most: int) -> Lines:
        return menu.lines(scene, most) if menu else []

    parts = {
        "heading": _heading(scene),
        "tracks": tracks.strips(scene),
        "ahead": tracks.ahead(scene),
        "rows": rows(scene, menu.places if menu else {}),
        "middle": middle(scene),
        "standings": players,
        "above news": rule if log else [],
        "news": news,
        "below news": rule,
        "hand": zones.hand(scene, "wrapped", told),
        "stack": story.stack(scene, UNLIMITED),
        "question": menu.question(scene) if menu else [],
        "notes": menu.notes(scene) if menu else [],
        "options": options(UNLIMITED if height == UNLIMITED else height * 3 // 5),
        "foot": foot,
    }
    concessions = [
        ("above news", []),
        ("ahead", []),
        ("below news", []),
        ("tracks", tracks.strips(scene, only_in_use=True)),
        ("hand", zones.hand(scene, "clipped", told)),
        ("stack", story.stack(scene, 3)),
        ("news", news[-2:]),
        ("hand", zones.hand(scene, "names")),
        ("notes", []),
        ("standings", _own_standing(scene, players)),
        ("options", options(height // 3)),
        ("middle", _cut_short(scene, parts["middle"], 3)),
        ("news", news[-1:]),
        ("options", options(3)),
        ("standings", []),
        ("tracks", []),
        ("middle", []),
        ("hand", []),
        ("rows", _cut_short(scene, parts["rows"], height // 2)),
        ("heading", []),
    ]

    def spare() -> int:
        return height - sum(map(len, parts.values()))

    given_up = []
    for name, shorter in concessions:
        if spare() < 0 and len(shorter) < len(parts[name]):
            given_up.append((name, parts[name]))
            parts[name] = shorter
    # The last concession may have freed more than was needed.
    for name, longer in reversed(given_up):
        if name == "news":
            parts[name] = news[-len(parts[name]) - max(spare(), 0) :]
        elif len(longer) - len(parts[name]) <= spare():
            parts[name] = longer
    has_all_news = len(parts["news"]) == len(news)
    if (room := spare()) > 0 and height != UNLIMITED:
        earlier = story.told(scene, log[:read][-2 * room :])[-room:]
        parts["news"] = _dimmed(earlier) + parts["news"]
    lines = [line for part in parts.values() for line in part]
    return Screen([scene.styler.clip(line, scene.width) for line in lines[-height:]], has_all_news)


def catching_up(scene: Scene, news: Sequence[v.LogEntry], height: int) -> Lines:
    """What the table has no room to tell, under as much of the table as fits with it."""
    lines = [
        scene.styler(scene.say("Since you last chose:"), "bold"),
        *story.told(scene, news[-_MOST_NEWS:]),
    ]
    above: Lines = []
    for part in (_heading(scene), tracks.strips(scene, only_in_use=True), standings(scene)):
        if len(above) + len(part) + len(lines) <= height:
            above += part
    return above + lines


def _dimmed(lines: Lines) -> Lines:
    for line in lines:
        line.stylize("dim")
    return lines


def _own_standing(scene: Scene, players: Lines) -> Lines:
    if scene.seat is None or len(players) <= len(scene.seats):
        return players
    return [players[0], players[scene.seat + 1]]


def _cut_short(scene: Scene, lines: Lines, most: int) -> Lines:
    notice = scene.styler(scene.say("(b shows the rest)"), "dim")
    return lines if len(lines) <= most else [*lines[: most - 1], notice]


def _heading(scene: Scene) -> Lines:
    styler = scene.styler
    facts = [styler(scene.about["title"], "bold")]
    if dice := scene.role("dice"):
        facts.append(joined(styler(f"[{face}]", "bold") for face in dice))
    facts += [
        scene.labelled(display)
        for display in scene.displays("goal", None)
        if not display["per"] and not is_blank(display["value"])
    ]
    return styler.flow([*facts, *zones.piles(scene)], scene.width)


def middle(scene: Scene) -> Lines:
    """The displays and cards that belong to no player and have no place on a board."""
    styler, lines = scene.styler, []
    has_board = scene.displays("track", "row", "grid")
    for display in scene.displays(None) if has_board else scene.displays(None, "mark"):
        if display["per"] not in (None, "player"):
            pieces = [
                scene.labelled({**display, "label": scene.entries[owner]["name"]}, owner)
                for owner, value in display["value"].items()
                if not is_blank(value)
            ]
            if pieces:
                pieces[0] = styler(f"{display['label']}: ") + pieces[0]
            lines += styler.flow(pieces, scene.width)
    return lines + zones.elsewhere(scene)


def ending(scene: Scene) -> Lines:
    styler, outcome = scene.styler, scene.view["outcome"]
    assert outcome is not None
    winners: Lines = [
        scene.player(
            seat,
            f"{scene.language.player(seat)} {scene.say('(you)')}" if seat == scene.seat else None,
        )
        for seat in outcome["winners"]
    ]
    verdict = styler(scene.say("Nobody wins."))
    if len(winners) == 1:
        verdict = styler.sentence("{winner} wins.", winner=winners[0])
    elif winners:
        names = styler(f" {scene.language.text('and')} ").join(winners)
        verdict = styler.sentence("{winners} win.", winners=names)
    headline = styler(scene.say("Game over.") + " ") + verdict
    headline.stylize("bold")
    scores = [
        scene.player(seat) + styler(f": {scene.language.number(outcome['scores'][seat])}")
        for seat in sorted(scene.seats, key=lambda seat: -outcome["scores"][seat])
    ]
    reason = styler(f" {outcome['reason']}")
    return styler.wrap(headline + reason, scene.width) + styler.flow(scores, scene.width)
