"""Joins a ruleset's layers and the caller's settings into one flat program."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from attrs import evolve, frozen

from rulecore import limits
from rulecore.diagnostics import MistakeError, Report, Span, did_you_mean
from rulecore.link.layers import Layer, LayerStack
from rulecore.link.merging import Edit, Merger
from rulecore.link.names import Key, Names
from rulecore.link.shelves import Shelf
from rulecore.syntax import nodes as n

SETTINGS = Span("<settings>")


@frozen
class Linked:
    layers: list[Layer]
    names: Names
    definitions: dict[Key, n.Definition]
    edits: dict[Key, list[Edit]]
    removed: dict[Key, Edit]
    scenarios: list[n.Scenario]
    player_counts: tuple[int, ...]

    @property
    def game(self) -> Layer:
        return self.layers[1]


def link(
    shelf: Shelf,
    addresses: Sequence[str],
    settings: Mapping[str, object],
    report: Report,
    *,
    scenarios: bool = False,
) -> Linked | None:
    """None when too much is missing for further checks to mean anything."""
    try:
        stack = LayerStack(shelf, report, scenarios=scenarios)
        named = stack.gather(addresses)
        if not all(layer.is_whole for layer in stack.layers):
            return None
        if stack.layers[1].header is None and report.failed:
            return None
        player_counts = _player_counts(stack.layers[1:], report)
    except MistakeError as mistake:
        report.add(mistake.diagnostic)
        return None
    names = Names(stack.layers)
    merger = Merger(names, report)
    for layer in stack.layers:
        merger.apply(layer)
    for name, value in settings.items():
        try:
            _override(merger.definitions, str(name), value)
        except MistakeError as mistake:
            report.add(mistake.diagnostic)
    tested = dict.fromkeys(named) if scenarios else {}
    found = [
        node for layer in tested for node in layer.declarations if isinstance(node, n.Scenario)
    ]
    return Linked(
        stack.layers, names, merger.definitions, merger.edits, merger.removed, found, player_counts
    )


def _override(definitions: dict[Key, n.Definition], name: str, value: object) -> None:
    key = Key(name, False, None)
    setting = definitions.get(key)
    if isinstance(setting, n.Setting):
        definitions[key] = evolve(setting, value=_as_node(name, value))
    elif not isinstance(setting, n.Broken):
        known = [key.name for key, node in definitions.items() if isinstance(node, n.Setting)]
        raise MistakeError(
            "unknown-name", SETTINGS, f"no setting is called `{name}`", did_you_mean(name, known)
        )


def _as_node(name: str, value: object, depth: int = 0) -> n.Expr:
    span = Span(f"<setting {name}>")
    if isinstance(value, int) and abs(value) <= limits.NUMBER:
        return n.Literal(span, value)
    if isinstance(value, str):
        return n.Cell(span, value)
    if isinstance(value, list | tuple) and depth < limits.BLOCK_DEPTH:
        return n.ListOf(span, tuple(_as_node(name, item, depth + 1) for item in value))
    raise MistakeError(
        "type-mismatch",
        span,
        f"`{name}` must be a whole number of at most {limits.NUMBER:,}, "
        "true, false, a text or a list",
    )


def _player_counts(layers: list[Layer], report: Report) -> tuple[int, ...]:
    """A variant's counts replace those of what it builds on, and narrow those of its peers."""
    game = layers[0]
    stated = {}
    for layer in layers:
        for clause in layer.header.clauses if layer.header else ():
            if clause.word == "players":
                stated[layer] = (_counts(clause), clause.span)
            elif clause.key != ("=", "text"):
                report.error("bad-clause", clause.span, "only `players` and `text` belong here")
        if layer.header and (layer.header.word == "variant") != layer.is_variant:
            raise MistakeError(
                "incomplete-game",
                layer.header.span,
                "a variant has an `extends` line and the title word `variant`; a game has neither",
            )
    if game not in stated:
        raise MistakeError(
            "incomplete-game",
            game.header.span if game.header else game.span,
            "this file does not say what game it is, or for how many players",
            'start a game with `game "Title"` and, indented under it, `players 2 to 4`; '
            "start a variant with `extends` and the game's name",
        )
    counts = set(range(1, limits.PLAYERS + 1))
    for layer, (allowed, span) in stated.items():
        if not any(other is not layer and layer in other.builds_on for other in stated):
            counts &= allowed
            if not counts:
                raise MistakeError(
                    "variant-conflict", span, "no number of players suits all of these variants"
                )
    return tuple(sorted(counts))


def _counts(clause: n.Clause) -> set[int]:
    match clause.value:
        case n.Operation(
            operator="to", operands=(n.Literal(value=int(low)), n.Literal(value=int(high)))
        ):
            counts = set(range(max(low, 0), min(high, limits.PLAYERS + 1) + 1))
        case n.Literal(value=int(count)):
            counts = {count}
        case n.ListOf(items=items):
            counts = {(item.value or 0) if isinstance(item, n.Literal) else 0 for item in items}
        case _:
            counts = set()
    if not counts or min(counts) < 1 or max(counts) > limits.PLAYERS:
        raise MistakeError(
            "out-of-range",
            clause.span,
            f"`players` takes plain numbers from 1 to {limits.PLAYERS}",
            "write `players 2`, `players 2 to 6` or `players [4, 6]`",
        )
    return counts
