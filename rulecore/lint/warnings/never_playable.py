"""A card or action that can never be played."""

from __future__ import annotations

from collections.abc import Iterable

from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.lint.reporter import Finding
from rulecore.lint.subject import Subject

NEEDS_WHOLE_GAME = True


def check(subject: Subject) -> Iterable[Finding]:
    yield from unplayable(subject).values()
    for use in (x for flow in subject.flows.values() for x in flow.uses(ops.PLAY, ops.COPY)):
        deck = use.arguments[1].type.deck
        plays = [face.play for face in deck.entries if face.play] if deck else []
        if deck and plays and not any(play.is_playable for play in plays):
            message = f"every `{deck.name}` card is played in a window, so this is a fault"
            yield Finding(use.span, message, "add `playable` to the cards that this may be given")


def unplayable(subject: Subject) -> dict[s.Event, Finding]:
    reach, is_topmost, found = subject.reach, subject.reporter.is_topmost, {}
    for play in subject.ruleset.events:
        if not play.is_play or play in reach.events or not is_topmost(play.span):
            continue
        obstacle = reach.obstacle(play)
        assert obstacle is not None
        reason, hint = obstacle
        if play.deck and not reach.is_handled(play.deck) and is_topmost(play.deck.span):
            found[play] = Finding(play.deck.span, f"no card here can be played: {reason}", hint)
        # A plain playing card is moved about by the rules, and never played in this sense.
        elif play.answers or play.body or play.cost or play.targets:
            found[play] = Finding(play.span, f"`{play.name}` can never be played: {reason}", hint)
    return found
