"""Feeds tokens to Lark's parser. Its state decides which words are keywords."""

from __future__ import annotations

import re
from collections.abc import Container
from typing import Any, NamedTuple

from rulecore import limits
from rulecore.diagnostics import CompileError, Span
from rulecore.syntax import nodes as n
from rulecore.syntax.grammar import grammar
from rulecore.syntax.tokens import Token, scan_line, text_too_long, unfilled_hole

RESERVED = frozenset(["and", "or", "not", "if", "else", "in", "is", "true", "false", "none"])
_MARKS_A_NAME = frozenset(["=", "+=", "-=", ".", ":"])
_NEEDS_A_WORD_NEXT = frozenset(["every", "can", "optional", "type"])
_ESCAPE_OR_HOLE = re.compile(r"\\.|\{[^}]*\}")


class ParseError(Exception):
    """The token at `index` is none of the `acceptable` terminals."""

    def __init__(self, tokens: list[Token], index: int, acceptable: set[str]) -> None:
        super().__init__()
        self.tokens = tokens
        self.index = index
        self.acceptable = acceptable

    @property
    def is_in_hole(self) -> bool:
        """Whether the tokens are those between a text's `{` and `}`, and no declaration."""
        return self.tokens[-1].value == "}"


def parse_declaration(tokens: list[Token]) -> tuple[list[n.Node], int]:
    """The nodes of one declaration, and how many tokens it has, those in its texts included."""
    run = _Feeder()
    parsed = run.parse(tokens, "start")
    found = parsed if isinstance(parsed, list) else [parsed]
    # A tree is never deeper than its tokens are many.
    if run.size > limits.TREE_DEPTH and _may_be_deep(tokens):
        _check_depth(found)
    return found, run.size


class _ParsedText(NamedTuple):
    """A text as the parser is given it: its lines joined, and its holes parsed already."""

    node: n.Text
    type: str = "TEXT"


class _Feeder:
    """`size` counts the tokens that it has fed."""

    def __init__(self) -> None:
        self.size = 0

    def parse(self, tokens: list[Token], start: str) -> Any:
        from lark import UnexpectedToken

        self.size += len(tokens)
        terminals, copies = grammar().terminals, grammar().patterns["COPIES"].fullmatch
        parser: Any = grammar().parser.parse_interactive(start=start)
        feed = parser.feed_token
        index = 0
        try:
            for index, token in enumerate(tokens):
                kind = token.type
                if kind == "NAME" and token.value in terminals:
                    feed(
                        Token(_word_kind(tokens, index, parser.choices()), token.value, token.span)
                    )
                elif kind == "NAME" and copies(token.value) and "COPIES" in parser.choices():
                    feed(Token("COPIES", token.value, token.span))
                elif kind == "TEXT":
                    feed(self._text(tokens, index) if "TEXT" in parser.choices() else token)
                elif kind != "MORE_TEXT":
                    feed(token)
            return feed(Token("$END", "", tokens[-1].span))
        except UnexpectedToken as error:
            raise ParseError(tokens, index, error.expected) from None

    def _text(self, tokens: list[Token], index: int) -> _ParsedText:
        """Splits the text at `index`, and any lines that continue it, into pieces and holes."""
        pieces: list[list[str]] = [[]]
        holes: list[n.Expr] = []
        last = index
        self._split_text(tokens[index], pieces, holes)
        while tokens[last + 1].type == "MORE_TEXT":
            last += 1
            pieces[-1].append(" ")
            self._split_text(tokens[last], pieces, holes)
        span, joined = tokens[index].span.to(tokens[last].span), tuple(map("".join, pieces))
        if sum(map(len, joined)) + len(holes) > limits.TEXT_LENGTH:
            raise text_too_long(span)
        return _ParsedText(n.Text(span, joined, tuple(holes)))

    def _split_text(self, token: Token, pieces: list[list[str]], holes: list[n.Expr]) -> None:
        file, number, column = token.span[:3]
        text, position = token.value[1:-1], 0
        for special in _ESCAPE_OR_HOLE.finditer(text):
            (begin, end), written = special.span(), special[0]
            pieces[-1].append(text[position:begin])
            position = end
            here = Span(file, number, column + begin + 1, number, column + end + 1)
            if written[0] == "{":
                holes.append(self._hole(written[1:-1], here))
                pieces.append([])
            elif written[1] in '"\\{}':
                pieces[-1].append(written[1])
            else:
                hint = "write `\\\\` for a backslash, or `/` in the path of a file"
                raise CompileError("syntax", here, f"`{written}` has no meaning in a text", hint)
            if len(holes) > limits.TEXT_LENGTH:
                raise text_too_long(token.span)
        pieces[-1].append(text[position:])

    def _hole(self, written: str, span: Span) -> n.Expr:
        inside = scan_line(span.file, span.line, written, span.column)
        if not inside:
            raise unfilled_hole(span)
        line = Token("NL", "}", inside[-1].span)
        hole: n.Expr = self.parse([*inside, line], "hole")
        if len(inside) > limits.TREE_DEPTH:
            _check_depth([hole])
        return hole


def _word_kind(tokens: list[Token], index: int, acceptable: Container[str]) -> str:
    """The terminal for a word that may be a keyword. Where both fit, the next token decides."""
    token = tokens[index]
    keyword = grammar().terminals[token.value]
    if token.value in RESERVED:
        return keyword
    if keyword not in acceptable:
        return "NAME"
    if "NAME" not in acceptable:
        return keyword
    following = tokens[index + 1]
    if token.value == "up":
        return keyword if following.value == "to" else "NAME"
    if token.value == "until":
        return keyword if following.type == "NAME" and not _picks(tokens, index + 1) else "NAME"
    if token.value == "optional" and following.value == "from":
        return keyword if tokens[index + 2].value == "from" else "NAME"
    if token.value in _NEEDS_A_WORD_NEXT:
        return keyword if following.type in ("NAME", "NUMBER") or following.value == "(" else "NAME"
    is_call = following.value in ("(", "[") and following.span.column == token.span.end_column
    is_name = (
        following.value in _MARKS_A_NAME
        or _picks(tokens, index + 1)
        or (is_call and token.value not in ("return", "while", "expect"))
    )
    return "NAME" if is_name else keyword


def _picks(tokens: list[Token], index: int) -> bool:
    """Whether this is the verb of `seat picks option`, and not a value called `picks`."""
    if tokens[index].value != "picks":
        return False
    option = tokens[index + 1]
    return option.type in ("NAME", "NUMBER", "TEXT") and option.value not in grammar().terminals


def _may_be_deep(tokens: list[Token]) -> bool:
    """Depth comes from the tokens of one line, from blocks, and from chains of `else if`."""
    longest = start = chained = 0
    for index, token in enumerate(tokens):
        if token.type == "NL":
            longest, start = max(longest, index - start), index
        elif token.value == "else":
            chained += 1
    return longest + chained + 2 * limits.BLOCK_DEPTH + 2 > limits.TREE_DEPTH


def _check_depth(level: list[n.Node]) -> None:
    for _ in range(limits.TREE_DEPTH):
        level = [child for node in level if type(node) is not n.Text for child in n.children(node)]
        if not level:
            return
    raise CompileError(
        "limit",
        level[0].span,
        f"this is nested or chained more than {limits.TREE_DEPTH} deep",
        "give a part of it a name with `let` or `function`",
    )
