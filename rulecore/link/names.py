"""Which declaration a name means, given the file that it is written in.

Types and values have separate names. An author's name hides one from the standard library, and a
name that starts with `_` belongs to its own layer. Each declaration is filed under a key that
carries these distinctions. A name that a variant adds never changes what its game's files mean.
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
        # The layers that have declared each name, even if it has been removed since.
        self.authors: dict[Key, list[Layer]] = {}

    def key(self, name: n.Name, *, is_type: bool = False) -> Key:
        """The key under which a declaration of this name is filed."""
        layer = self.layer_of.get(name.span.file)
        is_local = name.text[:1] == "_" or layer is self._standard
        return Key(name.text, is_type, layer if is_local else None)

    def key_of(self, definition: n.Definition) -> Key:
        if isinstance(definition, n.Broken):
            return self.key(definition.name, is_type=definition.is_type)
        is_type = isinstance(definition, n.Composite) and definition.word == "type"
        return self.key(definition.name, is_type=is_type)

    def find(self, name: n.Name, among: Container[Key], *, is_type: bool = False) -> Key | None:
        own = self.key(name, is_type=is_type)
        if own in among and not self.is_foreign(own, name.span.file):
            return own
        standard = Key(name.text, is_type, self._standard)
        if standard in among and name.text[:1] != "_":
            return standard
        return own if own in among and self.is_visible(own, name.span.file) else None

    def is_foreign(self, key: Key, file: str) -> bool:
        """Whether the name comes only from variants that this file's author need not know of."""
        authors = self.authors[key]
        if not authors[0].is_variant:
            return False
        user = self.layer_of.get(file)
        return user is not None and not any(map(user.outranks, authors))

    def is_visible(self, key: Key, file: str) -> bool:
        user = self.layer_of.get(file)
        if key.name[:1] == "_":
            return key.home is user
        if user is self._standard:
            return key.home is user
        return user is None or user.is_variant or not self.is_foreign(key, file)

    def private_to(self, name: str) -> Layer | None:
        """The layer that has this private name, if any has."""
        keys = (Key(name, is_type, layer) for layer in self._layers() for is_type in (False, True))
        return next((key.home for key in keys if name[:1] == "_" and key in self.authors), None)

    def _layers(self) -> list[Layer]:
        return list(dict.fromkeys(self.layer_of.values()))
