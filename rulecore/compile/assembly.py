"""Builds the engine's program for one number of players: its constants, cards, zones and state."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import product
from typing import Any

from rulecore import limits
from rulecore.check import symbols as s
from rulecore.check import types as t
from rulecore.check.ranges import out_of_range
from rulecore.compile.compiler import Compiled
from rulecore.compile.faults import FAULTS, rule_error
from rulecore.compile.instance import Instance
from rulecore.compile.layout import too_much_state
from rulecore.compile.wiring import wire_events
from rulecore.diagnostics import CompileError, Span
from rulecore.engine import program as p
from rulecore.engine.options import value_id
from rulecore.engine.state import EVERYONE, PAUSE, FaultError, GameState, OutOfStepsError, suspend
from rulecore.engine.zones import viewers_mask


def assemble(
    compiled: Compiled, players: int, overrides: Mapping[s.Setting, s.Routine] | None = None
) -> Instance:
    """Raises CompileError if something that is worked out before play goes wrong."""
    instance = Instance(compiled, p.Program(players), overrides or {})
    assembler = _Assembler(instance)
    try:
        assembler.run()
    except FAULTS as fault:
        error = rule_error(fault, instance.scratch, compiled.world.linked.game.span)
        span = Span(error.file, error.line, error.column, error.line, error.column + 1)
        if isinstance(fault, OutOfStepsError):
            message = f"what is worked out before play takes over {limits.SETUP_STEPS:,} steps"
            raise CompileError("limit", span, message, "is there a loop that never ends?") from None
        raise CompileError("bad-constant", span, error.message) from None
    return instance


class _Assembler:
    def __init__(self, instance: Instance) -> None:
        self._instance = instance
        self._program = instance.program
        self._world = instance.compiled.world
        self._layout = instance.compiled.layout
        self._decks: dict[s.Deck | None, p.Deck] = {}

    def run(self) -> None:
        instance, program, world = self._instance, self._program, self._world
        program.slots = [0] * self._layout.size
        program.zones = [None] * (self._layout.seats + self._layout.bag_offset)
        program.bag_offset = self._layout.bag_offset
        program.face_table = instance.table(world.faces)
        self._make_zones()
        for setting in world.all(s.Setting):
            self._settle_setting(setting)
        self._settle_tables()
        self._set_viewers()
        self._make_cards()
        self._make_state()
        instance.bind_globals(lambda sort: sort in ("column", "every_card"))
        wire_events(instance)
        program.events = tuple(instance.kinds.values())
        program.plays = tuple(
            instance.kinds[face.play] for face in world.faces.entries if face.play
        )
        program.readouts = tuple(map(self._readout, world.readouts))
        setup, main, program.score = (
            self._entry_point(name) for name in ("setup", "main", "score")
        )
        program.start = _starter(setup, main)

    def _entry_point(self, name: str) -> Any:
        routine = self._world.named(name)
        return self._instance.code(routine) if isinstance(routine, s.Routine) else None

    def _count(self, owner: t.Type) -> int:
        return self._program.players if owner is t.PLAYER else len(owner.of.entries)

    def _settle_setting(self, setting: s.Setting) -> None:
        instance = self._instance
        (value,) = instance.settle(setting, 1)
        bounds = instance.evaluate(setting.bounds) if setting.bounds else None
        if bounds and not bounds[0] <= value <= bounds[1]:
            span = (instance.overrides.get(setting) or setting.value or setting).span
            raise out_of_range(setting.name, value, bounds, span)
        value_type = instance.runtime_type(setting.type)
        self._program.settings.append(
            p.Setting(setting.name, setting.label, value_type, value, bounds)
        )

    def _settle_tables(self) -> None:
        instance, types = self._instance, self._world.all(s.EntryType)
        for owner in (self._world.faces, *types):
            for name, field in instance.fields(owner).items():
                instance.table(owner).columns[name].values = instance.settle(
                    field, len(owner.entries)
                )
        self._program.tables = tuple(map(instance.table, types))

    def _add_zone(self, slot: int, zone: p.Zone) -> None:
        self._program.zones[slot] = zone
        self._program.slots[slot] = ()

    def _make_zones(self) -> None:
        for deck in self._world.all(s.Deck):
            name, slot = deck.name, self._layout.slot[deck]
            made = self._decks[deck] = p.Deck(
                name, deck.label, deck.text, deck.back, tuple(deck.fields), slot, slot + 1, slot + 2
            )
            self._add_zone(made.pile, p.Zone(name, name, deck.label, made, viewers=0))
            for part, words in (("discards", "discards"), ("in_play", "in play")):
                zone = p.Zone(f"{name}.{part}", f"{name}.{part}", f"{deck.label} {words}", made)
                self._add_zone(getattr(made, part), zone)
        self._program.decks = tuple(self._decks.values())
        for declared in self._world.all(s.Zone):
            value_type = declared.owner and self._instance.runtime_type(declared.owner)
            for owner in range(self._count(declared.owner) if declared.owner else 1):
                zone = p.Zone(
                    declared.name, declared.name, declared.label, self._decks[declared.deck]
                )
                if value_type:
                    suffix = value_id(self._program, value_type, owner).removeprefix("seat:")
                    zone.id, zone.owner_type, zone.owner = (
                        f"{zone.name}:{suffix}",
                        value_type,
                        owner,
                    )
                self._add_zone(self._layout.slot[declared] + owner, zone)

    def _set_viewers(self) -> None:
        program, zones = self._program, self._world.all(s.Zone)
        for declared in (zone for zone in zones if zone.viewers):
            for owner in range(self._count(declared.owner) if declared.owner else 1):
                zone = program.zones[self._layout.slot[declared] + owner]
                zone.viewers = viewers_mask(self._instance.evaluate(declared.viewers, owner))
                zone.is_held = zone.viewers not in (0, EVERYONE)
        playable = [self._layout.slot[zone] for zone in zones if zone.is_playable]
        program.playable = tuple(
            tuple(slot + seat for slot in playable) for seat in range(program.players)
        )

    def _make_cards(self) -> None:
        program, faces = self._program, self._world.faces
        program.face_decks = tuple(self._decks[face.type.of] for face in faces.entries)
        cards: list[int] = []
        for face, copies in zip(
            faces.entries, program.face_table.columns["copies"].values, strict=True
        ):
            span = faces.fields["copies"].cells[face.number].span
            if not 0 <= copies <= limits.COPIES:
                message = f"a card has from 0 to {limits.COPIES:,} copies, not {copies:,}"
                raise CompileError("limit", span, message)
            pile = program.face_decks[face.number].pile
            program.slots[pile] += tuple(range(len(cards), len(cards) + copies))
            program.slots[pile + program.bag_offset] += copies
            program.where += [pile] * copies
            cards += [face.number] * copies
            if len(cards) > limits.CARDS:
                raise CompileError("limit", face.span, f"a game has up to {limits.CARDS:,} cards")
        program.faces = tuple(cards)

    def _make_state(self) -> None:
        instance, program, layout = self._instance, self._program, self._layout
        program.card_slots, program.slots_per_card = layout.size, len(layout.marks)
        if layout.size + len(layout.marks) * len(program.faces) > limits.STATE_SLOTS:
            raise too_much_state(layout.marks[-1])
        program.slots += [instance.evaluate(mark.initial, None) for mark in layout.marks] * len(
            program.faces
        )
        for variable in self._world.all(s.StateVariable):
            is_mark = variable in layout.marks
            counts = [len(program.faces)] if is_mark else list(map(self._count, variable.keys))
            slot, strides = layout.slot[variable], layout.strides(variable)
            for owners in () if is_mark else product(*map(range, counts)):
                offset = sum(owner * stride for owner, stride in zip(owners, strides, strict=True))
                program.slots[slot + offset] = instance.evaluate(variable.initial, *owners)
            keys = tuple(
                zip(map(instance.runtime_type, variable.keys), counts, strides, strict=True)
            )
            deck = self._decks[variable.keys[0].of] if is_mark else None
            value_type = instance.runtime_type(variable.type)
            program.variables.append(
                p.Variable(variable.name, variable.label, value_type, slot, keys, deck)
            )

    def _readout(self, readout: s.Readout) -> p.Readout:
        instance = self._instance
        assert readout.read is not None
        return p.Readout(
            readout.word,
            readout.name,
            readout.label,
            readout.role,
            instance.runtime_type(readout.read.result),
            readout.per and instance.runtime_type(readout.per),
            self._count(readout.per) if readout.per else 0,
            tuple(
                instance.kinds[event] for event in sorted(readout.tallied, key=lambda e: e.number)
            ),
            instance.code(readout.read),
        )


def _starter(setup: p.Code | None, main: p.Code) -> p.Code:
    def start(state: GameState, stage: int = 0) -> Any:
        if stage == 0 and setup and setup(state) is PAUSE:
            return suspend(state, start, 1)
        if stage <= 1 and main(state) is PAUSE:
            return suspend(state, start, 2)
        raise FaultError("`main` came to its end without calling `end_game`")

    return start
