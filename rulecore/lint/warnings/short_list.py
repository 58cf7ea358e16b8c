"""A fixed place in an event's list, where those who raise the event may give a shorter one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cache, cached_property

from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.lint.reporter import Finding
from rulecore.lint.subject import Subject

# The lengths that a list can have. Empty if they are not all known.
Lengths = frozenset[int]
_MOST_STEPS_BACK = 12


def check(subject: Subject) -> Iterator[Finding]:
    lengths = _Lengths(subject)
    for rule in subject.ruleset.all(s.Rule):
        first = set(ir.walk(_first_test(rule)))
        for code in filter(None, (rule.condition, rule.body)):
            for index in subject.flows[code].uses(ops.INDEX):
                match index.arguments:
                    case (ir.EventField() as items, ir.Const(value=int(place))):
                        known = lengths.of(items, _MOST_STEPS_BACK)
                        is_untested = index in first
                        if known and place >= (min(known) if is_untested else max(known)):
                            yield _finding(index, items.subject, place, known)


def _first_test(rule: s.Rule) -> ir.Expr | None:
    """What the rule works out first, before anything can have ruled a short list out."""
    opening = rule.body.body[0] if rule.body and rule.body.body else None
    test = opening.condition if isinstance(opening, ir.If) else None
    test = rule.condition.formula if rule.condition else test
    while isinstance(test, ir.Op) and test.operation in (ops.AND, ops.OR, ops.IF):
        test = test.arguments[0]
    return test


def _finding(index: ir.Expr, field: str, place: int, known: Lengths) -> Finding:
    if place >= max(known):
        message = f"`{field}` is given at most {max(known)}, so it has no place {place}"
        return Finding(index.span, message, "places count from 0, so the first item is `[0]`")
    message = f"`{field}` is sometimes given only {min(known)}, and then has no place {place}"
    return Finding(index.span, message, f"test `count(event.{field}) > {place} and ...` first")


def _numbers(value: ir.Expr) -> Lengths:
    """The values of a number that is fixed, or picked by `if` from fixed ones."""
    match value:
        case ir.Const(value=int(number)):
            return frozenset([number])
        case ir.Op(operation=ops.IF, arguments=(_, *branches)):
            return _together(list(map(_numbers, branches)))
    return frozenset()


def _together(ways: list[Lengths]) -> Lengths:
    return frozenset().union(*ways) if all(ways) else frozenset()


class _Lengths:
    """Follows a list back through variables, results and events, to where it is made."""

    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self.of = cache(self._of)

    def _of(self, value: ir.Expr, steps: int) -> Lengths:
        match value:
            case ir.Const(value=tuple(items)) | ir.Op(operation=ops.TUPLE, arguments=items):
                return frozenset([len(items)])
            case ir.Call(subject=called) if self._is_dice(called):
                return _numbers(value.arguments[0])
        return _together([self.of(x, steps - 1) for x in self._sources(value)] if steps else [])

    def _is_dice(self, routine: s.Routine) -> bool:
        layer = self._subject.linked.names.layer_of.get(routine.span.file)
        return routine.name == "roll_dice" and layer is not None and layer.is_standard

    def _sources(self, value: ir.Expr) -> list[ir.Expr]:
        match value:
            case ir.Local(variable=holder) | ir.Call(subject=holder):
                return self._given.get(holder, [])
            case ir.EventField(arguments=(handle,), subject=name):
                return [x for each in handle.type.events for x in self._given.get((each, name), [])]
        return []

    @cached_property
    def _given(self) -> dict[Hashable, list[ir.Expr]]:
        """The values that each variable, result of a routine and field of an event is given."""
        found: dict[Hashable, list[ir.Expr]] = defaultdict(list)
        for routine in self._subject.flows:
            for node in ir.walk(*routine.body):
                match node:
                    case ir.Assign(target=ir.Local(variable=kept)) if kept.is_from_let:
                        found[kept].append(node.value)
                    case ir.Run(result=ir.Variable() as kept):
                        found[kept].append(node.action)
                    case ir.Return(value=value) if value:
                        found[routine].append(value)
                    case ir.NewEvent(subject=event):
                        for field, value in zip(event.parameters, node.arguments, strict=False):
                            found[event, field.name].append(value)
        return found
