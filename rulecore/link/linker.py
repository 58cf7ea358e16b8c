"""Joins a ruleset's layers and the caller's settings into one flat program."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Literal

from attrs import evolve, frozen

from rulecore import limits
from rulecore.diagnostics import CompileError, Report, Span
from rulecore.link.conflicts import Edit
from rulecore.link.headers import player_counts_of
from rulecore.link.layers import Layer, LayerStack
from rulecore.link.loaders import SourceLoader
from rulecore.link.merging import Merger
from rulecore.link.names import Key, Names
from rulecore.spelling import did_you_mean
from rulecore.syntax import nodes as n
from rulecore.syntax.decoding import normalise, plain_spaces
from rulecore.syntax.tokens import text_too_long
from rulecore.wording import quoted

SETTINGS = Span("<settings>")
# Of the rulesets that are named. One is altered by any variant that it does not build on, which may
# rightly take away something that its scenarios use.
Scenarios = Literal["none", "all", "unaltered"]


@frozen
class Linked:
    layers: list[Layer]
    names: Names
    definitions: dict[Key, n.Definition]
    edits: dict[Key, list[Edit]]
    removed: dict[Key, Edit]
    scenarios: list[n.Scenario]
    player_counts: tuple[int, ...]
    # Names whose declarations could not be read, so that nothing should be said about their uses.
    broken: set[str]

    @property
    def game(self) -> Layer:
        return self.layers[1]


def link(
    loader: SourceLoader,
    addresses: Sequence[str],
    settings: Mapping[str, object],
    report: Report,
    *,
    scenarios: Scenarios = "none",
) -> Linked | None:
    """None when too much is missing for further checks to mean anything."""
    try:
        stack = LayerStack(loader, report, scenarios=scenarios != "none")
        named = stack.gather(list(dict.fromkeys(addresses)))
        if any(word in ("extends", "requires") for layer in stack.layers for word in layer.gaps):
            return None
        game = stack.layers[1]
        if game.header is None and not game.gaps and report.failed:
            return None
        player_counts = player_counts_of(stack.layers[1:], report)
    except CompileError as error:
        report.add(error.diagnostic)
        return None
    if not all(layer.is_whole for layer in stack.layers):
        report.mute("unknown-name", "missing-field", "incomplete-game")
    names = Names(stack.layers)
    merger = Merger(names, report)
    merger.merge(stack.layers)
    for name, value in settings.items():
        try:
            _override(merger.definitions, plain_spaces(normalise(str(name))), value)
        except CompileError as error:
            report.add(error.diagnostic)
    tested = [
        layer
        for layer in named
        if scenarios == "all" or (scenarios == "unaltered" and _is_unaltered(layer, stack.layers))
    ]
    found = [
        node for layer in tested for node in layer.declarations if isinstance(node, n.Scenario)
    ]
    return Linked(
        stack.layers,
        names,
        merger.definitions,
        merger.edits,
        merger.removed,
        found,
        player_counts,
        merger.broken,
    )


def _is_unaltered(layer: Layer, layers: Sequence[Layer]) -> bool:
    return all(other is layer or other in layer.builds_on for other in layers if other.is_variant)


def _override(definitions: dict[Key, n.Definition], name: str, value: object) -> None:
    key = Key(name, False, None)
    setting = definitions.get(key)
    if isinstance(setting, n.Setting):
        definitions[key] = evolve(setting, value=_as_node(name, value, count()), previous=None)
    elif not isinstance(setting, n.Broken):
        known = [k.name for k, v in definitions.items() if isinstance(v, n.Setting) and not k.home]
        raise CompileError(
            "unknown-name",
            SETTINGS,
            f"no setting is called `{name}`",
            did_you_mean(name, known) or f"the settings are {quoted(known)}" if known else None,
        )


def _as_node(name: str, value: object, parts: Iterator[int], depth: int = 0) -> n.Expr:
    span = Span(f"<setting {name}>")
    if next(parts) >= limits.TOKENS:
        raise CompileError("limit", span, f"`{name}` is given too many values")
    if value is None or isinstance(value, bool):
        return n.Literal(span, value)
    if isinstance(value, int) and abs(value) <= limits.NUMBER:
        return n.Literal(span, int(value))
    if isinstance(value, str):
        if len(value) > limits.TEXT_LENGTH:
            raise text_too_long(span)
        return n.Cell(span, plain_spaces(normalise(value.encode(errors="replace").decode())))
    if isinstance(value, list | tuple) and depth < limits.BLOCK_DEPTH:
        return n.ListOf(span, tuple(_as_node(name, item, parts, depth + 1) for item in value))
    raise CompileError(
        "type-mismatch",
        span,
        f"`{name}` must be a whole number of at most {limits.NUMBER:,}, "
        "true, false, a text or a list",
    )
