"""The terminal itself, or the pipes that stand in for one, and the signals that end a session."""

from __future__ import annotations

import io
import os
import select
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from rich.console import Console
from rich.text import Text

from rulecore.api.languages import ORIGINAL, Language
from rulecore.frontends.terminal.screen import UNLIMITED
from rulecore.frontends.terminal.styled_text import Lines, TextStyler

_NARROWEST, _WIDEST, _SHORTEST = 30, 120, 8
_LONGEST_LINE = 500
_SIGNAL_CHECK_SECONDS = 0.25
_ENDING_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP")


class Device:
    """A terminal is redrawn in place. Anything else gets a transcript, one table after another."""

    def __init__(self, console: Console | None = None, language: Language = ORIGINAL) -> None:
        self._console = console or Console(markup=False, emoji=False, highlight=False)
        self._has_keyboard = sys.stdin is not None and sys.stdin.isatty()
        self._is_redrawn = False
        # The Linux console speaks UTF-8 but has no emoji to draw.
        has_emoji = os.environ.get("TERM") not in ("linux", "dumb")
        self.styler = TextStyler(
            self._console, language, has_emoji=has_emoji and not self._console.legacy_windows
        )
        if isinstance(sys.stdin, io.TextIOWrapper):
            with suppress(io.UnsupportedOperation):
                sys.stdin.reconfigure(errors="replace")

    @property
    def is_redrawn(self) -> bool:
        return self._is_redrawn

    @property
    def width(self) -> int:
        return min(max(self._console.width, _NARROWEST), _WIDEST)

    @property
    def height(self) -> int:
        """The lines that there are above the one for typing on."""
        return max(self._console.height, _SHORTEST) - 1 if self._is_redrawn else UNLIMITED

    @contextmanager
    def taken_over(self) -> Iterator[None]:
        """Uses the alternate screen, which has no scrollback in which to find another's hand."""
        console = self._console
        if self._has_keyboard and console.file.isatty() and not console.is_dumb_terminal:
            self._is_redrawn = console.set_alt_screen(True)
        try:
            yield
        finally:
            if self._is_redrawn:
                self._is_redrawn = False
                with suppress(OSError):
                    console.clear()
                    console.set_alt_screen(False)

    def show(self, lines: Lines) -> None:
        with self._console:
            if self._is_redrawn:
                self._console.clear()
            self.write(lines)

    def write(self, lines: Lines) -> None:
        for line in lines:
            line.rstrip()
        if lines:
            self._console.print(Text("\n").join(lines), soft_wrap=True)

    def hide_what_was_shown(self) -> None:
        if self._has_keyboard and not self._is_redrawn:
            self.write([Text()] * self._console.height)

    def ask(self, prompt: Text) -> str:
        """Raises EOFError when there is no more to read."""
        self._console.print(self.styler.clip(prompt, self.width - 6), end="", soft_wrap=True)
        line = ""
        try:
            self._wait_for_keyboard()
            line = sys.stdin.readline() if sys.stdin else ""
        except (OSError, ValueError):
            raise EOFError from None
        finally:
            if not (self._has_keyboard and line.endswith("\n")):
                self.write([self.styler(line.strip())])
        if not line:
            raise EOFError
        return line.strip()[:_LONGEST_LINE]

    def _wait_for_keyboard(self) -> None:
        """A signal that comes just before a blocking read would not be handled until Enter."""
        if self._has_keyboard and sys.platform != "win32":
            with suppress(OSError, ValueError):
                while not select.select([sys.stdin], [], [], _SIGNAL_CHECK_SECONDS)[0]:
                    pass


@contextmanager
def signals_as_interrupts() -> Iterator[None]:
    """Closing the window or `kill` acts as Ctrl-C does. Later ones wait for the game's save."""
    numbers = [getattr(signal, name) for name in _ENDING_SIGNALS if hasattr(signal, name)]
    if threading.current_thread() is not threading.main_thread():
        numbers = []
    numbers = [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]

    def interrupt(*_: object) -> None:
        for number in numbers:
            signal.signal(number, signal.SIG_IGN)
        raise KeyboardInterrupt

    earlier = {number: signal.signal(number, interrupt) for number in numbers}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
