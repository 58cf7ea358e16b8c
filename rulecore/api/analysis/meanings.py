"""What the name at a place in a file means, where that is declared, and how to describe it."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from rulecore.api.analysis.error_recovery import is_prose
from rulecore.api.analysis.holders import is_table
from rulecore.api.analysis.workspace import Workspace, checked_column, real
from rulecore.check.checker import Checked
from rulecore.check.index import Named
from rulecore.diagnostics import Span
from rulecore.ir import nodes as ir
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.ir.operations import BUILTINS
from rulecore.ir.signatures import Form, Operation
from rulecore.link.linker import Linked
from rulecore.link.loaders import ruleset_name
from rulecore.syntax import nodes as n
from rulecore.syntax.decoding import normalise

_LINK = re.compile(
    r'\s*(?:(?:extends|requires|excludes|overrides)\s+"?([^\s"#]+)|(?:include|table\s+\w+\s+from)\s+"([^"]+))'
)
_MOST_LINES = 12
_SORTS: dict[type, str] = {s.EntryType: "type", s.StateVariable: "state"}


class Meaning(NamedTuple):
    """A built-in has no place of declaration. `about` is lines of source, or empty."""

    used_at: Span
    declared_at: Span | None
    about: str = ""
    name: str = ""


class _Found(NamedTuple):
    used_at: Span
    declared_at: Span | None
    named: Named | None = None


def meaning_at(workspace: Workspace, path: Path, number: int, offset: int) -> Meaning | None:
    """Lines are numbered from 1. `offset` counts the characters before the place in its line."""
    typed = workspace.line(path, number)
    line = normalise(typed)
    for built in map(workspace.build, workspace.entries(path)):
        if built.linked and built.checked and (file := file_name(built.linked, path)):
            place = Span(file, number, checked_column(typed, offset))
            found = _find(built.linked, built.checked, line, place)
            if found is None:
                return None
            used = found.used_at
            name = found.named.name if found.named else line[used.column - 1 : used.end_column - 1]
            return Meaning(found.used_at, found.declared_at, _about(workspace, found), name)
    return None


def file_name(linked: Linked, path: Path) -> str | None:
    """What the ruleset's spans call the file."""
    return next((file for file in linked.names.layer_of if real(file) == path), None)


def _find(linked: Linked, checked: Checked, line: str, place: Span) -> _Found | None:
    file, number, column = place[:3]
    link = _LINK.match(line)
    if link and link.lastindex and link.start(link.lastindex) < column <= link.end() + 1:
        span = Span(file, number, link.start(link.lastindex) + 1, number, link.end() + 1)
        return _Found(span, _linked_file(linked, file, link[1], link[2]))
    word = next((w for w in re.finditer(r"\w+", line) if w.start() < column <= w.end() + 1), None)
    if word is None:
        return None
    span = Span(file, number, word.start() + 1, number, word.end() + 1)
    uses = [x for at, x in checked.index.uses if covers(at, span) and is_written(at, line)]
    if uses:
        # A spreadsheet's cell is a use of its column, and of each entry that it names.
        named = min(uses, key=lambda x: (x.name != word[0].lower(), isinstance(x, s.Field)))
        return _Found(span, _declaration(named), named)
    for _, named in checked.index.uses:
        # A card's own `player` and `card` are declared at its name, which still means the card.
        is_inner = isinstance(named, ir.Variable | s.Parameter | s.Field)
        if is_inner and named.name == word[0] and _declaration(named) == span:
            return _Found(span, span, named)
    before = line[: word.start()]
    return None if is_prose(before) else _by_name(linked, checked, n.Name(span, word[0]), before)


def covers(span: Span, word: Span) -> bool:
    return span[:2] == word[:2] and span.column <= word.column < span.end_column


def is_written(use: Span, line: str) -> bool:
    """False for a use in the code that the checker makes of a line like `until turn_ends`."""
    return is_table(use.file) or line[use.column - 1 : use.end_column - 1].isidentifier()


def _declaration(named: Named) -> Span | None:
    return None if isinstance(named, Operation) or named.span.file.startswith("<") else named.span


