"""Changes, removes and restores things. An edit that would spoil the rules raises UsageError."""

from __future__ import annotations

from attrs import evolve

from rulecore.api.analysis.menus import amounts, values, verdicts
from rulecore.api.analysis.menus.fields import Cell, Line, own_lines, singling_out
from rulecore.api.analysis.menus.own_rules import OwnRules, Reading
from rulecore.api.analysis.menus.shapes import Origin, Rewrite
from rulecore.api.analysis.menus.source import INDENT, Source
from rulecore.errors import UsageError
from rulecore.ir import symbols as s
from rulecore.syntax import nodes as n
from rulecore.wording import capitalised, humanised, in_words

# How many times over a removal may take along what needed the things removed so far.
_MOST_ROUNDS = 6
_MOST_NAMED = 3


def describe(own: OwnRules, field: str, value: str) -> Rewrite:
    """Writes the ruleset's `title`, or its `text`."""
    header, written = own.layer.header, values.text(str(value).strip())
    source = own.source(header.span.file if header else None)
    clause = next((x for x in (header.clauses if header else ()) if x.key == ("=", "text")), None)
    if field == "title":
        if written == '""':
            raise UsageError("It needs a title.")
        text = (
            source.with_value(header.title.span, written)
            if header
            else source.with_declaration(f"variant {written}")
        )
    elif written == '""':
        text = source.without_line(clause.span) if clause else source.text
    elif clause and clause.value:
        text = source.with_value(clause.value.span, values.wrapped(written, len("  text ")))
    elif header:
        text = source.with_clause(header, values.field_line("text", written))
    else:
        title = values.text(capitalised(humanised(own.layer.name.replace("-", " "))))
        line = _indented(values.field_line("text", written))
        text = source.with_declaration(f"variant {title}\n{line}")
    return verdicts.accepted(own, source.file, text)


def change(own: OwnRules, name: str, field: str, value: object) -> Rewrite:
    """With no `field`, the name is a setting's."""
    if field.startswith(amounts.SIGN):
        return _change_amount(own, own.find(name, s.Entry), field, values.number(value))
    cell = _cell(own, name, field)
    readings = filter(None, (cell.read(each) for each in (own, own.base) if each))
    written = values.as_source(cell.control, value, [x for each in readings for x in each.holes])
    if field == "copies" and cell.entry.play and written.startswith("-"):
        raise UsageError("A deck cannot have fewer than 0 of a card.")
    line = cell.line()
    source = own.source(line.whole.span.file if line else _holder_file(own, cell))
    if cell.is_already(own, written):
        return {"file": source.file, "text": source.text}
    if line and line.is_edit and cell.is_already(own.base, written):
        # The line can go, unless the usual value follows from something else that has changed.
        text = _without(source, line)
        built = verdicts.trial(own, source.file, text)
        if built.stages and cell.is_already(Reading(built), written):
            return {"file": source.file, "text": text}
    text = _rewritten(source, cell, line, written) if line else _added(own, source, cell, written)
    return verdicts.accepted(own, source.file, text)


def _change_amount(own: OwnRules, entry: s.Entry, field: str, value: int) -> Rewrite:
    """The game's effect is copied into a `change`. A text that states the number follows it."""
    now, effect = amounts.amounts(own, entry.name), own.clause(entry, "effect")
    if field not in now or effect is None:
        raise UsageError("The text has changed, and this is no longer there.")
    cell = Cell(own, entry, "text")
    holder, copy = _holder(own, cell), amounts.with_number(own, effect, now[field], value)
    is_copied = own.is_own(effect.span.file)
    source = own.source(effect.span.file if is_copied else _holder_file(own, cell))
    usual = own.base.clause(own.earlier(entry), "effect") if own.base else None
    if now[field].value == value:
        return {"file": source.file, "text": source.text}
    if not is_copied:
        text = _with_clause(own, source, cell, copy)
    elif own.base and usual and holder and copy == own.base.excerpts.clause(usual.span):
        last = max(each.span for each in n.walk(effect) if isinstance(each, n.Statement))
        whole = evolve(effect, span=effect.span.to(last))
        text = _without(source, Line(holder, whole, now[field].literal))
    else:
        text = source.with_token(now[field].literal.span, f"{value:_}")
    rewrite, words = verdicts.accepted(own, source.file, text), cell.read(own)
    if words and (requoted := amounts.requoted(words.value, now[field].value, value)):
        both = change(own.with_text(source.file, text), entry.name, "text", requoted)
        return both if both["file"] == source.file else rewrite
    return rewrite


