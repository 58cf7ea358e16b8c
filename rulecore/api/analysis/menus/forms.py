"""What a new rule, card or entry needs to be told, before any phrase is picked."""

from __future__ import annotations

from collections import Counter

from rulecore import kinds as k
from rulecore.api.analysis.menus import triggers, values
from rulecore.api.analysis.menus.fields import label, plain_field
from rulecore.api.analysis.menus.own_rules import OwnRules
from rulecore.api.analysis.menus.phrases import Situation
from rulecore.api.analysis.menus.shapes import Draft, Field, Form, Menus, Way
from rulecore.api.analysis.menus.vocabulary import Vocabulary
from rulecore.errors import UsageError
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s


def form(own: OwnRules, owner: str = "", after: str = "") -> Form:
    """With no `owner` it is a rule's. A new entry starts with what it must have from `after`."""
    happenings = triggers.happenings(own).values()
    if not owner:
        fields = [plain_field("name", "Name"), plain_field("text", "In the rulebook")]
        return {"fields": fields, "ways": [], "triggers": [each.trigger for each in happenings]}
    found = own.find(owner, s.EntryType)
    model = own.find(after, s.Entry) if after else next(iter(found.entries), None)
    fields = [_field(own, found, each, model) for each in own.fields(found).values()]
    standard = {name for name, each in found.fields.items() if own.is_standard(each)}
    return {
        "fields": [x for x in fields if x["name"] not in standard or not _is_left_out(x)],
        "ways": _ways(own, found),
        "triggers": [
            each.trigger
            for each in happenings
            if "before" in each.trigger["timings"] and not isinstance(each.symbol, s.Routine)
        ],
    }


def _is_left_out(field: Field) -> bool:
    return field["value"] is None and field["control"]["is_optional"]


def menus(own: OwnRules, draft: Draft) -> Menus:
    return Vocabulary(own, situation_of(own, draft)).menus()


def situation_of(own: OwnRules, draft: Draft) -> Situation:
    if draft.get("owner"):
        is_answer = draft.get("way") == "answers"
        answered = triggers.happening(own, draft.get("trigger")) if is_answer else None
        return Situation(answered, "before", has_me=True)
    happening, timing = triggers.happening(own, draft.get("trigger")), draft.get("timing", "after")
    if timing not in happening.trigger["timings"]:
        raise UsageError("A rule cannot apply at that moment.")
    return Situation(happening, timing, has_me=False)


def _field(own: OwnRules, owner: s.EntryType, field: s.Field, model: s.Entry | None) -> Field:
    """Its value is None where the type has a default. The standard ones say where a thing lies."""
    name, declared = field.name, own.clause(owner, ":", field.name)
    has_default = not declared or declared.value or own.clause(owner, "=", name)
    is_needed = not (has_default or field.type.kind is k.OPTIONAL)
    is_copied = is_needed or (own.is_standard(field) and model and own.clause(model, "=", name))
    value = own.look(model, name) if model and is_copied else None
    return {
        **plain_field(name, label(name)),
        "control": {**values.control(own, field.type), "is_optional": not is_needed},
        "note": own.comment(field),
        "value": 1 if name == "copies" and not declared else value,
    }


def _ways(own: OwnRules, owner: s.EntryType) -> list[Way]:
    """When it can take effect. The commonest among the deck's cards comes first."""
    if not isinstance(owner, s.Deck):
        has_effects = any(entry.effect for entry in owner.entries)
        return [Way(id="plain", words="When it takes effect")] * has_effects
    if not triggers.is_played(owner):
        return []
    if not any(zone.deck is owner and zone.is_playable for zone in own.ruleset.all(s.Zone)):
        return [Way(id="plain", words="When it comes up")]
    plays = [card.play for card in owner.entries if card.play]
    counts = Counter(["plain"] * sum(play.is_playable for play in plays))
    counts.update("answers" if x.events else "anytime" for play in plays for x in play.answers)
    ways = [Way(id="answers", words="In answer to something")]
    if any(event.window for event in own.ruleset.events):
        ways.insert(0, Way(id="anytime", words="At any time"))
    if counts["plain"] or ops.ASK_TO_PLAY in own.ruleset.actions:
        ways.insert(0 if counts["plain"] else len(ways), Way(id="plain", words="As your move"))
    return ways
