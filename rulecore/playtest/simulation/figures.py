"""Turns totals into labelled figures, in groups."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from attrs import Factory, frozen

from rulecore import kinds as k
from rulecore.engine.program import PLAYER, EventKind, Program, Readout, RuntimeType
from rulecore.engine.views import label_of
from rulecore.playtest.simulation.estimates import Estimate, Mean, Median, Rate, Share
from rulecore.playtest.simulation.measures import Naming, is_number, is_per_player, measures
from rulecore.playtest.simulation.plans import Plan
from rulecore.playtest.simulation.totals import MOST_VALUES, Key, Sums, Totals
from rulecore.playtest.types import Unit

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
    unit: Unit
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
        wins = {seat: self._in_all_games(Share, ("seats", "wins", seat)) for seat in seats}
        yield Group("wins", "Wins by seat", "share", _figures(self._seats, wins))
        if len(set(self._plan.bots)) > 1:
            shares = {bot: self._estimate(Share, ("bots", "wins", bot)) for bot in self._plan.bots}
            figures = [Figure(bot, bot, share) for bot, share in shares.items()]
            yield Group("bots", "Wins by bot", "share", figures)
        declared = measures(self._program)
        traits = [
            readout for readout in declared if is_per_player(readout) and not is_number(readout)
        ]
        yield from map(self._trait, traits)
        yield self._endings()
        scores = {seat: self._estimate(Mean, ("seats", "score", seat)) for seat in seats}
        yield Group("scores", "Mean score by seat", "number", _figures(self._seats, scores))
        yield self._spread("decisions", "Decisions in a game", ("course", "decisions", None))
        yield self._spread("lead_changes", "Lead changes", ("course", "lead_changes", None))
        for readout in declared:
            if readout not in traits:
                yield from self._measure(readout)
        yield from self._cards()

    def _estimate(self, kind: type[Mean], key: Key) -> Mean:
        return kind(Sums(*self._totals.sums.get(key, ())), key)

    def _in_all_games(self, kind: type[Mean], key: Key) -> Mean:
        """For a figure that games add to only when it is not 0."""
        sums = self._estimate(kind, key).sums
        return kind(self._never._replace(x=sums.x, xx=sums.xx, xy=sums.x), key, True)

    def _subjects(self, section: str, name: str) -> list[Any]:
        return sorted(key[2] for key in self._totals.sums if key[:2] == (section, name))

    def _endings(self) -> Group:
        totals, figures = self._totals, []
        for name, label in (("drawn", "No winner"), ("shared", "Shared win")):
            if totals.finished:
                share = self._in_all_games(Share, ("endings", name, None))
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
        mean, median = self._estimate(Rate if key[0] == "course" else Mean, key), Median(spread)
        figures = [Figure("mean", "mean", mean), Figure("median", "median", median)]
        return Group(name, label, "number", figures, spread=spread)

    def _trait(self, readout: Readout) -> Group:
        values = self._subjects("traits", readout.name)
        shares = {value: self._estimate(Share, ("traits", readout.name, value)) for value in values}
        figures = _figures(Naming(self._program, readout.type), shares)
        words = label_of(readout)
        label = f"Wins by {words.lower() if words[1:].islower() else words}"
        is_cut = len(values) >= MOST_VALUES
        return Group(f"trait:{readout.name}", label, "share", figures, is_cut_short=is_cut)

    def _measure(self, readout: Readout) -> Iterator[Group]:
        name, label, overall = (
            f"measure:{readout.name}",
            label_of(readout),
            ("means", readout.name, None),
        )
        if not is_number(readout):
            if not readout.tallied:
                yield self._outcomes(readout)
        elif not (readout.per or readout.tallied):
            yield self._spread(name, label, overall)
        elif overall in self._totals.sums:
            figures = [Figure("mean", "mean", self._estimate(Mean, overall))]
            if readout.per:
                owners = self._subjects("owners", readout.name)
                means = {
                    each: self._estimate(Mean, ("owners", readout.name, each)) for each in owners
                }
                figures += _figures(Naming(self._program, readout.per), means)
            yield Group(name, label, "number", figures)
        if readout.tallied:
            yield self._tally(readout)

    def _tally(self, readout: Readout) -> Group:
        naming, seen = Naming(self._program, readout.type), self._subjects("tallies", readout.name)
        is_cut = len(seen) >= MOST_VALUES
        values = seen if is_cut else naming.every_value() or seen
        rates = {each: self._in_all_games(Rate, ("tallies", readout.name, each)) for each in values}
        figures, unlisted = _figures(naming, rates), None if is_cut else Rate(self._never)
        name = f"tally:{readout.name}"
        return Group(name, label_of(readout), "rate", figures, unlisted, is_cut_short=is_cut)

    def _outcomes(self, readout: Readout) -> Group:
        """The share of games that ended with each value."""
        values = Naming(self._program, readout.type)
        owners = readout.per and Naming(self._program, readout.per)
        subjects, figures = self._subjects("outcomes", readout.name), []
        for owner, value in subjects:
            name, label = values.id(value), values.label(value)
            if owners:
                name, label = f"{owners.id(owner)}:{name}", f"{owners.label(owner)}: {label}"
            share = self._in_all_games(Share, ("outcomes", readout.name, (owner, value)))
            figures.append(Figure(name, label, share))
        is_cut = len(subjects) >= MOST_VALUES
        name, unlisted = f"outcome:{readout.name}", None if is_cut else Share(self._never)
        return Group(name, label_of(readout), "share", figures, unlisted, is_cut_short=is_cut)

    def _cards(self) -> Iterator[Group]:
        program, table = self._program, self._program.face_table
        naming = Naming(program, RuntimeType(k.FACE, table=table))
        faces = {table.ids[face]: naming.label(face) for face in sorted(set(program.faces))}
        plays = {
            kind.name: faces.get(kind.name, kind.label)
            for kind in program.events
            if kind.is_play and (kind.name in faces or kind.name not in table.ids)
            if _does_something(kind) or ("cards", "played", kind.name) in self._totals.sums
        }
        for what, label in _CARD_GROUPS.items():
            figures = [
                Figure(name, title, self._in_all_games(Rate, ("cards", what, name)))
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
