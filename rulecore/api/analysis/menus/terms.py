"""The values that a rule can speak of, and the ways of testing them, the likeliest first."""

from __future__ import annotations

import re
from collections.abc import Iterator

from rulecore import kinds as k
from rulecore.api.analysis.menus import values
from rulecore.api.analysis.menus.own_rules import Reading
from rulecore.api.analysis.menus.phrases import Opener, Phrase, Situation, Slot, Usage, is_plural
from rulecore.api.analysis.menus.triggers import plain
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.wording import capitalised, humanised, with_article

NUMBER = Phrase("number", "a number that you type", t.NUMBER, is_constant=True)
TEXT = Phrase("text", "words that you type", t.TEXT, is_constant=True)
ME = Phrase("me", "you", t.PLAYER, group="Players", hint="Whoever plays it, or lands on it.")

_HAPPENING, _PLAYERS, _GAME = "What is happening", "Players", "The game"
_FIRST_SEAT = Phrase("players[0]", "the first player", t.PLAYER, group=_PLAYERS, is_constant=True)
_CLAIMS = ("is_", "has_")
_PLAIN = (k.NUMBER, k.BOOL, k.ENTRY, k.PLAYER)
_ARITHMETIC = {
    "{0} * 2": "twice {0}",
    "{0} / 2": "half of {0}",
    "{0} + {1}": "{0} plus {1}",
    "{0} - {1}": "{0} minus {1}",
    "{0} * {1}": "{0} times {1}",
    "{1} * {0} / 100": "{0} per cent of {1}",
}
_SAME = {"{0} == {1}": "{0} is {1}", "{0} != {1}": "{0} is not {1}"}
_ORDER = {
    "{0} >= {1}": "{0} is at least {1}",
    "{0} <= {1}": "{0} is at most {1}",
    "{0} > {1}": "{0} is more than {1}",
    "{0} < {1}": "{0} is less than {1}",
}
_HOLDS = {"{1} in {0}": "{0} include {1}", "{1} not in {0}": "{0} do not include {1}"}
_ANY = {"any({0})": "{0} are one or more", "not any({0})": "{0} are none"}


def noun(symbol: s.Symbol | s.Parameter) -> str:
    """Its label as it would stand inside a sentence, or else its name."""
    words = plain(getattr(symbol, "label", None) or humanised(symbol.name))
    return words if words[1:2].isupper() else words[:1].lower() + words[1:]


def is_builtin(rules: Reading, *names: str) -> bool:
    """Whether those names still mean what the language or its standard library makes them."""
    return all(name not in rules.values or rules.is_standard(rules.values[name]) for name in names)


def terms(rules: Reading, situation: Situation, usage: Usage) -> Iterator[Phrase]:
    yield from (NUMBER, TEXT)
    yield from [ME] * situation.has_me
    when = situation.happening.trigger["words"] if situation.happening else ""
    for source, each in situation.fields().items():
        is_said = each.type.kind is k.ENTRY and with_article(noun(each)) in when
        words = f"{'that' if is_said else 'the'} {noun(each)}"
        yield from _with_totals(Phrase(source, words, each.type, (), _HAPPENING))
    held = [*states(rules, usage), *zones(rules)]
    if not situation.actor():
        yield from (each for each in held if each.type is t.PLAYER and not each.slots)
    yield from _late(rules, situation)
    for phrase in sorted(held, key=lambda each: [_PLAYERS, _GAME, each.group].index(each.group)):
        yield from _with_totals(phrase)
    for name, side in (("left_of", "left"), ("right_of", "right")):
        if is_builtin(rules, name):
            words = f"{{0}}'s {side}-hand neighbour"
            yield Phrase(f"{name}({{0}})", words, t.PLAYER, (Slot(t.PLAYER),), _PLAYERS)
    yield Phrase("player_count", "the number of players", t.NUMBER, (), _GAME)
    yield _FIRST_SEAT
    yield from _fields(rules)
    for source, words in _ARITHMETIC.items():
        slots = (Slot(t.NUMBER, usual=10 if "100" in source else 2),) * words.count("{")
        yield Phrase(source, words, t.NUMBER, slots, "Sums", is_loose=True, is_constant=True)
    yield from _functions(rules, usage)
    for setting in rules.all(s.Setting):
        words = f"the setting “{plain(setting.label or humanised(setting.name))}”"
        yield Phrase(setting.name, words, setting.type, (), "Settings", is_constant=True)
    yield Phrase("true", "yes", t.BOOL, is_constant=True)
    yield Phrase("false", "no", t.BOOL, is_constant=True)
    for owner in (*rules.all(s.EntryType), *rules.all(s.Deck)):
        claims = [
            x for x in owner.fields if x.startswith(_CLAIMS) and owner.fields[x].type is t.BOOL
        ]
        for entry in filter(rules.is_visible, owner.entries):
            name, icon = plain(rules.look(entry, "name")), rules.look(entry, "icon")
            hint = " ".join(f"It {humanised(x)}." for x in claims if rules.look(entry, x))
            yield Phrase(entry.name, name, entry.type, (), "By name", hint, icon, is_constant=True)


