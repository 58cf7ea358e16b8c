"""One module of compiled code while it is being written."""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from rulecore.compile.compiler import Compiled
    from rulecore.compile.instance import Instance

Subject = TypeVar("Subject", bound=Hashable)
# How to make an object for one number of players: a method of `Instance`, and its argument.
Global = tuple[Callable[["Instance", Any], object], Hashable]

# In nodes. Inlining stops here, so that it cannot make a large ruleset slow to start.
_ROOM_TO_INLINE = 20_000


class Unit:
    def __init__(
        self, compiled: Compiled, *, is_traced: bool = False, has_constants: bool = True
    ) -> None:
        self.compiled = compiled
        self.is_traced = is_traced
        # Whether the constants have all been worked out by the time that it is loaded.
        self.has_constants = has_constants
        self.functions: list[ast.stmt] = []
        self.globals: dict[Global, str] = {}
        # Tools listen in on a traced game's calls. And where a sum is tested only if it is stored
        # at once, inlining would add tests.
        may_inline = compiled.semantics.limits_every_sum and not is_traced
        self.room_to_inline: float = _ROOM_TO_INLINE if may_inline else 0

    def new_name(self, prefix: str) -> str:
        """Differs from every other in all the ruleset's modules, which share their globals."""
        return f"{prefix}{next(self.compiled.serial_numbers)}"

    def refer(self, make: Callable[[Instance, Subject], object], subject: Subject) -> ast.expr:
        """A global that will hold `make(instance, subject)`."""
        if (make, subject) not in self.globals:
            self.globals[make, subject] = self.new_name("c")
        return self.compiled.tree.name(self.globals[make, subject])
