"""Checks the statements that ask a seat to choose."""

from __future__ import annotations

from rulecore import limits
from rulecore.check import ir, narrowing
from rulecore.check import types as t
from rulecore.check.budget import too_many_parts
from rulecore.check.builtins import choosable
from rulecore.check.scope import local, tuple_of, unknown_value
from rulecore.check.statements import Statements
from rulecore.diagnostics import CompileError, Span
from rulecore.syntax import nodes as n
from rulecore.wording import humanised


def plain_phrase(text: str, span: Span) -> ir.Expr:
    return ir.Op(t.PHRASE, span, "phrase", (), (text,))


def _may_repeat(items: ir.Expr) -> bool:
    if items.type.item.kind == "card":
        return True
    if isinstance(items, ir.Const) and isinstance(items.value, tuple):
        return len(set(items.value)) < len(items.value)
    if isinstance(items, ir.Query) and narrowing.path(items.value) is items.variable:
        return _may_repeat(items.source)
    return not (isinstance(items, ir.Op) and items.name in ("players", "to", "distinct"))


class Asking(Statements):
    """The whole of an ordinary routine's checker."""

    def statement(self, node: n.Statement) -> None:
        match node:
            case n.Ask():
                self._ask(node)
            case n.Menu():
                self._menu(node)
            case n.For() if node.together:
                self._together(node)
            case _:
                super().statement(node)

    def choice(self, candidates: ir.Expr, *, optional: bool = False) -> ir.Choice:
        try:
            item = choosable(candidates)
        except CompileError as error:
            self.world.report.add(error.diagnostic)
            item = t.UNKNOWN
        return ir.Choice(item, optional=optional, may_repeat=_may_repeat(candidates))

    def prompt(self, offer: n.Offer) -> ir.Expr:
        if offer.prompt:
            return self.phrase(offer.prompt)
        return plain_phrase(f"Choose: {humanised(offer.query.variable.text)}", offer.span)

    def labels(self, offer: n.Offer, candidates: ir.Expr) -> ir.Expr:
        """Pairs each candidate with its label, if the author has worded one."""
        if offer.label is None:
            return ir.Const(t.NONE, offer.span, None)
        with self.nested():
            variable = self.declare(offer.query.variable, candidates.type.item)
            pair = ir.Op(t.VOID, offer.span, "tuple", (local(variable), self.phrase(offer.label)))
        return ir.Query(t.list_of(t.VOID), offer.span, "list", variable, candidates, None, pair)

    def _ask(self, node: n.Ask) -> None:
        offer, span = node.offer, node.span
        seat = self.value(node.seat, t.PLAYER)
        offered = self.query(offer.query)
        choice = self.choice(offered, optional=node.optional)
        candidates = self.keep(offered)
        item = choice.item or t.UNKNOWN
        asked = (seat, candidates, self.prompt(offer), self.labels(offer, candidates))
        if node.amount:
            amount = self.value(node.amount, t.NUMBER)
            action = ir.Op(t.list_of(item), span, "choose_several", (*asked, amount), choice)
        else:
            action = ir.Op(t.optional(item), span, "choose", asked, choice)
        outer = self.names
        self.names = outer if node.body is None else outer.new_child()
        chosen = local(self.declare(offer.query.variable, action.type))
        self._choose(chosen.variable, action)
        if node.body is not None:
            nothing = ir.Const(t.NONE, span, () if node.amount else None)
            self.branch(
                ir.Op(t.BOOL, span, "!=", (chosen, nothing)), node.body, node.otherwise, span
            )
        self.names = outer
        self.may_ask(span)

    def _choose(self, chosen: ir.Variable, action: ir.Op) -> None:
        self.out.append(ir.Run(action.span, chosen, action))
        self.count(action.span, variables=1, actions=1)
        self.pauses()

    def may_ask(self, span: Span) -> None:
        self.needs_effects(span)

    def _menu(self, node: n.Menu) -> None:
        span, names = node.span, tuple(option.name.text for option in node.options)
        if len(names) > limits.PARTS:
            raise too_many_parts(span, "options")
        for place, option in enumerate(node.options):
            if option.name.text in names[:place]:
                message = f"there is already an option `{option.name.text}`"
                self.world.report.error("duplicate", option.name.span, message)
        self.world.option_names.update(names)
        seat, prompt = self.value(node.seat, t.PLAYER), self.phrase(node.prompt)
        always = ir.Const(t.BOOL, span, True)
        conditions = [
            self.value(o.condition, t.BOOL) if o.condition else always for o in node.options
        ]
        known = [narrowing.implied(condition, True) for condition in conditions]
        labels = []
        for place, option in enumerate(node.options):
            if option.label:
                with self.nested(known[place]):
                    label = self.phrase(option.label)
                if option.condition and option.label.holes:
                    nothing = ir.Const(t.NONE, span, None)
                    label = ir.Op(t.PHRASE, span, "if", (conditions[place], label, nothing))
                labels.append(tuple_of(t.VOID, span, [ir.Const(t.NUMBER, span, place), label]))
        declined = names.index("pass") if "pass" in names else None
        offered = ir.Op(t.list_of(t.NUMBER), span, "menu", tuple(conditions), declined)
        asked = (seat, offered, prompt, tuple_of(t.VOID, span, labels))
        chosen = ir.Variable("chosen", t.optional(t.NUMBER), span)
        action = ir.Op(chosen.type, span, "choose", asked, ir.Choice(None, names))
        self._choose(chosen, action)
        ways = [
            (narrowing.without(known[place], narrowing.PAUSE), option.body)
            for place, option in enumerate(node.options)
        ]
        if declined is not None:
            ways[declined] = ({}, ways[declined][1])
        last = declined if declined is not None else _first_unconditional(node)
        may_offer_nothing = _first_unconditional(node) is None
        blocks = self.alternatives([*ways, ({}, ())] if may_offer_nothing else ways)
        chain = blocks[-1 if last is None else last]
        if may_offer_nothing and declined is not None:
            chain = [ir.If(node.options[declined].span, conditions[declined], chain, [])]
        for place in reversed([place for place in range(len(names)) if place != last]):
            test = ir.Op(t.BOOL, span, "==", (local(chosen), ir.Const(t.NUMBER, span, place)))
            chain = [ir.If(node.options[place].span, test, blocks[place], chain)]
        self.out += chain
        self.may_ask(span)

    def _together(self, node: n.For) -> None:
        """The leading asks become a routine that runs for every seat at once."""
        span, seat = node.span, node.query.variable
        seats = self.query(node.query)
        if not t.fits(seats.type, t.list_of(t.PLAYER)):
            self.world.attempt(self.fit, seats, t.list_of(t.PLAYER))
            seats = unknown_value(span)
        asks = []
        for statement in node.body:
            if (
                not isinstance(statement, n.Ask)
                or statement.body is not None
                or statement.seat != seat
            ):
                break
            asks.append(statement)
        if not asks:
            message = (
                f"a `together` loop starts with `ask {seat.text} for ...`, with no block under it"
            )
            self.world.report.error("misplaced", span, message)
        self.forget_for_loop(node.body)
        with self.nested():
            variables = [self.declare(seat, t.PLAYER)]
            outer, self.out = self.out, []
            for ask in asks:
                self.world.attempt(self._ask, ask)
            chooser = self.world.routine(self.routine.name, span, "procedure")
            chooser.body, self.out = self.out, outer
            variables += [
                run.result for run in chooser.body if isinstance(run, ir.Run) and run.result
            ]
            captured = ir.free_variables(chooser.body, variables[0])
            chooser.variables = [variables[0], *captured]
            chooser.body.append(ir.Return(span, tuple_of(t.VOID, span, [*map(local, variables)])))
            body = self.loop_body(node.body[len(asks) :], {})
        results, row = ir.Variable("results", t.UNKNOWN, span), ir.Variable("row", t.UNKNOWN, span)
        action = ir.Op(t.UNKNOWN, span, "together", (seats, *map(local, captured)), chooser)
        unpacking: ir.Block = [
            ir.Assign(
                span, local(variable), ir.Op(variable.type, span, "part", (local(row),), (i, False))
            )
            for i, variable in enumerate(variables)
        ]
        self.out += [
            ir.Run(span, results, action),
            ir.For(span, row, local(results), unpacking + body),
        ]
        self.may_ask(span)


def _first_unconditional(node: n.Menu) -> int | None:
    return next((i for i, option in enumerate(node.options) if option.condition is None), None)
