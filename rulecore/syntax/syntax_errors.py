"""Words a syntax error for someone who has never seen the grammar."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from rulecore.diagnostics import CompileError, Span, fixing
from rulecore.spelling import nearest
from rulecore.syntax import nodes as n
from rulecore.syntax.feeding import RESERVED, ParseError, parse_declaration
from rulecore.syntax.grammar import grammar
from rulecore.syntax.hints import hint_for, line_start
from rulecore.syntax.line_hints import RULE_HINT, RULE_OPENERS, field_hint
from rulecore.syntax.tokens import Token
from rulecore.wording import in_words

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
    *("window", "players", "seen", "stop", "playable", "when", "adjust", "until"),
)

PLAYERS_HINT = 'indent `players 2 to 8` under a line `variant "Title"`, or under `game`'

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
# Habits from other languages, by the word that starts a line.
_FOREIGN_WORDS = {
    **dict.fromkeys(["elif", "elseif", "elsif"], fixing("write `else if`", "else if")),
    **dict.fromkeys(["def", "func", "fn"], "write `function` or `procedure`"),
    **dict.fromkeys(["var", "const"], "write `let` inside a block, or `state` or `setting`"),
    "import": fixing('write `include "file.rules"`', "include"),
    "print": fixing('write `log "..."`', "log"),
}
_MOST_TOKENS_TO_RETRY = 2_000


def explain(stuck: ParseError) -> tuple[CompileError, list[n.Node] | None]:
    """The mistake, and the declaration as it was meant, if one slip of a keyword explains all."""
    tokens, index = stuck.tokens, stuck.index
    if stuck.is_in_hole:
        return _unexpected(stuck), None
    first = line_start(tokens, index)
    if hint := _FOREIGN_WORDS.get(tokens[first].value) or _FOREIGN_WORDS.get(tokens[0].value):
        word = tokens[first if tokens[first].value in _FOREIGN_WORDS else 0]
        return CompileError("syntax", word.span, f"`{word.value}` is not a keyword", hint), None
    if tokens[0].value.lower() in RULE_OPENERS:
        return not_a_rule(tokens[0].value, tokens[0].span), None
    if len(tokens) <= _MOST_TOKENS_TO_RETRY:
        for place, keyword in _likely_slips(stuck):
            explains, mended = _retry(stuck, place, keyword)
            if explains:
                return not_a_keyword(tokens[place].value, tokens[place].span, keyword), mended
    if tokens[0].value not in DECLARING and (guess := nearest(tokens[0].value, LINKING)):
        return not_a_keyword(tokens[0].value, tokens[0].span, guess), None
    return _indentation(stuck) or _unexpected(stuck), None


def not_a_keyword(word: str, span: Span, keyword: str) -> CompileError:
    hint = f"did you mean `{keyword}`?"
    if keyword == word.lower():
        hint += " Keywords are written in small letters"
    return CompileError("syntax", span, f"`{word}` is not a keyword", fixing(hint, keyword))


def not_a_rule(word: str, span: Span) -> CompileError:
    return CompileError("syntax", span, f"a rule starts with `rule`, not with `{word}`", RULE_HINT)


def stray_line(line: str, span: Span, has_owner: bool) -> CompileError:
    is_prose = re.fullmatch(r"\s*(?:[\w,]+ ){4,40}\w+\.?\s*", line)
    if (is_prose or not has_owner) and (opener := re.match(r"\s*(when|if)\b", line)):
        return not_a_rule(opener[1], span)
    hints = ["indent it under the declaration above"] if has_owner else []
    if assigned := re.match(r"\s*(\w{1,100})\s*[=:]", line):
        hints.append(f"write `set {assigned[1]} = ...` to change a setting")
    if field := re.match(r"\s*(\w{1,100})\.(\w{1,100})\s*=", line):
        hints.append(field_hint(field[1], field[2]))
    if re.match(r"\s*players\s+\d", line):
        hints = [PLAYERS_HINT]
    if line.lstrip().startswith("for "):
        hints.append("put the `for` after a card or entry: `card c in pack for rank in 2 to 14`")
    return CompileError(
        "indentation",
        span,
        "this line is on the left margin, where only declarations start",
        ", or ".join(hints) or "indent it under a `procedure`, `rule` or `card`",
    )


def _likely_slips(stuck: ParseError) -> Iterator[tuple[int, str]]:
    """A misspelt keyword reads as a name, so the parser may only trip a little further on."""
    tokens, index = stuck.tokens, stuck.index
    here = [word for word, name in grammar().terminals.items() if name in stuck.acceptable]
    starts = (*INNER, "replace", "set")
    is_block = tokens[index].type == "_INDENT"
    suspects: list[tuple[int, Iterable[str]]] = [
        (index, filter(str.isalpha, here)),
        (line_start(tokens, index - is_block), starts),
        (index - 1, (*RESERVED, "every", "can", "optional", "now", "type", *DECLARING)),
        (index - 2, ("optional", "type", *DECLARING)),
        (0, DECLARING),
    ]
    for place, keywords in suspects:
        if place >= 0 and tokens[place].type == "NAME":
            guess = nearest(tokens[place].value, keywords)
            if guess and guess != tokens[place].value:
                yield place, guess


def _retry(stuck: ParseError, place: int, keyword: str) -> tuple[bool, list[n.Node] | None]:
    """Whether this keyword gets the parser past the line where it stuck, and what it then read."""
    tokens = list(stuck.tokens)
    tokens[place] = Token("NAME", keyword, tokens[place].span)
    try:
        return True, parse_declaration(tokens)[0]
    except ParseError as again:
        is_later = again.tokens is not tokens or line_start(tokens, again.index) > stuck.index
        return is_later, None
    except CompileError:
        return False, None


def _indentation(stuck: ParseError) -> CompileError | None:
    token = stuck.tokens[stuck.index]
    if token.type == "_INDENT":
        above = stuck.tokens[line_start(stuck.tokens, stuck.index - 1)]
        if above.value == "otherwise":
            return CompileError(
                "syntax", above.span, "`otherwise` starts no block", fixing("write `else`", "else")
            )
        return CompileError(
            "indentation",
            token.span,
            "this line is indented, but the line above does not start a block",
            "line it up with the line above",
        )
    if stuck.acceptable == {"_INDENT"}:
        above = next(t for t in reversed(stuck.tokens[: stuck.index + 1]) if t.type == "NL")
        return CompileError(
            "indentation",
            above.span,
            "this line needs an indented block under it",
            "indent the lines that belong to it",
        )
    return None


def _unexpected(stuck: ParseError) -> CompileError:
    token = stuck.tokens[stuck.index]
    span = token.span
    shown = token.value if len(token.value) <= 40 else f"{token.value[:37]}..."
    found = f"`{shown}`" if shown else "the end of the line"
    if token.type == "NL":
        span = span._replace(line=span.end_line, column=span.end_column)
    wanted = _wanted(stuck.acceptable)
    message = f"expected {wanted}, but found {found}" if wanted else f"did not expect {found} here"
    return CompileError("syntax", span, message, hint_for(stuck))


def _wanted(acceptable: set[str]) -> str:
    if acceptable >= _VALUE_STARTS:
        return "a statement" if "LET" in acceptable else "a value"
    if "PROCEDURE" in acceptable:
        return "a declaration, such as `setting`, `card` or `rule`"
    if "PLAYABLE" in acceptable:
        return "a field like `price = 5`, or a clause like `text` or `effect`"
    words = [word for word, name in grammar().terminals.items() if name in acceptable]
    if "+" in words:
        # After a value the tables allow whatever can follow a value anywhere, which is no help.
        return ""
    options = [f"`{word}`" for word in words]
    options += [text for name, text in _DESCRIPTIONS.items() if name in acceptable]
    return in_words(options, "or") if len(options) <= 6 else ""
