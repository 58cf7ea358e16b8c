"""Checks types and decks, and the fields of their entries and cards."""

from __future__ import annotations

from rulecore.check import routines
from rulecore.check import symbols as s
from rulecore.check import types as t
from rulecore.check.asking import Asking
from rulecore.check.columns import Column, fixed
from rulecore.check.routines import ClauseMap
from rulecore.check.world import BUILT_IN, World
from rulecore.spelling import nearest
from rulecore.wording import quoted

_LOOKS = ("name", "text", "icon", "tint")
_DECKS_OWN = ("label", "back")


def give_looks(owner: s.EntryType, *, are_faces: bool = False) -> None:
    """Every entry and card has these fields, for frontends to draw it by."""
    for look in _LOOKS:
        owner.fields[look] = s.Field(look, BUILT_IN, type=t.TEXT, default=fixed(t.TEXT, ""))
    if are_faces:
        owner.fields["copies"] = s.Field(
            "copies", BUILT_IN, type=t.NUMBER, default=fixed(t.NUMBER, 1)
        )


def declare_fields(world: World, owner: s.EntryType, clauses: ClauseMap) -> None:
    taken = world.faces.fields if isinstance(owner, s.Deck) else owner.fields
    for clause in clauses.values():
        if clause.word != ":" or not clause.name or not clause.type:
            continue
        name, kind = clause.name, world.type(clause.type)
        if name.text in taken or (isinstance(owner, s.Deck) and name.text in _DECKS_OWN):
            message = f"every entry already has `{name.text}`"
            world.report.error("duplicate", name.span, message, f"write `{name.text} = ...`")
            continue
        if kind.mentions("event", "card"):
            message = "a field is fixed before play, so it cannot hold a card or an event"
            world.report.error("type-mismatch", clause.type.span, message, "a `face` names a card")
        owner.fields[name.text] = s.Field(name.text, name.span, type=kind)


def check_not_a_field(world: World, symbol: s.Symbol, owner: t.Type) -> None:
    """State or a zone that is `per` something is read with a dot, as that thing's fields are."""
    if owner.of and (field := world.fields_of(owner).get(symbol.name)):
        place = "" if field.span is BUILT_IN else f", declared at {field.span}"
        message = f"every {owner} already has a field `{symbol.name}`{place}"
        world.report.error("duplicate", symbol.span, message, "choose another name")


def check_entries(
    world: World, owner: s.EntryType, clauses: ClauseMap, rows: dict[s.Symbol, ClauseMap]
) -> None:
    is_deck = isinstance(owner, s.Deck)
    kind = t.Type("face" if is_deck else "entry", owner)
    fields = world.fields_of(kind)
    own = _DECKS_OWN if is_deck else ()
    world.budget.set_up(owner.span, len(owner.entries) * len(fields))
    routines.only_fields(world, clauses, {**fields, **dict.fromkeys(own)}, f"`{owner.name}`")

    def bind(code: Asking) -> None:
        code.parameter("card" if is_deck else owner.name, kind)

    lacking: dict[s.Entry, list[str]] = {entry: [] for entry in owner.entries}
    for name, field in fields.items():
        column = Column(world, field, clauses, bind)
        for entry in owner.entries:
            if cell := column.cell(entry, rows[entry]):
                field.cells[entry.number] = cell
            else:
                lacking[entry].append(name)
        if column.stated and owner.entries and not column.is_default_used:
            owner.unused_defaults[name] = column.stated.span
    # A default that is misspelt has been reported, and is not missed in every entry as well.
    strays = [name for word, name in clauses if word == "=" and name not in fields]
    excused = {nearest(name, fields) for name in strays}
    for entry in owner.entries:
        row = rows[entry]
        routines.only_fields(
            world, row, fields, t.spoken(t.Type("card", owner) if is_deck else kind)
        )
        is_misspelt = any(word == "=" and name not in fields for word, name in row)
        missing = [name for name in lacking[entry] if name not in excused]
        if missing and not is_misspelt:
            _report_missing(world, entry, fields, missing)
        if entry.effect:
            _check_effect(world, entry, entry.effect, row)


def _report_missing(
    world: World, entry: s.Entry, fields: dict[str, s.Field], missing: list[str]
) -> None:
    layer_of = world.linked.names.layer_of
    field = fields[missing[0]]
    author, other = layer_of.get(entry.span.file), layer_of.get(field.span.file)
    if author and other and not author.outranks(other):
        message = f"`{field.name}` needs a value for the entries that were declared without it"
        world.report.error("missing-field", field.span, message, "give it a default with `= ...`")
    else:
        hint = f"add a line like `{field.name} = ...`"
        message = f"`{entry.name}` needs {quoted(missing)}"
        world.report.error("missing-field", entry.span, message, hint)


def _check_effect(world: World, entry: s.Entry, effect: s.Routine, row: ClauseMap) -> None:
    def bind(code: Asking) -> None:
        code.parameter("me", t.PLAYER)

    routines.script(world, effect, row["effect", ""], bind)
