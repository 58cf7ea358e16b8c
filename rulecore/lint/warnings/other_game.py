"""Variants that lie in one ruleset's folder and build on another."""

from __future__ import annotations

from collections.abc import Iterator

from rulecore.link.loaders import ruleset_name
from rulecore.lint.reporter import Finding
from rulecore.lint.subject import Subject


def check(subject: Subject) -> Iterator[Finding]:
    game = subject.linked.game
    for layer in subject.linked.layers[2:]:
        if layer.home and all(base.address != layer.home for base in layer.builds_on):
            home = ruleset_name(layer.home)
            message = (
                f"this lies among the variants of `{home}`, but builds on `{game.name}` without it"
            )
            hint = f"write `extends {home}`, or move it out of that folder"
            yield Finding(layer.relations[0].span, message, hint)