def _with_totals(phrase: Phrase) -> Iterator[Phrase]:
    """A list is more often asked for its total or its length than for what is in it."""
    kind, number = phrase.type, phrase._replace(type=t.NUMBER)
    if kind.kind is k.LIST and kind.item is t.NUMBER:
        yield number._replace(source=f"sum({phrase.source})", words=f"the total of {phrase.words}")
    if kind.kind in (k.LIST, k.ZONE):
        words = f"the number of {'cards in ' * (kind.kind is k.ZONE)}{phrase.words}"
        yield number._replace(
            source=f"count({phrase.source})", words=words.replace("of the ", "of ")
        )
    if kind.present.kind is not k.FACE:
        yield phrase


def _late(rules: Reading, situation: Situation) -> Iterator[Phrase]:
    """Whoever or whatever is chosen, rolled for or taken in turn once the rule is running."""
    actor, taken = situation.actor(), list(situation.fields())
    chooser = "your" if situation.has_me else "their"

    choose = "choose" if situation.has_me else "they choose"

    def late(name: str, words: str, kind: t.Type, opener: Opener, group: str) -> Phrase:
        if name in rules.values or name in taken:
            name = values.new_name(rules, f"chosen {name}", name, taken)
        taken.append(name)
        line = opener._replace(line=f"{name} {opener.line}")
        return Phrase(name, words, kind, (), group, opener=line)

    if actor and is_builtin(rules, "others"):
        opener = Opener(
            "choice", f'from others({actor}) "Which friend?"', "that friend", f"{choose} a friend"
        )
        yield late("friend", f"a friend of {chooser} choice", t.PLAYER, opener, _PLAYERS)
        opener = Opener("loop", f"in others({actor})")
        yield late("other", "each other player", t.PLAYER, opener, _PLAYERS)
    yield late("anyone", "each player", t.PLAYER, Opener("loop", "in players"), _PLAYERS)
    if is_builtin(rules, "die"):
        opener = Opener("roll", f"= die(6, {actor})" if actor else "= die(6)", "that roll")
        yield late("pips", "the roll of a die", t.NUMBER, opener, "Chance")
    for owner in rules.all(s.EntryType) if actor else ():
        thing = humanised(owner.name)
        if owner.entries and thing[:1].isalpha():
            opener = Opener(
                "choice",
                f'from every {owner.name} "Which {thing}?"',
                f"that {thing}",
                f"{choose} {with_article(thing)}",
            )
            words = f"{with_article(thing)} of {chooser} choice"
            yield late(f"chosen_{owner.name}", words, t.entry_of(owner), opener, "Chosen in play")


def states(rules: Reading, usage: Usage) -> Iterator[Phrase]:
    """Labelled state is what players see at the table, so it comes first."""
    for state in sorted(rules.all(s.StateVariable), key=lambda x: (not x.label, -usage.counts[x])):
        name, keys = noun(state), state.keys
        is_claim = state.type is t.BOOL and state.name.startswith(_CLAIMS)
        if keys:
            source = f"{{0}}.{state.name}" + "[{1}]" * (len(keys) > 1)
            words = f"{{0}} {humanised(state.name)}" if is_claim else f"{{0}}'s {name}"
            words += " of {1}" * (len(keys) > 1)
        else:
            source, words = state.name, _shared_in_words(state)
        about = keys[0] if keys else state.type
        group = _PLAYERS if about is t.PLAYER else "Things" if keys else _GAME
        if len(keys) < 3:
            slots = tuple(map(Slot, keys))
            phrase = Phrase(source, words, state.type, slots, group, rules.comment(state))
            report = "" if state.viewers else _report(phrase, name)
            yield phrase._replace(is_minor=not state.label, report=report)


def _report(state: Phrase, name: str) -> str:
    verb = ": " if state.type is t.BOOL else " are now " if is_plural(name) else " is now "
    words = values.text(capitalised(state.words) + verb, ["{0}", "{1}"])[:-1]
    return "log " + re.sub(r"\{[01]\}", r"{\g<0>}", words) + f'{{{state.source}}}."'


def _shared_in_words(state: s.StateVariable) -> str:
    name = noun(state)
    if state.type is t.PLAYER and not name.endswith("player"):
        is_phrase = name.startswith(("on ", "in ", "at ", "to ", "with "))
        return f"the player {name}" if is_phrase else f"the {name} player"
    is_quoted = state.type is t.BOOL or " " in (state.label or "")
    return f"“{plain(state.label or name)}”" if is_quoted else f"the {name}"


