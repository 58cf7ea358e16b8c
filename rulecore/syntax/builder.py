"""Builds tree nodes as the parser reduces. Each method is named for its rule in the grammar."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from rulecore.diagnostics import CompileError, Span
from rulecore.syntax import nodes as n

if TYPE_CHECKING:
    from rulecore.syntax.tokens import Token

Clauses = tuple[n.Clause, ...]
Parameters = tuple[n.Parameter, ...] | None
Per = tuple[n.Name, ...] | None


def _titled(title: n.Text | None, clauses: Clauses, field: str = "name") -> Clauses:
    return (_field(field, title), *clauses) if title else clauses


def _field(name: str, value: n.Expr) -> n.Clause:
    return n.Clause(value.span, "=", n.Name(value.span, name), value)


def _exprs(parts: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(part for part in parts if isinstance(part, n.Node))


def _binding(expr: n.Expr) -> tuple[n.Name, n.Expr]:
    match expr:
        case n.Operation(operator="in", operands=(n.Name() as variable, source)):
            return variable, source
    raise CompileError(
        "syntax",
        expr.span,
        "`where` and `by` need a name for each item in turn",
        "write it like `p in players where p.points > 3`",
    )


class Builder:
    """Names and texts reach a rule's method as nodes; other kept tokens, as `Token`s."""

    def NAME(self, token: Token) -> n.Node:  # noqa: N802 - named for its terminal
        return n.Name(token.span, token.value)

    def TEXT(self, text: Any) -> n.Node:  # noqa: N802
        node: n.Node = text.node
        return node

    def _word(self, token: Token, *more: Token) -> str:
        return token.value

    header_word = relation_word = type_word = readout_word = timing = wording_word = _word
    script_word = option_word = assignment = jump_word = together = optional = secretly = now = (
        _word
    )

    def _sequence(self, *items: Any) -> tuple[Any, ...]:
        return items

    per = names = bounds = parameters = clauses = block = outcomes = factors = lasting = _sequence

    # ---- Declarations

    def header(self, word: str, title: n.Text, line: Token, clauses: Clauses) -> n.Node:
        return n.Header(line.span, word, title, clauses)

    def include(self, path: n.Text, line: Token) -> n.Node:
        return n.Include(line.span, path)

    def table(self, name: n.Name, path: n.Text, line: Token) -> n.Node:
        return n.Include(line.span, path, name)

    def replace_table(self, name: n.Name, path: n.Text, line: Token) -> n.Node:
        return n.Include(line.span, path, name, replaces=True)

    def relation(self, word: str, reference: Token, line: Token) -> n.Node:
        return n.Relation(line.span, word, n.Name(reference.span, reference.value))

    def set(self, name: n.Name, value: n.Expr, line: Token) -> n.Node:
        return n.Set(line.span, name, value)

    def change(self, word: str | None, name: n.Name, line: Token, clauses: Clauses) -> n.Node:
        return n.Change(line.span, name, word is not None, clauses)

    def replace(self, definition: n.Definition | n.Scenario | list[n.Node]) -> n.Node:
        if isinstance(definition, n.Definition):
            return n.Replace(definition.span, definition)
        span = definition[0].span if isinstance(definition, list) else definition.span
        raise CompileError("syntax", span, "an enum or a scenario cannot be replaced")

    def remove(self, *parts: Any) -> list[n.Node]:
        return [n.Remove(name.span, name) for name in parts[:-1]]

    def setting(self, name: n.Name, *parts: Any) -> n.Node:
        label, type_name, value, bounds, line = parts
        return n.Setting(line.span, name, label, type_name, value, bounds or ())

    def state(self, name: n.Name, *parts: Any) -> n.Node:
        label, per, type_name, value, line, clauses = parts
        return n.StateVariable(line.span, name, label, per or (), type_name, value, clauses)

    def enum(self, name: n.Name, *parts: Any) -> list[n.Node]:
        entries = [n.Composite(entry.span, entry, "entry", of=name) for entry in parts[:-1]]
        return [n.Composite(parts[-1].span, name, "type"), *entries]

    def record(self, name: n.Name, parameters: Parameters, line: Token) -> n.Node:
        return n.Composite(line.span, name, "record", parameters=parameters or ())

    def entry_type(self, name: n.Name, line: Token, clauses: Clauses) -> n.Node:
        return n.Composite(line.span, name, "type", clauses)

    def entry(self, of: n.Name, name: n.Name, *parts: Any) -> n.Node:
        title, anchor, factors, line, clauses = parts
        return n.Composite(
            line.span,
            name,
            "entry",
            _titled(title, clauses),
            of,
            anchor=anchor,
            product=factors or (),
        )

    def anchor(self, word: Token, name: n.Name) -> n.Node:
        return n.Anchor(name.span, word.value, name)

    def factor(self, field: n.Name, values: n.Expr) -> n.Node:
        return n.Query(field.span.to(values.span), field, values)

    def deck(self, name: n.Name, *parts: Any) -> n.Node:
        title, per, line, clauses = parts
        return n.Composite(line.span, name, "deck", _titled(title, clauses, "label"), per=per or ())

    def card(self, name: n.Name, *parts: Any) -> n.Node:
        title, deck, copies, factors, line, clauses = parts
        if copies:
            clauses = (_field("copies", n.Literal(copies.span, int(copies.value[1:]))), *clauses)
        return n.Composite(
            line.span, name, "card", _titled(title, clauses), deck, product=factors or ()
        )

    def zone(self, name: n.Name, *parts: Any) -> n.Node:
        title, per, deck, line, clauses = parts
        return n.Composite(line.span, name, "zone", _titled(title, clauses), deck, per or ())

    def action(self, name: n.Name, title: n.Text | None, line: Token, clauses: Clauses) -> n.Node:
        return n.Composite(line.span, name, "action", _titled(title, clauses))

    def event(self, name: n.Name, parameters: Parameters, line: Token, clauses: Clauses) -> n.Node:
        return n.Composite(line.span, name, "event", clauses, parameters=parameters or ())

    def rule(self, name: n.Name, *parts: Any) -> n.Node:
        label, timing, trigger, condition, line, body = parts
        return n.Rule(line.span, name, label, timing, trigger, condition, body or ())

    def formula(self, name: n.Name, *parts: Any) -> n.Node:
        parameters, gives, value, line = parts
        return self.function(name, parameters, gives, line, (n.Return(value.span, value),))

    def function(self, name: n.Name, *parts: Any) -> n.Node:
        parameters, gives, line, body = parts
        return n.Routine(line.span, name, "function", parameters or (), gives, body)

    def procedure(self, name: n.Name, *parts: Any) -> n.Node:
        parameters, gives, line, body = parts
        return n.Routine(line.span, name, "procedure", parameters or (), gives, body)

    def readout(self, word: str, name: n.Name, *parts: Any) -> n.Node:
        label, per, tally, role, value, line, clauses = parts
        return n.Readout(line.span, name, word, label, per or (), tally, role, value, clauses)

    def scenario(self, title: n.Text, seats: Per, line: Token, body: n.Block) -> n.Node:
        return n.Scenario(line.span, title, seats or (), body)

    def parameter(self, name: n.Name, type_name: n.TypeName | None, default: n.Expr) -> n.Node:
        return n.Parameter(name.span, name, type_name, default)

    def named_type(self, name: n.Name) -> n.Node:
        return n.TypeName(name.span, name)

    def optional_type(self, name: n.Name) -> n.Node:
        return n.TypeName(name.span, name, optional=True)

    def compound_type(self, name: n.Name, item: n.TypeName) -> n.Node:
        return n.TypeName(name.span.to(item.span), name, item)

    # ---- Clauses

    def field_value(self, name: n.Name, value: n.Expr, line: Token) -> n.Node:
        return n.Clause(line.span, "=", name, value)

    def field(self, name: n.Name, type_name: n.TypeName, value: n.Expr, line: Token) -> n.Node:
        return n.Clause(line.span, ":", name, value, type_name)

    def wording(self, word: str, text: n.Text, line: Token) -> n.Node:
        return _field(word, text) if word == "text" else n.Clause(line.span, word, value=text)

    def answers(self, name: n.Name, condition: n.Expr | None, line: Token) -> n.Node:
        return n.Clause(line.span, "answers", name, condition)

    def anytime(self, condition: n.Expr | None, line: Token) -> n.Node:
        return n.Clause(line.span, "anytime", value=condition)

    def target(self, offer: n.Offer) -> n.Node:
        return n.Clause(offer.span, "target", offer.query.variable, offer=offer)

    def script(self, word: str, line: Token, body: n.Block) -> n.Node:
        return n.Clause(line.span, word, body=body)

    def option_clause(self, word: str, value: n.Expr, line: Token) -> n.Node:
        return n.Clause(line.span, word, value=value)

    def seen_by(self, value: n.Expr, line: Token) -> n.Node:
        return n.Clause(line.span, "seen by", value=value)

    def stop(self, condition: n.Expr | None, line: Token) -> n.Node:
        return n.Clause(line.span, "stop", value=condition)

    def stop_at(self, name: n.Name, condition: n.Expr | None, line: Token) -> n.Node:
        return n.Clause(line.span, "stop at", name, condition)

    def playable(self, condition: n.Expr | None, line: Token) -> n.Node:
        return n.Clause(line.span, "playable", value=condition)

    def sorted_clause(self, line: Token) -> n.Node:
        return n.Clause(line.span, "sorted")

    def ordered_by(self, player: n.Expr, line: Token) -> n.Node:
        return n.Clause(line.span, "ordered by", value=player)

    def guess(self, values: n.Expr, line: Token) -> n.Node:
        return n.Clause(line.span, "guess from", value=values)

    def until_clause(self, trigger: n.Name, condition: n.Expr | None, line: Token) -> n.Node:
        return n.Clause(line.span, "until", trigger, condition)

    def while_in(self, zone: n.Expr, line: Token, items: tuple[n.Node, ...]) -> n.Node:
        name = zone.name if isinstance(zone, n.Member) else zone
        key = name if isinstance(name, n.Name) else None
        return n.Clause(line.span, "while in", key, zone, items=items)

    def lasting_rule(self, *parts: Any) -> n.Node:
        return self.rule(n.Name(parts[-2].span, ""), *parts)

    def adjust(self, name: n.Name, parameters: Per, *parts: Any) -> n.Node:
        value, condition, line = parts
        return n.Adjust(line.span, name, parameters or (), value, condition)

    # ---- Statements

    def let(self, name: n.Name, type_name: n.TypeName | None, value: n.Expr, line: Token) -> n.Node:
        return n.Let(line.span, name, type_name, value)

    def assign(self, target: n.Expr, operator: str, value: n.Expr, line: Token) -> n.Node:
        return n.Assign(line.span, target, operator, value)

    def do(self, call: n.Expr, line: Token) -> n.Node:
        return n.Do(line.span, call)

    def if_statement(self, condition: n.Expr, line: Token, body: n.Block, rest: n.Block) -> n.Node:
        return n.If(line.span, condition, body, rest or ())

    def otherwise(self, line: Token, body: n.Block) -> n.Block:
        return body

    else_if = _sequence

    def while_statement(self, condition: n.Expr, line: Token, body: n.Block) -> n.Node:
        return n.While(line.span, condition, body)

    def for_statement(self, name: n.Name, *parts: Any) -> n.Node:
        source, condition, together, line, body = parts
        return n.For(line.span, n.Query(source.span, name, source, condition), bool(together), body)

    def return_statement(self, value: n.Expr | None, line: Token) -> n.Node:
        return n.Return(line.span, value)

    def jump(self, word: str, line: Token) -> n.Node:
        return n.Jump(line.span, word)

    def log(self, text: n.Text, viewers: n.Expr | None, line: Token) -> n.Node:
        return n.Log(line.span, text, viewers)

    def cancel(self, event: n.Expr, line: Token) -> n.Node:
        return n.Cancel(line.span, event)

    def replace_event(self, event: n.Expr, call: n.Call, line: Token) -> n.Node:
        return n.Cancel(line.span, event, call)

    def offer(self, optional: str | None, amount: n.Expr | None, *parts: Any) -> n.Node:
        name, source, condition, prompt, label, line = parts
        query = n.Query(source.span, name, source, condition)
        return n.Offer(line.span, query, prompt, label, bool(optional), amount)

    def ask(self, seat: n.Expr, secretly: str | None, offer: n.Offer, outcomes: Any) -> n.Node:
        body, rest = outcomes or (None, None)
        return n.Ask(offer.span, seat, bool(secretly), offer, body, rest or ())

    def menu(self, seat: n.Expr, secretly: str | None, *parts: Any) -> n.Node:
        prompt, line, *options = parts
        return n.Menu(line.span, seat, bool(secretly), prompt, tuple(options))

    def until(self, trigger: n.Name, *parts: Any) -> n.Node:
        condition, line, items = parts
        return n.Until(line.span, trigger, condition, items)

    def option(self, name: n.Name, *parts: Any) -> n.Node:
        label, condition, line, body = parts
        return n.Option(line.span, name, label, condition, body or ())

    def expect(self, now: str | None, condition: n.Expr, line: Token) -> n.Node:
        return n.Expect(line.span, bool(now), condition)

    def picks(self, seat: n.Expr, *parts: Any) -> n.Node:
        return n.Picks(parts[-1].span, seat, parts[:-1])

    # ---- Expressions

    def hole(self, value: n.Expr, line: Token) -> n.Node:
        return value

    def filter(self, binding: n.Expr, condition: n.Expr | None, ranking: n.Expr | None) -> n.Node:
        last = ranking or condition or binding
        return n.Query(binding.span.to(last.span), *_binding(binding), condition, ranking=ranking)

    def ranking(self, binding: n.Expr, ranking: n.Expr) -> n.Node:
        return self.filter(binding, None, ranking)

    def mapping(self, value: n.Expr, *parts: Any) -> n.Node:
        *outer, name, source, where = parts
        query = n.Query(value.span.to((where or source).span), name, source, where, value)
        for source, name in zip(outer[::-2], outer[-2::-2], strict=True):
            query = n.Query(query.span, name, source, value=query, is_outer=True)
        return query

    def conditional(self, *parts: Any) -> n.Node:
        return n.Operation(_extent(parts), "if", _exprs(parts))

    def binary(self, left: n.Expr, operator: Token, right: n.Expr) -> n.Node:
        return n.Operation(left.span.to(right.span), operator.value, (left, right))

    def unary(self, operator: Token, operand: n.Expr) -> n.Node:
        span = operator.span.to(operand.span)
        if operator.value == "-" and isinstance(operand, n.Literal) and type(operand.value) is int:
            return n.Literal(span, -operand.value)
        return n.Operation(span, "not" if operator.value == "not" else "negate", (operand,))

    def not_in(self, *parts: Any) -> n.Node:
        span = _extent(parts)
        return n.Operation(span, "not", (n.Operation(span, "in", _exprs(parts)),))

    def is_test(self, subject: n.Expr, word: Token, negated: Token | None, name: n.Name) -> n.Node:
        test = n.IsTest(subject.span.to(name.span), subject, name)
        return n.Operation(test.span, "not", (test,)) if negated else test

    def number_range(self, *parts: n.Expr | None) -> n.Node:
        return n.Operation(_extent(_exprs(parts)), "to", _exprs(parts))

    def member(self, owner: n.Expr, dot: Token, name: n.Name) -> n.Node:
        return n.Member(owner.span.to(name.span), owner, name)

    def index(self, *parts: Any) -> n.Node:
        return n.Operation(_extent(parts), "[]", _exprs(parts))

    def call(self, *parts: Any) -> n.Node:
        return n.Call(_extent(parts), parts[0], _exprs(parts[1:]))

    def argument(self, name: n.Name | None, value: n.Expr) -> n.Node:
        return n.Argument(value.span, name, value)

    def number(self, token: Token) -> n.Node:
        return n.Literal(token.span, int(token.value))

    def constant(self, token: Token) -> n.Node:
        return n.Literal(token.span, {"true": True, "false": False, "none": None}[token.value])

    def list_of(self, *parts: Any) -> n.Node:
        return n.ListOf(_extent(parts), _exprs(parts))

    def group(self, opener: Token, value: n.Expr, closer: Token) -> n.Node:
        return value

    def every(self, word: Token, name: n.Name) -> n.Node:
        return n.Every(word.span.to(name.span), name)

    def can(self, word: Token, call: n.Call) -> n.Node:
        return n.Can(word.span.to(call.span), call)

    def leaf(self, node: n.Expr) -> n.Node:
        return node


def _extent(parts: tuple[Any, ...]) -> Span:
    first: Span = parts[0].span
    return first.to(parts[-1].span)
