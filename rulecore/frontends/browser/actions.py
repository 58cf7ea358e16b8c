"""What a seat's page may ask of its table, by verb, whatever carries the request."""

from __future__ import annotations

from typing import TypeVar

import cattrs
from attrs import field, frozen, validators

from rulecore import UsageError
from rulecore.frontends.browser.table import Table

BEAT_RANGE = [validators.ge(0.0), validators.le(5.0)]

Shape = TypeVar("Shape")


@frozen
class Click:
    ticket: str
    option: str = ""


@frozen
class Preferences:
    every_window: bool
    beat: float = field(validator=BEAT_RANGE)


@frozen
class Absentee:
    seat: int


async def perform(table: Table, seat: int, verb: str, data: object) -> None:
    """Raises UsageError if the request makes no sense, and StaleError if it comes too late."""
    match verb:
        case "choose":
            click = structure(data, Click)
            await table.choose(seat, click.ticket, click.option)
        case "take-back":
            await table.take_back(seat, structure(data, Click).ticket)
        case "hold":
            table.hold(seat, structure(data, Click).ticket)
        case "prefer":
            preferences = structure(data, Preferences)
            await table.prefer(seat, preferences.every_window, preferences.beat)
        case "stand-in":
            table.stand_in(structure(data, Absentee).seat)
        case "seen":
            table.mark_seen(seat)
        case "rematch":
            table.ask_for_rematch(seat)
        case _:
            raise UsageError("A seat cannot do that.")


def _exactly(value: object, wanted: type) -> object:
    if type(value) is not wanted and (type(value), wanted) != (int, float):
        raise TypeError(f"expected {wanted.__name__}")
    return value


_converter = cattrs.Converter(forbid_extra_keys=True)
for _plain in (bool, int, float, str):
    _converter.register_structure_hook(_plain, _exactly)


def structure(data: object, shape: type[Shape]) -> Shape:
    try:
        return _converter.structure(data, shape)
    except cattrs.BaseValidationError as error:
        reason = cattrs.transform_error(error)[0]
    except (ValueError, TypeError, AttributeError):
        reason = "it is not a JSON object"
    raise UsageError(f"This request makes no sense: {reason}")
