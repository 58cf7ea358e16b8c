"""A setting, or a field of an entry: its value to edit, and the author's line that gives it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from rulecore import kinds as k
from rulecore.api.analysis.menus import values
from rulecore.api.analysis.menus.own_rules import OwnRules, Reading, owner_of
from rulecore.api.analysis.menus.shapes import Control, Field
from rulecore.api.arguments import shown
from rulecore.errors import UsageError
from rulecore.ir import symbols as s
from rulecore.syntax import nodes as n
from rulecore.wording import capitalised, humanised


class Line(NamedTuple):
    """`holder` is the declaration that it is in, and `whole` the `set` or clause itself."""

    holder: n.Node
    whole: n.Node
    value: n.Expr

    @property
    def is_edit(self) -> bool:
        return isinstance(self.holder, n.Set | n.Change)


class Editable(NamedTuple):
    """A text's value has its `holes` as they are written, such as `{start_money}`."""

    value: Any
    holes: tuple[str, ...] = ()


class Cell:
    """`field` is empty for a setting."""

    def __init__(self, own: OwnRules, symbol: s.Setting | s.Entry, field: str = "") -> None:
        self._own, self.symbol, self.field = own, symbol, field
        declared = symbol if isinstance(symbol, s.Setting) else None
        found = declared or own.fields(owner_of(self.entry)).get(field)
        if found is None:
            raise UsageError(f"There is no {shown(field)} to change.")
        self._declared = found
        self.control: Control = values.control(own, found.type)
        if not declared and field in self.entry.factors:
            self.control = {"kind": "fixed", "is_optional": False}

    @property
    def entry(self) -> s.Entry:
        assert isinstance(self.symbol, s.Entry)
        return self.symbol

    def line(self) -> Line | None:
        """The author's line that has the last word on it."""
        if isinstance(self.symbol, s.Entry):
            lines = [
                line for field, line in own_lines(self._own, self.entry) if field == self.field
            ]
        else:
            nodes = self._own.editable(self.symbol.name)
            lines = [Line(x, x, x.value) for x in nodes if isinstance(x, n.Set | n.Setting)]
        return max(reversed(lines), key=lambda line: line.is_edit, default=None)

    def read(self, rules: Reading) -> Editable | None:
        """None where those rules have no such value."""
        symbol = self._in(rules)
        if symbol is None:
            return None
        written = _text_node(rules, symbol, self.field)
        # A name, or a text with no words of its own, is plainer as it comes out.
        is_prose = written and self.field != "name" and any(map(str.strip, written.pieces))
        if written and written.holes and is_prose and self._can_copy(written):
            holes = tuple(f"{{{rules.excerpts.expression(each.span)}}}" for each in written.holes)
            pairs = zip(written.pieces, (*holes, ""), strict=True)
            return Editable("".join(piece + hole for piece, hole in pairs), holes)
        renderer = rules.renderer
        return Editable(renderer.json(*rules.constant(renderer, symbol, self.field)))

    def is_already(self, rules: Reading | None, source: str) -> bool:
        """Whether it has that value there, with any number of players."""
        symbol = self._in(rules) if rules else None
        found = self.read(rules) if rules else None
        if not (rules and symbol and found):
            return False
        if not found.holes and values.varies(rules.constants(symbol, self.field)):
            return False
        try:
            return values.as_source(self.control, *found) == source
        except UsageError:
            return False

    def shown(self) -> Field:
        own, symbol = self._own, self.symbol
        now, found, line = own.constants(symbol, self.field), self.read(own), self.line()
        assert found is not None
        old = self._in(own.base) if own.base and own.earlier(symbol) else None
        was = values.in_words(own.base.constants(old, self.field)) if own.base and old else None
        can_put_back = bool(line and line.is_edit)
        note = ""
        if found.holes:
            note = "The game fills in what stands between { and }."
        elif values.varies(now):
            note = f"Now {values.in_words(now)}."
        elif self.field == "text" and own.clause(symbol, "effect"):
            note = "These are only words. Changing them does not change what it does."
        else:
            note = own.comment(self._declared)
        is_echo = self.field in k.APPEARANCE or was == values.in_words(now)
        is_fixed = self.control["kind"] == "fixed"
        return {
            "name": self.field or symbol.name,
            "label": getattr(symbol, "label", None) or label(self.field or symbol.name),
            "control": self.control,
            "value": values.in_words(now) if is_fixed else found.value,
            "note": note,
            "was": was if can_put_back or not is_echo else None,
            "can_put_back": can_put_back,
        }

    def _in(self, rules: Reading) -> s.Setting | s.Entry | None:
        symbol = rules.values.get(self.symbol.name)
        if isinstance(symbol, s.Entry):
            return symbol if self.field in rules.fields(owner_of(symbol)) else None
        return symbol if isinstance(symbol, s.Setting) and not self.field else None

    def _can_copy(self, text: n.Text) -> bool:
        """Whether its holes would mean the same in a line of the author's."""
        names = (part.text for part in n.walk(text) if isinstance(part, n.Name))
        is_own = self._own.is_own(text.span.file)
        return is_own or not any(name == "previous" or name[0] == "_" for name in names)


def plain_field(name: str, label: str, value: str = "") -> Field:
    return {
        "name": name,
        "label": label,
        "control": {"kind": "text", "is_optional": False},
        "value": value,
        "note": "",
        "was": None,
        "can_put_back": False,
    }


def label(field: str) -> str:
    return capitalised(humanised(field))


def own_lines(own: OwnRules, entry: s.Entry) -> Iterator[tuple[str, Line]]:
    """The author's lines that give this entry's fields, and no other's."""
    for node in own.editable(own.family(entry)):
        for clause in getattr(node, "clauses", ()):
            member, value = _singled_out(clause.value)
            if clause.word == "=" and value and member == (entry.name if entry.factors else None):
                yield clause.key[1], Line(node, clause, value)


def singling_out(entry: s.Entry, source: str) -> str:
    """The entries of one `for` cannot be changed by name, so a line for all of them picks one."""
    variable = "card" if entry.type.kind is k.FACE else owner_of(entry).name
    return f"if {variable} == {entry.name} then {source} else previous"


def _singled_out(value: n.Expr | None) -> tuple[str | None, n.Expr | None]:
    match value:
        case n.Operation(
            operator="if",
            operands=(
                n.Operation(operator="==", operands=(n.Name(), n.Name(text=member))),
                chosen,
                n.Name(text="previous"),
            ),
        ):
            return member, chosen
    return None, value


def _text_node(rules: Reading, symbol: s.Setting | s.Entry, field: str) -> n.Text | None:
    if isinstance(symbol, s.Setting):
        value = getattr(rules.nodes.get(symbol), "value", None)
        return value if isinstance(value, n.Text) else None
    owner = owner_of(symbol)
    clause = rules.clause(symbol, "=", field)
    while clause and _singled_out(clause.value)[0] not in (None, symbol.name):
        clause = clause.previous
    clause = clause or rules.clause(owner, "=", field) or rules.clause(owner, ":", field)
    value = _singled_out(clause.value)[1] if clause else None
    return value if isinstance(value, n.Text) else None