def _cell(own: OwnRules, name: str, field: str) -> Cell:
    return (
        Cell(own, own.find(name, s.Entry), field) if field else Cell(own, own.find(name, s.Setting))
    )


def _holder(own: OwnRules, cell: Cell) -> n.Node | None:
    """The author's declaration or `change` that a new line for this entry goes under."""
    if not cell.field:
        return None
    sorts = (n.Change,) if cell.entry.factors else (n.Change, n.Composite)
    found = [node for node in own.editable(own.family(cell.entry)) if isinstance(node, sorts)]
    return found[-1] if found else None


def _holder_file(own: OwnRules, cell: Cell) -> str | None:
    holder = _holder(own, cell)
    return holder.span.file if holder else None


def _rewritten(source: Source, cell: Cell, line: Line, written: str) -> str:
    if cell.field == "copies" and line.whole.span == line.value.span:
        written = f"x{written.replace('_', '')}"
    elif cell.field == "text" and not cell.entry.factors:
        written = values.wrapped(written, line.value.span.column - 1)
    return source.with_value(line.value.span, written)


def _added(own: OwnRules, source: Source, cell: Cell, written: str) -> str:
    if not cell.field:
        return source.with_declaration(f"set {cell.symbol.name} = {written}")
    entry = cell.entry
    clause = values.field_line(
        cell.field, singling_out(entry, written) if entry.factors else written
    )
    return _with_clause(own, source, cell, clause)


def _with_clause(own: OwnRules, source: Source, cell: Cell, clause: str) -> str:
    if holder := _holder(own, cell):
        return source.with_clause(holder, clause)
    return source.with_declaration(f"change {own.family(cell.entry)}\n{_indented(clause)}")


def _indented(lines: str) -> str:
    return "\n".join(INDENT + line for line in lines.split("\n"))


def _without(source: Source, line: Line) -> str:
    """A `change` goes with its last line."""
    text = source.without_line(line.whole.span)
    if isinstance(line.holder, n.Change) and len(line.holder.clauses) == 1:
        return Source(source.file, text).without_line(line.holder.span)
    return text


def put_back(own: OwnRules, name: str, field: str = "") -> Rewrite:
    """Undoes the variant's change to a setting or one field, or all that it did to a thing."""
    symbol = own.values.get(str(name))
    if symbol is None:
        return _restore(own, str(name))
    if amount := amounts.usual(own, name).get(field):
        return change(own, name, field, amount.value)
    if field or isinstance(symbol, s.Setting):
        lines = [line] if (line := _cell(own, name, field).line()) else []
    elif isinstance(symbol, s.Entry) and symbol.factors:
        lines = [line for _, line in own_lines(own, symbol)]
    else:
        changes = [node for node in own.editable(name) if isinstance(node, n.Change)]
        source = own.source(changes[0].span.file if changes else None)
        for node in reversed([each for each in changes if each.span.file == source.file]):
            source = Source(source.file, source.without_declaration(node))
        return verdicts.accepted(own, source.file, source.text)
    source = own.source(lines[0].whole.span.file if lines else None)
    for line in reversed([x for x in lines if x.is_edit and x.whole.span.file == source.file]):
        holder = next(x for x in source.declarations if x.span == line.holder.span)
        source = Source(source.file, _without(source, line._replace(holder=holder)))
    return verdicts.accepted(own, source.file, source.text)


