"""Cuts one line into tokens, and names the cause when a character or a number has no place."""

from __future__ import annotations

import re
import unicodedata
from functools import cache

from rulecore import limits
from rulecore.diagnostics import CompileError, Span, fixing
from rulecore.syntax.grammar import grammar

# What looks like a name, for guessing at lines that could not be scanned.
WORD = r"[^\W\d]\w*+"
GROUPED_DIGITS = re.compile(
    r"(?:[0-9]{1,3}(?:[,.'’ ][0-9]{3})++|[0-9]++(?:,0[0-9]{2})++)(?![0-9_])"
)
CURLY_QUOTES = "“”„‟«»″＂"
CURLY_HINT = 'curly quotes do not mark text; type a straight quote: "'

_HOLE_IN_A_HOLE = re.compile(r'\{(?:[^{}"]++|"[^{}"]*+")*+"[^{}"]*+\{')
_POSSESSIVE = re.compile(r"['’]s (?=\w)")
_FRACTION = re.compile(r"\.[0-9]")
_STRAY_HINTS = {
    **dict.fromkeys(CURLY_QUOTES, CURLY_HINT),
    **dict.fromkeys("‘’‚", CURLY_HINT),
    **dict.fromkeys("'`´", 'text goes between straight double quotes: "like this"'),
    **dict.fromkeys("–—−‐‑", "this is a dash; type a plain minus: -"),
    **dict.fromkeys("{}", "blocks are marked by indenting; { and } belong only inside text"),
    "!": "write `not`, or `!=` for 'is different from'",
    "&": "write `and`",
    "|": "write `or`",
    "%": "for 10% of `n` write `n * 10 / 100`, and for a remainder `mod`",
    ";": "put each statement on a line of its own",
    "×": "write `*` to multiply, or `x2` for two copies of a card",
    "÷": "write `/`",
    "≤": "write `<=`",
    "≥": "write `>=`",
    "≠": "write `!=`",
    "\\": "a line goes on to the next inside brackets, with no `\\`",
}
_new_span = tuple.__new__


class Token:
    __slots__ = ("span", "type", "value")

    def __init__(self, kind: str, value: str, span: Span) -> None:
        self.type = kind
        self.value = value
        self.span = span


@cache
def _token_pattern() -> re.Pattern[str]:
    """A number takes in any letters after it, so that `2x` is reported whole."""
    name, number, text, space, comment = (
        grammar().patterns[terminal].pattern
        for terminal in ("NAME", "NUMBER", "TEXT", "SPACE", "COMMENT")
    )
    marks = sorted((mark for mark in grammar().terminals if not mark.isalpha()), key=len)
    return re.compile(
        f"(?:{space})?+(?:(?P<NAME>{name})|(?P<MARK>{'|'.join(map(re.escape, marks[::-1]))})"
        rf"|(?P<NUMBER>(?:{number})\w*)|(?P<TEXT>{text})|(?P<END>{comment}|$)|(?P<OTHER>.))"
    )


def scan_line(file: str, number: int, text: str, offset: int = 0) -> list[Token]:
    """`offset` is how many characters of the line come before `text`."""
    tokens = []
    column, terminals = offset + 1, grammar().terminals
    for match in _token_pattern().finditer(text):
        kind = match.lastgroup or "END"
        if kind == "END":
            break
        begin, end = match.span(kind)
        span = _new_span(Span, (file, number, begin + column, number, end + column))
        if kind == "MARK":
            kind = terminals[text[begin:end]]
        elif kind == "NUMBER":
            _check_number(text, begin, end, span)
        elif kind == "OTHER":
            raise _stray(text[begin:], span)
        elif kind == "NAME" and end - begin > limits.NAME_LENGTH:
            raise name_too_long(span)
        tokens.append(Token(kind, text[begin:end], span))
        if len(tokens) > limits.TOKENS:
            raise too_many_tokens(span)
    return tokens


