"""Finds which constants depend on the number of players, so that the rest can be shared."""

from __future__ import annotations

from collections import defaultdict

from rulecore import kinds as k
from rulecore.diagnostics import BUILT_IN
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.ir.ruleset import CheckedRuleset

_ANY_NAME = s.Symbol("name", BUILT_IN)


def varying_with_players(ruleset: CheckedRuleset, routines: set[s.Routine]) -> set[s.Symbol]:
    """Settings, fields and routines. `routines` is all the code of constants."""
    users: defaultdict[s.Symbol, list[s.Symbol]] = defaultdict(list)
    waiting: list[s.Symbol] = []
    for routine in routines:
        for node in ir.walk(*routine.body):
            if isinstance(node, ir.Setting | ir.Field | ir.Call):
                users[node.subject].append(routine)
            elif ir.is_op(node, ops.PLAYERS, ops.PLAYER_COUNT):
                waiting.append(routine)
            elif isinstance(node, ir.Phrase):
                # An entry in a text is worded by its `name`, and a zone by its owner's.
                for hole in node.arguments:
                    if hole.type.mentions(k.ENTRY, k.FACE, k.ZONE):
                        users[_ANY_NAME].append(routine)
    for setting in ruleset.all(s.Setting):
        if setting.value:
            users[setting.value].append(setting)
    for owner in (ruleset.faces, *ruleset.all(s.EntryType), *ruleset.all(s.Deck)):
        for field in owner.fields.values():
            for cell in routines.intersection(field.cells.values()):
                users[cell].append(field)
            users[field] += [_ANY_NAME] * (field.name == "name")
    varying: set[s.Symbol] = set()
    while waiting:
        if (symbol := waiting.pop()) not in varying:
            varying.add(symbol)
            waiting += users[symbol]
    return varying
