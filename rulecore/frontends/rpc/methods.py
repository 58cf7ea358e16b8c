"""The methods that a client may call. Objects stay here, and the client holds their handles.

Each public method of `Methods` is one of the protocol, and its parameters are the protocol's.
Values arrive unchecked: the API refuses what is wrong, in the same words as for Python callers.
"""

from __future__ import annotations

import re
from collections import Counter
from typing import Any, cast

from attrs import asdict

import rulecore
from rulecore import Comparison, Game, Outcome, Rules, ScenarioResult, Simulation, UsageError
from rulecore.api.arguments import as_seat, shown
from rulecore.api.types import CatalogGame, Description, LogEntry, Seat, View
from rulecore.frontends.rpc import results

MOST_HANDLES = 10_000
# JavaScript rounds any whole number beyond this before it is even sent.
SAFE_INTEGER = 2**53 - 1
SEED_DIGITS = "-?[0-9]{1,20}"


class Methods:
    def __init__(self) -> None:
        self._held: dict[str, Any] = {}
        self._made = Counter[str]()

    def version(self) -> str:
        return rulecore.__version__

    def catalog(self, language: Any = None) -> list[CatalogGame]:
        return rulecore.catalog(language=language)

    def lint(
        self,
        ruleset: Any,
        variants: Any = (),
        settings: Any = None,
        files: Any = None,
        language: Any = None,
    ) -> list[results.Diagnostic]:
        found = rulecore.lint(
            ruleset, variants=_listed(variants), settings=settings, files=files, language=language
        )
        return [cast("results.Diagnostic", asdict(diagnostic)) for diagnostic in found]

    def load(
        self,
        ruleset: Any,
        variants: Any = (),
        settings: Any = None,
        files: Any = None,
        language: Any = None,
    ) -> results.RulesHandle:
        rules = rulecore.load(
            ruleset, variants=_listed(variants), settings=settings, files=files, language=language
        )
        return {"rules": self._keep("rules", rules)}

    def run_scenarios(
        self,
        ruleset: Any,
        variants: Any = (),
        settings: Any = None,
        files: Any = None,
        only: Any = "",
    ) -> list[ScenarioResult]:
        return rulecore.run_scenarios(
            ruleset, variants=_listed(variants), settings=settings, files=files, only=only
        )

    def simulate(
        self,
        rules: Any,
        games: Any = 1_000,
        players: Any = None,
        bots: Any = ("random",),
        rotate: Any = False,
        seed: Any = 0,
        limit: Any = 100_000,
        time_limit: Any = None,
    ) -> Simulation:
        return rulecore.simulate(
            self._rules(rules),
            games=games,
            players=players,
            bots=bots,
            rotate=rotate,
            seed=_seed(seed),
            limit=limit,
            time_limit=time_limit,
        )

    def compare(
        self,
        base: Any,
        variant: Any,
        games: Any = 1_000,
        players: Any = None,
        bots: Any = ("random",),
        rotate: Any = False,
        seed: Any = 0,
        limit: Any = 100_000,
        time_limit: Any = None,
    ) -> Comparison:
        return rulecore.compare(
            self._rules(base),
            self._rules(variant),
            games=games,
            players=players,
            bots=bots,
            rotate=rotate,
            seed=_seed(seed),
            limit=limit,
            time_limit=time_limit,
        )

    def describe(self, rules: Any, players: Any = None) -> Description:
        return self._rules(rules).describe(players)

    def new_game(
        self,
        rules: Any,
        players: Any,
        seed: Any = None,
        chance: Any = "auto",
        windows: Any = "holders",
    ) -> results.Status:
        start = self._rules(rules).new_game
        return self._started(start(players, seed=_seed(seed), chance=chance, windows=windows))

    def restore(self, text: Any, language: Any = None) -> results.Status:
        return self._started(rulecore.restore(text, language=language))

    def status(self, game: Any) -> results.Status:
        return {"game": game, **_status(self._game(game))}

    def choose(self, game: Any, seat: Any, option: Any, decision: Any = None) -> results.Status:
        self._game(game).choose(seat, option, decision=decision)
        return self.status(game)

    def undo(self, game: Any) -> results.Status:
        self._game(game).undo()
        return self.status(game)

    def can_undo(self, game: Any, seat: Any) -> bool:
        return self._game(game).can_undo(seat)

    def history(self, game: Any) -> tuple[tuple[Seat, str], ...]:
        return self._game(game).history

    def seed(self, game: Any) -> str:
        return str(self._game(game).seed)

    def play_out(self, game: Any, seed: Any, limit: Any = 100_000) -> results.Status:
        self._game(game).play_out(_seed(seed), limit=limit)
        return self.status(game)

    def clone(self, game: Any) -> results.Status:
        return self._started(self._game(game).clone())

    def resample(self, game: Any, seat: Any, seed: Any) -> results.Status:
        return self._started(self._game(game).resample(seat, _seed(seed)))

    def view(self, game: Any, seat: Any) -> View:
        return self._game(game).view(seat)

    def log(self, game: Any, seat: Any, since: Any = 0, limit: Any = None) -> list[LogEntry]:
        return self._game(game).log(seat, since=since, limit=limit)

    def score(self, game: Any, seat: Any) -> int:
        return self._game(game).score(seat)

    def save(self, game: Any) -> str:
        return self._game(game).save()

    def bot(self, name: Any, seed: Any = None, budget: Any = None) -> results.BotHandle:
        return {"bot": self._keep("bot", rulecore.bot(name, seed=_seed(seed), budget=budget))}

    def pick(self, bot: Any, game: Any, seat: Any) -> str:
        player, played = self._find("bot", bot), self._game(game)
        seat = seat if seat == rulecore.CHANCE else as_seat(seat, played.players)
        for decision in played.pending:
            if decision.seat == seat:
                return str(player.pick(played, decision))
        raise UsageError(f"seat {seat} has nothing to decide now")

    def release(self, handle: Any) -> None:
        if not (isinstance(handle, str) and self._held.pop(handle, None)):
            raise UsageError(f"nothing has the handle {shown(handle)}")

    def _keep(self, sort: str, thing: object) -> str:
        if len(self._held) >= MOST_HANDLES:
            raise UsageError(f"{MOST_HANDLES:,} handles are in use; `release` some first")
        self._made[sort] += 1
        handle = f"{sort}-{self._made[sort]}"
        self._held[handle] = thing
        return handle

    def _find(self, sort: str, handle: object) -> Any:
        if not (isinstance(handle, str) and handle.startswith(sort) and handle in self._held):
            raise UsageError(f"{shown(handle)} is not a `{sort}` handle, or has been released")
        return self._held[handle]

    def _game(self, handle: object) -> Game:
        game: Game = self._find("game", handle)
        return game

    def _rules(self, handle: object) -> Rules:
        """A game stands for its rules, which a restored one has no other handle to."""
        is_game = isinstance(handle, str) and handle.startswith("game")
        rules: Rules = self._game(handle).rules if is_game else self._find("rules", handle)
        return rules

    def _started(self, game: Game) -> results.Status:
        status = _status(game)
        return {"game": self._keep("game", game), **status}


def _status(game: Game) -> results.Standing:
    pending: list[results.Pending] = [
        {
            "id": decision.id,
            "seat": decision.seat,
            "kind": decision.kind,
            "prompt": decision.prompt,
            "stop": decision.stop,
            "options": decision.options,
            "weights": decision.weights,
        }
        for decision in game.pending
    ]
    return {"players": game.players, "pending": pending, "outcome": _outcome(game.outcome)}


def _outcome(outcome: Outcome | None) -> results.Outcome | None:
    if outcome is None:
        return None
    return {"winners": outcome.winners, "scores": outcome.scores, "reason": outcome.reason}


def _listed(variants: Any) -> Any:
    if isinstance(variants, dict):
        raise UsageError("`variants` is a list of names or paths")
    return variants


def _seed(seed: Any) -> Any:
    if isinstance(seed, str) and re.fullmatch(SEED_DIGITS, seed):
        return int(seed)
    if seed is None or (type(seed) is int and abs(seed) <= SAFE_INTEGER):
        return seed
    raise UsageError(
        f"a seed is a whole number up to {SAFE_INTEGER}, or a string of up to 20 digits, "
        f"not {shown(seed)}"
    )
