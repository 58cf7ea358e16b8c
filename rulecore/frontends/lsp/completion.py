"""Suggests names. Inside code it asks the checker what would do in the place of an unknown one."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from rulecore.api.loading import build
from rulecore.check import symbols as s
from rulecore.check import types as t
from rulecore.check.builtins import BUILTINS
from rulecore.check.calls import is_callable
from rulecore.check.roles import ROLES
from rulecore.check.world import World
from rulecore.diagnostics import Span
from rulecore.frontends.lsp.meanings import file_name, summary
from rulecore.frontends.lsp.mending import STAND_IN, declaration_start, is_prose, mended, unclosed
from rulecore.frontends.lsp.workspace import Workspace
from rulecore.link.loaders import DiskLoader
from rulecore.syntax import nodes as n
from rulecore.syntax.syntax_errors import DECLARING

_STATEMENTS = "let if else while for return break continue log cancel replace ask option"
_SCENARIO_STATEMENTS = "expect set"
_PLAY_CLAUSES = "text answers anytime target cost effect window says stop"
_CLAUSES = {
    "game": "players text",
    "variant": "players text",
    "card": _PLAY_CLAUSES,
    "action": _PLAY_CLAUSES,
    "deck": "window says stop",
    "event": "effect window says stop",
    "zone": "seen playable",
}
_HAS_STATEMENTS = ("procedure", "function", "rule", "scenario")
_RELATION = re.compile(r"(?:extends|requires|excludes|overrides)\s+([\w-]*)")


class Suggestion(NamedTuple):
    name: str
    thing: object = None
    is_keyword: bool = False

    @property
    def detail(self) -> str:
        return "" if self.is_keyword else summary(self.name, self.thing)


def complete(
    workspace: Workspace, path: Path, index: int, offset: int
) -> tuple[int, list[Suggestion]]:
    """Where the word being typed starts in line `index`, and what it could become."""
    lines = workspace.lines(path)
    line = workspace.line(path, index + 1)
    if relation := _RELATION.fullmatch(line[:offset]):
        nearby = [file.stem for file in sorted(path.parent.glob("*.rules")) if file != path]
        return relation.start(1), [
            *map(Suggestion, dict.fromkeys([*nearby, *DiskLoader().bundled()]))
        ]
    start = offset
    while start and (line[start - 1].isalnum() or line[start - 1] == "_"):
        start -= 1
    before, after = line[:start], re.sub(r"^\w*", "", line[offset:])
    completer = _Completer(workspace, path, lines or [""], index)
    found = (
        completer.in_table(before, after)
        if path.suffix == ".toml"
        else completer.in_rules(before, after)
    )
    return start, list({each.name: each for each in found if each.name != STAND_IN}.values())


def _keywords(words: Iterable[str]) -> list[Suggestion]:
    return [Suggestion(word, is_keyword=True) for word in words]


class _Completer:
    def __init__(self, workspace: Workspace, path: Path, lines: list[str], index: int) -> None:
        self._workspace = workspace
        self._path = path
        self._lines = lines
        self._index = index
        self._world: World | None = None
        self._file = ""

    def _check(self, text: str | None = None) -> World | None:
        """Checks the ruleset with this text for the file, or else without the line being typed."""
        texts = {**self._workspace.texts, self._path: text or self._with_line("")}
        for entry in self._workspace.entries(self._path, texts)[:1]:
            self._world = build(entry, scenarios="all", unsaved=texts).world
            self._file = (self._world and file_name(self._world, self._path)) or ""
        return self._world

    def _with_line(self, line: str) -> str:
        return "\n".join([*self._lines[: self._index], line, *self._lines[self._index + 1 :]])

    def _find(self, name: str, *, is_type: bool = False) -> s.Symbol | None:
        written = n.Name(Span(self._file), name)
        return self._world.find(written, is_type=is_type) if self._world else None

    def _declared(self, *kinds: type[s.Symbol]) -> list[Suggestion]:
        world = self._world or self._check()
        return [
            Suggestion(key.name, symbol)
            for key, symbol in (world.symbols.items() if world else ())
            if world
            and isinstance(symbol, kinds)
            and world.linked.names.is_visible(key, self._file)
        ]

    def _offered(self, text: str | None) -> list[Suggestion] | None:
        world = self._check(text) if text else None
        if world is None or STAND_IN not in world.offered:
            return None
        return [Suggestion(name, self._find(name)) for name in world.offered[STAND_IN]]

    def in_rules(self, before: str, after: str) -> list[Suggestion]:
        if is_prose(before):
            return []
        words = before.split()
        if not before[:1].isspace():
            if not words or words == ["replace"]:
                return _keywords(DECLARING) + self._declared(s.EntryType)
            if words == ["set"]:
                return self._declared(s.Setting)
            if words[0] == "remove" or (words[0] in ("change", "replace") and len(words) < 3):
                return self._editable(words)
            if words[0] == "display" and words[-1] == "as":
                return _keywords(ROLES)
        return self._in_code(before, after) if words else self._line_start(before)

    def _editable(self, words: list[str]) -> list[Suggestion]:
        everything = self._declared(s.Symbol)
        if words == ["change"]:
            return self._declared(s.Entry, s.EntryType, s.Zone, s.Event)
        if words[0] == "remove":
            return everything
        return [each for each in everything if each.detail.split()[:1] == words[1:]]

    def _in_code(self, before: str, after: str) -> list[Suggestion]:
        closers = unclosed(before) or ""
        # A built-in looks at its values only once it has enough of them.
        tails = [after, *(", 0" * more + closers for more in (1, 2) if closers.startswith(")"))]
        tries = (self._offered(mended(self._lines, self._index, before, tail)) for tail in tails)
        offered = next((each for each in tries if each is not None), None)
        if before.endswith("."):
            return offered or []
        if offered is None:
            return self._declared(s.Symbol)
        if not any(each.name == "player_count" for each in offered):
            return offered
        may_act = before.rsplit(maxsplit=1)[-1] in ("=", "+=", "-=", "return", "can")
        return offered + self._callables(may_act=may_act) + _keywords(["every", "can", "not", "if"])

    def _callables(self, *, may_act: bool) -> list[Suggestion]:
        own = [each for each in self._declared(s.Routine, s.Record) if is_callable(each.thing)]  # type: ignore[arg-type]
        built_in = [Suggestion(name) for name in BUILTINS]
        return [
            each
            for each in built_in + own
            if may_act or not {"procedure", "event"} & {*each.detail.split()[:2]}
        ]

    def _line_start(self, indent: str) -> list[Suggestion]:
        above = self._lines[: self._index]
        declaration = [line for line in above[declaration_start(above) :] if line.strip()]
        head = re.findall(r"\w+", re.sub(r'"[^"]*"', "", "".join(declaration[:1])))
        head = head[1:] if head[:1] == ["replace"] else head
        is_nested = any(0 < len(x) - len(x.lstrip()) < len(indent) for x in declaration)
        if head and head[0] not in _HAS_STATEMENTS and not is_nested:
            return self._clauses(head)
        names = self._offered(mended(self._lines, self._index, f"{indent}let zz = ", ""))
        keywords = _STATEMENTS.split() + _SCENARIO_STATEMENTS.split() * (head[:1] == ["scenario"])
        return _keywords(keywords) + (names or []) + self._callables(may_act=True)

    def _clauses(self, head: list[str]) -> list[Suggestion]:
        self._check()
        is_type = "type" in head[:2]
        name = head[-1] if head[0] == "change" else "".join(head[1:2])
        symbol = self._find(name, is_type=is_type)
        word = summary(name, symbol).partition(" ")[0] or head[0]
        words = _CLAUSES.get(word, "" if is_type else "text effect").split()
        return _keywords(words) + self._fields(symbol)

    def _fields(self, symbol: s.Symbol | None) -> list[Suggestion]:
        if isinstance(symbol, s.EntryType):
            kind = t.Type("face" if isinstance(symbol, s.Deck) else "entry", symbol)
        elif isinstance(symbol, s.Entry):
            kind = symbol.type
        else:
            return []
        fields = self._world.fields_of(kind) if self._world else {}
        return [Suggestion(name, field) for name, field in fields.items()]

    def in_table(self, before: str, after: str) -> list[Suggestion]:
        closers = unclosed(before)
        if closers is None or before.lstrip().startswith("["):
            return []
        if closers.startswith('"'):
            braces = "}" * (before.count("{") - before.count("}"))
            tails = (after, closers + braces) if '"' in after else (closers + braces,)
            lines = (self._with_line(before + STAND_IN + tail) for tail in tails)
            return next(filter(None, map(self._offered, lines)), [])
        if before.strip()[-1:] not in ("", "{", ","):
            return []
        rows = (each.thing for each in self._declared(s.Entry))
        return self._fields(
            next(
                (row for row in rows if isinstance(row, s.Entry) and row.span.file == self._file),
                None,
            )
        )
