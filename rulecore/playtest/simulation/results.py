"""What a simulation found, and its JSON form."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import frozen

from rulecore.api.analysis.owners import variant_rules
from rulecore.api.loading import Build
from rulecore.api.rules import Rules, build_of
from rulecore.api.types import Description
from rulecore.compile.wiring import rules_in_order
from rulecore.playtest import types
from rulecore.playtest.simulation import wording
from rulecore.playtest.simulation.batches import Batch
from rulecore.playtest.simulation.comparing import Difference, compare
from rulecore.playtest.simulation.estimates import Estimate, Interval
from rulecore.playtest.simulation.figures import Group, groups_of
from rulecore.playtest.simulation.plans import Plan
from rulecore.playtest.simulation.totals import Sums, Totals, Trouble
from rulecore.wording import counted


@frozen
class Result:
    built: Build
    # What `Rules.describe` gives.
    described: Description
    plan: Plan
    totals: Totals
    groups: list[Group]
    # Each with its game's save, if there is one: the text, or the path that a command put it at.
    troubles: list[tuple[Trouble, str | None]]
    games_wanted: int

    @property
    def title(self) -> str:
        changes = [variant["title"] for variant in self.described["variants"]]
        changes += [f"{name}={value}" for name, value in self.plan.sources.settings]
        return str(self.described["title"]) + (f" with {', '.join(changes)}" if changes else "")

    @property
    def stalled(self) -> int | None:
        """The length of a game that the time limit cut short, if far longer than the rest."""
        lengths = self.totals.spreads.get(("course", "decisions", None), [0])
        dropped = self.totals.longest_dropped
        return dropped if dropped > 2 * max(lengths) else None

    @property
    def conditions(self) -> str:
        plan, games = self.plan, self.totals.games
        played = counted(games, "game")
        if games < self.games_wanted:
            played = f"stopped after {games:,} of {self.games_wanted:,} games"
        if self.stalled:
            played += f", with one still going after {counted(self.stalled, 'decision')}"
        bots = ", ".join(plan.bots) if len(set(plan.bots)) > 1 else f"all {plan.bots[0]}"
        rotated = ", seats rotated" if plan.rotate else ""
        return f"{played}; {counted(plan.players, 'player')} ({bots}{rotated}); seed {plan.seed}"


def results_of(
    sides: Sequence[Rules], plans: Sequence[Plan], played: Batch, games_wanted: int
) -> list[Result]:
    return [_result(*each, games_wanted) for each in zip(sides, plans, played.totals, strict=True)]


def comparison_of(
    sides: Sequence[Rules], plans: Sequence[Plan], played: Batch, games_wanted: int
) -> types.Comparison:
    """What the games so far say about the second side against the first."""
    base, variant = results_of(sides, plans, played, games_wanted)
    return comparison_json(base, variant, compare(base.groups, variant.groups, played.pairing))


def _result(rules: Rules, plan: Plan, totals: Totals, games_wanted: int) -> Result:
    groups = groups_of(plan, build_of(rules).program(plan.players), totals)
    troubles = [(each, each.save) for each in sorted(totals.troubles.values())]
    return Result(
        build_of(rules), rules.describe(plan.players), plan, totals, groups, troubles, games_wanted
    )


def rules_applied(base: Result, variant: Result) -> list[tuple[str, int]]:
    """Each rule that only the variant's side has, and in how many finished games it applied."""
    shared = {(rule.name, rule.span) for rule in variant_rules(base.built)}
    in_order = rules_in_order(variant.built.sound().ruleset)
    places = {rule: place for place, rule in enumerate(in_order)}
    return [
        (rule.name, variant.totals.sums.get(("rules", "applied", places[rule]), [0])[0])
        for rule in variant_rules(variant.built)
        if (rule.name, rule.span) not in shared
    ]


def result_json(result: Result) -> types.Simulation:
    plan, totals = result.plan, result.totals
    wins, scores = (
        [Sums(*totals.sums.get(("seats", name, seat), ())) for seat in range(plan.players)]
        for name in ("wins", "score")
    )
    return {
        "ruleset": result.described["name"],
        "variants": [variant["name"] for variant in result.described["variants"]],
        "settings": {each["name"]: each["value"] for each in result.described["settings"]},
        "players": plan.players,
        "bots": list(plan.bots),
        "rotate": plan.rotate,
        "seed": plan.seed,
        "games": totals.games,
        "unfinished": totals.games - totals.finished,
        "interrupted": totals.games < result.games_wanted,
        "stalled": result.stalled,
        "wins": [sums.x for sums in wins],
        "mean_scores": [sums.x / sums.y if sums.y else None for sums in scores],
        "groups": {group.id: _group_json(group) for group in result.groups},
        "problems": [
            {
                "kind": trouble.kind,
                "games": trouble.games,
                "message": trouble.message,
                "save": save,
            }
            for trouble, save in result.troubles
        ],
    }


def comparison_json(
    base: Result, variant: Result, differences: Sequence[Difference]
) -> types.Comparison:
    return {
        "summary": wording.summary(differences),
        "applied": dict(rules_applied(base, variant)),
        "headlines": list(map(wording.headline, wording.headline_figures(differences))),
        "base": result_json(base),
        "variant": result_json(variant),
        "differences": [
            {
                "group": each.group.id,
                "figure": each.figure.id,
                "base": each.base.value if each.base else None,
                "variant": each.variant.value if each.variant else None,
                "difference": each.value,
                "interval": _interval_json(each.interval()),
                "verdict": each.verdict,
            }
            for each in differences
        ],
    }


def _group_json(group: Group) -> types.FigureGroup:
    figures = {each.id: _figure_json(each.label, each.estimate) for each in group.figures}
    return {
        "label": group.label,
        "unit": group.unit,
        "truncated": group.is_cut_short,
        "figures": figures,
    }


def _figure_json(label: str, estimate: Estimate) -> types.Figure:
    interval = _interval_json(estimate.interval())
    return {"label": label, "value": estimate.value, "interval": interval, "games": estimate.games}


def _interval_json(interval: Interval | None) -> list[float] | None:
    return list(interval) if interval else None
