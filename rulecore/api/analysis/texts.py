"""Finds every text that a ruleset can show to its players, for translating."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from rulecore import kinds as k
from rulecore.api.analysis.contents import answered_name, note_on, title
from rulecore.api.analysis.excerpts import Excerpts
from rulecore.api.describing import heading
from rulecore.api.loading import Build
from rulecore.diagnostics import BUILT_IN, Span
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.translation.messages import Original
from rulecore.wording import humanised

_LETTER = re.compile(r"[^\W\d_]")
_COLOUR = re.compile("#[0-9a-fA-F]{3,8}")
_HOLE_NAME = re.compile(r'[^{}|:"\\]{1,60}')
_UNREAD_FIELDS = ("icon", "tint")


class Text(NamedTuple):
    original: Original
    span: Span
    # What a translator cannot tell from the words.
    note: str = ""


def texts_of(built: Build) -> list[Text]:
    """In the order of the files. The same words come once for each place that has them."""
    files = (file for layer in built.sound().linked.layers for file in layer.files)
    order = {file: place for place, file in enumerate(files)}
    found = [text for text in _Finder(built).texts() if _has_words(text.original)]
    return sorted(found, key=lambda text: (order.get(text.span.file, -1), text.span.line))


def _has_words(original: Original) -> bool:
    return any(_LETTER.search(piece) and not _COLOUR.fullmatch(piece) for piece in original.pieces)


def _plain(words: str | None, span: Span, note: str = "") -> Text:
    return Text(Original((words or "",), ()), span, note)


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, tuple):
        yield from (each for item in value for each in _strings(item))
    elif isinstance(value, str):
        yield value


class _Finder:
    def __init__(self, built: Build) -> None:
        self._linked, self._ruleset = built.sound().linked, built.sound().ruleset
        self._excerpts = Excerpts(built.loader)
        self._standard = self._linked.layers[0].files

    def texts(self) -> Iterator[Text]:
        ruleset = self._ruleset
        for layer in self._linked.layers[1:]:
            about, span = heading(layer), layer.header.span if layer.header else layer.span
            yield from (_plain(about["title"], span), _plain(about["text"], span))
        yield from self._labels()
        types, decks = ruleset.all(s.EntryType), ruleset.all(s.Deck)
        cells: set[s.Routine] = set()
        for owner in (ruleset.faces, *types, *decks):
            cells.update(cell for field in owner.fields.values() for cell in field.cells.values())
            yield from self._cells(owner)
        for routine in ruleset.routines:
            is_ending = routine.name == "plural" and routine.span.file in self._standard
            if not (routine.mode == "scenario" or routine in cells or is_ending):
                yield from self._in_code(routine)
        for owner in (*types, *decks):
            yield from self._rulebook_headings(owner)

    def _labels(self) -> Iterator[Text]:
        ruleset = self._ruleset
        displays = [each for each in ruleset.readouts if each.word == "display"]
        marks = [x for x in ruleset.all(s.StateVariable) if x.keys and x.keys[0].deck]
        for shown in (*ruleset.all(s.Setting), *ruleset.all(s.StateVariable), *displays):
            assert isinstance(shown, s.Setting | s.StateVariable | s.Readout)
            # Tables show state by its display, if it has one, and only marks by their own label.
            is_unseen = isinstance(shown, s.StateVariable) and shown not in marks
            is_unseen |= shown.name.startswith("_") and not isinstance(shown, s.Readout)
            made_up = "" if is_unseen else shown.name.replace("_", " ").capitalize()
            yield _plain(shown.label or made_up, shown.span)
        for deck in ruleset.all(s.Deck):
            yield _plain(deck.label, deck.span, "The name of a deck.")
            yield _plain(
                deck.back, deck.span, "What one of its cards is called while it is hidden."
            )
        yield from (_plain(x.label, x.span, "The name of a zone.") for x in ruleset.all(s.Zone))
        yield from (_plain(rule.label, rule.span) for rule in ruleset.all(s.Rule))
        for play in (event for event in ruleset.events if event.is_play):
            yield _plain("" if play.face else play.label, play.span)
            for answer in (each for each in play.answers if each.events):
                assert answer.events is not None
                yield _plain(answered_name(answer.events), answer.span, "Follows `Answers:`.")

    def _cells(self, owner: s.EntryType) -> Iterator[Text]:
        entries = self._ruleset.faces.entries if isinstance(owner, s.Deck) else owner.entries
        for name, field in owner.fields.items():
            for number, cell in () if name in _UNREAD_FIELDS else field.cells.items():
                entry = entries[number]
                for text in self._in_code(cell):
                    span = entry.span if text.span == BUILT_IN else text.span
                    yield Text(text.original, span, f"The {name} of `{entry.name}`.")

    def _rulebook_headings(self, owner: s.EntryType) -> Iterator[Text]:
        if not isinstance(owner, s.Deck) and owner.name != "guide":
            yield _plain(title(owner.name), owner.span, "A heading in the rulebook.")
            yield _plain(note_on(self._excerpts, owner), owner.span, "A note in the rulebook.")
        for name, field in owner.fields.items():
            if not (name in k.APPEARANCE or name[0] == "_" or field.span.file in self._standard):
                yield _plain(humanised(name), field.span, "A column in the rulebook.")

    def _in_code(self, routine: s.Routine) -> Iterator[Text]:
        nodes = list(ir.walk(*routine.body))
        faults = {
            x.arguments[0] for x in nodes if isinstance(x, ir.Apply) and x.operation is ops.FAIL
        }
        for node in nodes:
            if isinstance(node, ir.Phrase) and node not in faults:
                yield Text(Original(node.subject, self._names(node)), node.span)
            elif isinstance(node, ir.Const):
                yield from (_plain(words, node.span) for words in _strings(node.value))
            elif isinstance(node, ir.Choose) and node.subject.names:
                yield from self._unlabelled_options(node)

    def _unlabelled_options(self, menu: ir.Choose) -> Iterator[Text]:
        labels = menu.arguments[3]
        pairs = labels.arguments if isinstance(labels, ir.Apply) else ()
        firsts = (pair.arguments[0] for pair in pairs if isinstance(pair, ir.Apply))
        labelled = {first.value for first in firsts if isinstance(first, ir.Const)}
        for place, name in enumerate(menu.subject.names):
            if place not in labelled:
                yield _plain(name.replace("_", " ").capitalize(), menu.span)

    def _names(self, phrase: ir.Phrase) -> tuple[str, ...]:
        """A hole goes by what is written in it, where that is short and plain."""
        names = []
        for place, hole in enumerate(phrase.arguments, 1):
            name = self._excerpts.expression(hole.span)
            if isinstance(hole, ir.Local) and hole.variable.name.isidentifier():
                name = hole.variable.name
            elif not phrase.span < hole.span:
                # The checker wrote this sentence, as it does for a card with no `says`.
                name = str(hole.type.present)
            names.append(name if _HOLE_NAME.fullmatch(name) else f"hole {place}")
        return tuple(names)
