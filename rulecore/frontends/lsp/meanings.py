"""What the name at a place in a file means, where that is declared, and how to describe it."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from rulecore.check import ir
from rulecore.check import symbols as s
from rulecore.check import types as t
from rulecore.check.builtins import BUILTINS
from rulecore.check.world import World
from rulecore.diagnostics import Span
from rulecore.frontends.lsp.mending import is_prose
from rulecore.frontends.lsp.workspace import Workspace, real
from rulecore.link.loaders import ruleset_name
from rulecore.syntax import nodes as n
from rulecore.syntax.decoding import normalise

_LINK = re.compile(
    r'\s*(?:(?:extends|requires|excludes|overrides)\s+"?([^\s"#]+)|(?:include|table\s+\w+\s+from)\s+"([^"]+))'
)
_MOST_LINES = 12


class Meaning(NamedTuple):
    """`thing` is a symbol, parameter or variable. A built-in has no place of declaration."""

    used_at: Span
    declared_at: Span | None
    thing: object = None


def file_name(world: World, path: Path) -> str | None:
    """What the ruleset's spans call the file."""
    return next((file for file in world.linked.names.layer_of if real(file) == path), None)


def meaning_at(world: World, file: str, line: str, number: int, column: int) -> Meaning | None:
    link = _LINK.match(line)
    if link and link.lastindex and link.start(link.lastindex) < column <= link.end() + 1:
        span = Span(file, number, link.start(link.lastindex) + 1, number, link.end() + 1)
        return Meaning(span, _linked_file(world, file, link[1], link[2]))
    word = next((w for w in re.finditer(r"\w+", line) if w.start() < column <= w.end() + 1), None)
    if word is None:
        return None
    span = Span(file, number, word.start() + 1, number, word.end() + 1)
    for used_at, thing in world.uses:
        if used_at[:2] == span[:2] and used_at.column <= span.column < used_at.end_column:
            return Meaning(span, _declaration(thing), thing)
    before = line[: word.start()]
    return None if is_prose(before) else _by_name(world, n.Name(span, word[0]), before)


def _declaration(thing: object) -> Span | None:
    span = getattr(thing, "span", None)
    return span if span and not span.file.startswith("<") else None


def _linked_file(world: World, file: str, ruleset: str | None, path: str | None) -> Span | None:
    for layer in world.linked.layers:
        if ruleset and layer.name in (ruleset, ruleset_name(ruleset)):
            return layer.span
    beside = real(Path(file).parent / (path or ""))
    for other in world.linked.names.layer_of if path else ():
        is_standard = str(path).startswith("std/") and Path(other).as_posix().endswith(f"/{path}")
        if is_standard or real(other) == beside:
            return Span(other)
    return None


def _by_name(world: World, name: n.Name, before: str) -> Meaning | None:
    """For declarations, a variant's edits, and lines that cannot be read as they stand."""
    linked = world.linked
    is_type = before.split()[-1:] == ["type"]
    key = linked.names.find(name, linked.edits, is_type=is_type)
    key = key or linked.names.find(name, linked.edits, is_type=not is_type)
    if key is None:
        return Meaning(name.span, None, name.text) if name.text in BUILTINS else None
    # From a replacement, the way leads to what it replaces.
    places = [e.node.name.span for e in linked.edits[key] if isinstance(e.node, n.Definition)]
    if name.span in places:
        places = places[: max(1, places.index(name.span))]
    return Meaning(name.span, places[-1] if places else None, world.symbols.get(key))


def summary(name: str, thing: object) -> str:
    """The sort of thing that a name is, and its type."""
    match thing:
        case s.Routine() | s.Record() if not getattr(thing, "is_play", False):
            word = getattr(thing, "mode", type(thing).__name__.lower())
            result = getattr(thing, "result", t.VOID)
            listed = ", ".join(f"{each.name}: {each.type}" for each in thing.parameters)
            return f"{word} {name}({listed})" + ("" if result is t.VOID else f" gives {result}")
        case s.StateVariable():
            per = f" per {' and '.join(map(str, thing.keys))}" if thing.keys else ""
            return f"state {name}{per}: {thing.type}"
        case s.Setting() | s.Field():
            return f"{type(thing).__name__.lower()} {name}: {thing.type}"
        case s.Entry():
            return f"card {name} in {thing.type.of.name}" if thing.play else f"{thing.type} {name}"
        case s.Parameter() | ir.Variable():
            return f"{name}: {thing.type}"
        case s.Symbol():
            words = {s.EntryType: "type", s.Event: "action"}
            word = getattr(thing, "word", words.get(type(thing), type(thing).__name__.lower()))
            return f"{word} {name}"
    if name in BUILTINS:
        word = "procedure" if BUILTINS[name].is_procedure else "function"
        return f"built-in {word} {name}({', '.join(BUILTINS[name].parameters)})"
    return ""


def hover_text(workspace: Workspace, meaning: Meaning) -> str | None:
    """Markdown. All that comes from a ruleset is fenced, so that none of it is read as markup."""
    thing, place = meaning.thing, meaning.declared_at
    parts = [summary(getattr(thing, "name", str(thing)), thing)]
    if place and not isinstance(thing, ir.Variable | s.Parameter):
        parts.append(_declaration_text(workspace.lines(real(place.file)), place))
    text = "\n\n".join(filter(None, parts))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}rulecore\n{text}\n{fence}" if text else None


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
