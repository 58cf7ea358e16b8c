"""What a rule or an effect can do, the likeliest first."""

from __future__ import annotations

import re
from collections.abc import Iterator

from rulecore import kinds as k
from rulecore.api.analysis.menus import terms
from rulecore.api.analysis.menus.own_rules import Reading
from rulecore.api.analysis.menus.phrases import Phrase, Situation, Slot, Usage
from rulecore.api.analysis.menus.triggers import plain, results_of, sentence
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.wording import humanised

_CHANGING, _CARDS = "Change what is happening", "Move cards"


def deeds(rules: Reading, situation: Situation, usage: Usage) -> Iterator[Phrase]:
    if situation.timing == "forbids":
        return
    if situation.is_event and situation.timing == "before":
        yield from _changes(situation, usage)
    points = rules.ruleset.entry_points.values()
    events = [x for x in rules.all(s.Event) if not (x.is_play or x is rules.ruleset.moved)]
    procedures = [
        each
        for each in rules.all(s.Routine)
        if each.mode == "procedure" and each.result is t.VOID
        if not (each in points or rules.is_standard(each) or each is situation.symbol)
    ]
    calls: list[s.Event | s.Routine] = [*(each for each in events if each.body), *procedures]
    calls.sort(key=lambda each: -usage.counts[each])
    # What the game does in only one place is a step of its own workings.
    common = [each for each in calls if usage.counts[each] > 2]
    yield from (_call(rules, each, usage, "As the game does it") for each in common)
    for state in terms.states(rules, usage):
        yield from _assignments(state._replace(group="Change it directly"), None)
    yield from _cards(rules)
    yield Phrase("log {0}", "the log says {0}", slots=(Slot(t.TEXT),), group="Other")
    if terms.is_builtin(rules, "win"):
        source = 'win([{0}], "Won by a house rule.")'
        yield Phrase(source, "{0} wins the game", slots=(Slot(t.PLAYER),), group="Other")
    yield from (_call(rules, x, usage, "Steps of the game") for x in calls if x not in common)


def _changes(situation: Situation, usage: Usage) -> Iterator[Phrase]:
    """A play's player and card stay as they are."""
    is_play = not isinstance(situation.symbol, s.Event) or situation.symbol.is_play
    fields = list(situation.fields().items())[2 * is_play :]
    changes = [
        change
        for source, each in sorted(fields, key=lambda field: field[1].type is not t.NUMBER)
        for change in _assignments(
            Phrase(source, f"the {humanised(each.name)}", each.type, group=_CHANGING),
            usage.usual(each),
        )
    ]
    numbers = [x for x in changes if all(slot.type is t.NUMBER for slot in x.slots)]
    yield from numbers
    yield Phrase("cancel event", "it does not happen after all", group=_CHANGING)
    yield from (each for each in changes if each not in numbers)


def _assignments(target: Phrase, usual: int | str | None) -> Iterator[Phrase]:
    kind, place, hole = target.type, target.words, f"{{{len(target.slots)}}}"
    ways = {"=": f"set {place} to {hole}"}
    amounts = {"+=": f"add {hole} to {place}", "-=": f"take {hole} from {place}"}
    if kind is t.NUMBER:
        ways = amounts | ways
    elif kind is t.BOOL:
        ways, usual = {"=": f"from now on, {place}: {hole}"}, "true"
    elif kind.kind is k.LIST and kind.item.kind in (k.ENTRY, k.PLAYER):
        kind, ways = kind.item, amounts
    elif kind.present.kind not in (k.ENTRY, k.PLAYER):
        return
    for operator, words in ways.items():
        slots = (*target.slots, Slot(kind, usual=usual))
        source = f"{target.source} {operator} {hole}"
        yield target._replace(source=source, words=words, type=t.VOID, slots=slots)
    if target.type is t.NUMBER and not target.is_minor:
        for verb, sum_ in (("double", "* 2"), ("halve", "/ 2")):
            source = f"{target.source} = {target.source} {sum_}"
            yield target._replace(source=source, words=f"{verb} {place}", type=t.VOID)


def _call(rules: Reading, symbol: s.Event | s.Routine, usage: Usage, group: str) -> Phrase:
    words, results = sentence(rules, symbol), results_of(rules, symbol)
    slots: list[Slot] = []
    arguments, is_in_order = "", True
    for each in symbol.parameters:
        is_said, hole = f"{{{each.name}}}" in words, f"{{{len(slots)}}}"
        may_go = bool(each.default) and each.type.kind is k.OPTIONAL and bool(slots)
        if each.name in results or (each.default and not (is_said or may_go)):
            is_in_order = False
            continue
        words = words.replace(f"{{{each.name}}}", hole)
        if may_go:
            arguments, is_in_order = arguments + hole, False
        else:
            arguments += ", " * bool(slots) + f"{each.name} = " * (not is_in_order) + hole
        label = "" if is_said else humanised(each.name)
        table = each.type.present.table
        hint = rules.comment(table) if label and table and not rules.is_standard(table) else ""
        slots.append(Slot(each.type, label, each.name * may_go, usage.usual(each), hint))
    words = re.sub(r"^“(.*)” happens$", r"\1", words) if isinstance(symbol, s.Routine) else words
    source = f"{symbol.name}({arguments})"
    return Phrase(source, words, t.VOID, tuple(slots), group, rules.comment(symbol))


def _cards(rules: Reading) -> Iterator[Phrase]:
    if not terms.is_builtin(rules, "draw", "shuffle"):
        return
    player = (Slot(t.PLAYER),)
    for deck in rules.all(s.Deck):
        label, zone = plain(deck.label), Slot(t.zone_of(deck))
        pile = "{0}." * deck.is_per_player + deck.name
        hands = [
            x for x in rules.all(s.Zone) if x.deck is deck and x.owner is t.PLAYER and x.viewers
        ]
        for hand in (f"{{0}}.{each.name}" for each in hands[:1]):
            moves = {
                f"draw({pile}, {hand})": f"{{0}} takes a card from the {label} pile",
                f"draw({hand}, {pile}.discards)": "{0} discards a card from their hand at random",
            }
            yield from (Phrase(x, words, t.VOID, player, _CARDS) for x, words in moves.items())
            source, words = (
                f"draw({hand.format('{1}')}, {hand})",
                "{0} takes a card from {1}'s hand",
            )
            yield Phrase(source, words, t.VOID, player * 2, _CARDS)
        yield Phrase("draw({0}, {1})", "a card goes from {0} to {1}", t.VOID, (zone, zone), _CARDS)
