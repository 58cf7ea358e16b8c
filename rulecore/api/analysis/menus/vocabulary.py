"""The menus for one situation. Whatever is built from them is of the right type throughout."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from rulecore import kinds as k
from rulecore.api.analysis.menus import shapes, terms
from rulecore.api.analysis.menus.deeds import deeds
from rulecore.api.analysis.menus.own_rules import Reading
from rulecore.api.analysis.menus.phrases import Phrase, Situation, Slot, Usage
from rulecore.api.analysis.menus.shapes import Menus, Node, Wording
from rulecore.api.analysis.menus.standings import standings
from rulecore.api.analysis.menus.triggers import for_you
from rulecore.ir import types as t


class Vocabulary:
    """A phrase is offered only if each of its slots can be filled in this situation."""

    def __init__(self, rules: Reading, situation: Situation) -> None:
        usage = Usage(rules)
        every = terms.terms(rules, situation, usage)
        found = [each for each in every if each.type is not t.TEXT or each is terms.TEXT]
        compared = list(standings(rules, situation, found))
        found += [each for each in compared if not each.about]
        actions = list(deeds(rules, situation, usage))
        kinds = [x.type for x in found] + [slot.type for x in found + actions for slot in x.slots]
        found += map(_nothing, dict.fromkeys(each for each in kinds if each.kind is k.OPTIONAL))
        # The values that need no slot filled, and then those that need only such values.
        self._starters: dict[t.Type, list[Phrase]] = {}
        self._simple = [each for each in found if not each.slots]
        self._simple += [x for x in self._usable(found) if x.slots]
        self._starters.clear()
        self.terms = _by_id(self._usable(found))
        self._options: dict[t.Type, list[Phrase]] = {}
        self.deeds = _by_id(self._usable(actions))
        subjects = list(filter(self._is_subject, self.terms.values()))
        kinds = list(dict.fromkeys(each.type for each in subjects))
        self._tests = {kind: self._usable(terms.tests(kind)) for kind in kinds}
        self._tests.get(t.PLAYER, []).extend(each for each in compared if each.about)
        self._subjects = [each for each in subjects if self._tests[each.type]]
        self.tests = _by_id(each for ways in self._tests.values() for each in ways)

    def fitting(self, wanted: t.Type) -> list[Phrase]:
        if wanted not in self._options:
            self._options[wanted] = _those_fitting(self.terms.values(), wanted)
        return self._options[wanted]

    def _starting(self, wanted: t.Type) -> list[Phrase]:
        if wanted not in self._starters:
            self._starters[wanted] = _those_fitting(self._simple, wanted)
        return self._starters[wanted]

    def _usable(self, phrases: Iterable[Phrase]) -> list[Phrase]:
        def can_fill(slot: Slot) -> bool:
            return any(not each.opener for each in self._starting(slot.type))

        return [each for each in phrases if all(map(can_fill, each.slots))]

    def _is_subject(self, phrase: Phrase) -> bool:
        if phrase.is_field:
            owners = self._starting(phrase.slots[0].type)
            return not all(each.is_constant or each.is_field or each.opener for each in owners)
        return not (phrase.is_constant or phrase.opener)

    def _first(self, slot: Slot, holder: Phrase, used: list[str]) -> Node:
        """The likeliest value for a slot. It is none of those `used`, if there is another."""
        if slot.type is t.NUMBER:
            usual = slot.usual if isinstance(slot.usual, int) else 1
            return {"id": terms.NUMBER.id, "parts": [], "typed": f"{usual:,}"}
        if slot.type is t.TEXT:
            return {"id": terms.TEXT.id, "parts": [], "typed": ""}

        def rank(phrase: Phrase) -> tuple[bool, ...]:
            return (
                not (slot.keyword and phrase.source == "none"),
                phrase.id in used,
                phrase.id != slot.usual,
                bool(phrase.opener) and slot.type is not t.PLAYER,
                holder.is_field and (phrase.is_constant or phrase.is_field),
            )

        is_deed = holder.type is t.VOID
        best = min((x for x in self._starting(slot.type) if is_deed or not x.opener), key=rank)
        return {"id": best.id, "parts": [self._plainest(each) for each in best.slots]}

    def _plainest(self, slot: Slot) -> Node:
        best = next(each for each in self._starting(slot.type) if not (each.slots or each.opener))
        node: Node = {"id": best.id, "parts": []}
        return {**node, "typed": "1"} if best in (terms.NUMBER, terms.TEXT) else node

    def _wording(self, phrase: Phrase) -> Wording:
        slots: list[shapes.Slot] = []
        used = phrase.source.split(" ")[:1]
        for slot in phrase.slots:
            first = self._first(slot, phrase, used)
            slots.append(
                {"type": str(slot.type), "label": slot.label, "hint": slot.hint, "first": first}
            )
            used.append(first["id"])
        return {
            "words": phrase.words,
            "yours": for_you(phrase.words),
            "hint": phrase.hint,
            "icon": phrase.icon,
            "group": phrase.group,
            "type": str(phrase.type),
            "slots": slots,
            "is_late": bool(phrase.opener),
            "about": phrase.about,
        }

    def menus(self) -> Menus:
        phrases = self.terms | self.tests | self.deeds
        wanted = dict.fromkeys(slot.type for each in phrases.values() for slot in each.slots)
        return {
            "phrases": {name: self._wording(each) for name, each in phrases.items()},
            "options": {str(kind): [each.id for each in self.fitting(kind)] for kind in wanted},
            "subjects": [each.id for each in self._subjects],
            "tests": {str(kind): [x.id for x in ways] for kind, ways in self._tests.items()},
            "deeds": list(self.deeds),
        }


def _those_fitting(phrases: Collection[Phrase], wanted: t.Type) -> list[Phrase]:
    kinds = {kind for kind in {each.type for each in phrases} if t.fits(kind, wanted)}
    return [each for each in phrases if each.type in kinds]


def _by_id(phrases: Iterable[Phrase]) -> dict[str, Phrase]:
    found: dict[str, Phrase] = {}
    for phrase in phrases:
        found.setdefault(phrase.id, phrase)
    return found


def _nothing(kind: t.Type) -> Phrase:
    return Phrase("none", "nobody" if kind.item is t.PLAYER else "nothing", kind, is_constant=True)