def _restore(own: OwnRules, name: str) -> Rewrite:
    """Whatever was removed on the same line for naming it comes back with it."""
    removal = next((x for x in own.editable(name) if isinstance(x, n.Remove)), None)
    if removal is None:
        raise UsageError("No `remove` line takes this out, so put it back in the text.")
    source, names = own.source(removal.span.file), {name}
    line = [each.name.text for each in source.removed_with(removal)]
    for other in line if own.base else ():
        symbol = own.base.values.get(other) if own.base else None
        node = own.base.nodes.get(symbol) if own.base and symbol else None
        if node and any(isinstance(x, n.Name) and x.text in names for x in n.walk(node)):
            names.add(other)
    for each in names:
        found = next(x for x in source.declarations if x == n.Remove(x.span, n.Name(x.span, each)))
        assert isinstance(found, n.Remove)
        source = Source(source.file, source.without_removal(found))
    return verdicts.accepted(own, source.file, source.text)


def removal(own: OwnRules, name: str) -> tuple[Rewrite, list[str]]:
    """The edit that removes a thing, and in words what needs it and so must go too."""
    symbol = own.find(name, s.Symbol)
    names, along = [symbol.name], list[str]()
    for _ in range(_MOST_ROUNDS):
        source = _without_names(own, names)
        built = verdicts.trial(own, source.file, source.text)
        found = verdicts.errors(built)
        if not found:
            return {"file": source.file, "text": source.text}, along
        needs = [each for each in found if each.code in ("removed-name", "unknown-name")]
        if not needs:
            raise UsageError(f"It cannot be removed. {verdicts.plainly(own, found[0])}")
        users = [verdicts.user_of(built, each) for each in needs]
        if staying := [verdicts.described(own, x) for x in users if not _can_go(own, x)]:
            raise UsageError(_needed_by(list(dict.fromkeys(staying)), symbol))
        for user in users:
            if isinstance(user, n.Definition) and user.name.text not in names:
                names.append(user.name.text)
                along.append(verdicts.described(own, user))
    raise UsageError(_needed_by(along, symbol))


def _can_go(own: OwnRules, node: n.Node | None) -> bool:
    symbol = own.values.get(node.name.text) if isinstance(node, n.Definition) else None
    return isinstance(symbol, s.Rule | s.Entry) or getattr(symbol, "is_play", False)


def _needed_by(users: list[str], symbol: s.Symbol) -> str:
    if len(users) > _MOST_NAMED + 1:
        users[_MOST_NAMED:] = [f"{len(users) - _MOST_NAMED} more"]
    advice = " Set its copies to 0 to leave it out of the deck." * bool(getattr(symbol, "play", 0))
    return f"It cannot be removed, since the rules need it for {in_words(users)}.{advice}"


def _without_names(own: OwnRules, names: list[str]) -> Source:
    """What the entry file declares is deleted, with its changes. The rest go on a `remove` line."""
    source, listed = own.source(), list[str]()
    doomed: list[n.Node] = []
    for name in names:
        nodes = [node for node in own.editable(name) if node.span.file == source.file]
        if any(isinstance(each, n.Definition) and each in nodes for each in own.written(name)):
            doomed += nodes
        else:
            listed.append(name)
    for node in sorted(doomed, key=lambda node: -node.span.line):
        source = Source(source.file, source.without_declaration(node))
    if listed:
        return Source(source.file, source.with_declaration(f"remove {', '.join(listed)}"))
    return source


def unwrap(own: OwnRules, origin: Origin) -> Rewrite:
    """Deletes the `replace` of a routine, with the comment that says what it does."""
    source = own.source()
    text = source.without_declaration(own.declaration(origin), with_comment=True)
    return verdicts.accepted(own, source.file, text)
