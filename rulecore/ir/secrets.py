"""Finds the state that is secret, where its values are drawn, and the code that reads secrets."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from rulecore.ir import flow
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.ir.callgraph import with_callers
from rulecore.ir.ruleset import CheckedRuleset
from rulecore.ir.signatures import CALLS, READS_FACE

_DRAWING = (ops.DIE, ops.RANDOM, ops.CHOOSE)


class Secrets:
    """State is secret if it is `seen by` some, or is private, drawn, and never passed on."""

    def __init__(self, ruleset: CheckedRuleset) -> None:
        self._ruleset = ruleset
        state = ruleset.all(s.StateVariable)
        self.variables = [each for each in state if each.viewers or each.guesses]
        # For a die, random pick or choice, the secrets that its result goes straight into.
        self.draws: dict[ir.Run, list[s.StateVariable]] = defaultdict(list)
        # For a secret, the assignments that give it a value in any other way but as a constant.
        self.derived: dict[s.StateVariable, list[ir.Assign]] = defaultdict(list)
        if hidden := {each for each in state if each.viewers or each.name.startswith("_")}:
            self._follow_assignments(hidden)

    def _follow_assignments(self, hidden: set[s.StateVariable]) -> None:
        runs: dict[ir.Variable | None, ir.Run] = {}
        stores: list[ir.Assign] = []
        for routine in self._ruleset.routines:
            for each, _ in flow.statements(routine.body) if routine.mode == "procedure" else ():
                if isinstance(each, ir.Run) and each.result and _is_open_draw(each.action):
                    runs[each.result] = each
                elif isinstance(each, ir.Assign):
                    stores.append(each)
        for store in stores:
            if isinstance(store.target, ir.Local) and (run := runs.get(_source(store.value))):
                runs.setdefault(store.target.variable, run)
        for store in stores:
            if isinstance(store.target, ir.State) and (state := store.target.subject) in hidden:
                run = runs.get(_source(store.value))
                if run and (state in self.variables or self._is_kept(state, run, runs)):
                    self.variables += [state] * (state not in self.variables)
                    self.draws[run].append(state)
                elif not isinstance(store.value, ir.Const):
                    self.derived[state].append(store)

    def _is_kept(
        self, state: s.StateVariable, run: ir.Run, runs: dict[ir.Variable | None, ir.Run]
    ) -> bool:
        copies = {variable for variable, source in runs.items() if source is run}
        return self._passed_on.isdisjoint({state, *copies})

    @cached_property
    def _passed_on(self) -> set[object]:
        """The state and variables that go into a text, a display, an event or public state."""
        shown = {each.read for each in self._ruleset.readouts if each.word == "display"}
        roots: list[ir.Node] = []
        for routine in self._ruleset.routines:
            for node in ir.walk(*routine.body) if routine.mode != "scenario" else ():
                if isinstance(node, ir.Phrase | ir.NewEvent) or routine in shown:
                    roots.append(node)
                elif isinstance(node, ir.Assign) and _is_public(node.target):
                    roots.append(node.value)
        parts = (part for part in ir.walk(*roots) if isinstance(part, ir.Local | ir.State))
        return {part.variable if isinstance(part, ir.Local) else part.subject for part in parts}

    @cached_property
    def _readers(self) -> set[s.Routine]:
        routines = self._ruleset.routines
        direct = (each for each in routines if any(map(self._is_secret, ir.walk(*each.body))))
        return with_callers(routines, direct)

    def _is_secret(self, node: ir.Node) -> bool:
        if isinstance(node, ir.State):
            return node.subject in self.variables
        return isinstance(node, ir.Apply) and READS_FACE in node.operation.effects

    def bars_publicly(self, rule: s.Rule) -> bool:
        """Whether a `forbids` rule goes only by who is playing, and by what everyone knows."""
        if rule.rows or rule.condition is None:
            return False
        event = rule.condition.variables[0]
        for node in _without_player(rule.condition.body):
            if isinstance(node, ir.Local) and node.variable is event:
                return False
            if isinstance(node, ir.Apply) and CALLS in node.operation.effects:  # noqa: SIM102
                if not isinstance(node, ir.Call):
                    return False
        return rule.condition not in self._readers


def _without_player(block: ir.Block) -> Iterator[ir.Node]:
    waiting: list[ir.Node | None] = [*block]
    while waiting:
        node = waiting.pop()
        if node and not (isinstance(node, ir.EventField) and node.subject == "player"):
            yield node
            waiting += ir.children(node)


def _is_open_draw(action: ir.Applied) -> bool:
    """What a secret question offers is a secret itself."""
    is_secret = isinstance(action, ir.Choose) and action.subject.is_secret
    return action.operation in _DRAWING and not is_secret


def _source(value: ir.Expr) -> ir.Variable | None:
    if isinstance(value, ir.Op) and value.operation is ops.OTHERWISE:
        value = value.arguments[0]
    return value.variable if isinstance(value, ir.Local) else None


def _is_public(target: ir.Expr) -> bool:
    if isinstance(target, ir.State):
        return not (target.subject.viewers or target.subject.name.startswith("_"))
    return isinstance(target, ir.EventField)
