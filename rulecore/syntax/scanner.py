"""Cuts text into declarations, and a declaration into tokens with its layout made explicit."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator

from rulecore import limits
from rulecore.diagnostics import CompileError, Span
from rulecore.syntax.grammar import grammar
from rulecore.syntax.tokens import Token, scan_line, too_many_tokens

Line = tuple[int, str]

_RELATION = re.compile(r"[ \t]*+(extends|requires|excludes|overrides)[ \t]++")
_JOINS_PREVIOUS = frozenset(
    ["and", "or", "where", "otherwise", "then", "as", "by", "when", "with", "+", "-"]
)
_JOINS_A_RULE = frozenset(["before", "after", "forbids"])
_JOINS_NEXT = frozenset(["=", ",", "and", "or", "+"])
_FOLLOWS_A_NAME = frozenset(["=", ":", "+=", "-=", "."])
_PROSE_WORDS = frozenset(["text", "log", "says"])
_CLOSERS = {"(": ")", "[": "]"}


def split_declarations(text: str) -> Iterator[list[Line]]:
    """Groups the lines that say something; a group starts at each line on the left margin."""
    lines = [
        (number, line, len(line) - len(content))
        for number, line in enumerate(text.split("\n"), 1)
        if (content := line.lstrip()) and content[0] != "#"
    ]
    margin = min((indent for _, _, indent in lines), default=0)
    group: list[Line] = []
    for number, line, indent in lines:
        if indent == margin and group and line[indent] not in ")]":
            yield group
            group = []
        group.append((number, line))
    if group:
        yield group


def scan_declaration(file: str, lines: list[Line], unjoined: Container[int] = ()) -> list[Token]:
    """Each logical line ends with an NL token whose span is the whole line.

    The lines numbered in `unjoined` start a logical line, whatever their first word.
    """
    tokens: list[Token] = []
    indents: list[str] = []
    for indent, line in _logical_lines(file, lines, unjoined):
        if not indents:
            indents.append(indent)
        elif indent != indents[-1]:
            tokens += _layout(indents, indent, line[0].span)
        tokens += line
        tokens.append(Token("NL", "", line[0].span.to(line[-1].span)))
    return tokens + [Token("_DEDENT", "", tokens[-1].span)] * (len(indents) - 1)


def _logical_lines(
    file: str, lines: list[Line], unjoined: Container[int]
) -> Iterator[tuple[str, list[Token]]]:
    current: list[Token] = []
    current_indent = ""
    brackets: list[Token] = []
    count = 0
    for number, text in lines:
        indent = text[: len(text) - len(text.lstrip(" \t"))]
        tokens = (not current and _relation(file, number, text)) or scan_line(file, number, text)
        if (count := count + len(tokens)) > limits.TOKENS:
            raise too_many_tokens(tokens[-1].span)
        deeper = len(indent) > len(current_indent) and number not in unjoined
        if current and (brackets or (deeper and _continues(current, tokens))):
            is_prose = current[-1].type == "TEXT" and current[0].value in _PROSE_WORDS
            if tokens[0].type == "TEXT" and (is_prose or current[-1].type == "MORE_TEXT"):
                tokens[0].type = "MORE_TEXT"
            current += tokens
        else:
            if current:
                yield current_indent, current
            current, current_indent = tokens, indent
        if brackets or "(" in text or "[" in text:
            _follow_brackets(brackets, tokens)
    if brackets:
        raise _never_closed(brackets[-1])
    yield current_indent, current


def _follow_brackets(brackets: list[Token], tokens: list[Token]) -> None:
    for token in tokens:
        if token.value in _CLOSERS:
            brackets.append(token)
        elif brackets and token.value in (")", "]"):
            opener = brackets.pop()
            if token.value != _CLOSERS[opener.value]:
                raise _never_closed(opener)


def _never_closed(opener: Token) -> CompileError:
    return CompileError(
        "syntax",
        opener.span,
        f"this `{opener.value}` is never closed",
        f"add the matching `{_CLOSERS[opener.value]}`, and indent any lines between the two",
    )


def _continues(line: list[Token], following: list[Token]) -> bool:
    first = following[0]
    is_name = first.type == "NAME" and len(following) > 1 and following[1].value in _FOLLOWS_A_NAME
    joins_a_rule = line[0].value in ("rule", "replace") and first.value in _JOINS_A_RULE
    return (
        line[-1].value in _JOINS_NEXT
        or first.type == "TEXT"
        or ((joins_a_rule or first.value in _JOINS_PREVIOUS) and not is_name)
    )


def doubtful_join(tokens: list[Token], index: int) -> int | None:
    """The nearest line up to this token that was joined on for a word that may be a name.

    `when(x)` continues a rule's first line, but under `effect` it calls a procedure called `when`.
    """
    for place in range(min(index, len(tokens) - 2), 0, -1):
        before, word, after = tokens[place - 1 : place + 2]
        if before.type == "NL" and word.type not in ("_INDENT", "_DEDENT"):
            break
        is_joined = word.span.line > before.span.line and before.type not in ("_INDENT", "_DEDENT")
        is_call = after.value in ("(", "[") and after.span.column == word.span.end_column
        may_be_name = is_call or after.value == "picks" or after.span.line != word.span.line
        if is_joined and word.type == "NAME" and (may_be_name or after.type == "NL"):
            return word.span.line
    return None


def _relation(file: str, number: int, text: str) -> list[Token] | None:
    """A line like `extends danger-game`, where `-` is part of the name."""
    keyword = _RELATION.match(text)
    name = keyword and grammar().patterns["REFERENCE"].match(text, keyword.end())
    if not (keyword and name):
        return None
    quotes = name[0].startswith('"')
    places = {"NAME": keyword.span(1), "REFERENCE": (name.start() + quotes, name.end() - quotes)}
    tokens = [
        Token(kind, text[start:end], Span(file, number, start + 1, number, end + 1))
        for kind, (start, end) in places.items()
    ]
    return tokens + scan_line(file, number, text[name.end() :], name.end())


def _layout(indents: list[str], indent: str, span: Span) -> list[Token]:
    if len(set(indent + indents[-1])) > 1:
        raise CompileError(
            "indentation",
            span,
            "tabs and spaces are mixed in the indentation here",
            "indent with only spaces or only tabs",
        )
    if len(indent) > len(indents[-1]):
        indents.append(indent)
        if len(indents) > limits.BLOCK_DEPTH + 1:
            raise CompileError(
                "limit",
                span,
                f"blocks are nested more than {limits.BLOCK_DEPTH} deep",
                "move the inner part into a procedure",
            )
        return [Token("_INDENT", "", span)]
    if indent not in indents:
        raise CompileError(
            "indentation",
            span,
            "this line does not line up with any line above it",
            "indent it exactly as far as the line that it should follow",
        )
    closed = len(indents) - 1 - indents.index(indent)
    del indents[-closed:]
    return [Token("_DEDENT", "", span)] * closed