def name_too_long(span: Span) -> CompileError:
    return CompileError("limit", span, f"a name has up to {limits.NAME_LENGTH} letters")


def text_too_long(span: Span) -> CompileError:
    return CompileError("limit", span, f"a text holds up to {limits.TEXT_LENGTH:,} characters")


def number_too_large(span: Span) -> CompileError:
    return CompileError("limit", span, f"numbers go up to {limits.NUMBER:,}")


def too_many_tokens(span: Span) -> CompileError:
    return CompileError("limit", span, f"a ruleset has up to {limits.TOKENS:,} words and signs")


def grouped_number(written: str, span: Span) -> CompileError:
    meant = re.sub("[^0-9-]", "_", written)
    hint = f"write `{meant}`"
    if "," in written:
        hint += ", or put a space after the comma between two numbers"
    message = f"`{written}` has a thousands separator that numbers cannot have"
    return CompileError("number-format", span, message, fixing(hint, meant, old=written))


def stray_character(character: str, span: Span, code: str = "syntax") -> CompileError:
    if character.isprintable():
        message = f"`{character}` cannot be used here"
        return CompileError(code, span, message, _STRAY_HINTS.get(character))
    name = f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()
    return CompileError(code, span, f"there is an invisible character here ({name})", "delete it")


def unfilled_hole(span: Span) -> CompileError:
    message = "a `{` in text needs a value and a `}` after it"
    return CompileError("syntax", span, message, "write `\\{` for the bracket itself")


def _nested_hole(span: Span) -> CompileError:
    message = "a text inside `{...}` cannot have a `{...}` of its own"
    hint = "give the inner text a name first, with `let` or `function`, and use that name here"
    return CompileError("syntax", span, message, hint)


def _stray(rest: str, span: Span) -> CompileError:
    if possessive := _POSSESSIVE.match(rest):
        span = span._replace(end_column=span.column + possessive.end())
        hint = fixing("to say whose, write a dot, like `player.money`", ".")
        return CompileError("syntax", span, "`'s` cannot be used here", hint)
    if rest[0] != '"':
        return stray_character(rest[0], span)
    # The pattern without its closing quote matches as far as the text is sound.
    sound = re.match(grammar().patterns["TEXT"].pattern.removesuffix('"'), rest)
    if sound and rest.startswith("{", place := sound.end()):
        nested = _HOLE_IN_A_HOLE.match(rest, place)
        column = span.column + (nested.end() - 1 if nested else place)
        brace = span._replace(column=column, end_column=column + 1)
        return _nested_hole(brace) if nested else unfilled_hole(brace)
    is_curly = any(mark in rest for mark in CURLY_QUOTES)
    return CompileError(
        "syntax",
        span._replace(end_column=span.column + len(rest.rstrip())),
        "this text is never closed",
        CURLY_HINT if is_curly else 'end it with " on the same line',
    )


def _check_number(text: str, begin: int, end: int, span: Span) -> None:
    written = text[begin:end]
    if len(written) > limits.NAME_LENGTH:
        raise number_too_large(span)
    if grouped := GROUPED_DIGITS.match(text, begin, end + limits.NAME_LENGTH):
        raise grouped_number(grouped[0], span._replace(end_column=span.column + len(grouped[0])))
    if _FRACTION.match(text, end):
        hint = "multiply and then divide: `n / 2` for a half, and `n * 11 / 10` for 1.1 times"
        raise CompileError("number-format", span, "numbers are whole, with no decimal point", hint)
    if not grammar().patterns["NUMBER"].fullmatch(written):
        raise CompileError(
            "number-format",
            span,
            f"`{written}` is not a number, and a name cannot start with a digit",
            f"for copies of a card, write `x{written[:-1]}`"
            if written[-1] == "x"
            else "a number has only digits and `_`, like `15_000`",
        )
    if int(written) > limits.NUMBER:
        raise number_too_large(span)
