"""All about one name: its definition in force, who changed it, its values and its relations."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from typing_extensions import TypedDict

from rulecore.api.analysis.changes import undoes
from rulecore.api.analysis.excerpts import Excerpts
from rulecore.api.analysis.holders import is_table
from rulecore.api.analysis.meanings import sort_of, summary
from rulecore.api.analysis.owners import Owners
from rulecore.api.analysis.relations import Relation, Relations
from rulecore.api.analysis.value_formatting import by_players, settings_in_words
from rulecore.api.loading import Build, Ruleset, build
from rulecore.engine.rendering import ValueRenderer
from rulecore.errors import UsageError
from rulecore.ir import symbols as s
from rulecore.ir.operations import BUILTINS
from rulecore.link.given_files import Files
from rulecore.syntax import nodes as n


class Passage(TypedDict):
    """A declaration, or a later edit of it. A row of a table has no `source`."""

    # The game or variant that it is in.
    ruleset: str
    file: str
    line: int
    # "declared", "changed", "replaced" or "set".
    verb: str
    # False if a later edit has taken its place.
    is_in_force: bool
    comment: str
    source: str


_GIVEN = Passage(
    ruleset="the settings given",
    file="",
    line=0,
    verb="set",
    is_in_force=True,
    comment="",
    source="",
)


class NamedValue(TypedDict):
    name: str
    # As it is written in a ruleset, with the numbers of players if it depends on them.
    value: str


class Dossier(TypedDict):
    name: str
    sort: str
    summary: str
    passages: list[Passage]
    values: list[NamedValue]
    relations: list[Relation]


def show(
    ruleset: Ruleset,
    name: str,
    *,
    variants: Iterable[Ruleset] = (),
    settings: Mapping[str, object] | None = None,
    files: Files | None = None,
    language: Ruleset | None = None,
) -> list[Dossier]:
    """One for each thing with the name, since a type, a value and a field may share it.

    `item.price` is that type's field, and `player.money` is read as `money`.
    """
    if not isinstance(name, str):
        raise UsageError("a name is text")
    return _Reader(build(ruleset, variants, settings, files=files, language=language)).dossiers(
        name
    )


class _Reader:
    def __init__(self, built: Build) -> None:
        self._built = built
        self._linked, self._checked, *_ = built.sound()
        self._ruleset = self._checked.ruleset
        self._excerpts, self._owners = Excerpts(built.loader), Owners(built)
        self._relations = Relations(built, self._owners, self._excerpts)
        self._keys = {symbol: key for key, symbol in self._checked.symbols.items()}
        self._types = [*self._ruleset.all(s.EntryType), *self._ruleset.all(s.Deck)]

    def dossiers(self, name: str) -> list[Dossier]:
        owner, _, last = name.rpartition(".")
        fields = [(each, each.fields[last]) for each in self._types if last in each.fields]
        if named := [pair for pair in fields if pair[0].name == owner]:
            return [self._field(*pair) for pair in named]
        found = [self._field(*pair) for pair in fields]
        is_id = any(symbol.id == name for symbol in self._keys)
        try:
            symbols = self._owners.symbols_called(name if is_id else last)
        except UsageError:
            found += [_builtin(last)] if last in BUILTINS else []
            found = found or list(self._events_with(last))
            if not found:
                raise
            return found
        return [*map(self._symbol, symbols), *found]

    def _events_with(self, field: str) -> Iterator[Dossier]:
        events = (each for each in self._ruleset.all(s.Event) if each.parameter(field))
        return map(self._symbol, events)

    def _symbol(self, symbol: s.Symbol) -> Dossier:
        return {
            "name": symbol.id,
            "sort": sort_of(symbol),
            "summary": summary(symbol),
            "passages": list(self._passages(symbol)),
            "values": [{"name": name, "value": value} for name, value in self._values(symbol)],
            "relations": self._relations.of(symbol),
        }

    def _field(self, owner: s.EntryType, field: s.Field) -> Dossier:
        cells = ((each.id, self._cell(owner, field.name, each)) for each in owner.entries)
        return {
            "name": f"{owner.id}.{field.name}",
            "sort": "field",
            "summary": f"field {owner.id}.{field.name}: {field.type}",
            "passages": [],
            "values": [{"name": name, "value": value} for name, value in cells if value != "none"],
            "relations": self._relations.of(field),
        }

    def _passages(self, symbol: s.Symbol) -> Iterator[Passage]:
        edits = self._linked.edits.get(self._keys[symbol], [])
        is_given = isinstance(symbol, s.Setting) and symbol.id in self._built.settings
        for place, edit in enumerate(edits):
            node, span = edit.node, edit.node.span
            verb = "changed" if isinstance(node, n.Clause) else "replaced" if place else "declared"
            is_undone = any(undoes(later, edit) for later in edits[place + 1 :])
            is_undone |= is_given and isinstance(node, n.Set)
            is_quoted = not is_table(span.file)
            yield {
                "ruleset": edit.layer.name,
                "file": span.file,
                "line": span.line,
                "verb": "set" if isinstance(node, n.Set) else verb,
                "is_in_force": not is_undone,
                "comment": self._excerpts.comment(span) if is_quoted else "",
                "source": self._excerpts.clause(span) if is_quoted else "",
            }
        if is_given:
            yield _GIVEN.copy()

    def _values(self, symbol: s.Symbol) -> Iterator[tuple[str, str]]:
        match symbol:
            case s.Setting():
                yield symbol.name, settings_in_words(self._built, as_source=True)[symbol.id]
            case s.Entry() if owner := symbol.type.table:
                for name in self._ruleset.fields_of(symbol.type):
                    value = self._cell(owner, name, symbol)
                    if not (name.startswith("_") or value in ("none", '""')):
                        yield name, value
                if symbol.play and symbol.play.targets:
                    yield from _event_fields(symbol.play)
            case s.EntryType():
                for entry in symbol.entries:
                    name = self._cell(symbol, "name", entry)
                    copies = f" x{self._cell(symbol, 'copies', entry)}" if entry.play else ""
                    yield entry.id, name + copies
            case s.Event():
                yield from _event_fields(symbol)

    def _cell(self, owner: s.EntryType, name: str, entry: s.Entry) -> str:
        texts = {}
        for players, program in self._built.sound().constants.items():
            if isinstance(owner, s.Deck):
                columns = program.face_table.columns
                column = columns.get(f"{owner.id}.{name}") or columns[name]
            else:
                column = program.tables[self._types.index(owner)].columns[name]
            value = column.values[entry.number]
            texts[players] = ValueRenderer(program, None).source(column.type, value)
        return by_players(texts)


def _event_fields(event: s.Event) -> Iterator[tuple[str, str]]:
    """An event has no values until it is raised, so these are the types of its fields."""
    return ((f"event.{field.name}", str(field.type)) for field in event.parameters)


def _builtin(name: str) -> Dossier:
    operation = BUILTINS[name]
    return {
        "name": name,
        "sort": "built-in",
        "summary": f"{summary(operation)}: {operation.help}",
        "passages": [],
        "values": [],
        "relations": [],
    }
