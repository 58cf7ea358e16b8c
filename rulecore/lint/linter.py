"""Runs the modules in `warnings/`. Each has `check(subject)`, which yields its findings."""

from __future__ import annotations

import pkgutil
from functools import cache
from importlib import import_module
from types import ModuleType

from rulecore.lint import warnings
from rulecore.lint.subject import Subject


@cache
def _modules() -> dict[str, ModuleType]:
    names = (module.name for module in pkgutil.iter_modules(warnings.__path__))
    return {name.replace("_", "-"): import_module(f"{warnings.__name__}.{name}") for name in names}


def find_warnings(subject: Subject) -> None:
    """A module that sets `NEEDS_WHOLE_GAME` is left out while there are errors."""
    for code, module in _modules().items():
        if subject.assemblies or not getattr(module, "NEEDS_WHOLE_GAME", False):
            for finding in module.check(subject):
                subject.reporter.report(code, finding)
