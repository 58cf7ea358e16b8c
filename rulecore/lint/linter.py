"""Runs every module in `warnings/`. Each has `check(subject)`, which yields its findings."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module

from rulecore.lint import warnings
from rulecore.lint.reporter import Finding
from rulecore.lint.subject import Subject


@cache
def _checks() -> dict[str, Callable[[Subject], Iterable[Finding]]]:
    names = (module.name for module in pkgutil.iter_modules(warnings.__path__))
    return {
        name.replace("_", "-"): import_module(f"{warnings.__name__}.{name}").check for name in names
    }


def find_warnings(subject: Subject) -> None:
    for code, check in _checks().items():
        for finding in check(subject):
            subject.reporter.report(code, finding)
