"""Spells a command so that it can be pasted into the user's shell."""

from __future__ import annotations

import os
import re
import shlex
import sys
from pathlib import Path

_BARE_ON_WINDOWS = re.compile(r"[\w./\\:-]+")
# PowerShell takes curly quotes for straight ones.
_SPECIAL_IN_POWERSHELL = re.compile('[$`"“”„]')
_SINGLE_QUOTES = re.compile("['‘’‚‛]")


def rulecore_command(*words: str) -> str:
    """The command that this process was started by, with these arguments."""
    program = [os.environ.get("RULECORE_COMMAND", "rulecore")]
    if Path(sys.argv[0]).parts[-2:] == ("rulecore", "__main__.py"):
        program = [sys.executable, "-m", "rulecore"]
    return command_line(*program, *words)


def as_argument(path: str | Path) -> str:
    """A file's name that cannot be taken for an option."""
    return f"./{path}" if str(path).startswith("-") else str(path)


def command_line(*words: str) -> str:
    # Git Bash and Cygwin set SHELL, and cmd.exe sets PROMPT.
    if sys.platform != "win32" or os.environ.get("SHELL", "").endswith(("sh", "sh.exe")):
        return shlex.join(words)
    if "PROMPT" in os.environ:
        return " ".join(map(_for_cmd, words))
    line = " ".join(map(_for_powershell, words))
    return line if _BARE_ON_WINDOWS.fullmatch(words[0]) else f"& {line}"


def _for_cmd(word: str) -> str:
    if _BARE_ON_WINDOWS.fullmatch(word):
        return word
    # A `%` is expanded even between quotes, so it is escaped outside them. Backslashes before a
    # quote are doubled, or the program would read them as escaping it.
    pieces = (re.sub(r'(\\+)(?="|$)', r"\1\1", piece) for piece in word.split("%"))
    return "^%".join('"' + piece.replace('"', '""') + '"' for piece in pieces)


def _for_powershell(word: str) -> str:
    if _BARE_ON_WINDOWS.fullmatch(word):
        return word
    # Double quotes are used where they will do, since cmd.exe reads them too.
    if not _SPECIAL_IN_POWERSHELL.search(word):
        return f'"{word}"'
    return "'" + _SINGLE_QUOTES.sub(r"\g<0>\g<0>", word) + "'"
