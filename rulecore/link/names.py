"""Which declaration a name means, given the file that it is written in.

Types and values have separate names. An author's name hides one from the standard library, and a
name that starts with `_` belongs to its own layer. Each declaration is filed under a key that
carries these distinctions.
"""

from __future__ import annotations

from collections.abc import Container, Sequence
from typing import NamedTuple

from rulecore.link.layers import Layer
from rulecore.syntax import nodes as n


class Key(NamedTuple):
    name: str
    is_type: bool
    home: Layer | None


class Names:
    def __init__(self, layers: Sequence[Layer]) -> None:
        self._standard = layers[0]
        self.layer_of = {file: layer for layer in layers for file in layer.files}

    def key(self, name: n.Name, *, is_type: bool = False) -> Key:
        """The key under which a declaration of this name is filed."""
        layer = self.layer_of.get(name.span.file)
        is_local = name.text.startswith("_") or layer is self._standard
        return Key(name.text, is_type, layer if is_local else None)

    def key_of(self, definition: n.Definition) -> Key:
        is_type = isinstance(definition, n.Composite) and definition.word == "type"
        return self.key(definition.name, is_type=is_type)

    def find(self, name: n.Name, among: Container[Key], *, is_type: bool = False) -> Key | None:
        key = self.key(name, is_type=is_type)
        if key in among:
            return key
        key = Key(name.text, is_type, self._standard)
        return key if key in among and not name.text.startswith("_") else None

    def is_visible(self, key: Key, file: str) -> bool:
        return not key.name.startswith("_") or key.home is self.layer_of.get(file)
