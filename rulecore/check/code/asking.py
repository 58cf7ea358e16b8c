"""Checks the statements that ask a seat to choose."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rulecore import kinds as k
from rulecore import limits
from rulecore.check.budget import too_many_parts
from rulecore.check.code import control, narrowing, queries, texts
from rulecore.check.code.conversions import (
    choosable,
    fit,
    unknown_value,
)
from rulecore.diagnostics import CompileError, Span
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import types as t
from rulecore.ir.flow import access_path, free_variables
from rulecore.ir.signatures import CALLS, PAUSES, READS_FACE
from rulecore.syntax import nodes as n
from rulecore.wording import humanised

if TYPE_CHECKING:
    from rulecore.check.code.checker import RoutineChecker


def choice(code: RoutineChecker, offer: n.Offer, candidates: ir.Expr) -> ir.Choice:
    item = code.errors.attempt(choosable, candidates) or t.UNKNOWN
    return ir.Choice(item, optional=offer.optional, may_repeat=_may_repeat(candidates))


def may_read_faces(labels: ir.Expr | None) -> bool:
    """A whole card in a label gives nothing away, since it is worded for whoever reads it."""
    parts = ir.walk(labels.value if isinstance(labels, ir.Query) else labels)
    effects = (part.operation.effects for part in parts if isinstance(part, ir.Apply))
    return any(READS_FACE in each or CALLS in each for each in effects)


def _named_cards(code: RoutineChecker) -> tuple[ir.Variable, ...]:
    named = (each.variable for each in code.scope.names.values() if isinstance(each, ir.Local))
    return tuple(each for each in named if each.type.present.kind is k.CARD)


def _may_repeat(items: ir.Expr) -> bool:
    """Whether two candidates may be alike, and so must share an option."""
    if items.type.item.kind is k.CARD:
        return True
    if isinstance(items, ir.Const) and isinstance(items.value, tuple):
        return len(set(items.value)) < len(items.value)
    if isinstance(items, ir.Query) and access_path(items.value) is items.variable:
        return _may_repeat(items.source)
    return not ir.is_op(items, ops.PLAYERS, ops.RANGE, ops.DISTINCT)


def prompt(code: RoutineChecker, offer: n.Offer) -> ir.Expr:
    if offer.prompt:
        return texts.phrase(code, offer.prompt)
    return texts.plain_phrase(f"Choose: {humanised(offer.query.variable.text)}", offer.span)


def labels(code: RoutineChecker, offer: n.Offer, candidates: ir.Expr) -> ir.Expr:
    """Pairs each candidate with its label, if the author has worded one."""
    if offer.label is None:
        return ir.Const(t.NONE, offer.span, None)
    with code.scope.nested():
        variable = code.declare(offer.query.variable, candidates.type.item)
        label = texts.phrase(code, offer.label)
    pair = ir.tuple_of(t.VOID, offer.span, [ir.local(variable), label])
    return ir.Query(t.list_of(t.VOID), offer.span, variable, candidates, None, pair)


def _require_asking(code: RoutineChecker, span: Span) -> None:
    """Called last, so that the statement's names exist and its blocks are checked all the same."""
    if code.is_scenario:
        raise CompileError("misplaced", span, "a scenario answers with `picks`; it does not `ask`")
    code.require_effects(span)


def _kept(code: RoutineChecker, value: ir.Expr) -> ir.Expr:
    """Evaluates something once, for use more than once."""
    if isinstance(value, ir.Const | ir.Local):
        return value
    held = ir.local(ir.Variable("held", value.type, value.span))
    code.out.append(ir.Assign(value.span, held, value))
    return held


def ask(code: RoutineChecker, node: n.Ask) -> None:
    offer, span, scope = node.offer, node.span, code.scope
    seat, offered = code.value(node.seat, t.PLAYER), queries.check(code, offer.query)
    point = choice(code, offer, offered)
    candidates, item = _kept(code, offered), point.item or t.UNKNOWN
    asked = (seat, candidates, prompt(code, offer), labels(code, offer, candidates))
    point.is_secret, point.labels_read_faces = node.is_secret, may_read_faces(asked[-1])
    point.named_cards = _named_cards(code) if item.kind is k.CARD else ()
    if offer.amount:
        amount = code.value(offer.amount, t.NUMBER)
        action = ir.Choose(t.list_of(item), span, (*asked, amount), point, ops.CHOOSE_SEVERAL)
    else:
        action = ir.Choose(t.optional(item), span, asked, point, ops.CHOOSE)
    outer = scope.names
    scope.names = outer if node.body is None else outer.new_child()
    chosen = code.declare(offer.query.variable, action.type)
    code.run(action, chosen)
    if node.body is not None:
        nothing = ir.Const(t.NONE, span, () if offer.amount else None)
        has_chosen = ir.op(ops.UNEQUAL, t.BOOL, span, ir.local(chosen), nothing)
        control.branch(code, has_chosen, node.body, node.otherwise, span)
    scope.names = outer
    _require_asking(code, span)


