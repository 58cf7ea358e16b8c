"""What goes in a rulebook: the settings, entries, cards and stated rules, all put into words."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from attrs import Factory, define

from rulecore import kinds as k
from rulecore.api.analysis.excerpts import Excerpts
from rulecore.api.analysis.value_formatting import by_players, settings_for
from rulecore.api.loading import Build
from rulecore.engine.program import NUMBER, Program, RuntimeType
from rulecore.engine.rendering import ValueRenderer
from rulecore.ir import symbols as s
from rulecore.kinds import APPEARANCE
from rulecore.link.standard import GUIDE
from rulecore.syntax import nodes as n
from rulecore.wording import capitalised, humanised

# Columns that no field can be called.
TIMING = "when played"
TOTAL = "in all"


@define
class Item:
    """`was` has the game's own words for each cell that a variant has changed."""

    id: str
    cells: dict[str, str]
    # Whether its text was written for it, rather than made up by its type from its other cells.
    has_own_text: bool = True
    # The most that any number of players needs, now and in the plain game.
    copies: int = 1
    earlier_copies: int = 0
    mark: str = ""
    by: list[str] = Factory(list)
    was: dict[str, str] = Factory(dict)


@define
class Listing:
    """`sort` is "guide", "settings", "rules", "type" or "deck". `links` name other entries."""

    sort: str
    name: str
    about: Item
    items: list[Item]
    columns: list[str] = Factory(list)
    links: list[str] = Factory(list)
    is_reordered: bool = False


Contents = dict[tuple[str, str], Listing]


def contents(built: Build, programs: Mapping[int, Program]) -> Contents:
    return {(each.sort, each.name): each for each in _Reading(built, programs).listings()}


