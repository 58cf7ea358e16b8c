"""Words a syntax error for someone who has never seen the grammar."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from rulecore.diagnostics import MistakeError, Span, in_words, nearest
from rulecore.syntax import nodes as n
from rulecore.syntax.automaton import RESERVED, StuckError, parse_declaration
from rulecore.syntax.grammar import terminals
from rulecore.syntax.tokens import Token

LINKING = ("extends", "requires", "excludes", "overrides")
# The words that start a line on the margin, and those that start an indented one.
DECLARING = (
    *("game", "variant", "include", "table", *LINKING, "set", "change", "replace", "remove"),
    *("setting", "state", "enum", "record", "type", "deck", "card", "zone", "action", "event"),
    *("rule", "function", "procedure", "display", "measure", "check", "invariant", "scenario"),
)
INNER = (
    *("let", "if", "else", "while", "for", "return", "break", "continue", "log", "cancel", "ask"),
    *("option", "expect", "text", "says", "answers", "anytime", "target", "cost", "effect"),
    *("window", "players", "seen", "stop", "playable", "when"),
)

_DESCRIPTIONS = {
    "NAME": "a name",
    "NUMBER": "a number",
    "TEXT": "text in double quotes",
    "COPIES": "a number of copies, like `x2`",
    "REFERENCE": "the name of a game or variant",
    "NL": "the end of the line",
    "_INDENT": "an indented block",
}
_VALUE_STARTS = frozenset(["NAME", "NUMBER", "TEXT", "LPAR", "LSQB", "TRUE"])
_LAYOUT = ("NL", "_INDENT", "_DEDENT")
# Habits from other languages, by a word and by two tokens in a row.
_FOREIGN_WORDS = {
    **dict.fromkeys(["elif", "elseif", "elsif"], "write `else if`"),
    **dict.fromkeys(["def", "func", "fn"], "write `function` or `procedure`"),
    **dict.fromkeys(["var", "const"], "write `let` inside a block, or `state` or `setting`"),
    "import": 'write `include "file.rules"`',
    "print": 'write `log "..."`',
}
_FOREIGN_PAIRS = {
    ("=", "<"): "write `<=`",
    ("=", ">"): "write `>=`",
    ("<", ">"): "write `!=` for 'is different from'",
    ("==", "="): "write `==`",
    ("*", "="): "write it out, like `x = x * 2`",
    ("/", "="): "write it out, like `x = x / 2`",
    ("+", "+"): "write `+= 1`",
    ("/", "/"): "a comment starts with `#`, and `/` alone divides",
    ("/", "*"): "a comment starts with `#`",
    (".", "."): "write a range like `1 to 6`",
    **{("is", word): f"write `== {word}`" for word in ("none", "true", "false")},
    ("not", "none"): "write `!= none`",
}
_MOST_TOKENS_TO_RETRY = 2_000


def explain(stuck: StuckError) -> tuple[MistakeError, list[n.Node] | None]:
    """The mistake, and the declaration as it was meant, if one slip of a keyword explains all."""
    tokens, index = stuck.tokens, stuck.index
    first = _line_start(tokens, index)
    if hint := _FOREIGN_WORDS.get(tokens[first].value) or _FOREIGN_WORDS.get(tokens[0].value):
        word = tokens[first if tokens[first].value in _FOREIGN_WORDS else 0]
        return MistakeError("syntax", word.span, f"`{word.value}` is not a keyword", hint), None
    if len(tokens) <= _MOST_TOKENS_TO_RETRY:
        for place, keyword in _likely_slips(stuck):
            explains, mended = _retry(stuck, place, keyword)
            if explains:
                return not_a_keyword(tokens[place].value, tokens[place].span, keyword), mended
    if tokens[0].value not in DECLARING and (guess := nearest(tokens[0].value, LINKING)):
        return not_a_keyword(tokens[0].value, tokens[0].span, guess), None
    return _indentation(stuck) or _unexpected(stuck), None


def not_a_keyword(word: str, span: Span, keyword: str) -> MistakeError:
    hint = f"did you mean `{keyword}`?"
    if keyword == word.lower():
        hint += " Keywords are written in small letters"
    return MistakeError("syntax", span, f"`{word}` is not a keyword", hint)


def stray_line(line: str, span: Span, has_owner: bool) -> MistakeError:
    hints = ["indent it under the declaration above"] if has_owner else []
    if assigned := re.match(r"\s*(\w{1,100})\s*[=:]", line):
        hints.append(f"write `set {assigned[1]} = ...` to change a setting")
    if line.lstrip().startswith("for "):
        hints.append("list many alike cards or entries in a `table`; no loop can declare them")
    return MistakeError(
        "indentation",
        span,
        "this line is on the left margin, where only declarations start",
        ", or ".join(hints) or "indent it under a `procedure`, `rule` or `card`",
    )


def _line_start(tokens: list[Token], index: int) -> int:
    while index and tokens[index - 1].type not in _LAYOUT:
        index -= 1
    return index


def _likely_slips(stuck: StuckError) -> Iterator[tuple[int, str]]:
    """A misspelt keyword reads as a name, so the parser may only trip a little further on."""
    tokens, index = stuck.tokens, stuck.index
    here = [word for word, name in terminals().items() if name in stuck.acceptable]
    starts = (*INNER, "replace", "set")
    is_block = tokens[index].type == "_INDENT"
    suspects: list[tuple[int, Iterable[str]]] = [
        (index, filter(str.isalpha, here)),
        (_line_start(tokens, index - is_block), starts),
        (index - 1, (*RESERVED, "every", "can", "optional", "now", "type", *DECLARING)),
        (index - 2, ("optional", "type", *DECLARING)),
        (0, DECLARING),
    ]
    for place, keywords in suspects:
        if place >= 0 and tokens[place].type == "NAME":
            guess = nearest(tokens[place].value, keywords)
            if guess and guess != tokens[place].value:
                yield place, guess


def _retry(stuck: StuckError, place: int, keyword: str) -> tuple[bool, list[n.Node] | None]:
    """Whether this keyword gets the parser past the line where it stuck, and what it then read."""
    tokens = list(stuck.tokens)
    tokens[place] = Token("NAME", keyword, tokens[place].span)
    try:
        return True, parse_declaration(tokens)[0]
    except StuckError as again:
        is_later = again.tokens is not tokens or _line_start(tokens, again.index) > stuck.index
        return is_later, None
    except MistakeError:
        return False, None


def _indentation(stuck: StuckError) -> MistakeError | None:
    token = stuck.tokens[stuck.index]
    if token.type == "_INDENT":
        return MistakeError(
            "indentation",
            token.span,
            "this line is indented, but the line above does not start a block",
            "line it up with the line above",
        )
    if stuck.acceptable == {"_INDENT"}:
        above = next(t for t in reversed(stuck.tokens[: stuck.index + 1]) if t.type == "NL")
        return MistakeError(
            "indentation",
            above.span,
            "this line needs an indented block under it",
            "indent the lines that belong to it",
        )
    return None


def _unexpected(stuck: StuckError) -> MistakeError:
    token = stuck.tokens[stuck.index]
    span = token.span
    shown = token.value if len(token.value) <= 40 else f"{token.value[:37]}..."
    found = f"`{shown}`" if shown else "the end of the line"
    if token.type == "NL":
        span = span._replace(line=span.end_line, column=span.end_column)
    wanted = _wanted(stuck.acceptable)
    message = f"expected {wanted}, but found {found}" if wanted else f"did not expect {found} here"
    return MistakeError("syntax", span, message, _hint(stuck))


def _wanted(acceptable: set[str]) -> str:
    if acceptable >= _VALUE_STARTS:
        return "a statement" if "LET" in acceptable else "a value"
    if "PROCEDURE" in acceptable:
        return "a declaration, such as `setting`, `card` or `rule`"
    if "PLAYABLE" in acceptable:
        return "a field like `price = 5`, or a clause like `text` or `effect`"
    words = [word for word, name in terminals().items() if name in acceptable]
    if "+" in words:
        # After a value the tables allow whatever can follow a value anywhere, which is no help.
        return ""
    options = [f"`{word}`" for word in words]
    options += [text for name, text in _DESCRIPTIONS.items() if name in acceptable]
    return in_words(options, "or") if len(options) <= 6 else ""


def _hint(stuck: StuckError) -> str | None:
    tokens, index, acceptable = stuck.tokens, stuck.index, stuck.acceptable
    token, before = tokens[index], tokens[index - 1]
    after = tokens[min(index + 1, len(tokens) - 1)]
    opening = tokens[_line_start(tokens, index)]
    for pair in ((before.value, token.value), (token.value, after.value)):
        if pair in _FOREIGN_PAIRS:
            return _FOREIGN_PAIRS[pair]
    if token.value == "==" and (opening is not token and opening.value not in ("if", "while")):
        return "to store a value write a single `=`; `==` compares two values"
    if token.value == "=" and index:
        return "to compare two values write `==`; a single `=` stores a value"
    if token.value in (":", "then", "do") and after.type == "NL":
        return f"a line that starts a block needs no `{token.value}` at its end"
    if opening.value == "answers" and token.value in (",", "or", "and"):
        return "write one `answers` line for each event"
    if opening.value == "set":
        return "write it like `set name = 15`"
    if before.value == ":" and opening is tokens[index - 2]:
        return f"to give a field its value, write `{opening.value} = ...`"
    if token.value == "-" and before.type == "NAME" and before.span.end_column == token.span.column:
        return "a name cannot have `-` in it; use `_`"
    if token.value == "," and before.type == after.type == "NUMBER":
        return "numbers are whole, and several of them go in square brackets: `[1, 5]`"
    if token.value in RESERVED and "NAME" in acceptable and opening is not token:
        return f"`{token.value}` is a keyword, so it cannot be a name"
    if token.value == "else":
        return "an `else` lines up with its `if`, right after that block"
    if token.value in (")", "]") and not _opens(tokens[:index]):
        return "nothing opens this bracket"
    if token.type == "NAME" and before.type == "NAME" and "COPIES" not in acceptable:
        return "a name is one word, like `two_words`, and text goes in double quotes"
    return None


def _opens(tokens: list[Token]) -> bool:
    return sum((t.value in ("(", "[")) - (t.value in (")", "]")) for t in tokens) > 0