def menu(code: RoutineChecker, node: n.Menu) -> None:
    """Becomes a choice among the options' numbers, and a chain of tests of that number."""
    span, names = node.span, _option_names(code, node)
    seat, question = code.value(node.seat, t.PLAYER), texts.phrase(code, node.prompt)
    always = ir.Const(t.BOOL, span, True)
    conditions = [code.value(o.condition, t.BOOL) if o.condition else always for o in node.options]
    known = [narrowing.implied(condition, True) for condition in conditions]
    declined = names.index("pass") if "pass" in names else None
    offered = ir.Menu(t.list_of(t.NUMBER), span, tuple(conditions), declined)
    asked = (seat, offered, question, _option_labels(code, node, conditions, known))
    chosen = ir.Variable("chosen", t.optional(t.NUMBER), span)
    code.run(
        ir.Choose(
            chosen.type, span, asked, ir.Choice(None, names, is_secret=node.is_secret), ops.CHOOSE
        ),
        chosen,
    )

    ways = [
        ({} if place == declined else narrowing.without(known[place], PAUSES), option.body)
        for place, option in enumerate(node.options)
    ]
    sure = next((i for i, option in enumerate(node.options) if option.condition is None), None)
    last = sure if declined is None else declined
    blocks = code.alternatives([*ways, ({}, ())] if sure is None else ways)
    chain = blocks[-1 if last is None else last]
    if sure is None and declined is not None:
        chain = [ir.If(node.options[declined].span, conditions[declined], chain, [])]
    for place in reversed([place for place in range(len(names)) if place != last]):
        test = ir.op(ops.EQUAL, t.BOOL, span, ir.local(chosen), ir.Const(t.NUMBER, span, place))
        chain = [ir.If(node.options[place].span, test, blocks[place], chain)]
    code.out += chain
    _require_asking(code, span)


def _option_names(code: RoutineChecker, node: n.Menu) -> tuple[str, ...]:
    names = tuple(option.name.text for option in node.options)
    if len(names) > limits.PARTS:
        raise too_many_parts(node.span, "options")
    for place, option in enumerate(node.options):
        if option.name.text in names[:place]:
            message = f"there is already an option `{option.name.text}`"
            code.errors.error("duplicate", option.name.span, message)
    code.context.option_names.update(names)
    return names


def _option_labels(
    code: RoutineChecker, node: n.Menu, conditions: list[ir.Expr], known: list[narrowing.Facts]
) -> ir.Expr:
    """A label's holes are worked out only if its option is on offer."""
    span, pairs = node.span, []
    for place, option in enumerate(node.options):
        if option.label:
            with code.scope.nested(known[place]):
                label = texts.phrase(code, option.label)
            if option.condition and option.label.holes:
                nothing = ir.Const(t.NONE, span, None)
                label = ir.op(ops.IF, t.PHRASE, span, conditions[place], label, nothing)
            pairs.append(ir.tuple_of(t.VOID, span, [ir.Const(t.NUMBER, span, place), label]))
    return ir.tuple_of(t.VOID, span, pairs)


def together(code: RoutineChecker, node: n.For) -> None:
    """The leading asks become a routine that runs for every seat at once, and gives a row each."""
    span, seats = node.span, queries.check(code, node.query)
    if not t.fits(seats.type, t.list_of(t.PLAYER)):
        code.errors.attempt(fit, code, seats, t.list_of(t.PLAYER))
        seats = unknown_value(span)
    asks = _leading_asks(code, node)
    control.forget_for_loop(code, node.body)
    with code.scope.nested():
        seat = code.declare(node.query.variable, t.PLAYER)
        with code.writing() as asking:
            for each in asks:
                code.errors.attempt(ask, code, each)
        chooser = code.context.ruleset.new_routine(code.routine.name, span, "procedure")
        for run in asking:
            if isinstance(run, ir.Run) and isinstance(run.action, ir.Choose):
                # The routine has only the variables that it reads.
                run.action.subject.named_cards = ()
        columns = [seat, *(run.result for run in asking if isinstance(run, ir.Run) and run.result)]
        captured = free_variables(asking, seat)
        chooser.variables = [seat, *captured]
        chooser.body = [
            *asking,
            ir.Return(span, ir.tuple_of(t.VOID, span, [*map(ir.local, columns)])),
        ]
        body = control.loop_body(code, node.body[len(asks) :], {})
    rows, row = ir.Variable("rows", t.UNKNOWN, span), ir.Variable("row", t.UNKNOWN, span)
    action = ir.Call(t.UNKNOWN, span, (seats, *map(ir.local, captured)), chooser, ops.TOGETHER)
    unpacking: ir.Block = [
        ir.Assign(span, ir.local(column), ir.Part(column.type, span, (ir.local(row),), place))
        for place, column in enumerate(columns)
    ]
    code.out += [ir.Run(span, rows, action), ir.For(span, row, ir.local(rows), unpacking + body)]
    _require_asking(code, span)


def _leading_asks(code: RoutineChecker, node: n.For) -> list[n.Ask]:
    seat, asks = node.query.variable, []
    for statement in node.body:
        if not (isinstance(statement, n.Ask) and statement.body is None and statement.seat == seat):
            break
        asks.append(statement)
    if not asks:
        message = f"a `together` loop starts with `ask {seat.text} for ...`, with no block under it"
        code.errors.error("misplaced", node.span, message)
    return asks
