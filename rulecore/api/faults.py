"""Turns what goes wrong while rules run into the RuleError that callers see."""

from __future__ import annotations

from rulecore.api.loading import Build
from rulecore.compile.faults import rule_error
from rulecore.engine.rendering import ValueRenderer
from rulecore.engine.state import FaultError, GameState
from rulecore.errors import RuleError


def error_from(built: Build, fault: Exception, state: GameState) -> RuleError:
    """A fault that no line of the rules raised is laid at `main`."""
    return rule_error(fault, state, built.sound().ruleset.main_span)


def require_room(built: Build, renderer: ValueRenderer) -> None:
    if renderer.room < 0:
        fault = FaultError("these rules hold lists or texts that are too large to show")
        raise error_from(built, fault, GameState(renderer.program, 0, False, False))
