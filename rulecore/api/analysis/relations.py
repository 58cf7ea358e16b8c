"""What raises, listens to, changes and uses a declared thing, and what it raises itself."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from typing_extensions import TypedDict

from rulecore.api.analysis.excerpts import Excerpts
from rulecore.api.analysis.owners import Owners
from rulecore.api.loading import Build
from rulecore.compile.wiring import rules_in_order
from rulecore.diagnostics import Span
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s

_TIMINGS = {"forbids": "Forbidden by", "before": "Rules before it", "after": "Rules after it"}


class Mention(TypedDict):
    """A declaration, and the place in it that is meant."""

    sort: str
    name: str
    file: str
    line: int
    note: str


class Relation(TypedDict):
    title: str
    mentions: list[Mention]


class Relations:
    def __init__(self, built: Build, owners: Owners, excerpts: Excerpts) -> None:
        self._checked, self._ruleset = built.sound().checked, built.sound().ruleset
        self._owners, self._excerpts = owners, excerpts

    def of(self, symbol: s.Symbol) -> list[Relation]:
        """A line is told once, under the first title that fits it."""
        found: list[Relation] = []
        told: set[tuple[str, int]] = set()
        for title, places in self._places(symbol):
            mentions: dict[tuple[str, str, str], Mention] = {}
            fresh = [each for each in places if title != "Used by" or each[0][:2] not in told]
            for span, note in fresh:
                if owner := self._owners.at(span):
                    mention = Mention(
                        sort=owner.sort, name=owner.name, file=span.file, line=span.line, note=note
                    )
                    mentions.setdefault((*owner, note), mention)
                told.add(span[:2])
            if mentions:
                found.append({"title": title, "mentions": list(mentions.values())})
        return found

    def _places(self, symbol: s.Symbol) -> Iterator[tuple[str, Iterable[tuple[Span, str]]]]:
        event = symbol.play if isinstance(symbol, s.Entry) else symbol
        if isinstance(event, s.Event):
            yield "Raised by", _plain(self._owners.raising(event))
            yield from self._listeners(event)
        if isinstance(symbol, s.StateVariable):
            writes = (x.target for x in self._owners.nodes() if isinstance(x, ir.Assign))
            own = (x.span for x in writes if isinstance(x, ir.State) and x.subject is symbol)
            yield "Set by", _plain(own)
        adjusting = (each for each in self._owners.adjustments() if each.function is symbol)
        yield "Adjusted by", [(x.code.span, self._when(x.test)) for x in adjusting]
        yield "Raises", ((each.span, "") for each in self._raised_by(symbol))
        uses = (span for span, named in self._checked.index.uses if named in (symbol, event))
        yield "Used by", _plain(span for span in uses if span != symbol.span)

    def _listeners(self, event: s.Event) -> Iterator[tuple[str, list[tuple[Span, str]]]]:
        """In the order in which the event meets them."""
        rules = [rule for rule in rules_in_order(self._ruleset) if event in rule.events]

        def timed(timing: str) -> tuple[str, list[tuple[Span, str]]]:
            own = (rule for rule in rules if rule.timing == timing)
            return _TIMINGS[timing], [
                (x.span, "ends an `until`" if x.is_ending else self._when(x.condition)) for x in own
            ]

        answers = [answer for play in self._ruleset.events for answer in play.answers]
        yield timed("forbids")
        yield timed("before")
        named = (each for each in answers if each.events and event in each.events)
        yield "Answered by", [(each.span, self._when(each.condition)) for each in named]
        anytime = (each.span for each in answers if each.events is None and event.window)
        yield "Open to the `anytime` of", _plain(anytime)
        yield timed("after")

    def _when(self, condition: s.Routine | ir.Expr | None) -> str:
        return f"when {self._excerpts.expression(condition.span)}" if condition else ""

    def _raised_by(self, symbol: s.Symbol) -> list[s.Event]:
        """The events that its own code raises, itself or through procedures."""
        event = symbol.play if isinstance(symbol, s.Entry) and symbol.play else symbol
        code = [symbol] if isinstance(symbol, s.Routine) else []
        code += filter(None, (getattr(event, part, None) for part in ("cost", "effect")))
        if isinstance(event, s.Event | s.Rule) and event.body:
            code.append(event.body)
        raised: dict[s.Event, None] = {}
        seen, waiting = set(code), [ir.walk(*each.body) for each in reversed(code)]
        while waiting:
            node = next(waiting[-1], None)
            if node is None:
                waiting.pop()
            elif isinstance(node, ir.NewEvent) and node.operation is ops.RAISE:
                raised[node.subject] = None
            elif isinstance(node, ir.Op) and node.operation is ops.CANCEL:
                raised |= {x.subject: None for x in node.arguments if isinstance(x, ir.NewEvent)}
            elif isinstance(node, ir.Call) and node.subject not in seen:
                seen.add(node.subject)
                waiting.append(ir.walk(*node.subject.body))
        return list(raised)


def _plain(spans: Iterable[Span]) -> list[tuple[Span, str]]:
    return [(span, "") for span in sorted(spans)]
