"""The game and the variants that a ruleset is made of."""

from __future__ import annotations

from typing import NamedTuple

from rulecore.api.loading import Build
from rulecore.link.layers import is_bundled


class LayerInfo(NamedTuple):
    name: str
    file: str
    is_bundled: bool
    # Whether it was asked for, rather than brought in by `extends` or `requires`.
    is_named: bool


def layers(built: Build) -> list[LayerInfo]:
    """The game first."""
    return [
        LayerInfo(
            layer.name,
            layer.span.file,
            is_bundled(layer.address),
            layer.address in built.addresses,
        )
        for layer in built.sound().linked.layers[1:]
    ]


def has_setup(built: Build) -> bool:
    return "setup" in built.sound().ruleset.entry_points
