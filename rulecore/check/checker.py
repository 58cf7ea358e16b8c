"""Checks a whole ruleset in passes: names, then fields, then code, and last the whole."""

from __future__ import annotations

from collections.abc import Callable

from attrs import frozen

from rulecore.check.context import Context
from rulecore.check.declarations import (
    entries,
    events,
    lasting,
    plays,
    ranges,
    readouts,
    routines,
    rules,
    scenarios,
    sizes,
    variables,
    whole,
    zones,
)
from rulecore.check.index import EditorIndex
from rulecore.diagnostics import CompileError, Report
from rulecore.ir import symbols as s
from rulecore.ir.ruleset import CheckedRuleset
from rulecore.link.expanding import expand
from rulecore.link.linker import Linked
from rulecore.link.names import Key
from rulecore.syntax import nodes as n

_COMPOSITES: dict[str, Callable[[Context, n.Composite], s.Symbol]] = {
    "type": entries.declare_type,
    "deck": entries.declare_deck,
    "entry": entries.declare_entry,
    "card": entries.declare_card,
    "action": plays.declare_action,
    "event": events.declare_event,
    "record": routines.declare_record,
    "zone": zones.declare_zone,
}


@frozen
class Checked:
    """After errors these are incomplete, but still of use to an editor."""

    ruleset: CheckedRuleset
    symbols: dict[Key, s.Symbol]
    index: EditorIndex


def check(linked: Linked, report: Report) -> Checked:
    expand(linked, report)
    context = Context(linked, report)
    try:
        _run_passes(context)
    except RecursionError:
        message = "declarations depend on one another in too long a chain"
        report.error("limit", linked.game.span, message, "state some of their types")
    return Checked(context.ruleset, context.symbols.by_key, context.index)


def _run_passes(context: Context) -> None:
    entries.add_common_fields(context.ruleset.faces, are_faces=True)
    # Types and decks come first, since their entries and cards are added to them.
    for key, node in sorted(context.linked.definitions.items(), key=lambda item: _turn(item[1])):
        if symbol := context.errors.attempt(_declare, context, key, node):
            context.symbols.add(key, symbol)
            context.ruleset.add(symbol)
        else:
            context.symbols.broken.add(key.name)
    moved = context.symbols.by_key.get(Key("moved", False, context.linked.layers[0]))
    context.ruleset.moved = moved if isinstance(moved, s.Event) else None
    for work in (*context.fields_pass.work, *context.code_pass.work):
        context.errors.attempt(work)
    lasting.check_all(context)
    whole.check_ids(context)
    whole.check_entry_points(context)
    readouts.display_state(context)
    for scenario in context.linked.scenarios:
        scenarios.check_scenario(context, scenario)
    whole.check_constants(context)
    ranges.check_ranges(context)
    sizes.check_sizes(context)


def _turn(node: n.Definition) -> int:
    return 0 if isinstance(node, n.Composite) and node.word in ("type", "deck") else 1


def _declare(context: Context, key: Key, node: n.Definition) -> s.Symbol | None:
    if key.name == "pass":
        message = "`pass` is the option that declines"
        raise CompileError("duplicate", node.name.span, message, "rename this")
    match node:
        case n.Composite():
            return _COMPOSITES[node.word](context, node)
        case n.Setting():
            return variables.declare_setting(context, key, node)
        case n.StateVariable():
            return variables.declare_state(context, node)
        case n.Routine():
            return routines.declare_routine(context, node)
        case n.Rule():
            return rules.declare_rule(context, node)
        case n.Readout():
            return readouts.declare_readout(context, node)
    return None
