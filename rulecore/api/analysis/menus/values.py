"""Turns what a person types or picks into source, and a constant into what they are shown."""

from __future__ import annotations

import re
from collections.abc import Collection
from contextlib import suppress
from functools import cache

from rulecore import kinds as k
from rulecore import limits
from rulecore.api.analysis.menus.own_rules import Reading, Values
from rulecore.api.analysis.menus.shapes import Control, Looks
from rulecore.api.analysis.menus.source import INDENT
from rulecore.api.analysis.value_formatting import by_players
from rulecore.diagnostics import BUILT_IN, CompileError
from rulecore.errors import UsageError
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.ir.signatures import Operation
from rulecore.ir.types import Type
from rulecore.link.tables.cell_values import ColumnReader
from rulecore.syntax import nodes as n
from rulecore.syntax.decoding import normalise
from rulecore.syntax.grammar import grammar

WIDTH = 100
_LONGEST_NAME = 40
_NUMBER = n.TypeName(BUILT_IN, n.Name(BUILT_IN, "number"))


def entries_of(rules: Reading, wanted: Type) -> list[s.Entry]:
    return list(filter(rules.is_visible, (wanted.table or rules.ruleset.faces).entries))


def looks(rules: Reading, entry: s.Entry) -> Looks:
    name, icon, tint = (rules.look(entry, each) for each in ("name", "icon", "tint"))
    return {"id": entry.name, "name": name, "icon": icon, "tint": tint}


def control(rules: Reading, wanted: Type) -> Control:
    present, is_optional = wanted.present, wanted.kind is k.OPTIONAL
    if present.kind in (k.ENTRY, k.FACE):
        choices = [looks(rules, each) for each in entries_of(rules, present)]
        return {"kind": "choice", "is_optional": is_optional, "choices": choices}
    if present.kind is k.LIST and present.item.kind in (k.NUMBER, k.TEXT, k.ENTRY, k.FACE):
        return {"kind": "list", "is_optional": is_optional, "item": control(rules, present.item)}
    if present.kind is k.NUMBER:
        return {"kind": "number", "is_optional": is_optional}
    if present.kind is k.TEXT:
        return {"kind": "text", "is_optional": is_optional}
    return {"kind": "bool" if present.kind is k.BOOL else "fixed", "is_optional": is_optional}


def in_words(values: Values) -> str:
    texts = {count: each.text(kind, value) for count, (each, kind, value) in values.items()}
    return by_players(texts).replace("\n", " ")


def varies(values: Values) -> bool:
    return len({repr(value) for _, _, value in values.values()}) > 1


def as_source(entered: Control, value: object, holes: Collection[str] = ()) -> str:
    if entered["is_optional"] and value in (None, ""):
        return "none"
    match entered["kind"], value:
        case "number", int() | str():
            return f"{number(value):_}"
        case "text", str():
            return text(str(value), holes)
        case "bool", bool():
            return str(value).lower()
        case "choice", str() if any(each["id"] == value for each in entered["choices"]):
            return str(value)
        case "list", list(items):
            return f"[{', '.join(as_source(entered['item'], item) for item in items)}]"
        case "fixed", _:
            raise UsageError("This can be changed only in the text.")
    raise UsageError("That is not one of the choices here.")


def number(typed: object) -> int:
    """Reads a number as a table's cell is read, so 80,000 and 80.000 are the same."""
    words = str(typed).strip()
    if not words:
        raise UsageError("This needs a number.")
    with suppress(CompileError):
        found = ColumnReader(_NUMBER, {}).read(words, BUILT_IN)
        if isinstance(found, n.Literal) and found.value is not None:
            return int(found.value)
    if words.isdecimal() and words.isascii():
        raise UsageError(f"Numbers go up to {limits.NUMBER:,}.")
    raise UsageError(f"“{words[:40]}” is not a whole number. Type digits only, like 5 or 80,000.")


def one_line(typed: str) -> str:
    """A text of the language has no line breaks or control characters."""
    if len(typed) > limits.TEXT_LENGTH:
        raise UsageError(f"A text holds up to {limits.TEXT_LENGTH:,} characters.")
    words = " ".join(normalise(typed.encode(errors="replace").decode()).splitlines())
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", words)


def text(typed: str, holes: Collection[str] = ()) -> str:
    """Everything typed is plain text, except an exact copy of one of the `holes`."""
    kept = "".join(f"{re.escape(each)}|" for each in sorted(holes, key=len, reverse=True))
    special = re.compile(kept + r'["{\\]')
    escaped = special.sub(lambda found: "\\" * (len(found[0]) == 1) + found[0], one_line(typed))
    return f'"{escaped}"'


def wrapped(source: str, start: int) -> str:
    """Carries a long text on to further lines, at spaces outside its holes."""
    if not source.startswith('"'):
        return source
    lines, room = [""], WIDTH - start - 2
    for word in re.findall(r"(?:\\.|\{[^{}]*\}|[^ ])+ *| +", source[1:-1]):
        if lines[-1].strip() and len(lines[-1] + word.rstrip()) > room:
            lines[-1:], room = [lines[-1].removesuffix(" "), ""], WIDTH - 2 * len(INDENT) - 2
        lines[-1] += word
    return f"\n{INDENT}".join(f'"{line}"' for line in lines)


def field_line(field: str, source: str) -> str:
    if field == "text" and source.startswith('"'):
        return f"text {wrapped(source, len('  text '))}"
    return f"{field} = {source}"


@cache
def _language_words() -> frozenset[str]:
    built_in = (each.name for each in vars(ops).values() if isinstance(each, Operation))
    return frozenset([*grammar().terminals, *built_in, "me", "pass", "previous", *k.Kind])


def new_name(rules: Reading, words: str, fallback: str, taken: Collection[str] = ()) -> str:
    """A name for those words that nothing in the ruleset or the language has."""
    plain = re.sub("['’]", "", normalise(words).lower())
    name = "_".join(re.findall(r"[^\W_]+", plain))
    if len(name) > _LONGEST_NAME:
        name = name[:_LONGEST_NAME].rpartition("_")[0]
    if not name[:1].isalpha():
        name = f"{fallback.strip('_')[:_LONGEST_NAME]}_{name}".rstrip("_")
    used = {key.name for key in (*rules.linked.definitions, *rules.linked.removed)}
    used.update(_language_words(), taken)
    candidates = (f"{name}_{count}" if count > 1 else name for count in range(1, len(used) + 2))
    return next(each for each in candidates if each not in used)
