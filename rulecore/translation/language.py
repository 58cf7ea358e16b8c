"""One language's words, with the original's wherever it has none."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from rulecore.translation import plurals
from rulecore.translation.messages import Hole, Message, Original, Pieces
from rulecore.wording import in_words

if TYPE_CHECKING:
    from rulecore.translation.catalogs import Catalog

Thing = TypeVar("Thing")

_PLAYER = ("Player ", "")


class Translated(str):
    """A text that the rules put together. It plays as its original, and reads as its `forms`."""

    __slots__ = ("forms", "original")
    forms: dict[str, str]
    original: str

    def __new__(cls, original: str, forms: dict[str, str]) -> Translated:
        made = super().__new__(cls, original)
        made.original, made.forms = original, forms
        return made

    def __eq__(self, other: object) -> bool:
        # Long originals compare in constant time, and so must these.
        return self.original == (other.original if type(other) is Translated else other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__


class Language:
    """A later catalog overrides an earlier one, but the first plural rule holds for them all."""

    def __init__(self, code: str, catalogs: Sequence[Catalog] = ()) -> None:
        self.code = code
        rules = (each.plural_rule for each in catalogs if each.plural_rule)
        self.plural_rule = next(rules, plurals.ENGLISH)
        self.texts = {key: it for each in catalogs for key, it in each.texts.items()}
        self.interface = {key: it for each in catalogs for key, it in each.interface.items()}
        self._forms = self._forms_of_plain_texts()
        self.separator = self.text("1,000").removeprefix("1").removesuffix("000")[:1]

    def _forms_of_plain_texts(self) -> dict[str, dict[str, str]]:
        found = {
            pieces[0]: {form: "".join(map(str, parts)) for form, parts in it.plurals[0].items()}
            for pieces, it in self.texts.items()
            if len(pieces) == 1
        }
        # A name that is typed in this language to begin with declines as a translated one does.
        typed = {forms[""]: forms for forms in found.values() if len(forms) > 1}
        return typed | {text: forms for text, forms in found.items() if forms != {"": text}}

    # ---- What the rules and the engine say

    def text(self, original: str, form: str = "") -> str:
        """A name, a label or any other text with no holes."""
        forms = original.forms if type(original) is Translated else self._forms.get(original)
        return forms.get(form, forms[""]) if forms else original

    def originals(self) -> dict[str, str]:
        """By each translated name, in lower case."""
        return {
            forms[""].casefold(): original
            for original, forms in self._forms.items()
            if original != forms[""]
        }

    def knows(self, pieces: Pieces) -> bool:
        return pieces in self.texts or (len(pieces) == 1 and pieces[0] in self._forms)

    def parts(self, pieces: Pieces, values: Sequence[object], form: str = "") -> list[str | Hole]:
        """How the text with these pieces is put together, with those values for its holes."""
        if len(pieces) == 1:
            return [self.text(pieces[0], form)]
        if message := self.texts.get(pieces):
            return self._arranged(message, values, form)
        # A text that is nothing but a hole passes the form on.
        if pieces == ("", ""):
            return [Hole(0, form)]
        return _as_written(pieces)

    def forms_of(self, pieces: Pieces) -> list[str]:
        message = self.texts.get(pieces)
        return [*message.plurals[0]] if message else [""]

    def phrase(self, pieces: Pieces, *values: str, form: str = "") -> str:
        parts = self.parts(pieces, values, form)
        return "".join(
            [x if isinstance(x, str) else self.text(values[x.place], x.form) for x in parts]
        )

    def player(self, seat: int, form: str = "") -> str:
        return self.phrase(_PLAYER, str(seat + 1), form=form)

    def player_patterns(self) -> list[str]:
        """Each form of a player's name, with `{}` for the number."""
        return [self.phrase(_PLAYER, "{}", form=form) for form in self.forms_of(_PLAYER)]

    def number(self, value: int) -> str:
        return f"{value:,}".replace(",", self.separator)

    def listed(self, items: Sequence[str], conjunction: str = "and") -> str:
        return in_words(items, self.text(conjunction))

    # ---- What the tables and the rulebook say

    def say(self, english: str, /, **holes: str | int) -> str:
        return self.say_counted(english, english, **holes)

    def say_counted(self, one: str, many: str, /, **holes: str | int) -> str:
        """The hole `count` picks the form."""
        english = one if holes.get("count") == 1 and many not in self.interface else many
        parts = self.arrange(english, **holes)
        return "".join([self.number(part) if isinstance(part, int) else part for part in parts])

    def arrange(self, english: str, /, **holes: Thing) -> list[str | Thing]:
        """The sentence in stretches, for holes that are more than words."""
        message = self.interface.get(english)
        original = message.original if message else Original.read(english)
        values = [holes[name] for name in original.names]
        parts = self._arranged(message, values, "") if message else _as_written(original.pieces)
        return [x if isinstance(x, str) else self._in_form(values[x.place], x.form) for x in parts]

    def interface_as_json(self) -> dict[str, list[list[Any]]]:
        """For each plural form, its words and its holes. A hole is a name and then any choices."""
        return {
            english: [
                [x if isinstance(x, str) else [it.original.names[x.place], *x.choices] for x in xs]
                for xs in (forms[""] for forms in it.plurals)
            ]
            for english, it in self.interface.items()
        }

    def _in_form(self, value: Thing, form: str) -> str | Thing:
        return self.text(value, form) if form and isinstance(value, str) else value

    def _arranged(self, message: Message, values: Sequence[object], form: str) -> list[str | Hole]:
        count = None if message.counter is None else values[message.counter]
        forms = self._agreeing(message.plurals, count)
        return [
            self._agreeing(part.choices, values[part.place])
            if isinstance(part, Hole) and part.choices
            else part
            for part in forms.get(form, forms[""])
        ]

    def _agreeing(self, choices: Sequence[Thing], value: object) -> Thing:
        """A list counts as its length, and an English ending as one or two."""
        if not isinstance(value, int):
            value = len(value) if isinstance(value, tuple) else 2 if value == "s" else 1
        return choices[min(self.plural_rule.form_for(value), len(choices) - 1)]


def _as_written(pieces: Pieces) -> list[str | Hole]:
    parts: list[str | Hole] = [pieces[0]]
    for place, piece in enumerate(pieces[1:]):
        parts += Hole(place), piece
    return parts


# The words as the rules and rulecore have them.
ORIGINAL = Language("en")
