"""The text of a saved game. It may come from a stranger, so nothing in it is taken on trust."""

from __future__ import annotations

import hashlib
import json
import re
import tomllib
from functools import cache
from typing import TYPE_CHECKING, Any

from attrs import frozen

from rulecore.api.arguments import shown
from rulecore.engine.chance import SEED_MASK
from rulecore.errors import SaveError, one_line
from rulecore.semantics import LATEST

if TYPE_CHECKING:
    from cattrs import Converter

FORMAT = 1
MOST_CHARACTERS = 8_000_000

_STRING_OR_COMMENT = re.compile(
    r'"""(?:[^"\\]++|\\.?|"(?!""))*+(?:"{3,5})?'
    r"|'''(?:[^']++|'(?!''))*+(?:'{3,5})?"
    r'|"(?:[^"\\\n]++|\\.?)*+"?'
    r"|'[^'\n]*+'?"
    r"|#[^\n]*+",
    re.DOTALL,
)
_MOST_DOTS = 100
_JSON = json.JSONEncoder(sort_keys=True, separators=(",", ":"))


@frozen
class Save:
    format: int
    semantics: int
    rulesets: list[str]
    players: int
    chance: str
    windows: str
    seed: str
    # Each is a seat, a space and an option's id.
    choices: list[str]
    chance_outcomes: list[str]
    digest: str
    settings: dict[str, Any]
    sources: dict[str, str]


def stored(setting: Any) -> Any:
    """TOML has no way to write `none`, so an empty table stands for it."""
    if isinstance(setting, list):
        return [*map(stored, setting)]
    return {} if setting is None else setting


def unstored(setting: Any) -> Any:
    if isinstance(setting, list):
        return [*map(unstored, setting)]
    return None if setting == {} else setting


def as_json(data: object) -> bytes:
    """The one spelling that is hashed."""
    return _JSON.encode(data).encode()


def sha256(data: object) -> str:
    return hashlib.sha256(as_json(data)).hexdigest()


def loads(text: str) -> Save:
    data = _table(text)
    for key, newest in (("format", FORMAT), ("semantics", LATEST.number)):
        if type(data.get(key)) is not int or data[key] < 1:
            raise SaveError(f"this is not a whole saved game: it has no `{key}` number")
        if data[key] > newest:
            raise SaveError(
                f"this save has {key} {shown(data[key])}, and this rulecore reads up to {newest}; "
                "open it with a newer rulecore"
            )
    if not _matches(data.pop("checksum", None), data):
        raise SaveError("this save has been cut short or edited: its checksum does not match")
    return _structured(data)


def _table(text: str) -> dict[str, Any]:
    if not isinstance(text, str):
        raise SaveError(f"a save is text, not {shown(text)}")
    text = text.removeprefix("\ufeff")
    if len(text) - text.count("\r") > MOST_CHARACTERS or len(text) > 2 * MOST_CHARACTERS:
        raise SaveError("this is too large to be a saved game")
    if not text.strip():
        raise SaveError("this is not a saved game: it is empty")
    # tomllib takes quadratic time and memory over a long dotted key, and a save has none.
    if _STRING_OR_COMMENT.sub("", text).count(".") > _MOST_DOTS:
        raise SaveError("this is not a whole saved game: it is not laid out like one")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise SaveError("this is not a saved game: it is nested too deeply") from None
    except ValueError as error:
        raise SaveError(f"this is not a whole saved game: {str(error)[:200]}") from None


def _matches(checksum: object, data: dict[str, Any]) -> bool:
    try:
        return checksum == sha256(data)
    except (TypeError, ValueError, RecursionError):
        # A date, a vast number or a deep nest: no save holds one.
        return False


@cache
def _converter() -> Converter:
    import cattrs

    converter = cattrs.Converter(forbid_extra_keys=True)
    for plain in (int, str):
        converter.register_structure_hook(plain, _exactly)
    converter.register_structure_hook_func(lambda kind: kind == list[str], _texts)
    return converter


def _structured(data: dict[str, Any]) -> Save:
    import cattrs

    try:
        save = _converter().structure(data, Save)
    except cattrs.BaseValidationError as error:
        reason = one_line(cattrs.transform_error(error)[0][:200])
        raise SaveError(f"this save is damaged: {reason}") from None
    validity = {
        "seed": re.fullmatch("[0-9]{1,20}", save.seed) and int(save.seed) <= SEED_MASK,
        "chance": save.chance in ("auto", "manual"),
        "windows": save.windows in ("holders", "everyone"),
        "rulesets": save.rulesets and set(save.rulesets) <= set(save.sources),
    }
    for key, is_valid in validity.items():
        if not is_valid:
            raise SaveError(f"this save is damaged: its `{key}` is not valid")
    return save


def _exactly(value: Any, wanted: type) -> Any:
    if type(value) is not wanted:
        raise TypeError(f"expected {wanted.__name__}")
    return value


def _texts(value: object, _: object) -> list[str]:
    return [_exactly(item, str) for item in _exactly(value, list)]
