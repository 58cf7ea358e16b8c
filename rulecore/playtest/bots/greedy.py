"""Tries each option, lets what is under way play out, and takes the one that scores best."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from rulecore.api.decision import Decision
from rulecore.api.game import Game
from rulecore.api.lookahead import cards_offered
from rulecore.playtest.bots.base import ThinkingBot
from rulecore.playtest.bots.determinization import Meter, OverworkError
from rulecore.playtest.bots.judging import LOSS, Sides
from rulecore.playtest.bots.lines import STAKE, Planner, Reach
from rulecore.playtest.bots.racing import Race

# With no score to go by, it plays to the end at random, which takes more work to trust.
_PLAYOUT_BUDGETS = 12

_USUAL = Reach(choices=3, lines=300)
_DESPERATE = Reach(choices=6, lines=1_200, is_desperate=True)
_PATIENT = Reach(choices=0, lines=0, is_patient=True)


class GreedyBot(ThinkingBot):
    _usual_budget = 160

    def _best_of(self, game: Game, decision: Decision, indexes: Sequence[int], meter: Meter) -> int:
        best, value = self._race(game, decision, indexes, _USUAL, meter)
        if decision.kind == "reaction" and value < LOSS * STAKE * 0.99:
            # No one answer saves the game, but several in a row might.
            best, _ = self._race(game, decision, indexes, _DESPERATE, meter)
        elif decision.kind == "action" and len(best) > 1:
            # They may differ only in what the others make of them, as bids do.
            best, _ = self._race(game, decision, best, _PATIENT, meter)
        return self._break_tie(decision, best)

    def _race(
        self, game: Game, decision: Decision, indexes: Sequence[int], reach: Reach, meter: Meter
    ) -> tuple[list[int], float]:
        """Gives the options that tie for the best, and their mean value."""
        assert isinstance(decision.seat, int)
        planner = Planner(reach, decision.seat, Sides(game.players), len(indexes))
        cards = () if reach.is_desperate else cards_offered(decision)
        race, start = Race(planner, indexes, cards, decision.kind == "reaction"), meter.spent
        with suppress(OverworkError):
            world = self._world(game, decision, meter)
            budget = self._budget * (1 if world.has_score else _PLAYOUT_BUDGETS)
            race.run_in(world)
            if meter.spent - start > budget / 2 and race.cut_to_finalists():
                # The finalists get a third of the budget, whatever the first world took.
                start = meter.spent - budget * 2 // 3
            while not race.is_settled((meter.spent - start) / budget):
                race.run_in(self._world(game, decision, meter))
        return race.leaders()
