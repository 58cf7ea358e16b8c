"""Guesses what the author was after, from the words around the place where the parser stuck."""

from __future__ import annotations

from rulecore.diagnostics import fixing
from rulecore.syntax.feeding import RESERVED, ParseError
from rulecore.syntax.line_hints import StuckLine, line_hint
from rulecore.syntax.tokens import Token

_LAYOUT = ("NL", "_INDENT", "_DEDENT")
_TAKE_A_WHEN = ("rule", "option", "answers", "anytime", "stop", "playable", "adjust", "until")
# Habits from other languages, by two tokens in a row: what to write for both, and why.
_MISSPELT_PAIRS = {
    ("=", "<"): ("<=", ""),
    ("=", ">"): (">=", ""),
    ("<", ">"): ("!=", " for 'is different from'"),
    ("==", "="): ("==", ""),
    **{("is", word): (f"== {word}", "") for word in ("none", "true", "false")},
}
# Habits from other languages that replacing the two tokens does not mend.
_FOREIGN_PAIRS = {
    ("*", "="): "write it out, like `x = x * 2`",
    ("/", "="): "write it out, like `x = x / 2`",
    ("+", "+"): "write `+= 1`",
    ("/", "/"): "a comment starts with `#`, and `/` alone divides",
    ("/", "*"): "a comment starts with `#`",
    (".", "."): "write a range like `1 to 6`",
    ("not", "none"): "write `!= none`",
}
_COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_COMPARING_WORDS = ("more", "greater", "less", "fewer", "than", "equal", "equals", "over", "under")
# The lines under these are statements, and those under any other declaration are clauses.
_HOLD_STATEMENTS = ("rule", "procedure", "function", "scenario")
# By the word that starts the line, where a part of it is missing or out of place.
_EXAMPLES = {
    "rule": 'write it like `rule interest "Title" after turn when ...`: a rule waits for an event',
    "state": 'write it like `state loans "Label" per player = 0`',
    "option": 'write it like `option yes "Yes, please"`',
    "cancel": "write `cancel event`",
    "cost": "indent what it costs under it, as the lines of an `effect` are",
}


def line_start(tokens: list[Token], index: int) -> int:
    while index and tokens[index - 1].type not in _LAYOUT:
        index -= 1
    return index


