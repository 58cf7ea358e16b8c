"""Feeds tokens to the LALR parser, deciding from its state which words are keywords."""

from __future__ import annotations

import re
from collections.abc import Container
from functools import lru_cache
from typing import Any

from attrs import frozen
from lark.exceptions import UnexpectedToken

from rulecore import limits
from rulecore.diagnostics import Diagnostic, MistakeError, Span
from rulecore.syntax import nodes as n
from rulecore.syntax.complaints import unexpected
from rulecore.syntax.grammar import lark_parser, terminals
from rulecore.syntax.scanner import (
    Line,
    Token,
    hole_end,
    scan_declaration,
    scan_line,
    split_declarations,
)

RESERVED = frozenset(["and", "or", "not", "if", "else", "in", "is", "true", "false", "none"])
_MARKS_A_NAME = frozenset(["=", "+=", "-=", ".", ":"])
_NEEDS_A_WORD_NEXT = frozenset(["every", "can", "optional", "type"])
_COPIES = re.compile(r"x[0-9]{1,9}")
_ESCAPE_OR_HOLE = re.compile(r"\\.|\{")


@frozen
class ParsedFile:
    declarations: tuple[n.Node, ...]
    diagnostics: tuple[Diagnostic, ...]


@lru_cache(maxsize=256)
def parse_file(file: str, text: str) -> ParsedFile:
    declarations: list[n.Node] = []
    diagnostics = []
    for lines in split_declarations(text):
        try:
            tokens = scan_declaration(file, lines)
            parsed = _parse(tokens, "start")
            found = parsed if isinstance(parsed, list) else [parsed]
            # A tree is never deeper than its tokens are many.
            if len(tokens) > limits.TREE_DEPTH:
                _check_depth(found)
            declarations += found
        except MistakeError as mistake:
            diagnostics.append(mistake.diagnostic)
            declarations += _stand_ins(file, lines)
    return ParsedFile(tuple(declarations), tuple(diagnostics))


def _parse(tokens: list[Token], start: str) -> Any:
    state: Any = lark_parser().parse_interactive(start=start).parser_state
    table, stack, keywords = state.parse_conf.states, state.state_stack, terminals()
    index = 0
    try:
        for index, token in enumerate(tokens):
            kind = token.type
            if kind == "NAME":
                kind = _word_kind(tokens, index, table[stack[-1]])
            elif kind == "MARK":
                kind = keywords[token.value]
            elif kind == "MORE_TEXT":
                continue
            state.feed_token(Token(kind, token.value, token.span))
            if kind == "NAME":
                state.value_stack[-1] = n.Name(token.span, token.value)
            elif kind == "TEXT":
                state.value_stack[-1] = _text(tokens, index)
        index += 1
        return state.feed_token(Token("$END", "", tokens[-1].span), True)
    except UnexpectedToken:
        raise unexpected(tokens, index, set(table[stack[-1]])) from None


def _word_kind(tokens: list[Token], index: int, acceptable: Container[str]) -> str:
    token = tokens[index]
    keyword = terminals().get(token.value)
    if keyword is None:
        return "COPIES" if "COPIES" in acceptable and _COPIES.fullmatch(token.value) else "NAME"
    if token.value in RESERVED:
        return keyword
    if keyword not in acceptable:
        return "NAME"
    if "NAME" not in acceptable:
        return keyword
    following = tokens[index + 1]
    if token.value in _NEEDS_A_WORD_NEXT:
        return keyword if following.type in ("NAME", "NUMBER") or following.value == "(" else "NAME"
    is_call = following.value in ("(", "[") and following.span.column == token.span.end_column
    is_name = following.value in _MARKS_A_NAME or (is_call and token.value != "return")
    return "NAME" if is_name else keyword


def _text(tokens: list[Token], index: int) -> n.Text:
    """Splits the text at `index`, and any lines that continue it, into pieces and holes."""
    pieces: list[str] = [""]
    holes: list[n.Expr] = []
    last = index
    _split_text(tokens[index], pieces, holes)
    while tokens[last + 1].type == "MORE_TEXT":
        last += 1
        pieces[-1] += " "
        _split_text(tokens[last], pieces, holes)
    span = tokens[index].span.to(tokens[last].span)
    if sum(map(len, pieces)) > limits.TEXT_LENGTH:
        raise MistakeError("limit", span, f"a text holds up to {limits.TEXT_LENGTH:,} characters")
    return n.Text(span, tuple(pieces), tuple(holes))


def _split_text(token: Token, pieces: list[str], holes: list[n.Expr]) -> None:
    file, number, column = token.span[:3]
    # Padded so that positions in it are positions in the line.
    line = " " * column + token.value[1:-1]
    position = column
    while special := _ESCAPE_OR_HOLE.search(line, position):
        begin, end = special.span()
        pieces[-1] += line[position:begin]
        here = Span(file, number, begin + 1, number, end + 1)
        if special[0] != "{":
            if special[0][1] not in '"\\{}':
                raise MistakeError(
                    "syntax", here, f"`{special[0]}` has no meaning", "write `\\\\` for a backslash"
                )
            pieces[-1] += special[0][1]
            position = end
            continue
        closer = hole_end(line, begin)
        inside = scan_line(file, number, line, end, closer) if closer > 0 else []
        if not inside:
            raise MistakeError(
                "syntax",
                here,
                "a `{` in text needs a value and a `}` after it",
                "write `\\{` for the bracket itself",
            )
        holes.append(_parse([*inside, Token("NL", "", inside[-1].span)], "hole"))
        pieces.append("")
        position = closer + 1
    pieces[-1] += line[position:]


def _check_depth(level: list[n.Node]) -> None:
    for _ in range(limits.TREE_DEPTH):
        level = [child for node in level for child in n.children(node)]
        if not level:
            return
    raise MistakeError(
        "limit",
        level[0].span,
        f"this is nested or chained more than {limits.TREE_DEPTH} deep",
        "give a part of it a name with `let` or `function`",
    )


def _stand_ins(file: str, lines: list[Line]) -> list[n.Node]:
    number, line = lines[0]
    words = re.findall(r"[^\W\d]\w*", line)
    if words[:1] in (["set"], ["change"], ["replace"], ["remove"]):
        return []
    span = Span(file, number, 1, number, len(line) + 1)
    names = words[1:] if words[:1] == ["enum"] else words[1:2]
    return [n.Broken(span, n.Name(span, name)) for name in names]
