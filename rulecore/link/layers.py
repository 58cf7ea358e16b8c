"""Gathers a game and its variants as an ordered stack of layers, following includes and extends."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence
from pathlib import PurePosixPath

from attrs import Factory, define

from rulecore.diagnostics import MistakeError, Report, Span, did_you_mean
from rulecore.link.shelves import BUNDLED, ENTRY_FILE, Shelf, folder_of, ruleset_name
from rulecore.link.tables import TableReader
from rulecore.syntax import nodes as n
from rulecore.syntax.parser import parse_file

STANDARD_FOLDER = f"{BUNDLED}/std"


@define(eq=False)
class Layer:
    """The standard library, a game or a variant: one entry file and all that it includes."""

    name: str
    address: str
    span: Span
    declarations: list[n.Node] = Factory(list)
    files: list[str] = Factory(list)
    header: n.Header | None = None
    relations: list[n.Relation] = Factory(list)
    builds_on: list[Layer] = Factory(list)
    overrides: list[Layer] = Factory(list)
    is_variant: bool = False
    # False once a file could not be read, after which any name may be the one that is missing.
    is_whole: bool = True

    @property
    def is_standard(self) -> bool:
        return folder_of(self.address) == STANDARD_FOLDER

    def outranks(self, other: Layer) -> bool:
        return other is self or not other.is_variant or other in self.builds_on + self.overrides


class LayerStack:
    def __init__(self, shelf: Shelf, report: Report, *, scenarios: bool) -> None:
        self._shelf = shelf
        self._report = report
        self._scenarios = scenarios
        self._opening: list[str] = []
        self._included: set[str] = set()
        prelude = f"{STANDARD_FOLDER}/core.rules"
        self._standard = Layer("std", prelude, Span(shelf.shown_as(prelude)))
        self.layers = [self._standard]
        self._read(self._standard, prelude, self._standard.span)

    def gather(self, addresses: Sequence[str]) -> list[Layer]:
        """Adds the named layers, after whatever they build on, and returns those named."""
        named = [self._open(address, Span(self._shelf.shown_as(address))) for address in addresses]
        for layer in named:
            if self._scenarios and layer.address.endswith(f"/{ENTRY_FILE}"):
                for file in self._shelf.matching(folder_of(layer.address), "scenarios/*.rules"):
                    self._attempt_read(layer, file, layer.span)
        self._check_one_game()
        for layer in self.layers:
            self._apply_relations(layer)
        return named

    def _open(self, address: str, wanted_at: Span) -> Layer:
        for layer in self.layers:
            if layer.address == address:
                return layer
        self._refuse_cycle(address, wanted_at)
        layer = Layer(ruleset_name(address), address, Span(self._shelf.shown_as(address)))
        self._read(layer, address, wanted_at)
        self._opening.append(address)
        for relation in layer.relations:
            if relation.word in ("extends", "requires"):
                layer.is_variant = True
                base = self._open(self._resolve(relation.reference, layer), relation.reference.span)
                layer.builds_on += [base, *base.builds_on]
        self._opening.pop()
        self.layers.append(layer)
        return layer

    def _refuse_cycle(self, address: str, span: Span) -> None:
        if address in self._opening:
            loop = [*self._opening[self._opening.index(address) :], address]
            chain = " -> ".join(posixpath.basename(step) for step in loop)
            raise MistakeError("cycle", span, f"these files need each other in a circle: {chain}")

    def _resolve(self, reference: n.Name, origin: Layer) -> str:
        """An author's files come before bundled ones, so a new release cannot capture a name."""
        name = reference.text
        if "/" in name or name.endswith(".rules"):
            path = name if name.endswith(".rules") else f"{name}/{ENTRY_FILE}"
            return self._address(path, origin.address, origin, reference.span)
        for layer in self.layers[1:]:
            if layer.name == name:
                return layer.address
        folder = folder_of(origin.address)
        nearby = [f"{folder}/{name}.rules", f"{folder}/{name}/{ENTRY_FILE}"]
        nearby += [f"{above}/{ENTRY_FILE}" for above in PurePosixPath(origin.address).parents]
        for address in nearby:
            is_match = address != origin.address and ruleset_name(address) == name
            if is_match and self._shelf.exists(address):
                return address
        bundled = self._shelf.bundled()
        if name not in bundled:
            raise MistakeError(
                "unknown-ruleset",
                reference.span,
                f"no game or variant is called `{name}`",
                did_you_mean(name, bundled) or "`rulecore list` shows the bundled ones",
            )
        return bundled[name]

    def _address(self, path: str, includer: str, layer: Layer, span: Span) -> str:
        path = path.replace("\\", "/")
        if path.startswith("std/") and path.count("/") == 1:
            return f"{BUNDLED}/{path}"
        address = posixpath.normpath(posixpath.join(folder_of(includer), path))
        if not address.startswith(f"{folder_of(layer.address)}/"):
            raise MistakeError(
                "outside-folder",
                span,
                f"`{path}` lies outside this ruleset's folder",
                "move the file into the folder, or below it",
            )
        return address

    def _read(self, layer: Layer, address: str, wanted_at: Span) -> None:
        self._refuse_cycle(address, wanted_at)
        if address in self._included:
            return
        if folder_of(address) == STANDARD_FOLDER:
            layer = self._standard
        file = self._shelf.shown_as(address)
        parsed = parse_file(file, self._shelf.read(address, wanted_at))
        self._included.add(address)
        layer.files.append(file)
        for diagnostic in parsed.diagnostics:
            self._report.add(diagnostic)
        self._opening.append(address)
        for node in parsed.declarations:
            if isinstance(node, n.Include):
                self._include(layer, address, node)
            elif isinstance(node, n.Relation):
                layer.relations.append(node)
            elif not isinstance(node, n.Header):
                layer.declarations.append(node)
            elif layer.header:
                self._report.error("duplicate", node.span, "a ruleset has only one title line")
            else:
                layer.header = node
        self._opening.pop()

    def _attempt_read(self, layer: Layer, address: str, wanted_at: Span) -> None:
        try:
            self._read(layer, address, wanted_at)
        except MistakeError as mistake:
            self._give_up_on_file(layer, mistake)

    def _include(self, layer: Layer, includer: str, node: n.Include) -> None:
        span = node.path.span
        try:
            address = self._address("".join(node.path.pieces), includer, layer, span)
            if node.table is None:
                self._read(layer, address, span)
                return
            file = self._shelf.shown_as(address)
            reader = TableReader(file, self._shelf.read(address, span), self._report)
            layer.files.append(file)
            layer.declarations += reader.entries(node.table)
        except MistakeError as mistake:
            self._give_up_on_file(layer, mistake)

    def _give_up_on_file(self, layer: Layer, mistake: MistakeError) -> None:
        self._report.add(mistake.diagnostic)
        layer.is_whole = False

    def _check_one_game(self) -> None:
        games = [layer for layer in self.layers[1:] if not layer.is_variant]
        if len(games) < 2:
            return
        first, second = games[:2]
        for layer in self.layers:
            if second in layer.builds_on:
                raise MistakeError(
                    "variant-conflict",
                    layer.relations[0].span,
                    f"`{layer.name}` is a variant of `{second.name}`, not of `{first.name}`",
                )
        raise MistakeError(
            "variant-conflict",
            second.span,
            f"`{second.name}` is not a variant of `{first.name}`",
            f"a variant starts with the line `extends {first.name}`",
        )

    def _apply_relations(self, layer: Layer) -> None:
        for relation in layer.relations:
            if relation.word not in ("excludes", "overrides"):
                continue
            name = ruleset_name(relation.reference.text)
            others = [other for other in self.layers if other.name == name and other is not layer]
            if not others and self._scenarios:
                try:
                    self._resolve(relation.reference, layer)
                except MistakeError as mistake:
                    self._report.add(mistake.diagnostic)
            elif relation.word == "overrides":
                layer.overrides += others
            elif others:
                raise MistakeError(
                    "variant-conflict",
                    relation.span,
                    f"`{layer.name}` cannot be played together with `{name}`",
                    "leave one of them out",
                )
