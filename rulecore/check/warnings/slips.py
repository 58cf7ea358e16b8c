"""Lines that run without a fault, but do not do what they seem to."""

from __future__ import annotations

from rulecore.check import ir, narrowing
from rulecore.check import symbols as s
from rulecore.check.warnings.flow import Flow, state_of
from rulecore.check.warnings.reach import Reach
from rulecore.check.warnings.reporting import Warner


def warn_of_slips(reach: Reach, hands: frozenset[str], warner: Warner) -> None:
    """`hands` are the names of the zones that some players can see and some cannot."""
    for routine, flow in reach.flows.items():
        if warner.is_named(routine.span):
            _unread_values(flow, warner)
            _fractions(flow, warner)
            _endless_recursion(routine, warner)
            if flow.operations("reveal", "show"):
                _hidden_again(routine, hands, warner)
    _unused_defaults(reach, warner)


def _unread_values(flow: Flow, warner: Warner) -> None:
    lets: dict[ir.Variable, ir.Assign] = {}
    updates: set[object] = set()
    for assignment in flow.assignments:
        if isinstance(assignment.target, ir.Local) and assignment.target.variable.is_from_let:
            variable = assignment.target.variable
            lets.setdefault(variable, assignment)
            updates.update(each for each in ir.walk(assignment) if _variable(each) is variable)
    if not lets:
        return
    read = {_variable(each) for each in flow.expressions if each not in updates}
    for variable, let in lets.items():
        name = variable.name
        is_sum = isinstance(let.value, ir.Op) and let.value.name in ("+", "-", "*", "join")
        used = map(state_of, ir.parts(let.value) if is_sum else ())
        if any(state and state.name == name and not state.keys for state in used):
            message = f"this makes a new `{name}`, and leaves the game's `{name}` as it was"
            warner.warn("unread-value", variable.span, message, "to change it, leave out `let`")
        elif variable not in read and not name.startswith("_"):
            hint = "`let` makes a copy: to change the game, change its state directly"
            warner.warn("unread-value", variable.span, f"`{name}` is never read", hint)


def _variable(node: object) -> ir.Variable | None:
    return node.variable if isinstance(node, ir.Local) else None


def _fractions(flow: Flow, warner: Warner) -> None:
    for division in flow.operations("/"):
        match division.arguments:
            case (ir.Const(value=top), ir.Const(value=bottom)) if 0 < top < bottom:
                message = f"numbers are whole, so `{top} / {bottom}` is 0"
                hint = f"multiply first: `n * {top} / {bottom}`"
                warner.warn("rounds-to-zero", division.span, message, hint)


def _endless_recursion(routine: s.Routine, warner: Warner) -> None:
    if routine not in routine.calls:
        return
    for statement in routine.body:
        match statement:
            case ir.Run(action=ir.Op(name="call", subject=callee)) if callee is routine:
                hint = "in a `replace`, the earlier version is called `previous`"
                message = f"`{routine.name}` always calls itself"
                warner.warn("rule-circle", statement.span, message, hint)
                return
            case ir.If() | ir.While() | ir.For() | ir.Return():
                return


def _hidden_again(routine: s.Routine, hands: frozenset[str], warner: Warner) -> None:
    """Only a card that is known to come from a hand is forgotten as it leaves."""
    held: set[object] = set()
    moves: dict[object, ir.Op] = {}

    def is_held(cards: ir.Expr) -> bool:
        return any(_variable(part) in held or _zone_name(part) in hands for part in ir.walk(cards))

    def follow(block: ir.Block, revealed: set[object]) -> None:
        for statement in block:
            match statement:
                case ir.Run(action=ir.Op(name="reveal" | "show", arguments=(card, *_)) as action):
                    moves.pop(narrowing.path(card), None)
                    if action.name == "reveal" and is_held(card):
                        revealed.add(narrowing.path(card))
                case ir.Run(action=ir.Op(name="put", arguments=(card, zone)) as action):
                    key = narrowing.path(card)
                    if key and key in revealed and _zone_name(zone) in hands:
                        moves[key] = action
                    revealed.discard(key)
                case (
                    ir.For(variable=name, source=cards)
                    | ir.Assign(target=ir.Local(variable=name), value=cards)
                    | ir.Run(result=ir.Variable() as name, action=cards)
                ) if is_held(cards):
                    held.add(name)
            for inner in (getattr(statement, "body", []), getattr(statement, "otherwise", [])):
                follow(inner, set(revealed))

    follow(routine.body, set())
    for move in moves.values():
        message = "the others lose sight of a card that goes from hand to hand, even a revealed one"
        warner.warn("hidden-again", move.span, message, "`put` it first, and then `reveal` it")


def _zone_name(node: object) -> str | None:
    return node.subject.name if isinstance(node, ir.Op) and node.name == "zone" else None


def _unused_defaults(reach: Reach, warner: Warner) -> None:
    layer_of = reach.world.linked.names.layer_of
    for owner in (*reach.world.all(s.EntryType), *reach.world.all(s.Deck)):
        for name, span in owner.unused_defaults.items():
            # A game may well give a default for the entries that variants will add.
            if layer_of.get(span.file) is not layer_of.get(owner.span.file):
                message = f"this changes nothing: each `{owner.name}` has a `{name}` of its own"
                hint = f"to change them all, build on `previous`, like `{name} = previous * 2`"
                warner.warn_unused("unused-default", span, message, hint)