def zones(rules: Reading) -> Iterator[Phrase]:
    for zone in rules.all(s.Zone):
        kind, name = t.zone_of(zone.deck), noun(zone)
        if zone.owner:
            group = _PLAYERS if zone.owner is t.PLAYER else "Things"
            yield Phrase(f"{{0}}.{zone.name}", f"{{0}}'s {name}", kind, (Slot(zone.owner),), group)
        else:
            yield Phrase(zone.name, f"the {name}", kind, (), _GAME)
    for deck in rules.all(s.Deck):
        slots = (Slot(t.PLAYER),) * deck.is_per_player
        source, whose = ("{0}." + deck.name, "{0}'s") if slots else (deck.name, "the")
        for part, name in (("", "pile"), (".discards", "discards")):
            words = f"{whose} {plain(deck.label)} {name}"
            yield Phrase(source + part, words, t.zone_of(deck), slots, _GAME)


def _fields(rules: Reading) -> Iterator[Phrase]:
    for owner in (*rules.all(s.EntryType), *rules.all(s.Deck)):
        kind = t.card_of(owner) if isinstance(owner, s.Deck) else t.entry_of(owner)
        for name, field in rules.fields(owner).items():
            is_hidden = isinstance(rules.values.get(name), s.StateVariable | s.Zone) and (
                kind in getattr(rules.values[name], "keys", ())
            )
            if name in owner.fields and not is_hidden and field.type.present.kind in _PLAIN:
                is_claim = field.type is t.BOOL and name.startswith(_CLAIMS)
                words = f"{{0}} {noun(field)}" if is_claim else f"the {noun(field)} of {{0}}"
                slots = (Slot(kind),)
                yield Phrase(f"{{0}}.{name}", words, field.type, slots, "Things", is_field=True)


def _functions(rules: Reading, usage: Usage) -> Iterator[Phrase]:
    """Those that play uses, and questions that nothing asks yet. The rest serve bots and tables."""
    scripts = {each.script for each in rules.ruleset.scenarios}
    called = {x for each in rules.ruleset.routines if each not in scripts for x in each.calls}
    used = (
        each
        for each in rules.all(s.Routine)
        if each.mode != "procedure"
        if usage.counts[each] or (each.result is t.BOOL and each not in called)
    )
    for function in sorted(used, key=lambda each: -usage.counts[each]):
        if rules.is_standard(function) or function.result.present.kind not in _PLAIN:
            continue
        needed = [each for each in function.parameters if not each.default]
        if needed != function.parameters[: len(needed)]:
            continue
        holes, name = [f"{{{place}}}" for place in range(len(needed))], humanised(function.name)
        if function.result is not t.BOOL:
            link = "" if name.endswith((" of", " for", " to", " at")) or not holes else " of"
            words = f"the {name}{link} {' and '.join(holes)}"
        elif holes:
            name = re.sub("^is ", "are ", name) if needed[0].type.kind is k.LIST else name
            words = f"{holes[0]} {name} {', '.join(holes[1:])}"
        else:
            words = f"“{name}”"
        source = function.name + f"({', '.join(holes)})" * bool(function.parameters)
        slots = tuple(Slot(each.type, usual=usage.usual(each)) for each in needed)
        hint = rules.comment(function)
        yield Phrase(source, words.strip(), function.result, slots, "Worked out", hint)


def tests(kind: t.Type) -> list[Phrase]:
    """The conditions that can be put on a value of this type."""
    other = kind
    if kind is t.NUMBER:
        ways = _SAME | _ORDER
    elif kind is t.BOOL:
        ways = {"{0}": "{0}: yes", "not {0}": "{0}: no"}
    elif kind.present.kind in (k.PLAYER, k.ENTRY):
        ways = _SAME
    elif kind.kind is k.CARD:
        ways = {"{0} is {1}": "{0} is {1}", "{0} is not {1}": "{0} is not {1}"}
        other = t.face_of(kind.deck)
    elif kind.kind is k.ZONE:
        ways = {"{1} in {0}": "{0} has {1}", "{1} not in {0}": "{0} does not have {1}"}
        other = t.face_of(kind.deck)
    elif kind.kind is k.LIST and kind.item.kind in (k.NUMBER, k.PLAYER, k.ENTRY):
        ways, other = _HOLDS | _ANY, kind.item
        if other is t.NUMBER:
            ways = ways | {"count(distinct({0})) < count({0})": "{0} have two alike"}
    else:
        return []
    return [
        Phrase(source, words, t.BOOL, (Slot(kind), Slot(other))[: words.count("{")])
        for source, words in ways.items()
    ]