def hint_for(stuck: ParseError) -> str | None:
    tokens, index, acceptable = stuck.tokens, stuck.index, stuck.acceptable
    token, before = tokens[index], tokens[index - 1]
    after = tokens[min(index + 1, len(tokens) - 1)]
    start = line_start(tokens, index)
    opening = tokens[start]
    for first, second in ((before, token), (token, after)):
        pair = first.value, second.value
        if pair in _MISSPELT_PAIRS:
            meant, why = _MISSPELT_PAIRS[pair]
            return fixing(f"write `{meant}`{why}", meant, span=first.span.to(second.span))
        if pair in _FOREIGN_PAIRS:
            return _FOREIGN_PAIRS[pair]
    shaped = None if stuck.is_in_hole else line_hint(_stuck_line(stuck, start))
    if hint := shaped or _test_hint(tokens, index, acceptable):
        return hint
    if token.value == "==" and (opening is not token and opening.value not in ("if", "while")):
        return fixing("to store a value write a single `=`; `==` compares two values", "=")
    if token.value == "=" and index:
        return fixing("to compare two values write `==`; a single `=` stores a value", "==")
    if token.value in (":", "then", "do") and after.type == "NL":
        hint = f"a line that starts a block needs no `{token.value}` at its end"
        return fixing(hint, "", span=token.span._replace(column=before.span.end_column))
    if opening.value == "answers" and token.value in (",", "or", "and"):
        return "write one `answers` line for each event"
    if opening.value == "rule" and token.value in (",", "or", "and") and "WHEN" in acceptable:
        return "write one rule for each event; they can all call one procedure"
    if opening.value == "rule" and opening is not tokens[0]:
        if "BEFORE" in acceptable:
            return "a rule under `while in` or `until` has no name: `rule after turn`"
        return "a rule starts on the left margin, or stands under `while in` or `until`"
    if before.value == "ask" and opening is not before:
        return "an `ask` starts its own line, and what follows each answer goes under its `option`"
    if "when" in (token.value, opening.value) and opening.value not in _TAKE_A_WHEN:
        return "a `when` goes on a rule, on an `option`, or on a card's `answers` or `anytime` line"
    if token.value == "-" and before.type == "NAME" and before.span.end_column == token.span.column:
        return "a name cannot have `-` in it; use `_`"
    if token.value in ("+", "-") and "EQUAL" in acceptable and opening is not tokens[0]:
        return fixing(f"to change it, write `{token.value}=`", f"{token.value}=")
    if token.value in ("has", "owns", "contains"):
        return "to test what is in a list, write it like `car in player.items`"
    if token.value in ("then", "by") and any(each.value == "by" for each in tokens[start:index]):
        return "to break ties, go by a list: `by [p.points, p.money]`"
    if opening.value == "set":
        return "write it like `set name = 15`"
    if before.value == ":" and opening is tokens[index - 2]:
        return f"to give a field its value, write `{opening.value} = ...`"
    if token.value == "," and before.type == after.type == "NUMBER":
        return "numbers are whole, and several of them go in square brackets: `[1, 5]`"
    if token.value in RESERVED and "NAME" in acceptable and opening is not token:
        return f"`{token.value}` is a keyword, so it cannot be a name"
    if token.value == "else":
        return "an `else` lines up with its `if`, right after that block"
    if token.value in (")", "]") and not _opens(tokens[:index]):
        return "nothing opens this bracket"
    if token.value == "," and tokens[start + 1].value == "=" and not _opens(tokens[:index]):
        return "several values go in square brackets: `[blue, red]`"
    if token.value in ("x", "times") and "STAR" in acceptable and after.type != "NL":
        return fixing("to multiply, write `*`", "*")
    if before.type == "NUMBER" and token.type == "NAME" and after.value in ("", ",", ")", "and"):
        hint = "a number stands alone, with no unit after it"
        return fixing(hint, "", span=token.span._replace(column=before.span.end_column))
    is_in_test = any(each.value == "when" for each in tokens[start:index])
    is_after_value = is_in_test or ("PLUS" in acceptable and token.value != "per")
    is_second_name = start + 2 == index and token.type == "NAME" and token.value != "when"
    if opening.value in _EXAMPLES and not is_after_value and not is_second_name:
        return _EXAMPLES[opening.value]
    if token.type == "NAME" and before.type == "NAME" and "COPIES" not in acceptable:
        return "a name is one word, like `two_words`, and text goes in double quotes"
    return None


def _stuck_line(stuck: ParseError, start: int) -> StuckLine:
    tokens = stuck.tokens
    ends = (place for place in range(stuck.index, len(tokens)) if tokens[place].type in _LAYOUT)
    depth = sum((each.type == "_INDENT") - (each.type == "_DEDENT") for each in tokens[:start])
    declared = tokens[tokens[0].value == "replace"].value
    return StuckLine(
        tokens[start : next(ends, len(tokens)) + 1],
        stuck.index - start,
        stuck.acceptable,
        is_on_margin=start == 0,
        is_clause=depth == 1 and declared not in _HOLD_STATEMENTS,
    )


def _test_hint(tokens: list[Token], index: int, acceptable: set[str]) -> str | None:
    """For a comparison that is written as it would be spoken."""
    token, before = tokens[index], tokens[index - 1]
    if token.value in _COMPARING_WORDS or (before.value, token.value) == ("at", "least"):
        return "to compare numbers, write `>`, `<`, `>=`, `<=` or `==`"
    is_negated = index > 1 and (tokens[index - 2].value, before.value) == ("is", "not")
    if token.type in ("NUMBER", "TEXT") and (before.value == "is" or is_negated):
        sign, first = ("!=", tokens[index - 2]) if is_negated else ("==", before)
        return fixing(
            f"to compare with a value, write `{sign}`", sign, span=first.span.to(before.span)
        )
    earlier = tokens[line_start(tokens, index) : index]
    is_second = "AND" in acceptable and any(each.value in _COMPARISONS for each in earlier)
    if token.value in _COMPARISONS and (before.value in ("and", "or") or is_second):
        return "write two whole tests, like `x > 10 and x < 20`"
    return None


def _opens(tokens: list[Token]) -> bool:
    return sum((t.value in ("(", "[")) - (t.value in (")", "]")) for t in tokens) > 0
