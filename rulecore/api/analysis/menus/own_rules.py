"""The author's ruleset as the menus see it: what is in force, and which lines are their own."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from rulecore import kinds as k
from rulecore.api.analysis.excerpts import Excerpts
from rulecore.api.analysis.menus.shapes import Origin
from rulecore.api.analysis.menus.source import Source
from rulecore.api.analysis.workspace import Workspace, real
from rulecore.api.arguments import shown
from rulecore.api.loading import Build, build
from rulecore.engine.program import RuntimeType
from rulecore.engine.rendering import ValueRenderer
from rulecore.errors import UsageError
from rulecore.ir import symbols as s
from rulecore.link.layers import is_bundled
from rulecore.syntax import nodes as n
from rulecore.syntax.decoding import decode
from rulecore.wording import capitalised

Found = TypeVar("Found", bound=s.Symbol)
# A constant, with what reads it, for each number of players.
Values = dict[int, tuple[ValueRenderer, RuntimeType, Any]]

MEND_FIRST = "The text has a mistake. Mend that first, or undo it."


class Reading:
    """A sound build, by the names that its last layer can use."""

    def __init__(self, built: Build) -> None:
        self.built = built
        self.linked, checked, *_ = built.sound()
        self.ruleset = checked.ruleset
        self.layer = self.linked.layers[-1]
        self.excerpts = Excerpts(built.loader)
        self.renderers = {
            n: ValueRenderer(each, None) for n, each in built.sound().constants.items()
        }
        self.renderer = next(iter(self.renderers.values()))
        self.nodes = {
            each: self.linked.definitions.get(key) for key, each in checked.symbols.items()
        }
        self.values: dict[str, s.Symbol] = {}
        self.types: dict[str, s.Symbol] = {}
        for key, symbol in checked.symbols.items():
            name = n.Name(self.layer.span, key.name)
            if self.linked.names.find(name, checked.symbols, is_type=key.is_type) == key:
                (self.types if key.is_type else self.values)[key.name] = symbol

    def is_visible(self, symbol: s.Symbol) -> bool:
        return symbol in (self.values.get(symbol.name), self.types.get(symbol.name))

    def is_standard(self, symbol: s.Symbol) -> bool:
        return symbol.span.file in self.linked.layers[0].files

    def all(self, sort: type[Found]) -> list[Found]:
        return [each for each in self.ruleset.all(sort) if self.is_visible(each)]

    def find(self, name: str, sort: type[Found]) -> Found:
        for symbol in (self.values.get(str(name)), self.types.get(str(name))):
            if isinstance(symbol, sort):
                return symbol
        raise UsageError(f"The rules no longer have {shown(name)}.")

    def clause(self, symbol: s.Symbol | None, word: str, name: str = "") -> n.Clause | None:
        clauses = getattr(self.nodes.get(symbol) if symbol else None, "clauses", ())
        return next((each for each in clauses if each.key == (word, name)), None)

    def fields(self, owner: s.EntryType) -> dict[str, s.Field]:
        """Without the private ones, and those that the standard library works out."""
        common = self.ruleset.faces.fields if isinstance(owner, s.Deck) else {}
        return {
            name: field
            for name, field in (common | owner.fields).items()
            if name[0] != "_"
            and not (
                self.is_standard(field) and getattr(self.clause(owner, ":", name), "value", None)
            )
        }

    def constants(self, symbol: s.Setting | s.Entry, field: str = "") -> Values:
        return {
            n: (each, *self.constant(each, symbol, field)) for n, each in self.renderers.items()
        }

    def constant(
        self, renderer: ValueRenderer, symbol: s.Setting | s.Entry, field: str
    ) -> tuple[RuntimeType, Any]:
        program = renderer.program
        if isinstance(symbol, s.Setting):
            setting = next(each for each in program.settings if each.name == symbol.id)
            return setting.type, setting.value
        owner = owner_of(symbol)
        if symbol.type.kind is k.FACE:
            name = f"{owner.id}.{field}" if field in owner.fields else field
            column = program.face_table.columns[name]
        else:
            column = program.tables[self.ruleset.all(s.EntryType).index(owner)].columns[field]
        return column.type, column.values[symbol.number]

    def look(self, entry: s.Entry, field: str) -> Any:
        """A field's value as JSON, with the fewest players."""
        return self.renderer.json(*self.constant(self.renderer, entry, field))

    def comment(self, symbol: s.Symbol) -> str:
        """Without the sentences that quote code, which are for those who write it."""
        depth = symbol.span.column - 1 if isinstance(symbol, s.Field) else 0
        sentences = re.split(r"(?<=\.) ", self.excerpts.comment(symbol.span, depth))
        return capitalised(" ".join(each for each in sentences if "`" not in each))


