"""Steers and judges a game for a scenario. Its methods are the table's scenario operations."""

from __future__ import annotations

from functools import partial
from random import Random
from typing import Any

from rulecore import kinds as k
from rulecore.engine import driver, legality, options
from rulecore.engine.chance import DIE
from rulecore.engine.event_stack import KIND
from rulecore.engine.events import REACTION
from rulecore.engine.program import Code, RuntimeType
from rulecore.engine.rendering import ValueRenderer
from rulecore.engine.state import CHANCE, PAUSE, FaultError, GameState, Question
from rulecore.engine.values import PASS, true_id
from rulecore.limits import STEPS
from rulecore.wording import in_words, player_name

_MOST_UNATTENDED_DECISIONS = 20_000
_MOST_LISTED = 12
_RELATIONS = {
    "==": "",
    "!=": "anything but ",
    "<": "less than ",
    "<=": "at most ",
    ">": "more than ",
    ">=": "at least ",
    "in": "one of ",
}


class UnmetError(FaultError):
    def __init__(
        self, message: str, expected: str | None = None, actual: str | None = None
    ) -> None:
        super().__init__(message)
        self.expected = expected
        self.actual = actual


class Runner:
    """What a scenario's own statements call. Whoever is not mentioned passes."""

    def __init__(self, state: GameState, seat_names: tuple[str, ...]) -> None:
        self.state = state
        self._seat_names = seat_names
        self._renderer = ValueRenderer.for_all_seats(state.program)
        # A scenario's `logged` is written in the rules' own language.
        self._renderer.language = None
        self._dice: list[int] = []
        self._draws: list[str] = []
        self._random = Random(0)
        self._result: Any = None
        # What the latest `logged` or `offered` looked for and found, for a failure to tell.
        self._looked: tuple[str, str] | None = None
        self._patience = _MOST_UNATTENDED_DECISIONS

    def with_names(self, text: str) -> str:
        for seat in reversed(range(len(self._seat_names))):
            text = text.replace(player_name(seat), self._seat_names[seat])
        return text

    def log(self) -> list[str]:
        return [
            self.with_names(self._renderer.sentence(entry[0])) for entry in self.state.whole_log()
        ]

    def start(self, wants_result: bool, code: Code, *arguments: Any) -> Any:
        self.settle()
        if self.state.ending:
            raise UnmetError("the game is already over")
        if self.state.questions:
            raise UnmetError(f"this cannot begin yet: {self._waiting()}")
        self.state.fuel = STEPS
        self._result = driver.begin(self.state, code, *arguments)
        self._resolve_chance()
        if wants_result:
            self.settle()
            if self._result is PAUSE or self.state.ending:
                raise UnmetError(f"this has given no value: {self._waiting()}")
        return self._result

    def finish(self) -> None:
        self.settle()
        if unused := [*map(str, self._dice), *self._draws]:
            raise UnmetError(f"these fixed dice or draws were never used: {', '.join(unused)}")

    # ---- Steering

    def dice(self, *faces: int) -> None:
        self._dice += faces

    def draws(self, *typed: Any) -> None:
        self._draws += map(partial(true_id, self.state), typed[::2], typed[1::2])

    def pick(self, seat: int, value_type: RuntimeType, value: Any) -> None:
        wanted, passed = true_id(self.state, value_type, value), dict[str, None]()
        while True:
            question = self._question_for(seat)
            index = self._find(question, wanted, value_type, value) if question else None
            if question and index is not None and not (wanted == PASS and self._window()):
                self._answer(question, index)
                return
            passed |= dict.fromkeys(self._options(question)[:-1] if question else ())
            if not self._pass_once():
                who = player_name(seat)
                message = f"{who} cannot pick {_spelt(wanted)}: {self._waiting()}"
                if passed and not question:
                    message += f". On the way, {who} was offered only {_listed([*passed], 'and')}"
                raise UnmetError(message)

    def wait_for(self, kinds: frozenset[int], name: str) -> None:
        while not (self._window() and self.state.events[-1][KIND].number in kinds):
            if not self._pass_once():
                raise UnmetError(f"no window opened for `{name}`: {self._waiting()}")

    def everyone_passes(self) -> None:
        if not self._window():
            raise UnmetError(f"no window is open: {self._waiting()}")
        event = self.state.events[-1]
        while self._window() and self.state.events[-1] is event:
            self._pass_once()

    def settle(self) -> None:
        while self._pass_once():
            pass

    # ---- Observing

    def winners(self) -> tuple[int, ...]:
        return self.state.ending[0] if self.state.ending else ()

    def asked(self, seat: int) -> bool:
        return self._question_for(seat) is not None

    def offered(self, seat: int, value_type: RuntimeType, value: Any) -> bool:
        state, wanted = self.state, true_id(self.state, value_type, value)
        if not any(kind.is_answer and kind.name == wanted for kind in state.program.events):
            self.settle()
        if self._window():
            handle = len(state.events) - 1
            found = legality.reactions(state, seat, handle, state.events[handle][KIND]) or []
            is_offered = any(play.name == wanted for play, _, _ in found)
            listed = _listed([_spelt(play.name) for play, _, _ in found], "or") or "nothing"
            seen = f"in the open window, {player_name(seat)} may play {listed}"
        else:
            asked, seen = self._question_for(seat), self._waiting()
            is_offered = bool(asked and self._find(asked, wanted, value_type, value) is not None)
        negation = "not " * is_offered
        self._looked = f"{player_name(seat)} is {negation}offered {_spelt(wanted)}", seen
        return is_offered

    def logged(self, text: str) -> bool:
        sought = self.with_names(text)
        found = next((line for line in self.log() if sought in line), None)
        if found is None:
            self._looked = f'a line of the log with "{sought}"', "no line has those words"
        else:
            self._looked = f'no line of the log with "{sought}"', f'"{found}"'
        return found is not None

    def expect(self, holds: bool, compared: tuple[Any, ...]) -> None:
        looked, self._looked = self._looked, None
        if holds:
            return
        operator, *sides = compared
        message = "this is not so"
        if self.state.questions and not (looked and looked[1] == self._waiting()):
            message += f" while {self._waiting()}"
        if not sides:
            raise UnmetError(message, *(looked or ("true", "false")))
        actual, expected = (
            self._renderer.text_now(self.state, value_type, value)
            for value_type, value in (sides[:2], sides[2:])
        )
        raise UnmetError(message, _RELATIONS[operator] + expected, actual)

    # ---- Driving the game

    def _find(
        self, question: Question, wanted: str, value_type: RuntimeType, value: Any
    ) -> int | None:
        offered = question.point.type
        if (
            value_type.kind is k.CARD
            and offered
            and offered.kind is k.CARD
            and value in question.options
        ):
            return question.options.index(value)
        ids = options.identify(self.state, question)[0]
        return ids.index(wanted) if wanted in ids else None

    def _question_for(self, seat: int) -> Question | None:
        return next((each for each in self.state.questions if each.seat == seat), None)

    def _window(self) -> Question | None:
        return next((each for each in self.state.questions if each.point is REACTION), None)

    def _pass_once(self) -> bool:
        question = self._window()
        if question:
            self._answer(question, len(question.options) - 1)
        return question is not None

    def _answer(self, question: Question, index: int) -> None:
        self._result = driver.answer(self.state, question, index)
        self._resolve_chance()

    def _resolve_chance(self) -> None:
        state = self.state
        while True:
            self._patience -= 1
            if self._patience < 0:
                raise UnmetError("play goes on and on without coming to a choice")
            if not state.questions or state.questions[0].seat is not CHANCE:
                return
            question = state.questions[0]
            self._result = driver.answer(state, question, self._chance_outcome(question))

    def _chance_outcome(self, question: Question) -> int:
        ids = options.identify(self.state, question)[0]
        if question.point is DIE and self._dice:
            face = str(self._dice.pop(0))
            if face not in ids:
                raise UnmetError(f"a die with {len(ids)} sides cannot show {face}")
            return ids.index(face)
        if question.point is not DIE and self._draws and self._draws[0] in ids:
            return ids.index(self._draws.pop(0))
        return self._random.choices(range(len(ids)), question.weights)[0]

    def _options(self, question: Question) -> list[str]:
        return list(map(_spelt, options.identify(self.state, question)[0]))

    def _waiting(self) -> str:
        if not self.state.questions:
            return "the game is over" if self.state.ending else "nobody is being asked anything"
        question = self.state.questions[0]
        listed = _listed(self._options(question), "or")
        prompt = self._renderer.sentence(question.prompt) if question.prompt else ""
        return f'{player_name(question.seat)} is asked "{prompt}" and may pick {listed}'


def _spelt(option: str) -> str:
    """An option as a scenario names it. A player's name is put in when the failure is told."""
    seat = option.removeprefix("seat:")
    return f"`{player_name(int(seat)) if seat != option and seat.isdigit() else option}`"


def _listed(words: list[str], conjunction: str) -> str:
    if len(words) > _MOST_LISTED:
        return f"{', '.join(words[:_MOST_LISTED])}, ..."
    return in_words(words, conjunction)
