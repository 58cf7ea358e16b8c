"""Words a syntax error for someone who has never seen the grammar."""

from __future__ import annotations

from rulecore.diagnostics import MistakeError, in_words, nearest
from rulecore.syntax.grammar import terminals
from rulecore.syntax.scanner import Token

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
_OPERATORS = frozenset(
    "+ - * / mod . [ ( == != < <= > >= in is not and or otherwise to step by for where".split()  # noqa: SIM905
)


def unexpected(tokens: list[Token], index: int, acceptable: set[str]) -> MistakeError:
    """The error for the token at `index`, which is none of the `acceptable` terminals."""
    token = tokens[min(index, len(tokens) - 1)]
    if token.type == "_INDENT":
        return MistakeError(
            "indentation",
            token.span,
            "this line is indented, but the line above does not start a block",
            "line it up with the line above",
        )
    if acceptable == {"_INDENT"} and index:
        return MistakeError(
            "indentation",
            tokens[index - 1].span,
            "this line needs an indented block under it",
            "indent the lines that belong to it",
        )
    if slip := _misspelt_keyword(tokens, index, acceptable):
        return slip
    span = token.span
    found = f"`{token.value}`" if token.value else "the end of the line"
    if token.type == "NL":
        span = span._replace(line=span.end_line, column=span.end_column)
    wanted = _wanted(acceptable)
    message = f"expected {wanted}, but found {found}" if wanted else f"did not expect {found} here"
    return MistakeError("syntax", span, message, _hint(token, acceptable))


def _misspelt_keyword(tokens: list[Token], index: int, acceptable: set[str]) -> MistakeError | None:
    """A misspelt keyword reads as a name, so the parser may only trip a little further on."""
    keywords = [word for word in terminals() if word.isalpha()]
    start = index = min(index, len(tokens) - 1)
    while start and tokens[start - 1].type not in ("NL", "_INDENT", "_DEDENT"):
        start -= 1
    here = [word for word in keywords if terminals()[word] in acceptable]
    for token, candidates in ((tokens[index], here), (tokens[start], keywords)):
        if token.type != "NAME" or token.value in keywords:
            continue
        if token is not tokens[index] and tokens[start + 1].value in (
            "=",
            "+=",
            "-=",
            ".",
            "(",
            ":",
        ):
            continue
        if guess := nearest(token.value, candidates):
            hint = f"did you mean `{guess}`?"
            if guess == token.value.lower():
                hint += " Keywords are written in small letters"
            return MistakeError("syntax", token.span, f"`{token.value}` is not a keyword", hint)
    return None


def _wanted(acceptable: set[str]) -> str:
    if acceptable >= _VALUE_STARTS:
        return "a statement" if "LET" in acceptable else "a value"
    words = [word for word, name in terminals().items() if name in acceptable]
    if "+" in words or "and" in words:
        words = [word for word in words if word not in _OPERATORS]
    options = [f"`{word}`" for word in words]
    options += [text for name, text in _DESCRIPTIONS.items() if name in acceptable]
    return in_words(options, "or") if len(options) <= 6 else ""


def _hint(token: Token, acceptable: set[str]) -> str | None:
    if token.value == "=":
        return "to compare two values write `==`; a single `=` stores a value"
    if token.value == "==" and "EQUAL" in acceptable:
        return "to store a value write a single `=`"
    if token.value == ":":
        return "a line that starts a block needs no colon"
    if token.value in terminals() and token.value.isalpha() and "NAME" in acceptable:
        return f"`{token.value}` is a keyword, so it cannot be a name"
    return None
