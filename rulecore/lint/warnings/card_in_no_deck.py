"""A card with no copies. One that a setting can bring back is left alone."""

from __future__ import annotations

from collections.abc import Iterator

from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir.callgraph import with_callers
from rulecore.lint.reporter import Finding, Unused
from rulecore.lint.subject import Subject

NEEDS_WHOLE_GAME = True


def check(subject: Subject) -> Iterator[Finding]:
    faces = subject.ruleset.faces
    dealt: set[object] = {face for program in subject.programs for face in program.faces}
    for making in (each for flow in subject.flows.values() for each in flow.uses(ops.MAKE)):
        made = making.arguments[0]
        # A face that is worked out could be any of its deck's.
        could_be = (each.number for each in (made.type.deck or faces).entries)
        dealt.update([made.value] if isinstance(made, ir.Const) else could_be)
    missing = [face for face in faces.entries if face.number not in dealt]
    if not missing:
        return
    reading = (routine for routine, flow in subject.flows.items() if flow.uses(ops.SETTING))
    adjustable = with_callers(subject.ruleset.routines, reading)
    for face in missing:
        copies = faces.fields["copies"].cells[face.number]
        if copies not in adjustable:
            when = "" if copies.constant else " for every number of players"
            message = f"`{face.name}` is never in the deck: it has 0 copies{when}"
            yield Unused(
                face.span, message, "give it at least one, `make` it in play, or delete it"
            )
