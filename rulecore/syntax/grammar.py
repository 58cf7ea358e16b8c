"""Loads the grammar's parse tables, from the user's cache when they are there."""

from __future__ import annotations

import os
import sys
import zlib
from functools import cache
from pathlib import Path

from lark import Lark
from lark.lexer import PatternStr

from rulecore.resources import bundled_folder
from rulecore.syntax.builder import Builder


@cache
def lark_parser() -> Lark:
    grammar = (bundled_folder("grammar") / "rules.lark").read_text(encoding="utf-8")
    return Lark(
        grammar,
        parser="lalr",
        lexer="basic",
        start=["start", "hole"],
        transformer=Builder(),
        cache=_cache_file(grammar),
    )


@cache
def terminals() -> dict[str, str]:
    """The grammar's keywords and punctuation, each with Lark's name for it."""
    return {
        terminal.pattern.value: terminal.name
        for terminal in lark_parser().terminals
        if isinstance(terminal.pattern, PatternStr)
    }


def _cache_file(grammar: str) -> str | bool:
    # Lark's own default is the shared temporary folder, where anyone could plant a pickle.
    try:
        home = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
        folder = (Path(home) if home else Path.home() / ".cache") / "rulecore"
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, RuntimeError):
        return False
    if not os.access(folder, os.W_OK):
        return False
    version = f"{sys.version_info.major}.{sys.version_info.minor}"
    return str(folder / f"grammar-{zlib.crc32(grammar.encode()):08x}-py{version}")
