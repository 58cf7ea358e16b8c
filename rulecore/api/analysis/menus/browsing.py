"""Lists a game's settings, cards, entries and rules, and marks what the variant has done."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from rulecore import kinds as k
from rulecore.api.analysis.menus import amounts, reopening, verdicts
from rulecore.api.analysis.menus.fields import Cell, own_lines, plain_field
from rulecore.api.analysis.menus.own_rules import OwnRules, Reading, owner_of
from rulecore.api.analysis.menus.shapes import Contents, Details, Field, Mark, Section, Stale, Thing
from rulecore.api.analysis.menus.triggers import is_built, rule_in_words
from rulecore.ir import symbols as s
from rulecore.link.standard import GUIDE
from rulecore.syntax import nodes as n
from rulecore.wording import capitalised, humanised


def contents(own: OwnRules) -> Contents:
    owners = [*own.all(s.Deck), *own.all(s.EntryType)]
    sections = [*(x for each in owners if (x := _section(own, each))["things"]), _rules(own)]
    stale = list(_stale(own, sections))
    # The offer to mend the words says all that the warning does.
    found = [x for x in own.built.report.diagnostics if not (stale and x.code == "stale-number")]
    game = own.linked.game
    return {
        "game": "".join(game.header.title.pieces) if game.header else game.name,
        "is_variant": own.layer.is_variant,
        "heading": _heading(own),
        "settings": [Cell(own, each).shown() for each in own.all(s.Setting)],
        "sections": sections,
        "warnings": [verdicts.plainly(own, each) for each in found],
        "stale": stale,
    }


def _stale(own: OwnRules, sections: list[Section]) -> Iterator[Stale]:
    for section in sections:
        for thing in section["things"]:
            origin, said = thing.get("origin"), thing["name"]
            if section["sort"] != "rules" and own.in_entry_file(thing["id"], n.Composite):
                has_effect = own.clause(own.values.get(thing["id"]), "effect")
                origin, said = {"name": thing["id"]} if has_effect else None, thing["text"]
            if origin and (words := reopening.stale(own, origin, said)):
                yield {"origin": origin, "name": thing["name"], "words": words}


def details(own: OwnRules, name: str) -> Details:
    entry = own.find(name, s.Entry)
    node = own.nodes[entry]
    is_edited = any(line.is_edit for _, line in own_lines(own, entry))
    fields = [Cell(own, entry, each).shown() for each in own.fields(owner_of(entry))]
    return {
        "fields": [*amounts.shown(own, name), *fields],
        "place": {"file": node.span.file, "line": node.span.line} if node else None,
        "can_put_back": is_edited or any(isinstance(x, n.Change) for x in own.editable(name)),
        "can_remove": not entry.factors,
        "can_reopen": bool(own.clause(entry, "effect") and own.in_entry_file(name, n.Definition)),
    }


def _heading(own: OwnRules) -> list[Field]:
    header = own.layer.header
    texts = [x.value for x in (header.clauses if header else ()) if isinstance(x.value, n.Text)]
    title = "".join(header.title.pieces) if header else ""
    text = "".join(texts[0].pieces) if texts else ""
    return [
        plain_field("title", "Title", title),
        plain_field("text", "What it is about", text),
    ]


def _section(own: OwnRules, owner: s.EntryType) -> Section:
    is_deck, base = isinstance(owner, s.Deck), own.base
    earlier = base and (base.values if is_deck else base.types).get(owner.name)
    fields = list(own.fields(owner))
    things = [
        _thing(own, entry, _mark(own, entry, fields))
        for entry in owner.entries
        if own.is_visible(entry)
    ]
    if base and isinstance(earlier, s.EntryType):
        gone = (each for each in earlier.entries if _is_gone(own, each))
        things += [_thing(base, entry, "removed") for entry in gone]
    if is_deck:
        things.sort(key=lambda each: each["mark"] != "added")
    noun = humanised(owner.name)
    is_guide = owner.name == GUIDE and own.is_standard(owner)
    title = owner.label if isinstance(owner, s.Deck) else _plural(noun)
    tracks = (
        each.read.result for each in own.ruleset.readouts if each.role == "track" and each.read
    )
    return {
        "id": owner.name,
        "sort": "deck" if is_deck else "type",
        "title": "How to play" if is_guide else capitalised(title),
        "noun": "card" if is_deck else "section" if is_guide else noun,
        "about": "" if own.is_standard(owner) else own.comment(owner),
        "is_minor": not (is_deck or any(each["icon"] for each in things)),
        "is_board": any(each.item.present.table is owner for each in tracks),
        "things": things,
    }


def _is_gone(own: OwnRules, earlier: s.Symbol) -> bool:
    """A private name is out of the variant's sight, which is not to have removed it."""
    return not (earlier.name in own.values or earlier.name[0] == "_" or earlier.qualifier)


