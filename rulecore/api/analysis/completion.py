"""Suggests names. Inside code it asks the checker what would do in the place of an unknown one."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from rulecore.api.analysis.error_recovery import (
    STAND_IN,
    declaration_start,
    is_prose,
    mended,
    unclosed,
)
from rulecore.api.analysis.meanings import file_name, sort_of, summary
from rulecore.api.analysis.workspace import Workspace
from rulecore.api.loading import Build, build
from rulecore.check.checker import Checked
from rulecore.check.code.calls import is_callable
from rulecore.check.declarations.clauses import ALLOWED_CLAUSES
from rulecore.check.declarations.roles import ROLES
from rulecore.check.index import Named
from rulecore.diagnostics import Span
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.link.loaders import DiskLoader
from rulecore.syntax import nodes as n
from rulecore.syntax.syntax_errors import DECLARING

_STATEMENTS = "let if else while for return break continue log cancel replace ask option until"
_SCENARIO_STATEMENTS = "expect set"
_LASTING = "rule adjust action"
_HEADER_CLAUSES = ("players", "text")
_HAS_STATEMENTS = ("procedure", "function", "rule", "scenario")
_MEMBER_SORTS = ("state", "zone", "deck", "value")
_RELATION = re.compile(r"(?:extends|requires|excludes|overrides)\s+([\w-]*)")


class Suggestion(NamedTuple):
    """`sort` is "keyword", or as `meanings.sort_of` gives it, or empty."""

    name: str
    sort: str = ""
    detail: str = ""


def _suggestion(name: str, named: Named | None) -> Suggestion:
    return Suggestion(name, sort_of(named), summary(named))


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
    return [Suggestion(word, "keyword") for word in words]


class _Completer:
    def __init__(self, workspace: Workspace, path: Path, lines: list[str], index: int) -> None:
        self._workspace = workspace
        self._path = path
        self._lines = lines
        self._index = index
        self._built: Build | None = None
        self._file = ""

    def _check(self, text: str | None = None) -> Checked | None:
        """Checks the ruleset with this text for the file, or else without the line being typed."""
        texts = {**self._workspace.texts, self._path: text or self._with_line("")}
        for entry in self._workspace.entries(self._path, texts)[:1]:
            self._built = built = build(entry, scenarios="all", unsaved=texts)
            self._file = (built.linked and file_name(built.linked, self._path)) or ""
        return self._checked

    @property
    def _checked(self) -> Checked | None:
        return self._built.checked if self._built else None

    def _with_line(self, line: str) -> str:
        return "\n".join([*self._lines[: self._index], line, *self._lines[self._index + 1 :]])

    def _find(self, name: str, *, is_type: bool = False) -> s.Symbol | None:
        if not (self._built and self._built.linked and self._checked):
            return None
        written, symbols = n.Name(Span(self._file), name), self._checked.symbols
        key = self._built.linked.names.find(written, symbols, is_type=is_type)
        return symbols[key] if key else None

    def _symbols(self, *classes: type[s.Symbol]) -> list[s.Symbol]:
        checked = self._checked or self._check()
        if not (checked and self._built and self._built.linked):
            return []
        is_visible = self._built.linked.names.is_visible
        symbols = checked.symbols.items()
        return [x for key, x in symbols if isinstance(x, classes) and is_visible(key, self._file)]

    def _declared(self, *classes: type[s.Symbol]) -> list[Suggestion]:
        return [_suggestion(symbol.name, symbol) for symbol in self._symbols(*classes)]

    def _offered(self, text: str | None) -> list[Suggestion] | None:
        checked = self._check(text) if text else None
        if checked is None or STAND_IN not in checked.index.offered:
            return None
        return [
            _suggestion(name, self._find(name) or ops.VALUES.get(name) or ops.BUILTINS.get(name))
            for name in checked.index.offered[STAND_IN]
        ]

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
            # A field may share its name with something else that is declared.
            return [x if x.sort in _MEMBER_SORTS else Suggestion(x.name) for x in offered or []]
        if offered is None:
            return self._declared(s.Symbol)
        if not any(each.name == "player_count" for each in offered):
            return offered
        may_act = before.rsplit(maxsplit=1)[-1] in ("=", "+=", "-=", "return", "can")
        return offered + self._callables(may_act=may_act) + _keywords(["every", "can", "not", "if"])

    def _callables(self, *, may_act: bool, in_scenario: bool = False) -> list[Suggestion]:
        built_in = [x for x in ops.BUILTINS.values() if in_scenario or not x.in_scenarios_only]
        own = filter(is_callable, self._symbols(s.Routine, s.Record))
        callables: list[Named] = [*built_in, *own]
        found = [_suggestion(each.name, each) for each in callables]
        return [each for each in found if may_act or each.sort not in ("procedure", "event")]

    def _line_start(self, indent: str) -> list[Suggestion]:
        above = self._lines[: self._index]
        declaration = [line for line in above[declaration_start(above) :] if line.strip()]
        head = re.findall(r"\w+", re.sub(r'"[^"]*"', "", "".join(declaration[:1])))
        head = head[1:] if head[:1] == ["replace"] else head
        is_nested = any(0 < len(x) - len(x.lstrip()) < len(indent) for x in declaration)
        if head and head[0] not in _HAS_STATEMENTS and not is_nested:
            return self._clauses(head)
        outer = [x.split() for x in declaration if len(x) - len(x.lstrip()) < len(indent)]
        if outer and (outer[-1][0] == "until" or outer[-1][:2] == ["while", "in"]):
            return _keywords(_LASTING.split())
        names = self._offered(mended(self._lines, self._index, f"{indent}let zz = ", ""))
        in_scenario = head[:1] == ["scenario"]
        keywords = _keywords(_STATEMENTS.split() + _SCENARIO_STATEMENTS.split() * in_scenario)
        return keywords + (names or []) + self._callables(may_act=True, in_scenario=in_scenario)

    def _clauses(self, head: list[str]) -> list[Suggestion]:
        self._check()
        is_type = "type" in head[:2]
        name = head[-1] if head[0] == "change" else "".join(head[1:2])
        symbol = self._find(name, is_type=is_type)
        word = sort_of(symbol) or head[0]
        if word in ("game", "variant"):
            return _keywords(_HEADER_CLAUSES)
        clauses = ALLOWED_CLAUSES.get("type" if is_type else word, ALLOWED_CLAUSES["entry"])
        words = [each.split()[0] for each in clauses if each[0].isalpha()]
        has_text = "=" in clauses and not is_type and word not in ("deck", "event", "zone")
        return _keywords(["text"] * has_text + words) + self._fields(symbol)

    def _fields(self, symbol: s.Symbol | None) -> list[Suggestion]:
        if isinstance(symbol, s.EntryType):
            kind = t.face_of(symbol) if isinstance(symbol, s.Deck) else t.entry_of(symbol)
        elif isinstance(symbol, s.Entry):
            kind = symbol.type
        else:
            return []
        fields = self._checked.ruleset.fields_of(kind) if self._checked else {}
        return [_suggestion(name, field) for name, field in fields.items()]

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
        rows = (row for row in self._symbols(s.Entry) if row.span.file == self._file)
        return self._fields(next(rows, None))
