"""A card with no copies. One that a setting can bring back is left alone."""

from __future__ import annotations

from collections.abc import Iterator

from rulecore.ir import operations as ops
from rulecore.ir.callgraph import with_callers
from rulecore.lint.reporter import Finding, Unused
from rulecore.lint.subject import Subject


def check(subject: Subject) -> Iterator[Finding]:
    faces = subject.ruleset.faces
    dealt = {face for program in subject.programs for face in program.faces}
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
            yield Unused(face.span, message, "give it at least one, or delete it")
