"""Turns totals into labelled figures, in groups."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from attrs import Factory, frozen

from rulecore.engine.program import PLAYER, EventKind, Gauge, Program, Shape
from rulecore.engine.views import label_of
from rulecore.playtest.simulation.estimates import Estimate, Mean, Median, Rate, Share
from rulecore.playtest.simulation.measures import Naming, is_number, is_per_player, measures
from rulecore.playtest.simulation.plans import Plan
from rulecore.playtest.simulation.totals import MOST_VALUES, Key, Sums, Totals

_CARD_GROUPS = {"drawn": "Cards drawn", "played": "Cards played", "countered": "Cards countered"}


@frozen
class Figure:
    id: str
    label: str
    estimate: Estimate


@frozen
class Group:
    """Figures of one unit: a `share` from 0 to 1, a `rate` a game, or a plain `number`."""

    id: str
    label: str
    unit: str
    figures: list[Figure]
    # What holds for anything that the group does not list, if it is known never to have happened.
    unlisted: Estimate | None = None
    # How many games gave each value, where the figures are its mean and median.
    spread: Mapping[int, int] = Factory(dict)
    is_cut_short: bool = False


def groups_of(plan: Plan, program: Program, totals: Totals) -> list[Group]:
    return [group for group in _Grouper(plan, program, totals).groups() if group.figures]


class _Grouper:
    def __init__(self, plan: Plan, program: Program, totals: Totals) -> None:
        self._plan = plan
        self._program = program
        self._totals = totals
        self._seats = Naming(program, PLAYER)
        self._never = Sums(totals.finished, y=totals.finished, yy=totals.finished)

    def groups(self) -> Iterator[Group]:
        totals = self._totals
        if not totals.finished:
            yield self._endings()
            return
        seats = range(self._program.players)
        wins = {seat: Share(self._in_all_games(("seats", "wins", seat))) for seat in seats}
        yield Group("wins", "Wins by seat", "share", _figures(self._seats, wins))
        if len(set(self._plan.bots)) > 1:
            shares = {bot: Share(self._sums(("bots", "wins", bot))) for bot in self._plan.bots}
            figures = [Figure(bot, bot, share) for bot, share in shares.items()]
            yield Group("bots", "Wins by bot", "share", figures)
        declared = measures(self._program)
        traits = [gauge for gauge in declared if is_per_player(gauge) and not is_number(gauge)]
        yield from map(self._trait, traits)
        yield self._endings()
        scores = {seat: Mean(self._sums(("seats", "score", seat))) for seat in seats}
        yield Group("scores", "Mean score by seat", "number", _figures(self._seats, scores))
        yield self._spread("decisions", "Decisions in a game", ("course", "decisions", None))
        yield self._spread("lead_changes", "Lead changes", ("course", "lead_changes", None))
        for gauge in declared:
            if gauge not in traits:
                yield from self._measure(gauge)
        yield from self._cards()

    def _sums(self, key: Key) -> Sums:
        return Sums(*self._totals.sums.get(key, ()))

    def _in_all_games(self, key: Key) -> Sums:
        """For a figure that games add to only when it is not 0."""
        sums = self._sums(key)
        return self._never._replace(x=sums.x, xx=sums.xx, xy=sums.x)

    def _subjects(self, section: str, name: str) -> list[Any]:
        return sorted(key[2] for key in self._totals.sums if key[:2] == (section, name))

    def _endings(self) -> Group:
        totals, figures = self._totals, []
        for name, label in (("drawn", "No winner"), ("shared", "Shared win")):
            if totals.finished:
                share = Share(self._in_all_games(("endings", name, None)))
                figures.append(Figure(name, label, share))
        for kind in ("faulty", "endless") if totals.games else ():
            hits = sum(each.games for each in totals.troubles.values() if each.kind == kind)
            sums = Sums(totals.games, hits, totals.games, hits, hits, totals.games)
            figures.append(Figure(kind, kind.capitalize(), Share(sums)))
        return Group("endings", "Endings", "share", figures)

    def _spread(self, name: str, label: str, key: Key) -> Group:
        spread = self._totals.spreads.get(key)
        if not spread:
            return Group(name, label, "number", [])
        sums = self._sums(key)
        mean, median = Rate(sums) if key[0] == "course" else Mean(sums), Median(spread)
        figures = [Figure("mean", "mean", mean), Figure("median", "median", median)]
        return Group(name, label, "number", figures, spread=spread)

    def _trait(self, gauge: Gauge) -> Group:
        values = self._subjects("traits", gauge.name)
        shares = {value: Share(self._sums(("traits", gauge.name, value))) for value in values}
        figures = _figures(Naming(self._program, gauge.shape), shares)
        words = label_of(gauge)
        label = f"Wins by {words.lower() if words[1:].islower() else words}"
        is_cut = len(values) >= MOST_VALUES
        return Group(f"trait:{gauge.name}", label, "share", figures, is_cut_short=is_cut)

    def _measure(self, gauge: Gauge) -> Iterator[Group]:
        name, label, overall = f"measure:{gauge.name}", label_of(gauge), ("means", gauge.name, None)
        if not is_number(gauge):
            if not gauge.tallied:
                yield self._outcomes(gauge)
        elif not (gauge.per or gauge.tallied):
            yield self._spread(name, label, overall)
        elif overall in self._totals.sums:
            figures = [Figure("mean", "mean", Mean(self._sums(overall)))]
            if gauge.per:
                owners = self._subjects("owners", gauge.name)
                means = {each: Mean(self._sums(("owners", gauge.name, each))) for each in owners}
                figures += _figures(Naming(self._program, gauge.per), means)
            yield Group(name, label, "number", figures)
        if gauge.tallied:
            yield self._tally(gauge)

    def _tally(self, gauge: Gauge) -> Group:
        naming, seen = Naming(self._program, gauge.shape), self._subjects("tallies", gauge.name)
        is_cut = len(seen) >= MOST_VALUES
        values = seen if is_cut else naming.every_value() or seen
        rates = {each: Rate(self._in_all_games(("tallies", gauge.name, each))) for each in values}
        figures, unlisted = _figures(naming, rates), None if is_cut else Rate(self._never)
        name = f"tally:{gauge.name}"
        return Group(name, label_of(gauge), "rate", figures, unlisted, is_cut_short=is_cut)

    def _outcomes(self, gauge: Gauge) -> Group:
        """The share of games that ended with each value."""
        values = Naming(self._program, gauge.shape)
        owners = gauge.per and Naming(self._program, gauge.per)
        subjects, figures = self._subjects("outcomes", gauge.name), []
        for owner, value in subjects:
            name, label = values.id(value), values.label(value)
            if owners:
                name, label = f"{owners.id(owner)}:{name}", f"{owners.label(owner)}: {label}"
            share = Share(self._in_all_games(("outcomes", gauge.name, (owner, value))))
            figures.append(Figure(name, label, share))
        is_cut = len(subjects) >= MOST_VALUES
        name, unlisted = f"outcome:{gauge.name}", None if is_cut else Share(self._never)
        return Group(name, label_of(gauge), "share", figures, unlisted, is_cut_short=is_cut)

    def _cards(self) -> Iterator[Group]:
        program, table = self._program, self._program.face_table
        naming = Naming(program, Shape("face", table=table))
        faces = {table.ids[face]: naming.label(face) for face in sorted(set(program.faces))}
        plays = {
            kind.name: faces.get(kind.name, kind.label)
            for kind in program.events
            if kind.is_play and (kind.name in faces or kind.name not in table.ids)
            if _does_something(kind) or ("cards", "played", kind.name) in self._totals.sums
        }
        for what, label in _CARD_GROUPS.items():
            figures = [
                Figure(name, title, Rate(self._in_all_games(("cards", what, name))))
                for name, title in (faces if what == "drawn" else plays).items()
            ]
            yield Group(what, label, "rate", figures, Rate(self._never))


def _does_something(play: EventKind) -> bool:
    return bool(play.body or play.cost or play.is_answer)


def _figures(naming: Naming, estimates: Mapping[Any, Estimate]) -> list[Figure]:
    return [
        Figure(naming.id(value), naming.label(value), estimate)
        for value, estimate in estimates.items()
    ]