def _linked_file(linked: Linked, file: str, ruleset: str | None, path: str | None) -> Span | None:
    for layer in linked.layers:
        if ruleset and layer.name in (ruleset, ruleset_name(ruleset)):
            return layer.span
    beside = real(Path(file).parent / (path or ""))
    for other in linked.names.layer_of if path else ():
        is_standard = str(path).startswith("std/") and Path(other).as_posix().endswith(f"/{path}")
        if is_standard or real(other) == beside:
            return Span(other)
    return None


def _by_name(linked: Linked, checked: Checked, name: n.Name, before: str) -> _Found | None:
    """For declarations, a variant's edits, and lines that cannot be read as they stand."""
    is_type = before.split()[-1:] == ["type"]
    key = linked.names.find(name, linked.edits, is_type=is_type)
    key = key or linked.names.find(name, linked.edits, is_type=not is_type)
    if key is None:
        return _Found(name.span, None, BUILTINS[name.text]) if name.text in BUILTINS else None
    # Going to the definition of a replacement leads to the declaration that it replaces.
    places = [e.node.name.span for e in linked.edits[key] if isinstance(e.node, n.Definition)]
    if name.span in places:
        places = places[: max(1, places.index(name.span))]
    return _Found(name.span, places[-1] if places else None, checked.symbols.get(key))


def sort_of(named: Named | None) -> str:
    """The word for what a name is. For most, it is the keyword that declares it."""
    match named:
        case s.Routine():
            return named.mode
        case s.Event():
            return "action" if named.is_play else "event"
        case s.Entry():
            return "card" if named.play else "entry"
        case s.Readout():
            return named.word
        case Operation() if named.form is Form.BUILTIN:
            return "procedure" if named.is_action else "function"
        case s.Symbol():
            return _SORTS.get(type(named), type(named).__name__.lower())
    return "" if named is None else "value"


def summary(named: Named | None) -> str:
    """The sort of thing that a name is, and its type."""
    sort = sort_of(named)
    match named:
        case None:
            return ""
        case Operation():
            return f"built-in {sort} {named.usage}"
        case s.Routine() | s.Record() if sort != "action":
            result = named.result if isinstance(named, s.Routine) else t.VOID
            listed = ", ".join(f"{each.name}: {each.type}" for each in named.parameters)
            return f"{sort} {named.name}({listed})" + f" gives {result}" * (result is not t.VOID)
        case s.StateVariable():
            per = f" per {' and '.join(map(str, named.keys))}" if named.keys else ""
            return f"state {named.name}{per}: {named.type}"
        case s.Setting() | s.Field():
            return f"{sort} {named.name}: {named.type}"
        case s.Entry() if deck := named.type.deck:
            return f"card {named.name} in {deck.name}"
        case s.Entry():
            return f"{named.type} {named.name}"
        case s.Parameter() | ir.Variable():
            return f"{named.name}: {named.type}"
    return f"{sort} {named.name}"


def _about(workspace: Workspace, found: _Found) -> str:
    parts, place = [summary(found.named)], found.declared_at
    if isinstance(found.named, Operation):
        parts.append(f"# {found.named.help}")
    elif place and not isinstance(found.named, ir.Variable | s.Parameter):
        parts.append(_declaration_text(workspace.lines(real(place.file)), place))
    return "\n\n".join(filter(None, parts))


def _declaration_text(lines: list[str], place: Span) -> str:
    """The comment above a declaration and its first lines, as the author wrote them."""
    if place.line > len(lines):
        return ""
    first = last = place.line - 1
    while first and lines[first - 1].lstrip().startswith("#"):
        first -= 1
    depth, is_row = _indent(lines[last]), lines[last].startswith("[")
    while last + 1 < len(lines) and lines[last + 1].strip():
        if lines[last + 1].startswith("[") if is_row else _indent(lines[last + 1]) <= depth:
            break
        last += 1
    shown = [normalise(line[depth:])[:200] for line in lines[first : last + 1]]
    return "\n".join(shown[:_MOST_LINES] + ["  ..."] * (len(shown) > _MOST_LINES))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
