"""Reads the indented lines of a declaration, and its titles and labels."""

from __future__ import annotations

from collections.abc import Collection

from rulecore.check.context import ClauseMap, Context
from rulecore.syntax import nodes as n
from rulecore.wording import quoted, with_article

_ANNOUNCING = ("window", "says", "stop", "ordered by")
_TIMING = ("answers", "anytime", "stop at", "playable")
_PLAY_CLAUSES = ("=", *_TIMING, "target", "cost", "effect", *_ANNOUNCING)
_NEEDS_NO_EQUALS = ("answers", "window", "says", "playable", "effect")
# By sort of declaration. `=` gives a field its value, and `:` declares a field.
ALLOWED_CLAUSES = {
    "type": (":", "="),
    "entry": ("=", "effect"),
    "deck": (":", "=", "cost", *_ANNOUNCING),
    "card": (*_PLAY_CLAUSES, "while in"),
    "action": _PLAY_CLAUSES,
    "zone": ("=", "seen by", "playable", "sorted"),
    "event": (":", "=", "effect", *_ANNOUNCING),
    "action on a card": (*_PLAY_CLAUSES, "while in"),
    "state": ("seen by", "guess from", "until"),
    "display": ("seen by",),
    **dict.fromkeys(("measure", "check", "invariant"), ()),
}


def clause_map(
    context: Context, node: n.Composite | n.StateVariable | n.Readout, sort: str
) -> ClauseMap:
    clauses: ClauseMap = {}
    for clause in node.clauses:
        if clause.word not in ALLOWED_CLAUSES[sort]:
            what, hint = "a field" if clause.word == "=" else f"`{clause.word}`", None
            if clause.word == ":":
                what, hint = (
                    "a new field",
                    f"to give a field its value, write `{clause.key[1]} = ...`",
                )
            message = f"{with_article(sort)} cannot have {what}"
            context.errors.error("bad-clause", clause.span, message, hint)
        elif clause.key in clauses:
            message = f"this is already said at {clauses[clause.key].span}"
            context.errors.error("duplicate", clause.span, message, "remove one of the two")
        else:
            clauses[clause.key] = clause
    return clauses


def only_fields(context: Context, clauses: ClauseMap, known: Collection[str], owner: str) -> None:
    for clause in clauses.values():
        if clause.word == "=" and clause.name and (name := clause.name.text) not in known:
            offered, hint = known, f"it has {quoted(known)}"
            if name in _NEEDS_NO_EQUALS:
                offered, hint = (), f"`{name}` is written with no `=` after it"
            message = f"{owner} has no `{name}`"
            context.errors.add(context.symbols.unknown(clause.name, message, offered, hint))


def plain_text(context: Context, node: n.Expr | None) -> str | None:
    """A title or label, which is fixed text."""
    if node is None:
        return None
    if isinstance(node, n.Text) and not node.holes:
        return node.pieces[0]
    if isinstance(node, n.Cell):
        return node.text
    message = "this must be plain text, with no `{...}` in it"
    context.errors.error("type-mismatch", node.span, message)
    return ""


def field_text(context: Context, clauses: ClauseMap, name: str) -> str | None:
    clause = clauses.get(("=", name))
    return plain_text(context, clause.value if clause else None)
