"""Cuts text into declarations, and a declaration into tokens with its layout made explicit."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

from rulecore import limits
from rulecore.diagnostics import MistakeError, Span

Line = tuple[int, str]

_TOKEN = re.compile(
    r"""[ \t]*(?:
        (?P<NAME>[^\W\d]\w*)
      | (?P<NUMBER>[0-9]\w*)
      | (?P<MARK>[=!<>+\-]=|[=<>+\-*/.,:?()\[\]])
      | (?P<TEXT>")
      | (?P<END>\#|$)
      | (?P<OTHER>.)
    )""",
    re.VERBOSE,
)
_RELATION = re.compile(r'\s*(extends|requires|excludes|overrides)[ \t]+"?((?<=")[^"]+|[^\s"#]+)"?')
_GROUPED_DIGITS = re.compile(r"[0-9]{1,3}(?:[,.][0-9]{3})+(?![0-9])")
_JOINS_PREVIOUS = frozenset(
    ["and", "or", "where", "otherwise", "then", "as", "by", "when", "+", "-"]
)
_JOINS_A_RULE = frozenset(["before", "after", "forbids"])
_JOINS_NEXT = frozenset(["=", ",", "and", "or", "+"])
_PROSE_WORDS = frozenset(["text", "log", "says"])
_CLOSERS = {"(": ")", "[": "]"}
_STRAY_HINTS = {
    **dict.fromkeys("“”„‟«»", 'curly quotes do not mark text; type a straight quote: "'),
    **dict.fromkeys("'‘’‚`", 'text goes between straight double quotes: "like this"'),
    **dict.fromkeys("–—−", "type a plain minus: -"),
    **dict.fromkeys("{}", "blocks are marked by indenting; { and } belong only inside text"),
    "!": "write `not`, or `!=` for 'is different from'",
    "&": "write `and`",
    "|": "write `or`",
    "%": "write `mod` for a remainder",
    ";": "put each statement on a line of its own",
}


class Token:
    __slots__ = ("span", "type", "value")

    def __init__(self, kind: str, value: str, span: Span) -> None:
        self.type = kind
        self.value = value
        self.span = span


def split_declarations(text: str) -> Iterator[list[Line]]:
    """Groups the lines that say something; a group starts at each line on the left margin."""
    margin: int | None = None
    group: list[Line] = []
    for number, line in enumerate(text.split("\n"), 1):
        content = line.lstrip()
        if not content or content[0] == "#":
            continue
        indent = len(line) - len(content)
        if margin is None:
            margin = indent
        if indent <= margin and group and content[0] not in ")]":
            yield group
            group = []
        group.append((number, line))
    if group:
        yield group


def scan_declaration(file: str, lines: list[Line]) -> list[Token]:
    """Each logical line ends with an NL token whose span is the whole line."""
    tokens: list[Token] = []
    indents: list[str] = []
    for indent, line in _logical_lines(file, lines):
        tokens += _layout(indents, indent, line[0].span)
        tokens += line
        tokens.append(Token("NL", "", line[0].span.to(line[-1].span)))
    return tokens + [Token("_DEDENT", "", tokens[-1].span)] * (len(indents) - 1)


def _logical_lines(file: str, lines: list[Line]) -> Iterator[tuple[str, list[Token]]]:
    current: list[Token] = []
    current_indent = ""
    brackets: list[Token] = []
    for number, text in lines:
        indent = text[: len(text) - len(text.lstrip(" \t"))]
        if not current and (relation := _RELATION.match(text)):
            tokens = _relation(file, number, relation) + scan_line(
                file, number, text, relation.end()
            )
        else:
            tokens = scan_line(file, number, text)
        deeper = len(indent) > len(current_indent)
        if current and (brackets or (deeper and _continues(current, tokens))):
            if (
                current[-1].type == tokens[0].type == "TEXT" and current[0].value in _PROSE_WORDS
            ) or (current[-1].type == "MORE_TEXT" and tokens[0].type == "TEXT"):
                tokens[0].type = "MORE_TEXT"
            current += tokens
        else:
            if current:
                yield current_indent, current
            current, current_indent = tokens, indent
        for token in tokens:
            if token.value in _CLOSERS:
                brackets.append(token)
            elif brackets and token.value == _CLOSERS[brackets[-1].value]:
                brackets.pop()
    if brackets:
        opener = brackets[-1]
        raise MistakeError(
            "syntax",
            opener.span,
            f"this `{opener.value}` is never closed",
            f"add the matching `{_CLOSERS[opener.value]}`",
        )
    yield current_indent, current


def _continues(line: list[Token], following: list[Token]) -> bool:
    first = following[0]
    is_assignment = len(following) > 1 and following[1].value in ("=", ":")
    return (
        line[-1].value in _JOINS_NEXT
        or first.type == "TEXT"
        or (line[0].value in ("rule", "replace") and first.value in _JOINS_A_RULE)
        or (first.value in _JOINS_PREVIOUS and not is_assignment)
    )


def _relation(file: str, number: int, match: re.Match[str]) -> list[Token]:
    return [
        Token(kind, match[group], Span(file, number, start + 1, number, end + 1))
        for kind, group in (("NAME", 1), ("REFERENCE", 2))
        for start, end in [match.span(group)]
    ]


def _layout(indents: list[str], indent: str, span: Span) -> list[Token]:
    if not indents:
        indents.append(indent)
    if indent == indents[-1]:
        return []
    if indent.startswith(indents[-1]):
        indents.append(indent)
        if len(indents) > limits.BLOCK_DEPTH + 1:
            raise MistakeError(
                "limit",
                span,
                f"blocks are nested more than {limits.BLOCK_DEPTH} deep",
                "move the inner part into a procedure",
            )
        return [Token("_INDENT", "", span)]
    if indent not in indents:
        if len(set(indent + indents[-1])) > 1:
            raise MistakeError(
                "indentation",
                span,
                "tabs and spaces are mixed in the indentation here",
                "indent with only spaces or only tabs",
            )
        raise MistakeError(
            "indentation",
            span,
            "this line does not line up with any line above it",
            "indent it exactly as far as the line that it should follow",
        )
    closed = len(indents) - 1 - indents.index(indent)
    del indents[-closed:]
    return [Token("_DEDENT", "", span)] * closed


def scan_line(file: str, number: int, text: str, start: int = 0, stop: int = -1) -> list[Token]:
    tokens = []
    stop = len(text) if stop < 0 else stop
    while match := _TOKEN.match(text, start, stop):
        kind = match.lastgroup or "END"
        if kind == "END":
            break
        begin, start = match.span(kind)
        if kind == "TEXT":
            start = _text_end(file, number, text, begin)
        span = Span(file, number, begin + 1, number, start + 1)
        if kind == "NUMBER":
            _check_number(text, begin, span)
        elif kind == "OTHER":
            character = text[begin]
            raise MistakeError(
                "syntax",
                span,
                f"{_character_name(character)} cannot be used here",
                _STRAY_HINTS.get(character),
            )
        tokens.append(Token(kind, text[begin:start], span))
    return tokens


def _character_name(character: str) -> str:
    if character.isprintable():
        return f"`{character}`"
    return f"the invisible character {unicodedata.name(character, f'U+{ord(character):04X}')}"


def _check_number(text: str, begin: int, span: Span) -> None:
    written = text[begin : span.end_column - 1]
    if grouped := _GROUPED_DIGITS.match(text, begin):
        raise MistakeError(
            "number-format",
            span._replace(end_column=grouped.end() + 1),
            f"`{grouped[0]}` has a separator that numbers cannot have",
            f"write `{re.sub('[,.]', '_', grouped[0])}`"
            + (", or put a space after the comma between two numbers" if "," in grouped[0] else ""),
        )
    if re.match(r"\.[0-9]", text[span.end_column - 1 : span.end_column + 1]):
        raise MistakeError(
            "number-format", span, "numbers are whole", "for a half of `n`, write `n / 2`"
        )
    if not re.fullmatch(r"[0-9]+(_[0-9]+)*", written):
        raise MistakeError(
            "number-format",
            span,
            f"`{written}` is not a number, and a name cannot start with a digit",
        )
    digits = written.replace("_", "")
    if len(digits) > 100 or int(digits) > limits.NUMBER:
        raise MistakeError("limit", span, f"numbers go up to {limits.NUMBER:,}")


def _text_end(file: str, number: int, line: str, begin: int) -> int:
    position = begin + 1
    while position < len(line):
        character = line[position]
        if character == '"':
            return position + 1
        if character == "{":
            position = max(position, hole_end(line, position))
        position += 2 if character == "\\" else 1
    curly = any(mark in line[begin:] for mark in "“”„")
    raise MistakeError(
        "syntax",
        Span(file, number, begin + 1, number, len(line) + 1),
        "this text is never closed",
        _STRAY_HINTS["”"] if curly else 'end it with " on the same line',
    )


def hole_end(line: str, begin: int) -> int:
    """Where the `}` of the hole that opens at `begin` is, or -1. Holes do not nest."""
    match = _HOLE.match(line, begin)
    return match.end() - 1 if match else -1


_HOLE = re.compile(r'\{(?:[^{}"]|"[^{}"]*")*\}')