class OwnRules(Reading):
    def __init__(self, workspace: Workspace, entry: Path) -> None:
        built = workspace.build(entry)
        if built.stages is None:
            raise UsageError(MEND_FIRST)
        super().__init__(built)
        self.workspace, self.entry = workspace, entry

    @cached_property
    def base(self) -> Reading | None:
        """What the variant builds on. A game has none, nor has a variant that completes one."""
        names = [
            each.name if is_bundled(each.address) else real(each.span.file)
            for each in self.linked.layers[1:-1]
        ]
        # A loader of its own has none of the variant's files, so the build outlasts their edits.
        built = names and build(names[0], names[1:], unsaved=self.workspace.texts)
        return Reading(built) if built and built.stages else None

    def earlier(self, symbol: Found) -> Found | None:
        """What it was before the variant, unless the variant has declared it."""
        old = self.base.values.get(symbol.name) if self.base else None
        is_new = any(isinstance(each, n.Definition) for each in self.written(symbol.name))
        return old if isinstance(old, type(symbol)) and not is_new else None

    @cached_property
    def _written(self) -> dict[str, list[n.Node]]:
        found: dict[str, list[n.Node]] = {}
        for node in self.layer.declarations:
            named = node.definition if isinstance(node, n.Replace) else node
            is_type = getattr(named, "of_type", False) or getattr(named, "word", "") == "type"
            if isinstance(named, n.Definition | n.Set | n.Change | n.Remove) and not is_type:
                found.setdefault(named.name.text, []).append(node)
        return found

    def written(self, name: str) -> list[n.Node]:
        """The author's own declarations and edits of a value's name, in order."""
        return self._written.get(name, [])

    def editable(self, name: str) -> Iterator[n.Node]:
        """Those of them that have lines to themselves, unlike a table's row or part of an enum."""
        for node in self.written(name):
            inner = node.definition if isinstance(node, n.Replace) else node
            is_listed = isinstance(inner, n.Composite) and inner.span == inner.name.span
            if self.is_own(node.span.file) and not is_listed:
                yield inner

    def in_entry_file(self, name: str, sort: type[n.Node]) -> list[n.Node]:
        """Its own declarations of that name and sort."""
        nodes = (node for node in self.written(name) if isinstance(node, sort))
        return [node for node in nodes if node.span.file == self.layer.span.file]

    def declaration(self, origin: Origin) -> n.Node:
        found = self.in_entry_file(origin["name"], n.Replace if "turn" in origin else n.Definition)
        for node in found[origin.get("turn", 0) :]:
            return node
        raise UsageError("The text has changed, and this is no longer there.")

    def with_text(self, file: str, text: str) -> OwnRules:
        workspace = Workspace()
        workspace.texts = self.workspace.texts | {real(file): text}
        return OwnRules(workspace, self.entry)

    def is_own(self, file: str) -> bool:
        return file in self.layer.files and file.endswith(".rules")

    def family(self, entry: s.Entry) -> str:
        """The name that it is declared by, which the entries of one `for` share."""
        if not entry.factors:
            return entry.name
        edits = next(each for key, each in self.linked.edits.items() if key.name == entry.name)
        first = edits[0].node
        return first.name.text if isinstance(first, n.Definition) else entry.name

    def source(self, file: str | None = None) -> Source:
        """The entry file, unless another is named."""
        file = file or self.layer.span.file
        text = self.workspace.texts.get(real(file))
        if text is None:
            data = real(file).read_bytes()
            try:
                text = data.decode()
            except UnicodeDecodeError:
                text = decode(file, data)
        return Source(file, text)


def owner_of(entry: s.Entry) -> s.EntryType:
    assert entry.type.table is not None
    return entry.type.table
