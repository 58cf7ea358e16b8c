"""A decision as a menu: how its options are listed, and which one a typed line means."""

from __future__ import annotations

import re
import unicodedata
from itertools import pairwise
from math import ceil
from typing import Any

from rich.text import Text

from rulecore.api import types as v
from rulecore.frontends.shared.pacing import PASS
from rulecore.frontends.terminal.rows import marks_on, place_of
from rulecore.frontends.terminal.scene import Scene, seen_card_in
from rulecore.frontends.terminal.styled_text import Lines, joined, widest

# More options than this are set in columns without their texts, or given as a range of numbers.
_SHORT_LIST = 9
_NARROWEST_COLUMN = 19
_FEW_WORDS, _LETTERS_KEPT = 3, 3
_NUMBER = re.compile(r"[-+]?\d{1,3}(?:[,._ \xa0]\d{3}){1,9}|[-+]?\d{1,30}")


class OptionList:
    """Options are numbered from 1, except that a number is picked by typing that number."""

    def __init__(self, decision: v.Decision) -> None:
        self.decision = decision
        options: list[v.Option] = decision["options"]
        self._pass = next((option for option in options if option["id"] == PASS), None)
        others = [option for option in options if option is not self._pass]
        self._is_by_value = _goes_by_value(others)
        self.options = {
            option["id"] if self._is_by_value else str(number): option
            for number, option in enumerate(options, 1)
        }
        self._margin = max(map(len, self.options)) + 1
        self._listed = self.options
        self._page = 0

    @property
    def places(self) -> dict[Any, str]:
        """The key for each place on the table that an option points at."""
        return {place_of(option["refers_to"]): key for key, option in self.options.items()}

    @property
    def is_half_made(self) -> bool:
        """Whether this is a target, or a further pick: nothing has happened since the last one."""
        options = [option for option in self.options.values() if option is not self._pass]
        is_target = self.decision["kind"] == "reaction" and options and not options[0]["timing"]
        return bool(is_target or self.decision["chosen"])

    def faces_told(self) -> set[str]:
        """The cards whose texts the menu shows."""
        cards = [seen_card_in(option["refers_to"]) for option in self._listed.values()]
        return {card["face"] for card in cards if card} if len(cards) <= _SHORT_LIST else set()

    # ---- Reading

    def matches(self, typed: str) -> dict[str, v.Option]:
        """The options that a line could mean: by key, by id, or by a part of the label."""
        if not typed:
            return self.options if len(self.options) == 1 else {}
        if _NUMBER.fullmatch(typed):
            key = str(int(_digits(typed)))
            if key == "0" and self._pass and not self._is_by_value:
                return self.matches(PASS)
            return {key: self.options[key]} if key in self.options else {}
        words = _folded(typed)
        labels = {key: _folded(option["label"]) for key, option in self.options.items()}
        found = (
            [key for key, option in self.options.items() if option["id"] == typed]
            or [key for key, label in labels.items() if label == words]
            # One stray letter must not make a move.
            or [
                key
                for key, label in labels.items()
                if len(words) > 1 and f" {words}" in f" {label}"
            ]
        )
        return {key: self.options[key] for key in found}

    def narrow(self, to: dict[str, v.Option]) -> None:
        self._listed, self._page = to or self.options, 0

    def turn_page(self) -> None:
        self._page += 1

    def hint(self, scene: Scene) -> str:
        if len(self.options) == 1:
            return "Enter"
        if self._is_by_value:
            return scene.say("A number, or pass") if self._pass else scene.say("A number")
        keys = f"1-{len(self.options)}"
        return scene.say("{keys}, 0 passes", keys=keys) if self._pass else keys

    # ---- Drawing

    def question(self, scene: Scene) -> Lines:
        prompt = scene.sentence(self.decision["parts"]) or scene.styler(scene.say("Choose."))
        if any(option["timing"] for option in self.options.values()):
            prompt += scene.styler(" " + scene.say("Will you play something?"))
        prompt.stylize("bold")
        if chosen := self.decision["chosen"]:
            prompt += scene.styler(" " + scene.say("So far: {picks}.", picks=", ".join(chosen)))
        return scene.styler.wrap(prompt, scene.width)

    def notes(self, scene: Scene) -> Lines:
        """What the cards that the question names do, since the answer depends on it."""
        cards = [seen_card_in(part["refers_to"]) for part in self.decision["parts"]]
        notes = [
            f"{card['name']}: {scene.text_of(card)}"
            for card in cards
            if card and scene.text_of(card) and card["face"] not in self.faces_told()
        ]
        return [
            line
            for note in notes
            for line in scene.styler.wrap(scene.styler(note, "dim"), scene.width)
        ]

    def lines(self, scene: Scene, height: int) -> Lines:
        """The options in as much detail as fits in that many lines."""
        styler, width = scene.styler, scene.width
        if summary := self._as_range(scene):
            return styler.wrap(styler(f"  {summary}"), width)
        labels = [self._label(scene, key, option) for key, option in self._listed.items()]
        texts = [_text(scene, option) for option in self._listed.values()]
        if len(labels) <= _SHORT_LIST and any(texts):
            whole = [
                label + styler(f": {text}" if text else "", "dim")
                for label, text in zip(labels, texts, strict=True)
            ]
            wrapped = [part for line in whole for part in styler.wrap(line, width, 5)]
            for lines in (wrapped, [styler.clip(line, width) for line in whole]):
                if len(lines) <= height:
                    return lines
        return self._columns(scene, labels, height)

    def _label(self, scene: Scene, key: str, option: v.Option) -> Text:
        styler, target = scene.styler, option["refers_to"]
        label = styler(option["label"])
        if target and target["kind"] == "player":
            title = scene.title(target["seat"])
            label = scene.player(target["seat"], option["label"]) + styler(title and f", {title}")
        if target and target["kind"] == "entry":
            for mark in marks_on(scene, target["id"]):
                held = scene.value(mark["type"], mark["value"][target["id"]], terse=True)
                label += styler(" [", "dim") + held + styler("]", "dim")
        if self._is_by_value and _digits(option["label"]) == key:
            return styler("  ") + styler(option["label"], "bold")
        return styler(f"{key:>{self._margin}}) ", "bold") + label

    def _columns(self, scene: Scene, labels: Lines, height: int) -> Lines:
        styler, width = scene.styler, scene.width
        if len(line := styler.flow(labels, width, "  ")) == 1:
            return line
        across = max(width // (widest(labels) + 1), 1)
        while ceil(len(labels) / across) > height and width // (across + 1) >= _NARROWEST_COLUMN:
            across += 1
        footer = []
        if ceil(len(labels) / across) > height:
            size = across * max(height - 1, 1)
            pages = ceil(len(labels) / size)
            page = self._page % pages
            labels = labels[page * size : (page + 1) * size]
            more = scene.say(
                "Page {page} of {pages}. Type m for more, or a name.", page=page + 1, pages=pages
            )
            footer = [styler(f"  {more}", "dim")]
        down = ceil(len(labels) / across)
        each = min(width // across - 1, widest(labels) + 1)
        rows = [labels[row::down] for row in range(down)]
        return [joined(self._cell(scene, label, each) for label in row) for row in rows] + footer

    def _cell(self, scene: Scene, label: Text, width: int) -> Text:
        """A label of many words loses its middle, since such labels tend to differ at the end."""
        head = self._margin + len(") ") + _LETTERS_KEPT
        if label.cell_len > width > head + 1 and len(label.plain.split()) > _FEW_WORDS + 1:
            label = label[:head] + scene.styler("…", "dim") + label[head + 1 - width :]
        return scene.styler.cell(label, width)

    def _as_range(self, scene: Scene) -> str | None:
        numbers = [option for option in self._listed.values() if option is not self._pass]
        if not self._is_by_value or len(numbers) <= _SHORT_LIST:
            return None
        values = [int(option["id"]) for option in numbers]
        step, *others = {later - earlier for earlier, later in pairwise(values)}
        if others:
            return None
        first, last = (
            shown + ("" if option["label"] == shown else f" ({option['label']})")
            for option in (numbers[0], numbers[-1])
            for shown in [scene.language.number(int(option["id"]))]
        )
        if abs(step) == 1:
            return scene.say("From {first} to {last}", first=first, last=last)
        return scene.say(
            "From {first} to {last}, in steps of {step}", first=first, last=last, step=abs(step)
        )


def _text(scene: Scene, option: v.Option) -> str:
    card = seen_card_in(option["refers_to"])
    return scene.text_of(card) if card and card["text"] == option["text"] else option["text"]


def _goes_by_value(options: list[v.Option]) -> bool:
    """Numbering bare numbers would give each line two of them, and the wrong one gets typed."""
    targets = [option["refers_to"] for option in options]
    if not options or not all(target and target["kind"] == "number" for target in targets):
        return False
    return len(options) > _SHORT_LIST or all(_NUMBER.fullmatch(each["label"]) for each in options)


def _digits(number: str) -> str:
    return re.sub("[,._ \xa0]", "", number)


def _folded(words: str) -> str:
    letters = unicodedata.normalize("NFKD", words.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
