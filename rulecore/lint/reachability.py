"""Works out, from where a game begins, all that might run, be raised or be played in it.

It errs on one side only: what is not reached here cannot happen in any game.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator

from rulecore import kinds as k
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.ir.ruleset import CheckedRuleset
from rulecore.lint.flow import Flow, is_always


class Reachability:
    def __init__(self, ruleset: CheckedRuleset, flows: dict[s.Routine, Flow]) -> None:
        self.ruleset = ruleset
        self.flows = flows
        self.rules: dict[s.Event, list[s.Rule]] = defaultdict(list)
        for rule in ruleset.all(s.Rule):
            for event in sorted(rule.events, key=lambda event: event.number):
                self.rules[event].append(rule)
        self.routines: set[s.Routine] = set()
        self.events: set[s.Event] = set()
        # The decks whose cards are handled, and those that `play` is given. None is any deck.
        self._handled: set[s.Deck | None] = set()
        self._played: set[s.Deck | None] = set()
        # The decks with a `playable` zone that cards can be put in.
        self._held: set[s.Deck | None] = set()
        self._has_window = False
        self._asks_to_play = False
        self._spread([ruleset.entry_points.get(name) for name in ("setup", "main")])
        self._admit_plays()

    def _admit_plays(self) -> None:
        """Each card that can be played may give others something to answer."""
        plays = [event for event in self.ruleset.events if event.is_play]
        answering: dict[frozenset[s.Event], list[s.Event]] = defaultdict(list)
        for play in plays:
            for answer in play.answers:
                answering[answer.events or frozenset()].append(play)
        groups: dict[s.Event, list[frozenset[s.Event]]] = defaultdict(list)
        for group in answering:
            for event in group:
                groups[event].append(group)
        waiting = plays
        while ready := [
            play for play in waiting if not (play in self.events or self.obstacle(play))
        ]:
            before = self._openings()
            raised = self._spread([*ready])
            waiting = [p for e in raised for group in groups[e] for p in answering.pop(group, ())]
            if self._openings() != before:
                waiting = plays

    def _openings(self) -> tuple[int, ...]:
        decks = self._handled, self._played, self._held
        return *map(len, decks), self._has_window, self._asks_to_play

    def obstacle(self, play: s.Event) -> tuple[str, str] | None:
        """Why a card or action cannot be played, with what to do about it."""
        deck = play.deck
        if deck and not self.is_handled(deck):
            return f"nothing takes cards from `{deck.name}`", "deal them, with `draw` or `put`"
        for rule in self.rules[play]:
            if rule.timing == "forbids" and is_always(rule.condition, True):
                return f"`{rule.name}` always forbids it", "say when, with `when ...` in that rule"
        if play.is_playable and not is_always(play.playable_when, False):
            is_offered = self._asks_to_play and (deck is None or deck in self._held)
            if is_offered or (deck and {deck, None} & self._played):
                return None
            if not (deck or play.answers):
                return "nothing calls `ask_to_play`", "call that in the turn, or add `answers ...`"
        if deck and not play.answers and not (self._asks_to_play and deck not in self._held):
            return (
                f"it does not say when, and nothing calls `play` with a card of `{deck.name}`",
                "add `anytime`, or `answers` and the name of an event",
            )
        if deck and deck not in self._held:
            return (
                f"no card of `{deck.name}` ever gets into a `playable` zone",
                "write `playable` under the zone that players hold them in, and deal cards to it",
            )
        return self._missing_window(play)

    def is_handled(self, deck: s.Deck) -> bool:
        return bool({deck, None} & self._handled)

    def _missing_window(self, play: s.Event) -> tuple[str, str] | None:
        possible = [each for each in play.answers if not is_always(each.condition, False)]
        if not possible:
            return "its `when` is never true", "change the `when`"
        for answer in possible:
            if self._has_window if answer.events is None else answer.events & self.events:
                return None
        if any(answer.events is None for answer in possible):
            return (
                "`anytime` needs an event with a `window`, and none is ever raised",
                "add a line like `window players` to the events that it may interrupt",
            )
        return "what it answers never happens", "raise that event somewhere, or answer another"

    def _spread(self, waiting: list[s.Symbol | None]) -> list[s.Event]:
        """Gives the events that are newly reached."""
        raised = []
        while waiting:
            symbol = waiting.pop()
            if isinstance(symbol, s.Routine) and symbol not in self.routines:
                self.routines.add(symbol)
                self._note_cards(symbol)
            elif isinstance(symbol, s.Event) and symbol not in self.events:
                self.events.add(symbol)
                raised.append(symbol)
                self._has_window |= symbol.window is not None
            else:
                continue
            waiting += self.consequences(symbol)
        return raised

    def consequences(self, symbol: s.Routine | s.Event) -> Iterator[s.Routine | s.Event | None]:
        """What may run or be raised straight from this, with nobody playing a card."""
        if isinstance(symbol, s.Event):
            yield from (symbol.cost, symbol.body, symbol.order)
            yield from (target.candidates for target in symbol.targets)
            for rule in self.rules[symbol]:
                if not is_always(rule.condition, False):
                    yield from (rule.condition, rule.body)
            return
        performed: dict[s.EntryType, None] = {}
        for use in self.flows[symbol].uses(
            ops.CALL, ops.RUN, ops.TOGETHER, ops.RAISE, ops.CANCEL, ops.PERFORM
        ):
            # The event in `can pay(...)` is only tried, but a replacement happens.
            for step in use.arguments[1:] if use.operation is ops.CANCEL else [use]:
                if isinstance(step, ir.Call | ir.NewEvent):
                    yield step.subject
                elif isinstance(step, ir.Perform):
                    performed[step.subject] = None
        yield from (entry.effect for owner in performed for entry in owner.entries)
        if self.flows[symbol].uses(ops.ANNOUNCE_MOVES, ops.PLAY, ops.ASK_TO_PLAY):
            yield self.ruleset.moved

    def _note_cards(self, routine: s.Routine) -> None:
        flow = self.flows[routine]
        self._played.update(each.arguments[1].type.deck for each in flow.uses(ops.PLAY, ops.COPY))
        self._asks_to_play |= bool(flow.uses(ops.ASK_TO_PLAY))
        self._handled.update(each.type.deck for each in flow.uses(ops.MAKE, ops.HOME))
        self._handled.update(each.type.item.deck for each in flow.uses(ops.EVERY_CARD))
        self._handled.update(each.type.deck for each in flow.uses(ops.PILE) if each.type.deck)
        only_read = {listing.arguments[0] for listing in flow.uses(ops.CARDS)}
        for zone in flow.uses(ops.ZONE):
            self._note_zone(zone.subject, is_only_read=zone in only_read)
        # A zone that comes from state or a table could be any of its deck's.
        for kept in flow.uses(ops.STATE, ops.FIELD, ops.SETTING, ops.EVENT_FIELD):
            if kept.type.mentions(k.ZONE):
                for symbol in (*self.ruleset.all(s.Deck), *self.ruleset.all(s.Zone)):
                    self._note_zone(symbol, is_only_read=False)
                break

    def _note_zone(self, zone: Hashable, *, is_only_read: bool) -> None:
        if isinstance(zone, s.Deck):
            self._handled.add(zone)
        elif isinstance(zone, s.Zone) and zone.is_playable and not is_only_read:
            self._held.add(zone.deck)
