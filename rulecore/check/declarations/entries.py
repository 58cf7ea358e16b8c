"""Declares types and decks, and their entries and cards."""

from __future__ import annotations

from rulecore import kinds as k
from rulecore.check.code.checker import RoutineChecker
from rulecore.check.context import ClauseMap, Context
from rulecore.check.declarations import building, lasting, plays
from rulecore.check.declarations.clauses import clause_map, field_text, only_fields
from rulecore.check.declarations.columns import Column
from rulecore.diagnostics import BUILT_IN, CompileError
from rulecore.ir import nodes as ir
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.spelling import nearest
from rulecore.syntax import nodes as n
from rulecore.wording import humanised, quoted

_DECKS_OWN = ("label", "back")


def add_common_fields(owner: s.EntryType, *, are_faces: bool = False) -> None:
    """Every entry and card has fields for frontends to draw it by."""
    for name in k.APPEARANCE:
        owner.fields[name] = s.Field(name, BUILT_IN, t.TEXT, building.fixed(t.TEXT, ""))
    if are_faces:
        owner.fields["copies"] = s.Field("copies", BUILT_IN, t.NUMBER, building.fixed(t.NUMBER, 1))


def declare_type(context: Context, node: n.Composite) -> s.Symbol:
    owner = s.EntryType(node.name.text, node.name.span)
    if owner.name in (*t.PLAIN, "event", "list"):
        raise CompileError("duplicate", owner.span, f"`{owner.name}` is a built-in type")
    add_common_fields(owner)
    _schedule_fields(context, owner, node)
    return owner


def declare_deck(context: Context, node: n.Composite) -> s.Symbol:
    deck = s.Deck(node.name.text, node.name.span, is_per_player=bool(node.per))
    if node.per and [name.text for name in node.per] != ["player"]:
        context.errors.error("bad-clause", node.per[-1].span, "a deck can be `per player` only")
    clauses = _schedule_fields(context, deck, node)
    deck.label = field_text(context, clauses, "label") or humanised(deck.name)
    deck.back = field_text(context, clauses, "back") or deck.back
    return deck


def _schedule_fields(context: Context, owner: s.EntryType, node: n.Composite) -> ClauseMap:
    clauses = context.clauses[owner] = clause_map(context, node, node.word)
    context.fields_pass.add(_declare_fields, context, owner, clauses)
    context.code_pass.add(_check_entries, context, owner, clauses)
    return clauses


def declare_entry(context: Context, node: n.Composite) -> s.Symbol:
    assert node.of is not None
    owner = context.symbols.find(node.of, is_type=True)
    if not isinstance(owner, s.EntryType):
        if isinstance(context.symbols.find(node.of), s.Deck):
            return declare_card(context, node)
        raise context.symbols.unknown(node.of, f"no type is called `{node.of.text}`", [])
    context.index.use(node.of, owner)
    entry = s.Entry(node.name.text, node.name.span, t.entry_of(owner), len(owner.entries))
    entry.factors = [name.text for name in node.factors]
    owner.entries.append(entry)
    clauses = context.clauses[entry] = clause_map(context, node, "entry")
    if effect := clauses.get(("effect", "")):
        entry.effect = context.ruleset.new_routine(entry.name, effect.span, "procedure")
    return entry


def declare_card(context: Context, node: n.Composite) -> s.Symbol:
    deck, faces = deck_of(context, node), context.ruleset.faces.entries
    face = s.Entry(node.name.text, node.name.span, t.face_of(deck), len(faces))
    face.factors = [name.text for name in node.factors]
    faces.append(face)
    deck.entries.append(face)
    clauses = context.clauses[face] = clause_map(context, node, "card")
    face.play = plays.declare_play(context, node, deck, clauses)
    face.play.face = face
    for clause in clauses.values():
        if clause.word == "while in":
            context.code_pass.add(lasting.declare_held, context, face, clause)
    return face


def deck_of(context: Context, node: n.Composite) -> s.Deck:
    """The deck that a card is in, or that a zone is of."""
    assert node.of is not None
    deck = context.symbols.find(node.of)
    if not isinstance(deck, s.Deck):
        known = [deck.name for deck in context.ruleset.all(s.Deck)]
        raise context.symbols.unknown(node.of, f"no deck is called `{node.of.text}`", known)
    return context.index.use(node.of, deck)


