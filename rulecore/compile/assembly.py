"""Assembles the engine's program for one number of players, in two steps.

The first works out the constants, cards, zones and first state. It is the only one that can find
an error, so loading takes it for every number of players. The second adds the code of play, and
waits until a game with that number is started.
"""

from __future__ import annotations

from math import prod
from operator import itemgetter

from rulecore import limits
from rulecore.collector import collector_paused
from rulecore.compile.compiler import Compiled
from rulecore.compile.faults import FAULTS, rule_error
from rulecore.compile.instance import Instance
from rulecore.compile.setup import set_up
from rulecore.compile.wiring import wire_events
from rulecore.diagnostics import CompileError, Span
from rulecore.engine import program as p
from rulecore.engine.memo import TABLE_ROOM
from rulecore.engine.rendering import is_public
from rulecore.engine.state import PAUSE, FaultError, GameState, OutOfStepsError, Pause, suspend
from rulecore.errors import RulesetError
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.ir.ruleset import Overrides, owner_count

_MOST_INPUTS = 512


class Assembly:
    def __init__(
        self,
        compiled: Compiled,
        players: int,
        overrides: Overrides | None = None,
        *,
        is_traced: bool = False,
    ) -> None:
        """Raises CompileError if something that is worked out before play goes wrong."""
        self.instance = instance = Instance(compiled, players, overrides or {})
        # The program so far. It can be described, but has no events or readouts yet.
        self.constants = instance.program
        self._is_traced = is_traced
        self._is_complete = False
        try:
            set_up(instance)
        except FAULTS as fault:
            error = rule_error(fault, instance.scratch, compiled.ruleset.span)
            span = Span(error.file, error.line, error.column, error.line, error.column + 1)
            if isinstance(fault, OutOfStepsError):
                message = f"what is worked out before play takes over {limits.SETUP_STEPS:,} steps"
                hint = "is there a loop that never ends?"
                raise CompileError("limit", span, message, hint) from None
            raise CompileError("bad-constant", span, error.message) from None

    @property
    def program(self) -> p.Program:
        """The whole program."""
        if not self._is_complete:
            with self.instance.compiled.lock, collector_paused():
                if not self._is_complete:
                    self._complete()
                    self._is_complete = True
        return self.constants

    def readout(self, declared: s.Readout) -> p.Readout:
        """Completes the program only if this readout's code needs it."""
        if declared.viewers or declared.read not in self.instance.compiled.in_setup:
            _ = self.program
        return self._readout(declared)

    def _complete(self) -> None:
        instance, program, compiled = self.instance, self.constants, self.instance.compiled
        try:
            instance.load(compiled.traced_play if self._is_traced else compiled.play)
        except CompileError as error:
            raise RulesetError([error.diagnostic]) from None
        wire_events(instance)
        for kind in program.events if self._is_traced else ():
            # Tools listen in on a traced game's windows, so none may be passed over.
            kind.bit = 0
        instance.room.left = TABLE_ROOM * program.semantics.charges_every_pass
        self._wire_state()
        program.readouts = tuple(map(self._readout, compiled.ruleset.readouts))
        self._wire_views()
        entry_points = compiled.ruleset.entry_points
        program.score = instance.optional_code(entry_points.get("score"))
        setup = instance.optional_code(entry_points.get("setup"))
        program.start = _starter(setup, instance.code(entry_points["main"]))

    def _wire_state(self) -> None:
        instance, program = self.instance, self.constants
        variables = dict(zip(instance.ruleset.all(s.StateVariable), program.variables, strict=True))
        for declared, variable in variables.items():
            variable.viewers = instance.optional_code(declared.viewers)
            variable.guesses = instance.optional_code(declared.guesses)
            variable.guesses_items = declared.guesses_items
        program.marks = tuple(each for each in program.variables if each.deck)
        program.card_variables = tuple(each for each in program.variables if each.type.has_cards)
        program.secret_variables = tuple(
            map(variables.__getitem__, instance.compiled.secrets.variables)
        )
        program.has_private_lines = ops.LOG_FOR in instance.ruleset.actions

    def _wire_views(self) -> None:
        program = self.constants
        for declared, readout in zip(self.instance.ruleset.readouts, program.readouts, strict=True):
            readout.inputs = self._inputs(declared) if declared.word == "display" else None
        program.displays = tuple(each for each in program.readouts if each.word == "display")
        program.shown_variables = tuple(
            each for each in program.variables if is_public(each.name) and not each.deck
        )
        program.shown_zones = tuple(
            slot for slot, zone in enumerate(program.zones) if zone and slot != zone.deck.destroyed
        )
        for zone in filter(None, program.zones):
            zone.seen_by = tuple(x for x in range(program.players) if zone.viewers >> x & 1)

    def _inputs(self, display: s.Readout) -> p.Code | None:
        compiled, slots = self.instance.compiled, list[int]()
        assert display.read is not None
        read = compiled.effects.state_read[display.read]
        if read is None or display.viewers or not read.isdisjoint(compiled.layout.marks):
            return None
        for variable in read:
            first, size = (
                compiled.layout.slot[variable],
                prod(map(compiled.layout.room, variable.keys)),
            )
            if len(slots) + size > _MOST_INPUTS:
                return None
            slots += range(first, first + size)
        if len(slots) > 1:
            return itemgetter(*slots)
        return itemgetter(slice(slots[0], slots[0] + 1) if slots else slice(0))

    def _readout(self, declared: s.Readout) -> p.Readout:
        instance = self.instance
        assert declared.read is not None
        return p.Readout(
            declared.word,
            declared.id,
            declared.label,
            declared.role,
            instance.runtime_type(declared.read.result),
            declared.per and instance.runtime_type(declared.per),
            owner_count(declared.per, self.constants.players) if declared.per else 0,
            tuple(map(instance.kind, sorted(declared.tallied, key=lambda event: event.number))),
            instance.code(declared.read),
            instance.optional_code(declared.viewers),
        )


def _starter(setup: p.Code | None, main: p.Code) -> p.Code:
    def start(state: GameState, stage: int = 0) -> Pause:
        if stage == 0 and setup and setup(state) is PAUSE:
            return suspend(state, start, 1)
        if stage <= 1 and main(state) is PAUSE:
            return suspend(state, start, 2)
        raise FaultError("`main` came to its end without calling `end_game`")

    return start
