"""Words a game's events and procedures for a gamer, and lists those that a rule can follow.

The wording is the ruleset's own where it has any: an event's `says`, or else a line that it logs.
Failing that, the name is read as a verb.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from rulecore import kinds as k
from rulecore.api.analysis.menus.own_rules import Reading
from rulecore.api.analysis.menus.shapes import Timing, Trigger
from rulecore.api.analysis.menus.verdicts import title
from rulecore.errors import UsageError
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.syntax import nodes as n
from rulecore.wording import capitalised, humanised, with_article

# How a built rule starts its line in the log.
ANNOUNCEMENT = "House rule: "
_EVERY_TIMING: list[Timing] = ["after", "before", "forbids"]
_THINGS = (k.ENTRY, k.CARD, k.LIST)
_IRREGULAR = {"be": "is", "have": "has"}


class Happening(NamedTuple):
    """`symbol` is an event, an action, a card, a deck or a procedure."""

    symbol: s.Symbol
    parameters: list[s.Parameter]
    # The names of the fields that only its effect fills in.
    results: frozenset[str]
    trigger: Trigger


def plain(words: str) -> str:
    """An author's words, made safe to stand in a template."""
    return words.replace("{", "(").replace("}", ")")


def third_person(verb: str) -> str:
    if verb in _IRREGULAR or re.search("[^su]s$", verb):
        return _IRREGULAR.get(verb, verb)
    if re.search("[^aeiou]y$", verb):
        return f"{verb[:-1]}ies"
    return f"{verb}es" if verb.endswith(("s", "sh", "ch", "x", "o")) else f"{verb}s"


def for_you(words: str) -> str:
    """The same template, for when its first slot is "you"."""

    def verb(found: re.Match[str]) -> str:
        usual = re.sub("(?<=[^aeiou])ies$", "y", found[1]) if len(found[1]) > 4 else found[1]
        usual = re.sub("(?:(?<=ss)|(?<=[cs]h)|(?<=[xo]))es$|(?<!s)s$", "", usual)
        return "{0} " + {"is": "are", "has": "have", "was": "were"}.get(found[1], usual)

    return re.sub(r"^\{0\} (\w+s)\b", verb, words)


def results_of(rules: Reading, symbol: s.Symbol) -> frozenset[str]:
    effect = rules.clause(symbol, "effect")
    assigned = (x.target for x in (n.walk(effect) if effect else ()) if isinstance(x, n.Assign))
    names = {each.text for each in assigned if isinstance(each, n.Name)}
    parameters: list[s.Parameter] = getattr(symbol, "parameters", [])
    return frozenset(x.name for x in parameters if x.default and x.name in names)


def sentence(rules: Reading, symbol: s.Event | s.Routine) -> str:
    """What happens, with `{name}` for a parameter: "{player} buys {item}"."""
    results, node = results_of(rules, symbol), rules.nodes.get(symbol)
    names = {each.name: each.name for each in symbol.parameters if each.name not in results}
    # A log says how much was paid, where the caller says how much to pay.
    numbers = [x.name for x in symbol.parameters if x.name in names and x.type is t.NUMBER]
    names |= dict.fromkeys(results if len(numbers) == 1 else (), "".join(numbers))
    says = rules.clause(symbol, "says")
    while isinstance(node, n.Routine) and node.previous and is_built(node):
        node = node.previous
    script = rules.clause(symbol, "effect") or node
    logs = list(_usual_logs(getattr(script, "body", ())))
    for text in [says.value if says else None, *logs[-1:] * bool(names)]:
        if isinstance(text, n.Text) and (words := _template(text, names)):
            # An event with no effect is only the moment before something else.
            return words if isinstance(symbol, s.Event) and not symbol.body else _at_once(words)
    verb, _, rest = humanised(symbol.name).partition(" ")
    first = symbol.parameters[0] if symbol.parameters else None
    if first and first.type is t.PLAYER and rest and isinstance(symbol, s.Event):
        return f"“{humanised(symbol.name)}” happens for {{{first.name}}}"
    if first and first.type is t.PLAYER:
        rest = re.sub(r"^and (\w+)", lambda found: f"and {third_person(found[1])}", rest)
        things = [
            x.name for x in symbol.parameters[1:2] if x.type.kind in _THINGS and not x.default
        ]
        parts = [f"{{{first.name}}}", third_person(verb), rest, *(f"{{{x}}}" for x in things)]
        return " ".join(filter(None, parts))
    return f"“{humanised(symbol.name)}” happens"


