"""The methods that play games in the background: trials, `why`, scenarios and comparisons."""

from __future__ import annotations

import base64
import io
import pickle
from collections import Counter
from functools import cached_property
from typing import Any

import rulecore
from rulecore import Rules, ScenarioResult, UsageError
from rulecore.api.analysis.layers import layers
from rulecore.api.loading import build
from rulecore.frontends.studio.editor import problem
from rulecore.frontends.studio.project import Project
from rulecore.frontends.studio.replaying import moves_of
from rulecore.playtest import scenarios
from rulecore.playtest.probing.games import DECISIONS, probe
from rulecore.playtest.simulation import totals
from rulecore.playtest.simulation.batches import Batch, play_batch
from rulecore.playtest.simulation.comparing import compare
from rulecore.playtest.simulation.plans import Plan, plans_for
from rulecore.playtest.simulation.results import comparison_json, results_of
from rulecore.playtest.simulation.wording import headline
from rulecore.playtest.why.explaining import variant_rules_in, why
from rulecore.playtest.why.types import Explanation

Json = dict[str, Any]

# The trial games in each round of looking. Most rules are found in the first.
_MOMENT_SEARCHES = (4, 16, 80)


class PlaytestMethods:
    def __init__(self, project: Project) -> None:
        self._project = project
        # A worker takes part in one comparison, of the rules that it has when that begins.
        self._so_far = Batch.empty(2)

    def trial(self, first: int, games: int) -> Json:
        """How often each rule and card applied in these trial games, and what went wrong."""
        project = self._project
        built = build(project.entry)
        played = probe(built, range(first, first + games))
        return {
            "games": played.played,
            "counts": [
                {"file": project.name(span.file), "line": span.line, **count._asdict()}
                for span, count in played.firings.counts(built).items()
                if not count.name.startswith("_") or project.is_own(span.file)
            ],
            "problems": [problem(project, each.diagnostic) for each, _ in played.findings],
        }

    def why(self, name: str, games: int) -> Explanation:
        return why(self._project.entry, name, games=games)

    def moment(self, name: str) -> Json | None:
        """A game to sit down at, just before the thing applies or else where it comes nearest."""
        found, played = None, 0
        for games in _MOMENT_SEARCHES:
            latest = why(self._project.entry, name, games=games, seed=played, moment=True)["moment"]
            found, played = latest or found, played + games
            if found and found["applies"]:
                break
        if found is None:
            return None
        game, seat, option = rulecore.restore(found["save"]), found["seat"], found["option"]
        # A card applies as soon as it is on offer, but the choice to wait at is to play it.
        if seat is not None and option not in (None, name):
            later = game.clone()
            later.choose(seat, str(option))
            if offer := next((each for each in later.pending if name in each.options), None):
                game, seat, option = later, offer.seat, name
        asked = next((each for each in game.pending if each.seat == seat), None)
        return {
            "applies": found["applies"],
            "players": game.players,
            "seed": str(game.seed),
            "moves": moves_of(game),
            "seat": seat,
            "option": option,
            "label": asked.describe(option)["label"] if asked and option else None,
        }

    def scenarios(self) -> list[Json]:
        """The page's own scenarios. A failure says what the variant's rules did in it."""
        built = build(self._project.entry, scenarios="all")
        return [
            {
                **self._placed(result.as_json()),
                "rules": variant_rules_in(built, result) if result.failure else [],
            }
            for result in scenarios.run_scenarios(built)
            if self._project.is_own(result.span.file)
        ]

    def play(self, bot: str, players: int, first: int, games: int, seconds: float) -> Json:
        """Some of a comparison's games, for another worker to `merge`. It may play fewer."""
        batch = play_batch(self._plans(bot, players), range(first, first + games), seconds)
        return {"games": batch.games, "batch": base64.b64encode(pickle.dumps(batch)).decode()}

    def merge(self, bot: str, players: int, wanted: int, batches: list[str]) -> Json:
        """The comparison that these batches give, with those before them."""
        for each in batches:
            self._so_far = self._so_far.merged(_BatchReader(each).load())
        base, variant = results_of(self._sides, self._plans(bot, players), self._so_far, wanted)
        differences = compare(base.groups, variant.groups, self._so_far.pairing)
        changes = [headline(each) for each in differences if each.verdict == "changed"]
        return {**comparison_json(base, variant, differences), "changes": changes}

    def _placed(self, result: ScenarioResult) -> ScenarioResult:
        for place in filter(None, [result, result["failure"]]):
            place["file"] = self._project.name(place["file"])
        return result

    @cached_property
    def _sides(self) -> list[Rules]:
        """All that the entry file builds on, and then the same with it."""
        built = build(self._project.entry)
        beneath = [layer.file for layer in layers(built) if not layer.is_named]
        if not beneath:
            raise UsageError("This is a whole game, so there is nothing to compare it with.")
        return [rulecore.load(beneath[0], variants=beneath[1:]), Rules(built)]

    def _plans(self, bot: str, players: int) -> list[Plan]:
        return plans_for(self._sides, players, (bot,), rotate=False, seed=0, limit=DECISIONS)


class _BatchReader(pickle.Unpickler):
    """A batch passes through the page, so it may name nothing but its own plain classes."""

    _CLASSES = (Batch, Counter, totals.Pairing, totals.Totals, totals.Trouble)

    def __init__(self, text: str) -> None:
        super().__init__(io.BytesIO(base64.b64decode(text)))

    def find_class(self, module: str, name: str) -> type:
        for each in self._CLASSES:
            if (each.__module__, each.__name__) == (module, name):
                return each
        raise UsageError("That is not a batch of games.")
