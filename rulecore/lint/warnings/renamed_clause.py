"""A line under `change` that is added beside the one that it seems meant to replace."""

from __future__ import annotations

from collections.abc import Iterator

from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.link.conflicts import Edit
from rulecore.lint.reporter import Finding
from rulecore.lint.subject import Subject
from rulecore.syntax import nodes as n
from rulecore.wording import quoted


def check(subject: Subject) -> Iterator[Finding]:
    is_varied = any(layer.is_variant for layer in subject.linked.layers)
    used = set(_fields_used(subject)) if is_varied else set()
    for key, edits in subject.linked.edits.items():
        changed = subject.linked.definitions.get(key)
        if not isinstance(changed, n.Composite):
            continue
        for edit in edits:
            if not (isinstance(clause := edit.node, n.Clause) and clause.name):
                continue
            if not (kept := _kept_beside(edit, edits)) and clause.word != ":":
                continue
            name = clause.name.text
            if clause.word == "answers":
                message = f"`{key.name}` now answers `{name}`, and still answers {quoted(kept)}"
                hint = (
                    f"to keep that, repeat its line here; to drop it, write "
                    f"`answers {kept[0]} when false`"
                )
                yield Finding(clause.name.span, message, hint)
            elif clause.word == "target" and (idle := _idle(changed, [name, *kept])):
                message = f"`{name}` is added beside {quoted(kept)}, and nothing uses `{idle}`"
                hint = f"to replace a target, keep its name: `target {kept[0]} from ...`"
                yield Finding(clause.name.span, message, hint)
            elif clause.word == ":" and changed.word == "event" and (key.name, name) not in used:
                fields = [each.name.text for each in changed.parameters]
                message = f"this gives `{key.name}` a new field `{name}`, which nothing uses"
                hint = f"its fields are {quoted(fields)}; change them in a `before` rule"
                yield Finding(clause.name.span, message, hint if fields else None)


def _fields_used(subject: Subject) -> Iterator[tuple[str, object]]:
    """Pairs of an event's name and a field's."""
    parts = [x for flow in subject.flows.values() for x in flow.uses(ops.EVENT_FIELD, ops.PART)]
    for part in parts:
        owner = part.arguments[0].type.present
        if isinstance(part, ir.Part) and owner.record:
            yield owner.record.name, owner.record.parameters[part.subject].name
        elif not all(event.is_play for event in owner.events):
            yield from ((event.name, part.subject) for event in owner.events)


def _kept_beside(edit: Edit, edits: list[Edit]) -> list[str]:
    """If the clause is new, the declaration's own of that sort that the variant says nothing of."""
    if edit.part[0] not in ("answers", "target"):
        return []
    first = edits[0].node
    own = [clause.key for clause in first.clauses] if isinstance(first, n.Composite) else []
    if edit.part in own:
        return []
    restated = {each.part for each in edits if each.layer is edit.layer}
    return [name for word, name in own if word == edit.part[0] and (word, name) not in restated]


def _idle(card: n.Composite, targets: list[str]) -> str | None:
    """The first target that is named only where it is declared."""
    declared = {id(clause.name) for clause in card.clauses}
    names = {x.text for x in n.walk(card) if isinstance(x, n.Name) and id(x) not in declared}
    return next((name for name in targets if name not in names), None)
