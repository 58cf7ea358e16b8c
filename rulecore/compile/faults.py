"""Traces a fault in running code back to the author's line, and to what led there."""

from __future__ import annotations

from itertools import groupby
from traceback import walk_tb
from types import FrameType

from rulecore.diagnostics import Span
from rulecore.engine.event_stack import KIND
from rulecore.engine.observer import Source
from rulecore.engine.state import FaultError, GameState, too_deep
from rulecore.errors import RuleError

FAULTS = (FaultError, ZeroDivisionError, RecursionError)
SOURCES = "sources"
_MOST_CAUSES = 8


def _places(frame: FrameType, line: int) -> list[tuple[Span, str]]:
    """The spans and routine names behind a frame of compiled code, innermost first."""
    places = []
    is_compiled = frame.f_code.co_filename == "<rules>"
    source: Source | None = frame.f_globals[SOURCES][line] if is_compiled else None
    while source:
        places.append((source.span, source.routine))
        source = source.caller
    return places


def rule_error(fault: Exception, state: GameState, fallback: Span) -> RuleError:
    frames = reversed(list(walk_tb(fault.__traceback__)))
    trail = list(dict.fromkeys(place for each in frames for place in _places(*each)))
    causes = [f"in `{name}` at {span}" for span, name in trail[:_MOST_CAUSES]]
    events = [name for name, _ in groupby(event[KIND].name for event in reversed(state.events))]
    causes += [f"during `{name}`" for name in list(dict.fromkeys(events))[:_MOST_CAUSES]]
    if isinstance(fault, ZeroDivisionError):
        message = "a number was divided by 0"
    else:
        message = str(too_deep() if isinstance(fault, RecursionError) else fault)
    span = trail[0][0] if trail else fallback
    return RuleError(message, span.file, span.line, span.column, causes)
