"""The checks that need the whole ruleset."""

from __future__ import annotations

from rulecore.check.context import Context
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.ir.callgraph import with_callers
from rulecore.ir.ruleset import EntryPoint
from rulecore.link.names import Key
from rulecore.spelling import nearest

# Each with its sort, the types of its parameters, and its result.
_ENTRY_POINTS: dict[EntryPoint, tuple[s.Mode, tuple[t.Type, ...], t.Type]] = {
    "setup": ("procedure", (), t.VOID),
    "main": ("procedure", (), t.VOID),
    "scenario_setup": ("procedure", (), t.VOID),
    "score": ("function", (t.PLAYER,), t.NUMBER),
}


def check_ids(context: Context) -> None:
    """Options, views and saves call these by id alone, whichever ruleset they are from."""
    taken: dict[tuple[object, str], s.Symbol] = {}
    for symbol in context.symbols.by_key.values():
        if isinstance(symbol, s.Entry):
            sort = "play" if symbol.play else symbol.type
        elif isinstance(symbol, s.Zone | s.Deck):
            sort = "zone"
        elif isinstance(symbol, s.Event) and symbol.is_play:
            sort = "play"
        else:
            continue
        if (first := taken.setdefault((sort, symbol.id), symbol)) is not symbol:
            message = f"`{symbol.name}` is already declared at {first.span}"
            hint = "players choose it by name, so even a private name must differ"
            context.errors.error("duplicate", symbol.span, message, hint)


def check_entry_points(context: Context) -> None:
    for name, (mode, wanted, result) in _ENTRY_POINTS.items():
        routine = context.symbols.by_key.get(Key(name, False, None))
        if not isinstance(routine, s.Routine):
            continue
        context.ruleset.entry_points[name] = routine
        given = [parameter.type for parameter in routine.parameters]
        is_right = len(given) == len(wanted) and all(map(t.fits, wanted, given))
        if not (is_right and routine.mode == mode and t.fits(routine.result, result)):
            form = f"{mode} {name}" + ("(player), giving a number" if wanted else "")
            message = f"the engine itself calls `{name}`, so it must be: {form}"
            context.errors.error("type-mismatch", routine.span, message)
    if "main" not in context.ruleset.entry_points and "main" not in context.symbols.broken:
        hint, game = "declare `procedure main`", context.linked.game
        if guess := nearest("main", [each.name for each in context.ruleset.all(s.Routine)]):
            hint += f"; is `{guess}` meant to be it?"
        span = game.header.span if game.header else game.span
        context.errors.error("incomplete-game", span, "the game has nowhere to begin", hint)


def check_constants(context: Context) -> None:
    routines = context.ruleset.routines
    changing = with_callers(routines, (each for each in routines if each.reads_play_at))
    for routine in routines:
        if routine.mode == "constant" and routine in changing:
            through_calls = (span for callee, span in routine.calls.items() if callee in changing)
            context.errors.error(
                "not-constant",
                routine.reads_play_at or next(through_calls),
                f"`{routine.name}` is worked out before play, so it cannot depend on this",
                "it may use settings, fields and `player_count`, but no state or cards",
            )