def is_built(routine: n.Routine) -> bool:
    """Whether it is a rule from the menus, which only adds to the procedure that it replaces."""
    logs = (x.text for line in routine.body for x in n.walk(line) if isinstance(x, n.Log))
    return any(each.pieces[0].startswith(ANNOUNCEMENT) for each in logs)


def _usual_logs(block: n.Block) -> Iterator[n.Text]:
    """A line in one of two branches tells only of that case."""
    for statement in block:
        if isinstance(statement, n.Log):
            yield statement.text
        elif isinstance(statement, n.If) and not statement.otherwise:
            yield from (each.text for each in statement.body if isinstance(each, n.Log))


def _template(text: n.Text, names: dict[str, str]) -> str:
    """Empty if the text's first sentence depends on more than the parameters."""
    words = plain(text.pieces[0])
    for hole, piece in zip(text.holes, text.pieces[1:], strict=True):
        if isinstance(hole, n.Name) and hole.text in names:
            words = f"{words.removesuffix('the ')}{{{names[hole.text]}}}"
        elif isinstance(hole, n.Call) and hole.name.text == "plural":
            words += "(s)"
        elif not (piece == "." and words[-1:].strip()):
            return ""
        words += plain(piece)
    words = re.split(r"[.!?](?: |$)", words)[0]
    return words[:1].lower() + words[1:]


def _at_once(words: str) -> str:
    words = re.sub(r"is about to (\w+)", lambda found: third_person(found[1]), words)
    return words.replace("are about to be ", "are ").replace("are about to ", "")


def _in_general(rules: Reading, symbol: s.Event | s.Routine) -> str:
    """With no particular values: "a player buys an item"."""
    types = {each.name: each.type.present for each in symbol.parameters}
    seen: set[t.Type] = set()

    def filled(found: re.Match[str]) -> str:
        kind, is_again = types[found[2]], types[found[2]] in seen
        seen.add(kind)
        if found[1]:
            return found[1].strip()
        if kind is t.NUMBER:
            return "some"
        if kind.kind is k.LIST:
            return "someone" if kind.item is t.PLAYER else f"the {humanised(found[2])}"
        noun = "player" if kind is t.PLAYER else humanised(found[2])
        return f"another {noun}" if is_again else with_article(noun)

    words = re.sub(r"(\ban? )?\{(\w+)\}", filled, sentence(rules, symbol))
    return words.replace("(s)", "s")


def happenings(rules: Reading) -> dict[str, Happening]:
    """By name. The likeliest come first: those that the game's own rules and cards follow most."""
    heard: Counter[s.Symbol] = Counter()
    for rule in rules.ruleset.all(s.Rule):
        heard.update(rule.events if len(rule.events) == 1 else ())
    for answer in (each for event in rules.ruleset.events for each in event.answers):
        heard.update(answer.events if answer.events and len(answer.events) == 1 else ())
    events = [each for each in rules.all(s.Event) if not each.is_play]
    events.sort(key=lambda x: -(min(heard[x], 4) + bool(x.window) + bool(x.says) + bool(x.body)))
    found = [_event(rules, each) for each in events]
    decks = [deck for deck in rules.all(s.Deck) if is_played(deck)]
    found += [_play(deck, None, f"a card from “{deck.label}” is played", "Cards") for deck in decks]
    for action in (each for each in rules.all(s.Event) if each.is_play):
        found.append(_play(action, action, f"a player uses “{action.label}”", "Cards"))
    found += [_procedure(rules, each) for each in rules.all(s.Routine) if _is_step(rules, each)]
    for card in (each for deck in decks for each in deck.entries if rules.is_visible(each)):
        found.append(_play(card, card.play, f"“{title(rules, card)}” is played", "One card"))
    return {each.symbol.name: each for each in found}


