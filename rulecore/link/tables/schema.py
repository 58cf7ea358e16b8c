"""What the declarations say about types: enough to know what a spreadsheet's words stand for."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from attrs import Factory, define

from rulecore.diagnostics import BUILT_IN
from rulecore.kinds import APPEARANCE
from rulecore.syntax import nodes as n

if TYPE_CHECKING:
    from rulecore.link.layers import Layer

_GAPS = re.compile(r"[\s_\u200b\ufeff-]+")


def folded(words: str) -> str:
    """The same for `Moon points`, ` MOON  POINTS` and `moon_points`."""
    return _GAPS.sub(" ", words.casefold()).strip()


def plain_type(name: str) -> n.TypeName:
    return n.TypeName(BUILT_IN, n.Name(BUILT_IN, name))


def title_of(node: n.Composite | n.Change) -> str | None:
    """An entry's shown name, where that is written out and not computed."""
    for clause in node.clauses:
        if clause.key == ("=", "name"):
            if isinstance(clause.value, n.Cell):
                return clause.value.text
            if isinstance(clause.value, n.Text) and not clause.value.holes:
                return clause.value.pieces[0]
    return None


@define
class TypeSchema:
    fields: dict[str, n.TypeName] = Factory(lambda: dict.fromkeys(APPEARANCE, plain_type("text")))
    required: dict[str, None] = Factory(dict)
    # Those that an author declared, and not the standard library.
    own_fields: list[str] = Factory(list)
    is_deck: bool = False
    # Each entry's shown name, by its id.
    entries: dict[str, str] = Factory(dict)
    _by_title: dict[str, dict[str, None]] = Factory(dict)
    _by_id: dict[str, dict[str, None]] = Factory(dict)

    @property
    def id_column(self) -> str:
        return "entry id" if "id" in map(folded, self.fields) else "id"

    def add_entry(self, name: str, title: str | None) -> None:
        self.entries[name] = title or self.entries.get(name, name)
        self._by_id.setdefault(folded(name), {})[name] = None
        if title:
            self._by_title.setdefault(folded(title), {})[name] = None

    def meanings(self, words: str) -> list[str]:
        """The ids of the entries that these words may name."""
        if words in self.entries:
            return [words]
        return list(self._by_title.get(folded(words)) or self._by_id.get(folded(words), {}))


def schemas(layers: Sequence[Layer], author: Layer) -> dict[str, TypeSchema]:
    """Of each type and deck, as the author's layer knows it. Rows of tables are left out."""
    nodes = [
        node.definition if isinstance(node, n.Replace) else node
        for layer in layers
        if author.outranks(layer)
        for node in layer.declarations
    ]
    found: dict[str, TypeSchema] = {}
    owners: dict[str, TypeSchema] = {}
    for node in nodes:
        if isinstance(node, n.Composite) and node.word in ("type", "deck"):
            schema = found[node.name.text] = TypeSchema(is_deck=node.word == "deck")
            if schema.is_deck:
                schema.fields["copies"] = plain_type("number")
            _add_fields(schema, node.clauses)
            if node.span.file in layers[0].files:
                schema.own_fields.clear()
    for node in nodes:
        is_entry = isinstance(node, n.Composite) and node.word in ("entry", "card")
        if is_entry and isinstance(node, n.Composite) and node.of and node.of.text in found:
            owners[node.name.text] = found[node.of.text]
            owners[node.name.text].add_entry(node.name.text, title_of(node))
    for node in nodes:
        if isinstance(node, n.Change):
            name = node.name.text
            if name in owners and not node.of_type:
                owners[name].add_entry(name, title_of(node))
            elif name in found:
                _add_fields(found[name], node.clauses)
    return found


def _add_fields(schema: TypeSchema, clauses: Sequence[n.Clause]) -> None:
    for clause in clauses:
        if clause.word == ":" and clause.type:
            schema.fields[clause.key[1]] = clause.type
            schema.own_fields.append(clause.key[1])
            may_be_none = clause.type.optional or (
                clause.type.name.text == "face" and clause.type.item and clause.type.item.optional
            )
            if not (clause.value or may_be_none):
                schema.required[clause.key[1]] = None
    for clause in clauses:
        if clause.word == "=":
            schema.required.pop(clause.key[1], None)
