"""Checks a whole ruleset in passes: names first, then types on demand, then all the code."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from rulecore import limits
from rulecore.check import entries, events, ir, ranges, readouts, routines, sizes
from rulecore.check import symbols as s
from rulecore.check import types as t
from rulecore.check.asking import Asking
from rulecore.check.builtins import seats
from rulecore.check.callgraph import check_constants
from rulecore.check.routines import ClauseMap
from rulecore.check.scope import tuple_of
from rulecore.check.scripts import Script
from rulecore.check.statements import storable
from rulecore.check.world import World
from rulecore.diagnostics import CompileError, Report, Span
from rulecore.link.conflicts import wraps
from rulecore.link.linker import Linked
from rulecore.link.names import Key
from rulecore.spelling import nearest
from rulecore.syntax import nodes as n
from rulecore.wording import humanised

# The routines that the engine looks for by name, each with its sort, parameters and result.
ENTRY_POINTS = {
    "setup": ("procedure", (), t.VOID),
    "main": ("procedure", (), t.VOID),
    "scenario_setup": ("procedure", (), t.VOID),
    "score": ("function", (t.PLAYER,), t.NUMBER),
}


def check(linked: Linked, report: Report) -> World:
    checker = _Checker(World(linked, report))
    try:
        checker.run()
    except RecursionError:
        message = "declarations depend on one another in too long a chain"
        report.error("limit", linked.game.span, message, "state some of their types")
    return checker.world


class _Checker:
    def __init__(self, world: World) -> None:
        self.world = world
        self._clauses: dict[s.Symbol, ClauseMap] = {}
        # Work that waits until every name exists, and work that waits until every field does.
        self._signatures: list[Callable[[], object]] = []
        self._bodies: list[Callable[[], object]] = []

    def run(self) -> None:
        world = self.world
        entries.give_looks(world.faces, are_faces=True)
        definitions = world.linked.definitions.items()
        for is_first in (True, False):
            for key, node in definitions:
                if (isinstance(node, n.Composite) and node.word in ("type", "deck")) == is_first:
                    self._enter(key, node)
        for work in [*self._signatures, *self._bodies]:
            world.attempt(work)
        self._check_ids()
        self._check_entry_points()
        self._show_state()
        for scenario in world.linked.scenarios:
            self._check_scenario(scenario)
        check_constants(world)
        ranges.check_ranges(world)
        sizes.check_sizes(world)

    def _enter(self, key: Key, node: n.Definition) -> None:
        declared = len(self.world.symbols)
        self.world.attempt(self._declare, key, node)
        if len(self.world.symbols) == declared:
            self.world.broken.add(key.name)

    def _declare(self, key: Key, node: n.Definition) -> None:
        name, span = node.name.text, node.name.span
        if name == "pass":
            raise CompileError(
                "duplicate", span, "`pass` is the option that declines", "rename this"
            )
        symbol: s.Symbol
        match node:
            case n.Composite():
                symbol = getattr(self, f"_{node.word}")(node)
            case n.Setting():
                symbol = self._setting(key, node)
            case n.StateVariable():
                symbol = self._state(node)
            case n.Routine():
                symbol = self._routine(node)
            case n.Rule():
                symbol = s.Rule(name, span)
                self._bodies.append(partial(events.check_rule, self.world, symbol, node))
            case n.Readout():
                symbol = s.Readout(name, span)
                self._bodies.append(partial(readouts.check_readout, self.world, symbol, node))
            case _:
                return
        self.world.symbols[key] = symbol

    def _lazily(self, symbol: s.Symbol, resolver: Callable[[], None]) -> None:
        symbol.resolver = resolver
        self._bodies.append(partial(self.world.resolved, symbol, symbol.span))

    def _type(self, node: n.Composite) -> s.Symbol:
        owner = s.EntryType(node.name.text, node.name.span)
        if owner.name in (*t.PLAIN, "event", "list"):
            raise CompileError("duplicate", owner.span, f"`{owner.name}` is a built-in type")
        entries.give_looks(owner)
        return self._with_fields(owner, node)

    def _deck(self, node: n.Composite) -> s.Symbol:
        deck = s.Deck(node.name.text, node.name.span)
        clauses = self._clauses[self._with_fields(deck, node)]
        deck.label = routines.field_text(self.world, clauses, "label") or humanised(deck.name)
        deck.back = routines.field_text(self.world, clauses, "back") or deck.back
        return deck

    def _with_fields(self, owner: s.EntryType, node: n.Composite) -> s.Symbol:
        clauses = self._clauses[owner] = routines.clause_map(self.world, node, node.word)
        self._signatures.append(partial(entries.declare_fields, self.world, owner, clauses))
        self._bodies.append(
            partial(entries.check_entries, self.world, owner, clauses, self._clauses)
        )
        return owner

    def _named_deck(self, name: n.Name | None) -> s.Deck:
        assert name is not None
        deck = self.world.find(name)
        if not isinstance(deck, s.Deck):
            known = [deck.name for deck in self.world.all(s.Deck)]
            raise self.world.unknown(name, f"no deck is called `{name.text}`", known)
        return self.world.use(name, deck)

    def _entry(self, node: n.Composite) -> s.Symbol:
        world = self.world
        assert node.of is not None
        owner = world.find(node.of, is_type=True)
        if not isinstance(owner, s.EntryType):
            if isinstance(world.find(node.of), s.Deck):
                return self._card(node)
            raise world.unknown(node.of, f"no type is called `{node.of.text}`", [])
        kind = t.Type("entry", world.use(node.of, owner))
        entry = s.Entry(node.name.text, node.name.span, type=kind, number=len(owner.entries))
        owner.entries.append(entry)
        clauses = self._clauses[entry] = routines.clause_map(world, node, "entry")
        if effect := clauses.get(("effect", "")):
            entry.effect = world.routine(entry.name, effect.span, "procedure")
        return entry

    def _card(self, node: n.Composite) -> s.Symbol:
        deck, faces = self._named_deck(node.of), self.world.faces.entries
        face = s.Entry(node.name.text, node.name.span, type=t.Type("face", deck), number=len(faces))
        faces.append(face)
        deck.entries.append(face)
        clauses = self._clauses[face] = routines.clause_map(self.world, node, "card")
        face.play = self._play(node, deck, clauses)
        face.play.face = face
        return face

    def _action(self, node: n.Composite) -> s.Symbol:
        world = self.world
        clauses = routines.clause_map(world, node, "action")
        routines.only_fields(world, clauses, ("name", "text"), "an action")
        action = self._play(node, None, clauses)
        action.label = routines.field_text(world, clauses, "name") or humanised(action.name)
        self._describe(action, clauses)
        return action

    def _describe(self, event: s.Event, clauses: ClauseMap) -> None:
        if texts := routines.values_of(routines.versions(clauses.get(("=", "text")))):
            describe = partial(routines.revised, self.world, event.name, texts, t.TEXT)
            self._bodies.append(lambda: setattr(event, "text", describe()))

    def _new_event(self, node: n.Composite) -> s.Event:
        if len(self.world.events) == limits.EVENTS:
            message = f"a ruleset has up to {limits.EVENTS:,} different cards, actions and events"
            self.world.report.give_up(node.name.span, message, "give alike cards more `copies`")
        event = s.Event(node.name.text, node.name.span, number=len(self.world.events))
        self.world.events.append(event)
        return event

    def _play(self, node: n.Composite, deck: s.Deck | None, clauses: ClauseMap) -> s.Event:
        event = self._new_event(node)
        event.is_play = True
        events.declare_play(event, deck, clauses)
        play = events.Play(self.world, event, clauses)
        self._lazily(event, play.resolve)
        self._bodies.append(partial(play.check, self._clauses[deck] if deck else {}))
        return event

    def _event(self, node: n.Composite) -> s.Symbol:
        event, clauses = self._new_event(node), routines.clause_map(self.world, node, "event")
        event.label = routines.field_text(self.world, clauses, "name") or humanised(event.name)
        # The names are needed at once, to tell which fields several events share.
        names = [parameter.name for parameter in node.parameters]
        names += [clause.name for clause in clauses.values() if clause.word == ":" and clause.name]
        event.parameters = [s.Parameter(name.text, name.span) for name in names]
        self._lazily(event, partial(events.declare_event, self.world, event, node, clauses))
        self._bodies.append(partial(events.check_event, self.world, event, clauses))
        self._describe(event, clauses)
        return event

    def _record(self, node: n.Composite) -> s.Symbol:
        record = s.Record(node.name.text, node.name.span)

        def resolve() -> None:
            record.parameters = routines.parameters(self.world, node.parameters)
            record.parts = sum(parameter.type.parts for parameter in record.parameters)
            if record.parts > limits.PARTS:
                message = (
                    f"this has more than {limits.PARTS} parts, with those of the records in it"
                )
                self.world.report.give_up(record.span, message, "keep some of them as state")

        self._lazily(record, resolve)
        return record

    def _zone(self, node: n.Composite) -> s.Symbol:
        world = self.world
        clauses = routines.clause_map(world, node, "zone")
        routines.only_fields(world, clauses, ("name",), "a zone")
        zone = s.Zone(node.name.text, node.name.span, deck=self._named_deck(node.of))
        zone.label = routines.field_text(world, clauses, "name") or humanised(zone.name)
        zone.owner = readouts.owner_type(world, node.per[0]) if node.per else None
        zone.is_playable = ("playable", "") in clauses
        if node.per[1:]:
            raise CompileError("bad-clause", node.per[1].span, "a zone has one owner at most")
        if zone.is_playable and zone.owner is not t.PLAYER:
            message = "cards can be played only from a zone that is `per player`"
            world.report.error("bad-clause", clauses["playable", ""].span, message)

        if zone.owner:
            self._bodies.append(partial(entries.check_not_a_field, world, zone, zone.owner))

        def bind(code: Asking) -> None:
            code.parameter("owner" if zone.owner else "<owner>", zone.owner or t.NONE)

        def check_viewers(viewers: n.Expr) -> None:
            build = partial(seats, node=viewers)
            zone.viewers = routines.formula(world, zone.name, viewers.span, "constant", bind, build)

        if (clause := clauses.get(("seen by", ""))) and clause.value:
            self._bodies.append(partial(check_viewers, clause.value))
        return zone

    def _setting(self, key: Key, node: n.Setting) -> s.Symbol:
        world = self.world
        setting = s.Setting(
            node.name.text, node.name.span, label=routines.plain_text(world, node.label)
        )
        # Its type comes from its own default, whatever it has been set to since.
        declared = [
            edit.node for edit in world.linked.edits[key] if isinstance(edit.node, n.Setting)
        ]

        def resolve() -> None:
            default = routines.constant(world, setting.name, declared[-1].value, None)
            setting.type = (
                world.type(node.type) if node.type else storable(default.result, node.span)
            )

        def check_value() -> None:
            values = routines.values_of(routines.versions(node))
            setting.value = routines.revised(world, setting.name, values, setting.type)
            if node.bounds and not t.fits(setting.type, t.NUMBER):
                raise CompileError("type-mismatch", node.span, "only a number can have a range")
            if node.bounds:
                setting.bounds = routines.formula(
                    world, setting.name, node.span, "constant", None, bounds
                )

        def bounds(code: Asking) -> ir.Expr:
            return tuple_of(t.VOID, node.span, [code.value(end, t.NUMBER) for end in node.bounds])

        self._lazily(setting, resolve)
        self._bodies.append(check_value)
        return setting

    def _state(self, node: n.StateVariable) -> s.Symbol:
        world = self.world
        state = s.StateVariable(
            node.name.text, node.name.span, label=routines.plain_text(world, node.label)
        )
        if node.per[2:]:
            raise CompileError("bad-clause", node.per[2].span, "state is `per` two things at most")
        kinds = ("player", "entry") if node.per[1:] else ("player", "entry", "card")
        state.keys = tuple(readouts.owner_type(world, name, kinds) for name in node.per)

        def bind(code: Asking) -> None:
            for name, kind in zip(node.per, state.keys, strict=True):
                code.parameter("<card>" if kind.kind == "card" else name.text, kind)

        def resolve() -> None:
            stated = world.type(node.type) if node.type else None
            state.type = stated or t.UNKNOWN
            state.initial = routines.constant(world, state.name, node.value, stated, bind)
            state.type = stated or storable(state.initial.result, node.value.span)
            if state.type.mentions("event", "result"):
                raise CompileError(
                    "type-mismatch", node.span, "an event is over too soon to be kept"
                )

        self._lazily(state, resolve)
        if state.keys:
            self._bodies.append(partial(entries.check_not_a_field, world, state, state.keys[0]))
        return state

    def _routine(self, node: n.Routine) -> s.Symbol:
        routine = self.world.routine(node.name.text, node.name.span, node.word)
        self._lazily(routine, partial(routines.declare_signature, self.world, routine, node))
        if node.gives or node.word == "procedure":
            self._bodies.append(partial(routines.check_body, self.world, routine, node))
        return routine

    def _check_ids(self) -> None:
        """Options, views and saves call these by name alone, whichever ruleset they are from."""
        taken: dict[tuple[object, str], s.Symbol] = {}
        for symbol in self.world.symbols.values():
            if isinstance(symbol, s.Entry):
                sort = "play" if symbol.play else symbol.type
            elif isinstance(symbol, s.Zone | s.Deck):
                sort = "zone"
            elif isinstance(symbol, s.Event) and symbol.is_play:
                sort = "play"
            else:
                continue
            if (first := taken.setdefault((sort, symbol.name), symbol)) is not symbol:
                message = f"`{symbol.name}` is already declared at {first.span}"
                hint = "players choose it by name, so even a private name must differ"
                self.world.report.error("duplicate", symbol.span, message, hint)

    def _check_entry_points(self) -> None:
        world = self.world
        for name, (mode, wanted, result) in ENTRY_POINTS.items():
            routine = world.named(name)
            if not isinstance(routine, s.Routine):
                if name == "main" and name not in world.broken:
                    message, hint = "the game has nowhere to begin", "declare `procedure main`"
                    names = [each.name for each in world.all(s.Routine)]
                    if guess := nearest(name, names):
                        hint += f"; is `{guess}` meant to be it?"
                    world.report.error("incomplete-game", _title_line(world), message, hint)
                continue
            given = [parameter.type for parameter in routine.parameters]
            is_right = len(given) == len(wanted) and all(map(t.fits, wanted, given))
            if not (is_right and routine.mode == mode and t.fits(routine.result, result)):
                form = f"{mode} {name}" + ("(player), giving a number" if wanted else "")
                message = f"the engine itself calls `{name}`, so it must be: {form}"
                world.report.error("type-mismatch", routine.span, message)

    def _show_state(self) -> None:
        """Labelled state is displayed. With no labels and no displays, all state is."""
        world = self.world
        state = [each for each in world.all(s.StateVariable) if not each.name.startswith("_")]
        labelled = [variable for variable in state if variable.label]
        has_hints = labelled or any(readout.word == "display" for readout in world.readouts)
        for variable in labelled if has_hints else state:
            readouts.display_state(world, variable)
        order = {key.name: place for place, key in enumerate(world.linked.definitions)}
        world.readouts.sort(key=lambda readout: order[readout.name])

    def _check_scenario(self, node: n.Scenario) -> None:
        world = self.world
        title = routines.plain_text(world, node.title) or ""
        code = Script(world, world.routine(title, node.span, "scenario"))
        most = max(world.linked.player_counts)
        if len(node.seats) > most:
            message = f"this game has up to {most} players"
            world.report.error("out-of-range", node.seats[most].span, message)
        for seat, name in enumerate(node.seats):
            if name.text in code.names:
                world.report.error("duplicate", name.span, f"`{name.text}` is listed twice")
            code.names[name.text] = ir.Const(t.PLAYER, name.span, seat)
        scenario = s.Scenario(node, title, {}, code.routine)
        body = list(node.body)
        while body and isinstance(body[0], n.Set):
            world.attempt(self._override, scenario, body.pop(0))
        code.routine.body = code.block(tuple(body))
        world.scenarios.append(scenario)

    def _override(self, scenario: s.Scenario, node: n.Set) -> None:
        world = self.world
        setting = world.find(node.name)
        if not isinstance(setting, s.Setting):
            known = [setting.name for setting in world.all(s.Setting)]
            raise world.unknown(node.name, f"no setting is called `{node.name.text}`", known)
        world.use(node.name, setting)
        earlier = setting.value if wraps(node) else None
        value = routines.revised(world, setting.name, [node.value], setting.type, earlier=earlier)
        assert value is not None
        scenario.settings[setting] = value


def _title_line(world: World) -> Span:
    game = world.linked.game
    return game.header.span if game.header else game.span
