"""Checks the title lines of a game and its variants, and works out how many can play."""

from __future__ import annotations

from rulecore import limits
from rulecore.diagnostics import CompileError, Report, Span
from rulecore.link.layers import Layer
from rulecore.syntax import nodes as n

_ANY_COUNT = frozenset(range(1, limits.PLAYERS + 1))
_HOW_TO_START = (
    'start a game with `game "Title"` and, indented under it, `players 2 to 4`; '
    "start a variant with `extends` and the game's name"
)


def player_counts_of(layers: list[Layer], report: Report) -> tuple[int, ...]:
    """A variant's counts replace those of what it builds on, and narrow those of its peers."""
    game = layers[0]
    if not (game.header or game.gaps):
        what = "is empty" if not game.declarations else "does not say what game it is"
        raise CompileError("incomplete-game", game.span, f"this file {what}", _HOW_TO_START)
    stated = {}
    for layer in layers:
        if layer.header and (clause := _check_header(layer, layer.header, report)):
            stated[layer] = _counts(clause, report), clause.span
    counts = _ANY_COUNT
    spans: list[Span] = []
    replaced = {base for layer in stated for base in (*layer.builds_on, *layer.overrides)}
    for layer, (allowed, span) in stated.items():
        if layer not in replaced:
            if not counts & allowed:
                message = f"no number of players suits both {spans[-1]} and {span}"
                report.error("variant-conflict", span, message, "leave one of the variants out")
            counts = counts & allowed or counts
            spans.append(span)
    return tuple(sorted(counts))


def _check_header(layer: Layer, header: n.Header, report: Report) -> n.Clause | None:
    """Gives its `players` clause."""
    if header.word == "variant" and not layer.is_variant:
        message, hint = "this does not say what it is a variant of", "add a line `extends ...`"
        raise CompileError("incomplete-game", header.span, message, hint)
    if header.word == "game" and layer.is_variant:
        message = "this builds on another ruleset, so it is a variant"
        report.error("incomplete-game", header.span, message, "write `variant` in place of `game`")
    found: dict[tuple[str, str], n.Clause] = {}
    texts: list[n.Expr | None] = [header.title]
    for clause in header.clauses:
        if clause.key not in (("players", ""), ("=", "text")):
            hint = "the number of players is written like `players 2 to 4`"
            report.error("bad-clause", clause.span, "only `players` and `text` belong here", hint)
        elif found.setdefault(clause.key, clause) is not clause:
            message = f"this is already said at {found[clause.key].span}"
            report.error("duplicate", clause.span, message, "remove one of the two")
        elif clause.word == "=":
            texts.append(clause.value)
    for text in texts:
        if text and (not isinstance(text, n.Text) or text.holes):
            report.error("type-mismatch", text.span, "this must be plain text, with no `{...}`")
    players = found.get(("players", ""))
    if not (players or layer.is_variant) and len(found) == len(header.clauses):
        message = "the game does not say how many can play"
        hint = "indent a line like `players 2 to 4` under this one"
        report.error("incomplete-game", header.span, message, hint)
    return players


def _counts(clause: n.Clause, report: Report) -> frozenset[int]:
    match clause.value:
        case n.Operation(operator="to", operands=(low, high)) if _number(low) and _number(high):
            counts = frozenset(range(_number(low), _number(high) + 1))
        case n.ListOf(items=items):
            counts = frozenset(map(_number, items))
        case value:
            counts = frozenset([_number(value)])
    if counts and 0 not in counts:
        return counts
    report.error(
        "out-of-range",
        clause.span,
        f"`players` takes plain numbers from 1 to {limits.PLAYERS}",
        "write `players 2`, `players 2 to 6` or `players [4, 6]`",
    )
    return _ANY_COUNT


def _number(node: n.Expr | None) -> int:
    """0 for anything but a number of players."""
    value = node.value if isinstance(node, n.Literal) else None
    return value if type(value) is int and value in _ANY_COUNT else 0