def happening(rules: Reading, name: object) -> Happening:
    if found := happenings(rules).get(str(name)):
        return found
    raise UsageError("Choose when it happens.")


def is_played(deck: s.Deck) -> bool:
    """Whether its cards do anything of their own, unlike those of an ordinary pack."""
    return any(card.play and (card.play.body or card.play.answers) for card in deck.entries)


def _is_step(rules: Reading, routine: s.Routine) -> bool:
    points = rules.ruleset.entry_points
    is_unused = routine is points.get("scenario_setup") or (
        routine is points.get("main") and "setup" in points
    )
    is_plain = routine.mode == "procedure" and routine.result is t.VOID
    return is_plain and not (is_unused or rules.is_standard(routine) or _is_echo(rules, routine))


def _is_echo(rules: Reading, routine: s.Routine) -> bool:
    """Whether it only ends an event's effect, so that a rule on that event says the same."""
    scripts = {each.script for each in rules.ruleset.scenarios}
    callers = [x for x in rules.ruleset.routines if routine in x.calls and x not in scripts]
    event = next((x for x in rules.all(s.Event) if callers == [x.body] and not x.is_play), None)
    effect = rules.clause(event, "effect")
    match effect.body if effect else ():
        case (*_, n.Do(call=n.Call(name=name))) if event and name.text == routine.name:
            return [x.type for x in event.parameters] == [x.type for x in routine.parameters]
    return False


def _event(rules: Reading, event: s.Event) -> Happening:
    words = _in_general(rules, event)
    timings: list[Timing] = ["after"] if event is rules.ruleset.moved else _EVERY_TIMING
    if event is rules.ruleset.moved:
        words = "a card is moved"
    hint = rules.comment(event)
    trigger = Trigger(id=event.name, words=words, hint=hint, group="In play", timings=timings)
    return Happening(event, event.parameters, results_of(rules, event), trigger)


def _play(symbol: s.Symbol, event: s.Event | None, words: str, group: str) -> Happening:
    if isinstance(symbol, s.Deck):
        fields = {"player": t.PLAYER, "card": t.card_of(symbol)}
        parameters = [s.Parameter(name, symbol.span, kind) for name, kind in fields.items()]
    else:
        parameters = event.parameters if event else []
    trigger = Trigger(id=symbol.name, words=words, hint="", group=group, timings=_EVERY_TIMING)
    return Happening(symbol, parameters, frozenset(), trigger)


def _procedure(rules: Reading, routine: s.Routine) -> Happening:
    words, points = _in_general(rules, routine), rules.ruleset.entry_points
    timings: list[Timing] = ["after", "before"]
    if routine is points.get("setup"):
        words, timings = "the game is set up", ["after"]
    elif routine is points.get("main"):
        words, timings = "the game begins", ["before"]
    hint, group = rules.comment(routine), "Steps of the game"
    trigger = Trigger(id=routine.name, words=words, hint=hint, group=group, timings=timings)
    return Happening(routine, routine.parameters, frozenset(), trigger)


def rule_in_words(rules: Reading, rule: s.Rule) -> str:
    """When one of the game's rules applies."""
    node = rules.nodes.get(rule)
    symbol = rules.values.get(node.trigger.text) if isinstance(node, n.Rule) else None
    if isinstance(symbol, s.Event) and not symbol.is_play:
        words = _event(rules, symbol).trigger["words"]
    else:
        words = f"“{title(rules, symbol)}” is played" if symbol else "a card is played"
    verb = {"forbids": "Has a say in whether", "before": "Applies just before"}.get(rule.timing)
    return capitalised(f"{verb or 'Applies after'} {words}.")
