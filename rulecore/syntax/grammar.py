"""The grammar's parse tables, which Lark works out once and the user's cache then keeps."""

from __future__ import annotations

import json
import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from rulecore.resources import bundled_folder
from rulecore.syntax.builder import Builder

# What to do on each symbol: the state to go to, or a rule's length, name and builder to reduce by.
State = dict[str, Any]
Build = Callable[[list[Any]], Any]
_CACHE_FORMAT = 1


class Tables(NamedTuple):
    starts: dict[str, State]
    ends: dict[str, State]
    # The keywords and punctuation, each with Lark's name for it.
    terminals: dict[str, str]


def terminals() -> dict[str, str]:
    return tables().terminals


@cache
def tables() -> Tables:
    grammar = (bundled_folder("grammar") / "rules.lark").read_text(encoding="utf-8")
    file = _cache_file(grammar)
    if file:
        with suppress(OSError, ValueError):
            checksum, _, text = file.read_bytes().partition(b"\n")
            if int(checksum) == zlib.crc32(text):
                return _linked(json.loads(text))
    from rulecore.syntax.analysis import analyse

    analysis = analyse(grammar)
    if file:
        _keep(file, json.dumps(analysis, separators=(",", ":")).encode())
    return _linked(analysis)


def _linked(analysis: dict[str, Any]) -> Tables:
    states: list[State] = [{} for _ in analysis["states"]]
    builder = Builder()
    reductions = [
        (rule["size"], rule["origin"], _builder_of(rule, builder)) for rule in analysis["rules"]
    ]
    actions = [*states, *reductions]
    for state, (symbols, numbers) in zip(states, analysis["states"], strict=True):
        state.update(zip(symbols.split(), map(actions.__getitem__, numbers), strict=True))
    starts, ends = ({k: states[v] for k, v in analysis[key].items()} for key in ("starts", "ends"))
    return Tables(starts, ends, analysis["terminals"])


def _builder_of(rule: dict[str, Any], builder: Builder) -> Build | None:
    """None for a rule that only hands on its one part."""
    parts, spread = rule["parts"], rule["spread"]
    if rule["hands_on"]:
        return None if rule["size"] == 1 else itemgetter(parts[0])
    if rule["origin"].startswith("_"):
        return partial(_gather, parts, spread)
    method = getattr(builder, rule["method"])
    if spread:
        return lambda values: method(*_gather(parts, spread, values))
    if parts == list(range(rule["size"])):
        return lambda values: method(*values)
    return lambda values: method(*[None if part is None else values[part] for part in parts])


def _gather(parts: list[int | None], spread: list[int], values: list[Any]) -> list[Any]:
    """A repetition's list grows in place, so that a long one takes linear time."""
    gathered: list[Any] = []
    for part in parts:
        if part is None or part not in spread:
            gathered.append(None if part is None else values[part])
        elif gathered:
            gathered += values[part]
        else:
            gathered = values[part]
    return gathered


def _cache_file(grammar: str) -> Path | None:
    home = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    try:
        folder = (Path(home) if home else Path.home() / ".cache") / "rulecore"
    except RuntimeError:
        return None
    return folder / f"grammar-{_CACHE_FORMAT}-{zlib.crc32(grammar.encode()):08x}"


def _keep(file: Path, text: bytes) -> None:
    """The checksum gives away a file that two processes wrote at once, or that was cut short."""
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(b"%d\n%b" % (zlib.crc32(text), text))
