"""Gathers a game and its variants as an ordered stack of layers, following includes and extends."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from attrs import Factory, define

from rulecore import limits
from rulecore.diagnostics import CompileError, Report, Span
from rulecore.link.loaders import BUNDLED, ENTRY_FILE, SourceLoader, folder_of, ruleset_name
from rulecore.link.tables.replacing import Doubt, Table, match_replacements, place_rows
from rulecore.link.tables.sheets import read_sheets
from rulecore.link.tables.toml import parse_table
from rulecore.spelling import did_you_mean, nearest
from rulecore.syntax import nodes as n
from rulecore.syntax.decoding import SAVE_AS_CSV, plain_spaces
from rulecore.syntax.parser import ParsedFile, parse_file
from rulecore.syntax.syntax_errors import not_a_keyword
from rulecore.syntax.tokens import too_many_tokens

STANDARD_FOLDER = f"{BUNDLED}/std"
SHEET_SUFFIXES = (".csv", ".tsv")
TABLE_SUFFIXES = (".toml", *SHEET_SUFFIXES)
WORKBOOK_SUFFIXES = (".xlsx", ".xls", ".xlsm", ".ods", ".numbers")


@define(eq=False)
class Layer:
    """The standard library, a game or a variant: one entry file and all that it includes."""

    name: str
    address: str
    span: Span
    declarations: list[n.Node] = Factory(list)
    files: list[str] = Factory(list)
    # The tables whose rows it declares. A variant may have put one there in place of its own.
    tables: list[Table] = Factory(list)
    header: n.Header | None = None
    relations: list[n.Relation] = Factory(list)
    builds_on: list[Layer] = Factory(list)
    overrides: list[Layer] = Factory(list)
    is_variant: bool = False
    # The address of the ruleset in whose `variants` folder it lies.
    home: str | None = None
    # False once a file could not be read, after which any name may be the one that is missing.
    is_whole: bool = True
    # The first words of any title line, or lines that name files, that could not be read.
    gaps: list[str] = Factory(list)

    @property
    def is_standard(self) -> bool:
        return folder_of(self.address) == STANDARD_FOLDER

    def outranks(self, other: Layer) -> bool:
        return other is self or not other.is_variant or other in (*self.builds_on, *self.overrides)


class LayerStack:
    def __init__(self, loader: SourceLoader, report: Report, *, scenarios: bool) -> None:
        self._loader = loader
        self._report = report
        self._scenarios = scenarios
        self._opening: list[str] = []
        self._included: set[str] = set()
        self._tables: list[Table] = []
        # The texts of the CSV tables, which are read last.
        self._sheets: dict[Table, str] = {}
        self._tokens = 0
        self._declarations = 0
        prelude = f"{STANDARD_FOLDER}/core.rules"
        self._standard = Layer("std", prelude, Span(loader.shown_as(prelude)))
        self.layers = [self._standard]
        self._read(self._standard, prelude, self._standard.span)

    def gather(self, addresses: Sequence[str]) -> list[Layer]:
        """Adds the named layers, after whatever they build on, and returns those named."""
        named = [self._open(address, Span(self._loader.shown_as(address))) for address in addresses]
        if any(word in ("extends", "requires") for layer in self.layers for word in layer.gaps):
            return named
        for layer in named:
            if self._scenarios and layer.address.endswith(f"/{ENTRY_FILE}"):
                for file in self._loader.matching(folder_of(layer.address), "scenarios/*.rules"):
                    self._attempt_read(layer, file, layer.span)
        self._check_one_game()
        for layer in self.layers:
            self._apply_relations(layer)
            layer.overrides += {o: None for base in layer.builds_on for o in base.overrides}
        self._fill_tables()
        return named

    def _open(self, address: str, wanted_at: Span) -> Layer:
        if folder_of(address) == STANDARD_FOLDER:
            message = "this is part of the standard library, not a game or a variant"
            hint = f'a game uses it with `include "std/{posixpath.basename(address)}"`'
            raise CompileError("incomplete-game", wanted_at, message, hint)
        if address.lower().endswith(SHEET_SUFFIXES):
            hint = "name the folder or the `.rules` file that uses it"
            raise CompileError("table", wanted_at, "this is a table, not a ruleset", hint)
        for layer in self.layers:
            if layer.address == address:
                return layer
        layer = Layer(ruleset_name(address), address, Span(self._loader.shown_as(address)))
        layer.home = self._home_of(address)
        self._read(layer, address, wanted_at)
        self._opening.append(address)
        for relation in layer.relations:
            if relation.word in ("extends", "requires"):
                layer.is_variant = True
                named, span = self._resolve(relation.reference, layer), relation.reference.span
                base = self._open(self._copy_of(named, layer, span) or named, span)
                layer.builds_on = list(dict.fromkeys([*layer.builds_on, base, *base.builds_on]))
        self._opening.pop()
        self.layers.append(layer)
        if not layer.is_variant:
            self._suspect_misspelt_extends(layer)
        return layer

    def _suspect_misspelt_extends(self, layer: Layer) -> None:
        """A line like `extend base` reads as an entry of a type called `extend`."""
        if layer.header and layer.header.word == "game":
            return
        for node in layer.declarations[:10]:
            if isinstance(node, n.Composite) and node.word == "entry" and node.of:  # noqa: SIM102
                if keyword := nearest(node.of.text, ["extends"]):
                    raise not_a_keyword(node.of.text, node.of.span, keyword)

    def _refuse_cycle(self, address: str, span: Span) -> None:
        if address in self._opening:
            loop = [*self._opening[self._opening.index(address) :], address]
            chain = " -> ".join(step.partition("/")[2] for step in loop)
            message = f"these files need each other in a circle: {chain}"
            raise CompileError("cycle", span, message, "remove one of the lines that lead round")
        if len(self._opening) >= limits.FILE_DEPTH:
            message = f"files include or extend one another more than {limits.FILE_DEPTH} deep"
            raise CompileError("limit", span, message)

    def _count(self, tokens: int, declarations: Sequence[n.Node], file: str) -> None:
        self._tokens += tokens
        self._declarations += len(declarations)
        if self._tokens > limits.TOKENS:
            raise too_many_tokens(Span(file))
        if (surplus := self._declarations - limits.DECLARATIONS) > 0:
            message = f"a ruleset has up to {limits.DECLARATIONS:,} declarations"
            raise CompileError("limit", declarations[-surplus].span, message)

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
            if is_match and self._loader.exists(address):
                return address
        bundled = self._loader.bundled()
        if name not in bundled:
            beside = map(ruleset_name, self._loader.matching(folder, "*.rules"))
            known = [*(other for other in beside if other != origin.name), *bundled]
            raise CompileError(
                "unknown-ruleset",
                reference.span,
                f"no game or variant is called `{name}`",
                did_you_mean(name, known) or "`rulecore list` shows the bundled ones",
            )
        return bundled[name]

    def _copy_of(self, bundled: str, origin: Layer, span: Span) -> str | None:
        """A game with a bundled game's title, which is being played or has this variant in it."""
        own = [layer.address for layer in self.layers[1:] if not layer.is_variant]
        for address in [*own, origin.home] if is_bundled(bundled) and bundled not in own else ():
            if address and not is_bundled(address):
                title = self._game_title(address, span)
                if title and title == self._game_title(bundled, span):
                    return address
        return None

    def _game_title(self, address: str, span: Span) -> n.Text | None:
        with suppress(CompileError):
            for node in self._parse(address, span).declarations:
                if isinstance(node, n.Header) and node.word == "game":
                    return node.title
        return None

    def _home_of(self, address: str) -> str | None:
        folder, is_inside, _ = address.rpartition("/variants/")
        home = f"{folder}/{ENTRY_FILE}"
        return home if is_inside and self._loader.exists(home) else None

    def _address(self, path: str, includer: str, layer: Layer, span: Span) -> str:
        path = path.replace("\\", "/")
        if path.startswith("std/") and path.count("/") == 1:
            return f"{BUNDLED}/{path}"
        address = posixpath.normpath(posixpath.join(folder_of(includer), path))
        if not address.startswith(f"{folder_of(layer.address)}/"):
            raise CompileError(
                "outside-folder",
                span,
                f"`{path}` lies outside this ruleset's folder",
                "move the file into the folder, or below it",
            )
        return address

    def _parse(self, address: str, wanted_at: Span) -> ParsedFile:
        text = plain_spaces(self._loader.read(address, wanted_at))
        return parse_file(self._loader.shown_as(address), text)

    def _read(self, layer: Layer, address: str, wanted_at: Span) -> None:
        self._refuse_cycle(address, wanted_at)
        if address in self._included:
            return
        if folder_of(address) == STANDARD_FOLDER:
            layer = self._standard
        file, parsed = self._loader.shown_as(address), self._parse(address, wanted_at)
        self._count(parsed.size, parsed.declarations, file)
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
            elif isinstance(node, n.Gap):
                layer.gaps.append(node.word)
                layer.is_whole &= node.word not in ("include", "table")
            elif not isinstance(node, n.Header):
                layer.declarations.append(node)
            elif layer.header:
                message = f"there is already a title line at {layer.header.span}"
                hint = "to build on another game, write `extends` rather than `include`"
                self._report.error("duplicate", node.span, message, hint)
            else:
                layer.header = node
        self._opening.pop()

    def _attempt_read(self, layer: Layer, address: str, wanted_at: Span) -> None:
        try:
            self._read(layer, address, wanted_at)
        except CompileError as error:
            self._give_up_on_file(layer, error)

    def _include(self, layer: Layer, includer: str, node: n.Include) -> None:
        span = node.path.span
        try:
            address = self._address(_path_of(node), includer, layer, span)
            if node.table is None:
                self._read(layer, address, span)
                return
            file = self._loader.shown_as(address)
            text = self._loader.read(address, span)
            layer.files.append(file)
            table = Table(node, node.table, file, layer)
            if PurePosixPath(address).suffix.lower() in SHEET_SUFFIXES:
                self._sheets[table] = text
            else:
                self._read_toml(table, text)
            self._tables.append(table)
            layer.declarations.append(node)
        except CompileError as error:
            self._give_up_on_file(layer, error)

    def _read_toml(self, table: Table, text: str) -> None:
        parsed = parse_table(table.file, text, table.of, table.of.span)
        for diagnostic in parsed.diagnostics:
            self._report.add(diagnostic)
        if not parsed.is_whole:
            self._report.mute("unknown-name", "removed-name")
        self._count(parsed.size, parsed.entries, table.file)
        table.rows = parsed.entries
        if not (parsed.entries or parsed.diagnostics):
            message = f"this table is empty: it has no entry for any {table.of.text}"
            hint = "start each entry with its name in brackets, like `[car]`"
            table.doubts.append(Doubt(Span(table.file), message, hint))

    def _fill_tables(self) -> None:
        self._tables.sort(key=lambda table: self.layers.index(table.author))
        match_replacements(self._tables, self._report)
        if self._sheets:
            read_sheets(self._sheets, self._tables, self.layers, self._report)
        for table in self._sheets:
            size = sum(len(list(n.walk(row))) for row in table.rows) // 2
            self._count(size, table.rows, table.file)
        place_rows(self.layers, self._tables)

    def _give_up_on_file(self, layer: Layer, error: CompileError) -> None:
        if error.diagnostic.code == "limit":
            raise error
        self._report.add(error.diagnostic)
        layer.is_whole &= error.diagnostic.code == "cycle"

    def _check_one_game(self) -> None:
        games = [layer for layer in self.layers[1:] if not layer.is_variant]
        if len(games) < 2:
            return
        first, second = games[:2]
        for layer in self.layers:
            if second in layer.builds_on:
                raise CompileError(
                    "variant-conflict",
                    next(r.span for r in layer.relations if r.word in ("extends", "requires")),
                    f"`{layer.name}` is a variant of `{second.name}`, not of `{first.name}`",
                )
        raise CompileError(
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
                except CompileError as error:
                    self._report.add(error.diagnostic)
            elif relation.word == "excludes" and others:
                message = f"`{layer.name}` cannot be played together with `{name}`"
                hint = "leave one of them out"
                raise CompileError("variant-conflict", relation.span, message, hint)
            elif any(layer in other.overrides for other in others):
                message = f"`{layer.name}` and `{name}` each say that it overrides the other"
                hint = "remove one of the two `overrides` lines"
                raise CompileError("variant-conflict", relation.span, message, hint)
            else:
                layer.overrides += [other for other in others if other not in layer.overrides]


def is_bundled(address: str) -> bool:
    return address.startswith(f"{BUNDLED}/")


def _path_of(node: n.Include) -> str:
    path, span = node.path.pieces[0], node.path.span
    if node.path.holes:
        raise CompileError("type-mismatch", span, "a file's name is plain text, with no `{...}`")
    suffix = PurePosixPath(path).suffix.lower()
    if suffix in WORKBOOK_SUFFIXES:
        hint = f'{SAVE_AS_CSV}; then write "{PurePosixPath(path).with_suffix(".csv")}" here'
        raise CompileError("table", span, f"a `{suffix}` file must be saved as CSV first", hint)
    if node.table is None and suffix in (".toml", ".csv"):
        message = f"a {suffix[1:].upper()} file is a table, not rules to include"
        hint = f'write `table ... from "{path}"`, with the name of its type'
        raise CompileError("table", span, message, hint)
    if node.table and suffix in (".rules", ".json", ".yaml"):
        hint = f'write `include "{path}"`' if suffix == ".rules" else "save it as CSV"
        message = f"a table is a CSV or TOML file, not a `{suffix}` file"
        raise CompileError("table", span, message, hint)
    return path