def _declare_fields(context: Context, owner: s.EntryType, clauses: ClauseMap) -> None:
    taken = context.ruleset.faces.fields if isinstance(owner, s.Deck) else owner.fields
    for clause in clauses.values():
        if clause.word != ":" or not clause.name or not clause.type:
            continue
        name, kind = clause.name, context.types.written(clause.type)
        if name.text in taken or (isinstance(owner, s.Deck) and name.text in _DECKS_OWN):
            message = f"every entry already has `{name.text}`"
            context.errors.error("duplicate", name.span, message, f"write `{name.text} = ...`")
            continue
        if kind.mentions(k.EVENT, k.CARD):
            message = "a field is fixed before play, so it cannot hold a card or an event"
            context.errors.error(
                "type-mismatch", clause.type.span, message, "a `face` names a card"
            )
        owner.fields[name.text] = s.Field(name.text, name.span, type=kind)


def check_not_a_field(context: Context, symbol: s.Symbol, owner: t.Type) -> None:
    """State or a zone that is `per` something is read with a dot, as that thing's fields are."""
    field = context.ruleset.fields_of(owner).get(symbol.name) if owner.table else None
    hides = context.linked.names.hides
    if field and not (hides(symbol.span, field.span) or hides(field.span, symbol.span)):
        place = "" if field.span is BUILT_IN else f", declared at {field.span}"
        message = f"every {owner} already has a field `{symbol.name}`{place}"
        context.errors.error("duplicate", symbol.span, message, "choose another name")


def _check_entries(context: Context, owner: s.EntryType, clauses: ClauseMap) -> None:
    deck, rows = owner if isinstance(owner, s.Deck) else None, context.clauses
    kind = t.face_of(deck) if deck else t.entry_of(owner)
    fields = context.ruleset.fields_of(kind)
    own = _DECKS_OWN if deck else ()
    context.budget.set_up(owner.span, len(owner.entries) * len(fields))
    only_fields(context, clauses, {**fields, **dict.fromkeys(own)}, f"`{owner.name}`")

    # The fields that the entry at hand got from a `for`, which its lines use by their bare names.
    factors: list[s.Field] = []

    def bind(code: RoutineChecker) -> None:
        entry = code.parameter("card" if deck else owner.name, kind)
        for each in factors:
            code.scope.names[each.name] = ir.Field(each.type, entry.span, (entry,), each)

    lacking: dict[s.Entry, list[str]] = {entry: [] for entry in owner.entries}
    for name, field in fields.items():
        factors.clear()
        column = Column(context, field, clauses, bind)
        for entry in owner.entries:
            factors[:] = (fields[each] for each in entry.factors if each in fields and each != name)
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
        only_fields(context, row, fields, t.spoken(t.card_of(deck) if deck else kind))
        is_misspelt = any(word == "=" and name not in fields for word, name in row)
        missing = [name for name in lacking[entry] if name not in excused]
        if missing and not is_misspelt:
            _report_missing(context, entry, fields, missing)
        if entry.effect:
            _check_effect(context, entry, entry.effect, row)


def _report_missing(
    context: Context, entry: s.Entry, fields: dict[str, s.Field], missing: list[str]
) -> None:
    layer_of = context.linked.names.layer_of
    field = fields[missing[0]]
    author, other = layer_of.get(entry.span.file), layer_of.get(field.span.file)
    if author and other and not author.outranks(other):
        message = f"`{field.name}` needs a value for the entries that were declared without it"
        context.errors.error("missing-field", field.span, message, "give it a default with `= ...`")
    else:
        hint = f"add a line like `{field.name} = ...`"
        message = f"`{entry.name}` needs {quoted(missing)}"
        context.errors.error("missing-field", entry.span, message, hint)


def _check_effect(context: Context, entry: s.Entry, effect: s.Routine, row: ClauseMap) -> None:
    def bind(code: RoutineChecker) -> None:
        code.parameter("me", t.PLAYER)

    building.procedure(context, effect, row["effect", ""], bind)
