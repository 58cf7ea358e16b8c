"""Notices which rules fire, and which cards and actions take effect, as games are played."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from rulecore.api.loading import Build
from rulecore.diagnostics import Span
from rulecore.engine.event_stack import KIND
from rulecore.engine.observer import Observer
from rulecore.engine.program import Rule
from rulecore.engine.state import GameState
from rulecore.ir import symbols as s
from rulecore.lint.reporter import Finding, Unused
from rulecore.lint.subject import Subject
from rulecore.syntax import nodes as n
from rulecore.wording import counted, quoted

CODE = "never-fired"
_MOST_NAMED = 8


class Count(NamedTuple):
    name: str
    label: str
    times: int


class Firings(Observer):
    """One of these watches any number of games."""

    def __init__(self) -> None:
        self._rules = Counter[str]()
        # How often each event's effect ran, by the event's number.
        self._effects = Counter[int]()

    def rule_fired(self, state: GameState, rule: Rule, handle: int) -> None:
        self._rules[rule.name] += 1

    def effect_began(self, state: GameState, handle: int) -> None:
        self._effects[state.events[handle][KIND].number] += 1

    def counts(self, built: Build) -> dict[Span, Count]:
        """By each line that declares or changes one, how often a rule or an effect applied."""
        linked, checked, *_ = built.sound()
        found = {
            rule.span: Count(rule.name, rule.label or "", self._rules[rule.id])
            for rule in checked.ruleset.all(s.Rule)
            if not rule.is_ending
        }
        changes = {
            clause.span: node.span
            for layer in linked.layers
            for node in layer.declarations
            if isinstance(node, n.Change)
            for clause in node.clauses
        }
        for key, symbol in checked.symbols.items():
            event = symbol.play if isinstance(symbol, s.Entry) else symbol
            if isinstance(event, s.Event) and event.body:
                for edit in linked.edits.get(key, ()):
                    span = changes.get(edit.node.span, edit.node.span)
                    count = Count(symbol.name, event.label, self._effects[event.number])
                    found.setdefault(span, count)
        return found

    def warn_of_idle(self, games: int, subject: Subject) -> None:
        """Leaves out whatever is already known, without playing, to be impossible."""
        reporter, possible = subject.reporter, subject.reach.events
        during = f"in {counted(games, 'game')}"
        hint = f"`rulecore why` says what stops it; if it is just rare, write `# allow {CODE}`"
        for rule in subject.ruleset.all(s.Rule):
            if rule.id not in self._rules and rule.events & possible:
                reporter.report(
                    CODE, Unused(rule.span, f"`{rule.name}` never fired {during}", hint)
                )
        dealt = {face for program in subject.programs for face in program.faces}
        by_deck: dict[object, list[s.Event]] = {}
        for play in subject.ruleset.events:
            is_due = play in possible and (not play.face or play.face.number in dealt)
            is_idle = play.is_play and play.body and is_due and play.number not in self._effects
            if (
                is_idle
                and reporter.is_topmost(play.span)
                and not reporter.is_silenced(CODE, play.span)
            ):
                by_deck.setdefault(play.deck or play, []).append(play)
        for plays in by_deck.values():
            names = quoted(play.name for play in plays[:_MOST_NAMED])
            if len(plays) > _MOST_NAMED:
                names = f"{len(plays)} cards, among them {names},"
            reporter.report(
                CODE, Finding(plays[0].span, f"{names} never took effect {during}", hint)
            )