def _plural(noun: str) -> str:
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return f"{noun[:-1]}ies"
    return f"{noun}es" if noun.endswith(("s", "x", "ch", "sh")) else f"{noun}s"


def _thing(rules: Reading, entry: s.Entry, mark: Mark) -> Thing:
    name, text, icon, tint = (rules.look(entry, each) for each in k.APPEARANCE)
    thing = Thing(id=entry.name, name=name, text=text, icon=icon, tint=tint, mark=mark)
    if entry.type.kind is k.FACE:
        thing["copies"] = rules.look(entry, "copies")
        value = owner_of(entry).fields.get("value")
        if value and value.type.kind is k.NUMBER:
            thing["value"] = rules.look(entry, "value")
    return thing


def _mark(own: OwnRules, entry: s.Entry, fields: list[str]) -> Mark:
    """Values are compared too, since a line may change all of a type. Looks only follow them."""
    base, old = own.base, own.earlier(entry)
    if base is None:
        return ""
    if old is None:
        return "added"
    shared = [
        name for name in base.fields(owner_of(old)) if name in fields and name not in k.APPEARANCE
    ]

    def row(rules: Reading, each: s.Entry) -> list[Any]:
        return [rules.look(each, name) for name in shared]

    is_written = any(own_lines(own, entry)) if entry.factors else own.written(entry.name)
    return "changed" if is_written or row(own, entry) != row(base, old) else ""


def _rules(own: OwnRules) -> Section:
    """The author's own come first."""
    things = list(_wrappers(own))
    for rule in _rules_of(own):
        is_changed = own.base and own.written(rule.name)
        mark: Mark = ("changed" if own.earlier(rule) else "added") if is_changed else ""
        things.append(_rule(own, rule, mark))
        if own.in_entry_file(rule.name, n.Rule):
            things[-1]["origin"] = {"name": rule.name}
    if own.base:
        things += _workings(own, {each["id"] for each in things})
        gone = (each for each in _rules_of(own.base) if _is_gone(own, each))
        things += [_rule(own.base, each, "removed") for each in gone]
    return {
        "id": "",
        "sort": "rules",
        "title": "Rules",
        "noun": "rule",
        "about": "",
        "is_minor": False,
        "is_board": False,
        "things": sorted(things, key=lambda each: each["mark"] != "added"),
    }


def _rules_of(rules: Reading) -> list[s.Rule | s.Event]:
    actions = (each for each in rules.all(s.Event) if each.is_play and not each.rows)
    return [*rules.all(s.Rule), *actions]


def _rule(rules: Reading, rule: s.Rule | s.Event, mark: Mark) -> Thing:
    if isinstance(rule, s.Rule):
        text = "" if rule.label and mark == "added" else rule_in_words(rules, rule)
    else:
        text = rules.renderer.program.events[rule.number].text or "An action that needs no card."
    return {
        "id": rule.name,
        "name": capitalised(verdicts.title(rules, rule)),
        "icon": "",
        "tint": "",
        "text": f"{text} {rules.comment(rule)}".strip(),
        "mark": mark,
        "place": {"file": rule.span.file, "line": rule.span.line},
    }


def _workings(own: OwnRules, listed: set[str]) -> Iterator[Thing]:
    """The variant's state, events and routines, which have no list of their own."""
    for symbol in own.values.values():
        nodes = own.written(symbol.name)
        is_working = isinstance(symbol, s.StateVariable | s.Event | s.Routine | s.Zone)
        if nodes and is_working and symbol.name not in listed:
            span, title = nodes[-1].span, verdicts.title(own, symbol)
            is_new = any(isinstance(each, n.Definition) for each in nodes)
            is_kept = isinstance(symbol, s.StateVariable | s.Zone)
            usual = "The game keeps track of this." if is_kept else "A step of the game's workings."
            yield {
                "id": symbol.name,
                "name": title if is_new else f"Your own version of “{humanised(symbol.name)}”",
                "icon": "",
                "tint": "",
                "text": own.excerpts.comment(span) or usual,
                "mark": "added" if is_new else "changed",
                "place": {"file": span.file, "line": span.line},
                "is_fixed": True,
            }


def _wrappers(own: OwnRules) -> Iterator[Thing]:
    """Procedures that the variant replaces, which is how a rule follows one."""
    for node in own.layer.declarations:
        routine = node.definition if isinstance(node, n.Replace) else None
        if isinstance(routine, n.Routine) and node.span.file == own.layer.span.file:
            name = routine.name.text
            usual = f"Your own version of “{humanised(name)}”"
            comment = own.excerpts.comment(node.span)
            same = own.in_entry_file(name, n.Replace)
            yield {
                "id": name,
                "name": comment.removesuffix(".") if comment and is_built(routine) else usual,
                "icon": "",
                "tint": "",
                "text": "" if is_built(routine) else comment,
                "mark": "added",
                "place": {"file": node.span.file, "line": node.span.line},
                "origin": {"name": name, "turn": [x.span for x in same].index(node.span)},
            }