class _Reading:
    def __init__(self, built: Build, programs: Mapping[int, Program]) -> None:
        linked, checked, *_ = built.sound()
        self._ruleset = checked.ruleset
        self._programs = programs
        self._language = built.language
        self._text, self._say = built.language.text, built.language.say
        self._excerpts = Excerpts(built.loader)
        self._renderers = {
            players: ValueRenderer(program, None) for players, program in programs.items()
        }
        self._nodes = {each: linked.definitions.get(key) for key, each in checked.symbols.items()}
        self._standard_files = linked.layers[0].files

    def listings(self) -> Iterator[Listing]:
        yield self._settings()
        yield self._rules()
        yield from map(self._type, self._ruleset.all(s.EntryType))
        yield from map(self._deck, self._ruleset.all(s.Deck))

    def _each(self, read: Callable[[ValueRenderer], str]) -> str:
        return by_players(
            {players: read(renderer) for players, renderer in self._renderers.items()},
            self._language,
        )

    def _settings(self) -> Listing:
        values = settings_for(self._programs, as_source=False)
        items = [
            Item(
                each.id,
                {"name": self._text(each.label or title(each.name)), "value": values[each.id]},
            )
            for each in self._ruleset.all(s.Setting)
            if not each.name.startswith("_")
        ]
        return Listing("settings", "", Item("", {"name": self._say("Settings")}), items, ["value"])

    def _rules(self) -> Listing:
        """The actions, and those rules that say in words what they do."""
        actions = [event for event in self._ruleset.all(s.Event) if event.is_play]
        items = [self._action(action) for action in actions]
        items += [
            Item(rule.id, {"name": self._text(rule.label)})
            for rule in self._ruleset.all(s.Rule)
            if rule.label
        ]
        return Listing(
            "rules", "", Item("", {"name": self._say("Actions and special rules")}), items
        )

    def _action(self, action: s.Event) -> Item:
        text = self._each(
            lambda renderer: renderer.label(renderer.program.events[action.number].text)
        )
        return Item(
            action.id, {"name": self._text(action.label), "text": text, **self._timing(action)}
        )

    def _type(self, owner: s.EntryType) -> Listing:
        place = self._ruleset.all(s.EntryType).index(owner)
        fields = self._own_fields(owner)
        items = [
            Item(
                entry.id,
                {name: self._cell(place, name, entry) for name in (*APPEARANCE, *fields)},
                self._has_own_text(entry),
            )
            for entry in owner.entries
        ]
        if owner.name == GUIDE and owner.span.file in self._standard_files:
            return Listing(
                "guide", owner.id, Item(owner.name, {"name": self._say("How to play")}), items
            )
        links = [name for name in fields if owner.fields[name].type.mentions(k.ENTRY)]
        name, note = title(owner.name), note_on(self._excerpts, owner)
        about = Item(owner.name, {"name": self._text(name), "text": self._text(note)})
        return Listing("type", owner.id, about, items, fields, links)

    def _deck(self, deck: s.Deck) -> Listing:
        fields = self._own_fields(deck)
        columns = {name: name for name in (*APPEARANCE, "copies")}
        columns |= {name: f"{deck.id}.{name}" for name in fields}
        items = [
            Item(
                card.id,
                {name: self._cell(None, column, card) for name, column in columns.items()}
                | self._timing(card.play),
                copies=max(_copies(program, card) for program in self._programs.values()),
            )
            for card in deck.entries
        ]

        def total(renderer: ValueRenderer) -> str:
            count = sum(_copies(renderer.program, card) for card in deck.entries)
            return self._language.say_counted("{count} card", "{count} cards", count=count)

        about = Item(deck.name, {"name": self._text(deck.label), TOTAL: self._each(total)})
        return Listing("deck", deck.id, about, items, fields)

    def _own_fields(self, owner: s.EntryType) -> list[str]:
        return [
            name
            for name, field in owner.fields.items()
            if not (name in APPEARANCE or name[0] == "_" or field.span.file in self._standard_files)
        ]

    def _cell(self, place: int | None, name: str, entry: s.Entry) -> str:
        def read(renderer: ValueRenderer) -> str:
            table = renderer.program.face_table if place is None else renderer.program.tables[place]
            column = table.columns[name]
            if name in ("icon", "tint"):
                return str(column.values[entry.number])
            words = _words(renderer, column.type, column.values[entry.number])
            return f"×{words}" if place is None and name == "copies" else words

        return self._each(read)

    def _has_own_text(self, entry: s.Entry) -> bool:
        node = self._nodes.get(entry)
        clauses = node.clauses if isinstance(node, n.Composite) else ()
        return any(clause.key == ("=", "text") for clause in clauses)

    def _timing(self, play: s.Event | None) -> dict[str, str]:
        answers = play.answers if play else []
        answered = [self._text(answered_name(x.events)) for x in answers if x.events is not None]
        events = self._language.listed(answered, "or")
        ways = [self._say("Answers: {events}", events=events)] * bool(answered)
        ways += [
            self._say("Some other times") if each.condition and answered else self._say("Any time")
            for each in answers
            if each.events is None
        ]
        return {TIMING: " · ".join(ways)}


def answered_name(events: frozenset[s.Event]) -> str:
    """Several events are the plays of one deck's cards, or every play, or every event."""
    names = {event.deck.name if event.deck and len(events) > 1 else event.id for event in events}
    if len(names) == 1:
        return humanised(names.pop())
    return "play" if all(event.is_play for event in events) else "event"


def _copies(program: Program, card: s.Entry) -> int:
    return int(program.face_table.columns["copies"].values[card.number])


def note_on(excerpts: Excerpts, owner: s.EntryType) -> str:
    """The comment above a type."""
    return capitalised(excerpts.comment(owner.span).replace("`", ""))


def title(name: str) -> str:
    return capitalised(humanised(name))


def _words(renderer: ValueRenderer, value_type: RuntimeType, value: Any) -> str:
    if value is None or value == ():
        return ""
    if value_type.item and value_type.item.kind is k.NUMBER:
        return " · ".join(
            renderer.text(NUMBER, item)
            for item in renderer.json(value_type, value)
            if item is not None
        )
    return renderer.text(value_type, value)
