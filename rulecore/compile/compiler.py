"""Compiles a checked ruleset, once for every number of players.

The code comes in modules. Only `setup`, which works out the constants, is compiled at once: linting
and describing need no more. The others are compiled when a game first needs them.
"""

from __future__ import annotations

import ast
import threading
from collections.abc import Collection
from functools import cached_property
from itertools import count
from types import CodeType
from typing import NamedTuple

from rulecore import limits
from rulecore.compile.pytree import Tree
from rulecore.compile.statements import compile_routine
from rulecore.compile.unit import Global, Unit
from rulecore.diagnostics import CompileError, Span
from rulecore.ir import flow
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.ir.callgraph import with_callees
from rulecore.ir.constants import varying_with_players
from rulecore.ir.costs import Costs
from rulecore.ir.effects import Effects
from rulecore.ir.inlining import Inlining
from rulecore.ir.layout import Layout
from rulecore.ir.ruleset import CheckedRuleset, owner_count
from rulecore.ir.safety import Safety
from rulecore.ir.secrets import Secrets
from rulecore.semantics import Semantics
from rulecore.translation.language import Language

# Blocks nested no deeper than this are sure to compile. A menu's options count as nested.
_SAFE_DEPTH = 40


class Module(NamedTuple):
    code: CodeType
    # The objects that its code refers to, which are made anew for each number of players.
    globals: dict[Global, str]


class Compiled:
    """Hold `lock` while asking for a module."""

    def __init__(
        self, ruleset: CheckedRuleset, semantics: Semantics, language: Language | None = None
    ) -> None:
        self.ruleset = ruleset
        self.semantics = semantics
        self.language = language
        self.layout = Layout(ruleset)
        self.effects = Effects(ruleset)
        self.secrets = Secrets(ruleset)
        self.costs = Costs(self.effects, self.layout.seats)
        self.safety = Safety()
        self.inlining = Inlining(self.effects, self.costs)
        self.tree = Tree()
        self.names = {routine: f"r{place}" for place, routine in enumerate(ruleset.routines)}
        self.serial_numbers = count()
        self.lock = threading.RLock()
        self.setup_steps = limits.SETUP_STEPS // len(ruleset.player_counts)
        self._called = {callee for routine in ruleset.routines for callee in routine.calls}
        self.in_setup = self._needed_before_play()
        self.setup = self._compile(self.in_setup, Unit(self, has_constants=False))
        self.varying = varying_with_players(ruleset, self.in_setup)
        # The values of the other settings and fields, once any number of players has been set up.
        self.shared_columns: dict[s.Symbol, tuple[object, ...]] = {}
        # An error must not wait for the first game, so code that might not compile is tried now.
        bodies = (each.body for each in ruleset.routines if each.mode != "constant")
        if any(depth > _SAFE_DEPTH for body in bodies for _, depth in flow.statements(body)):
            _ = self.play, self.scenarios

    @cached_property
    def play(self) -> Module:
        return self._compile(self._left("function", "procedure"), Unit(self))

    @cached_property
    def traced_play(self) -> Module:
        """Like `play`, but it tells the game's observer of each statement."""
        return self._compile(self._left("function", "procedure"), Unit(self, is_traced=True))

    @cached_property
    def scenarios(self) -> Module:
        return self._compile(self._left("scenario"), Unit(self))

    @cached_property
    def free_memo_steps(self) -> int:
        """Each remembered result's share of the budget for them all."""
        keys = (each.variables[:1] for each in self._called if self.effects.is_memoized(each))
        results = sum(owner_count(key[0].type, self.layout.seats) if key else 1 for key in keys)
        return self.setup_steps // max(results, 1)

    def _left(self, *modes: s.Mode) -> set[s.Routine]:
        return {each for each in self.ruleset.routines if each.mode in modes} - self.in_setup

    def _needed_before_play(self) -> set[s.Routine]:
        """The constants, and the readouts that the linter works out, unless they try events."""
        # Most cells of a table are plain values, which need no code.
        needed = [x for x in self.ruleset.routines if x.mode == "constant" and not x.constant]
        linted = [x.read for x in self.ruleset.readouts if x.read and (x.word == "check" or x.role)]
        code = (statement for routine in with_callees(linted) for statement in routine.body)
        tries_events = any(ir.is_op(node, ops.CAN, ops.CAN_PLAY) for node in ir.walk(*code))
        return with_callees(needed if tries_events else needed + linted)

    def _compile(self, routines: Collection[s.Routine], unit: Unit) -> Module:
        for routine in filter(routines.__contains__, self.effects.callees_first):
            try:
                self.costs.measure(routine)
                self.safety.study(routine)
                if routine in self._called:
                    self.inlining.study(routine)
                compile_routine(unit, routine)
            except RecursionError:
                raise _too_intricate(routine.span) from None
        try:
            code = compile(ast.Module(unit.functions, []), "<rules>", "exec", dont_inherit=True)
        except (RecursionError, SyntaxError):
            raise _too_intricate(self.tree.sources[-1].span) from None
        return Module(code, unit.globals)


def _too_intricate(span: Span) -> CompileError:
    return CompileError("limit", span, "this is too intricate to run", "split it up")
