"""Which declaration a name means, given the file that it is written in.

1. Types and values have separate names.
2. A name that starts with `_` belongs to its own layer.
3. An author's name hides one from the standard library.
4. A variant's name hides one from what it builds on, so that a game can gain names freely.
5. A name that a variant adds never changes what its game's files mean, or an unrelated variant's.

Each declaration is filed under a key that carries these distinctions. Its `home` is the layer that
declares it if the name is private, standard or hidden, and otherwise None.
"""

from __future__ import annotations

from collections.abc import Container, Sequence
from typing import NamedTuple

from rulecore.diagnostics import Span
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
        # The layer that a file declares its names in, which differs for a replacement table.
        self.host_of = self.layer_of | {t.file: layer for layer in layers for t in layer.tables}
        self.empty_tables = [t for layer in layers for t in layer.tables if not t.rows]
        # The layers that have declared each name, even if it has been removed since.
        self.authors: dict[Key, list[Layer]] = {}
        # By the plain key, the layers whose declarations of it a variant hides, in order.
        self.hidden: dict[Key, list[Layer]] = {}
        self._find_hidden(layers[1:])

    def _find_hidden(self, layers: Sequence[Layer]) -> None:
        """A variant that removes a name first takes its place everywhere, and hides nothing."""
        declarers: dict[Key, Layer] = {}
        for layer in layers if len(layers) > 1 else ():
            for node in layer.declarations:
                if isinstance(node, n.Remove):
                    value, of_type = (Key(node.name.text, each, None) for each in (False, True))
                    declarers.pop(value if value in declarers else of_type, None)
                elif isinstance(node, n.Definition) and not isinstance(node, n.Broken):
                    key = Key(node.name.text, _is_type(node), None)
                    earlier = declarers.setdefault(key, layer)
                    if key.name[:1] != "_" and _builds_on(layer, earlier):
                        self.hidden.setdefault(key, []).append(earlier)
                        declarers[key] = layer

    def key(self, name: n.Name, *, is_type: bool = False) -> Key:
        """The key under which a declaration of this name is filed."""
        layer, plain = self.host_of.get(name.span.file), Key(name.text, is_type, None)
        is_hidden = self.hidden and layer in self.hidden.get(plain, ())
        if is_hidden or name.text[:1] == "_" or layer is self._standard:
            return Key(name.text, is_type, layer)
        return plain

    def qualifier(self, key: Key) -> str | None:
        """For a hidden name, the ruleset's name that tells its id from the variant's."""
        is_hidden = key.home in self.hidden.get(key._replace(home=None), ())
        return key.home.name if key.home and is_hidden else None

    def hides(self, first: Span, second: Span) -> bool:
        """Whether the first place is in a variant that builds on the second's layer."""
        one, other = self.layer_of.get(first.file), self.layer_of.get(second.file)
        return bool(one and other and _builds_on(one, other))

    def prefers(self, file: str, first: Span, second: Span) -> bool:
        """Whether a file means the first of two like-named members, where one hides the other."""
        user = self.layer_of.get(file)
        if user and self.hides(first, second):
            return user.outranks(self.layer_of[first.file])
        return bool(
            user and self.hides(second, first) and not user.outranks(self.layer_of[second.file])
        )

    def key_of(self, definition: n.Definition) -> Key:
        return self.key(definition.name, is_type=_is_type(definition))

    def find(self, name: n.Name, among: Container[Key], *, is_type: bool = False) -> Key | None:
        own = self.key(name, is_type=is_type)
        if own in among and not self.is_foreign(own, name.span.file):
            return own
        for layer in reversed(self.hidden.get(own, ())):
            hidden = Key(name.text, is_type, layer)
            if hidden in among and not self.is_foreign(hidden, name.span.file):
                return hidden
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


def _is_type(definition: n.Definition) -> bool:
    if isinstance(definition, n.Broken):
        return definition.is_type
    return isinstance(definition, n.Composite) and definition.word == "type"


def _builds_on(layer: Layer, base: Layer) -> bool:
    """`overrides` is different: it puts the layer's declaration in the other's place."""
    is_above = layer.is_variant and layer is not base and layer.outranks(base)
    return is_above and base not in layer.overrides
