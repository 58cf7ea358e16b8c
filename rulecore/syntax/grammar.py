"""Loads `grammar/rules.lark` into Lark, which builds the tree through `Builder` as it parses."""

from __future__ import annotations

import re
import zlib
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

from rulecore.resources import bundled_folder
from rulecore.syntax.builder import Builder

if TYPE_CHECKING:
    from lark import Lark


class Grammar:
    def __init__(self, parser: Lark) -> None:
        self.parser = parser
        # The keywords and punctuation, each with Lark's name for it.
        self.terminals: dict[str, str] = {}
        # The other terminals, by name.
        self.patterns: dict[str, re.Pattern[str]] = {}
        for terminal in parser.terminals:
            if terminal.pattern.type == "str":
                self.terminals[terminal.pattern.value] = terminal.name
            else:
                self.patterns[terminal.name] = re.compile(terminal.pattern.to_regexp())


@cache
def grammar() -> Grammar:
    from lark import Lark

    text = (bundled_folder("grammar") / "rules.lark").read_text(encoding="utf-8")
    parser = Lark(
        text,
        parser="lalr",
        lexer="basic",
        start=["start", "hole"],
        transformer=_Callbacks(),
        cache=_cache_file(text),
    )
    return Grammar(parser)


class _Callbacks:
    """Calls a builder's methods with a rule's children as arguments, quicker than `v_args` does."""

    def __getattr__(self, name: str) -> Callable[[Any], Any]:
        method: Callable[..., Any] = getattr(Builder(), name)
        is_terminal = name.isupper()
        return method if is_terminal else lambda children: method(*children)


def _cache_file(text: str) -> str | bool:
    """Lark's cache is a pickle, so it is kept only in a folder that is the user's alone."""
    from platformdirs import user_cache_path

    try:
        folder = user_cache_path("rulecore", appauthor=False) / "parser"
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except (OSError, RuntimeError):
        return False
    return str(folder / f"{zlib.crc32(text.encode()):08x}")
