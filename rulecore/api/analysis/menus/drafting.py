"""Writes a new rule, card or entry from what was picked in the menus."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any, NamedTuple

from rulecore import kinds as k
from rulecore import limits
from rulecore.api.analysis.menus import terms, values, verdicts
from rulecore.api.analysis.menus.forms import situation_of
from rulecore.api.analysis.menus.own_rules import OwnRules
from rulecore.api.analysis.menus.phrases import Opener, Phrase, is_plural
from rulecore.api.analysis.menus.shapes import Draft, Node, Preview, Rewrite
from rulecore.api.analysis.menus.source import INDENT
from rulecore.api.analysis.menus.triggers import ANNOUNCEMENT, for_you
from rulecore.api.analysis.menus.vocabulary import Vocabulary
from rulecore.errors import UsageError
from rulecore.ir import symbols as s
from rulecore.wording import capitalised, in_words

_TIMINGS = {"after": "After", "before": "Just before"}
_RECEIVERS = ("payee", "receiver", "recipient", "to")
_SLOT = re.compile(r"\{([0-9]+)\}")


class _Said(NamedTuple):
    source: str
    words: str
    phrase: Phrase
    openers: tuple[Opener, ...]
    report: str = ""


def preview(own: OwnRules, draft: Draft) -> Preview:
    return _Writer(own, draft).preview()


def add(own: OwnRules, draft: Draft) -> Rewrite:
    writer = _Writer(own, draft)
    if not (draft.get("owner") or draft.get("deeds") or draft.get("timing") == "forbids"):
        raise UsageError("Choose what the rule does.")
    source, written = own.source(), writer.preview()["source"]
    if origin := draft.get("origin"):
        text = source.with_another(own.declaration(origin), written)
    else:
        text = source.with_declaration(written)
    return verdicts.accepted(own, source.file, text)


def announcement(name: str) -> str:
    return _sentence(ANNOUNCEMENT + name)


def _sentence(words: str) -> str:
    return words if words.endswith((".", "!", "?")) else f"{words}."


class _Writer:
    def __init__(self, own: OwnRules, draft: Draft) -> None:
        self._own, self._draft = own, draft
        self._situation = situation_of(own, draft)
        self._fields = {x: y for x, y in draft.get("fields", {}).items() if y not in (None, "")}
        tests, deeds = draft.get("tests", []), draft.get("deeds", [])
        if tests or deeds:
            self._vocabulary = Vocabulary(own, self._situation)
        # The late values that have been spoken of, and the words that bring in those of this deed.
        self._known: set[Opener] = set()
        self._leads: list[str] = []
        self._tests = [self._said(each, self._vocabulary.tests) for each in tests]
        self._deeds = [self._deed(each) for each in deeds]
        self._joint = "and" if draft.get("needs_all", True) or len(tests) < 2 else "or"
        # A rule that would act on nobody does not apply, and so stays out of the log.
        guards = [{x.guard for x in each.openers if x.guard} for each in self._deeds]
        is_guarded = guards and self._joint == "and" and not self._situation.has_me
        self._guards = sorted(set.intersection(*guards)) if is_guarded else []
        self._tests = [each for each in self._tests if each.source not in self._guards]

    def preview(self) -> Preview:
        owner = self._draft.get("owner")
        words = self._effect_in_words() if owner else self._rule_in_words()
        lines = (
            self._entry(self._own.find(owner, s.EntryType), words) if owner else self._rule(words)
        )
        return {"source": "\n".join(lines), "words": words}

    def _name(self, words: str, fallback: str) -> str:
        """One that is being changed keeps its name, which the rest of the text may use."""
        origin = self._draft.get("origin")
        if origin and "turn" not in origin:
            return self._own.find(origin["name"], s.Symbol).name
        return values.new_name(self._own, words, fallback)

    # ---- Phrases

    def _deed(self, node: Node) -> _Said:
        self._leads = []
        said = self._said(node, self._vocabulary.deeds)
        self._known = {each for each in self._known if each.sort != "loop" or each in said.openers}
        return said._replace(words=", ".join([*self._leads, said.words]))

    def _mention(self, part: _Said, *, is_owner: bool) -> _Said:
        """A late value is named in full only once, and never with an 's at its end."""
        opener = part.phrase.opener
        if opener is None:
            return part
        is_new = opener not in self._known
        self._known.add(opener)
        if is_new and is_owner:
            self._leads.append(opener.lead or f"for {part.words}")
        return part if is_new and not is_owner else part._replace(words=opener.again)

    def _said(self, node: Node, among: Mapping[str, Phrase], depth: int = 0) -> _Said:
        phrase = among.get(node["id"])
        if phrase is None or len(node["parts"]) != len(phrase.slots) or depth > limits.BLOCK_DEPTH:
            raise UsageError("A part of this does not fit here any more. Choose it again.")
        if phrase is terms.NUMBER:
            number = values.number(node.get("typed", ""))
            return _Said(f"{number:_}", f"{number:,}", phrase, ())
        if phrase is terms.TEXT:
            typed = str(node.get("typed", ""))
            return _Said(values.text(typed), f"“{values.one_line(typed)}”", phrase, ())
        parts = [self._said(each, self._vocabulary.terms, depth + 1) for each in node["parts"]]
        parts = [
            self._mention(part, is_owner=f"{{{place}}}'s" in phrase.words)
            for place, part in enumerate(parts)
        ]
        sources, extras, receiver = [], [], ""
        for slot, part in zip(phrase.slots, parts, strict=True):
            is_bracketed = part.phrase.is_loose and phrase.is_loose
            source = f"({part.source})" if is_bracketed else part.source
            if slot.keyword:
                source = "" if source == "none" else f", {slot.keyword} = {source}"
            if source and slot.label in _RECEIVERS:
                receiver = f" to {part.words}"
            elif (
                source and slot.label and (slot.type.present.kind is not k.ENTRY or not slot.usual)
            ):
                extras.append(f"{slot.label}: {part.words}")
            sources.append(source)
        words = _filled(_template(phrase, parts), [each.words for each in parts])
        words = words.replace("you's", "your").replace("each of them's", "their")
        words = re.sub(r"(?<![0-9,])(1 \w+)\(s\)", r"\1", words).replace("(s)", "s")
        openers = (*(x for each in parts for x in each.openers), *filter(None, [phrase.opener]))
        words += receiver + f" ({', '.join(extras)})" * bool(extras)
        report = "" if self._draft.get("is_silent") else _filled(phrase.report, sources)
        return _Said(_filled(phrase.source, sources), words, phrase, openers, report)

    def _openers(self, sort: str, deeds: list[_Said]) -> list[str]:
        return [*dict.fromkeys(x.line for each in deeds for x in each.openers if x.sort == sort)]

    def _body(self, *, has_targets: bool) -> list[str]:
        lines: list[str] = []
        for roll in self._openers("roll", self._deeds):
            lines += [f"let {roll}", f'log "The die shows {{{roll.partition(" ")[0]}}}."']
        # Deeds in a row share a loop, since the first may change whom it would go round.
        for loops, deeds in groupby(self._deeds, lambda deed: self._openers("loop", [deed])):
            block = [line for deed in deeds for line in (deed.source, deed.report) if line]
            lines += _nested([f"for {each}" for each in loops], block)
        choices = [] if has_targets else self._openers("choice", self._deeds)
        return _nested([f"ask {self._situation.actor()} for {each}" for each in choices], lines)

    def _condition(self) -> list[str]:
        """The tests, each but the first with the word that joins it on."""
        tests = [*(each.source for each in self._tests), *self._guards]
        tests[1:] = [f"{self._joint} {each}" for each in tests[1:]]
        name = self._situation.symbol.name if self._situation.symbol else ""
        is_rule = self._situation.is_event and not self._situation.has_me
        if is_rule and any(each.source.startswith(f"{name}(") for each in self._deeds):
            # A rule that raises its own event would otherwise set itself off for ever.
            if self._joint == "or" and len(tests) > 1:
                tests = [f"({' '.join(tests)})"]
            tests.append("and " * bool(tests) + f"event.cause is not {name}")
        return tests

    def _guarded(self, body: list[str]) -> list[str]:
        tests = self._condition()
        return [*_continued("if", tests, INDENT * 2), *_indented(body)] if tests and body else body

    def _tests_in_words(self) -> str:
        return in_words([each.words for each in self._tests], self._joint)

    def _deeds_in_words(self) -> str:
        return ", and ".join(each.words for each in self._deeds)

    # ---- Rules

    def _rule_in_words(self) -> str:
        happening, timing = self._situation.happening, self._draft.get("timing", "after")
        assert happening is not None
        when, tests = happening.trigger["words"], self._tests_in_words()
        if timing == "forbids":
            return f"It never happens that {when}" + f" while {tests}" * bool(tests)
        parts = [f"{_TIMINGS[timing]} {when}", f"if {tests}" * bool(tests), self._deeds_in_words()]
        return ", ".join(filter(None, parts))

    def _rule(self, words: str) -> list[str]:
        symbol, timing = self._situation.symbol, self._situation.timing
        assert symbol is not None
        name = values.one_line(str(self._fields.get("name", ""))).strip()
        text = values.one_line(str(self._fields.get("text", ""))).strip() or words
        clause = text[:1].lower() + text[1:]
        label = f"{name}: {clause}" if name else text
        news = values.text(announcement(name or clause))
        body = [*f"log {values.wrapped(news, len('    log '))}".split("\n")]
        body += self._body(has_targets=False)
        if isinstance(symbol, s.Routine):
            return self._wrapper(symbol, label, self._guarded(body))
        deed = re.findall(r"[^\W\d]\w*", " ".join(each.phrase.source for each in self._deeds[:1]))
        verb = "".join([each for each in deed if each != "event"][:1])
        usual = f"no {symbol.name}" if timing == "forbids" else f"{verb} {timing} {symbol.name}"
        start = f"rule {self._name(name or usual, 'rule')} {values.text(label)}"
        tests = self._condition()
        moment = f"{timing} {symbol.name}{' when' * bool(tests)}"
        heading = [" ".join([start, moment, *tests])]
        if len(heading[0]) > values.WIDTH:
            heading = [start, *_indented(_continued(moment, tests, INDENT), 2)]
        return heading + _indented(body) * (timing != "forbids")

    def _wrapper(self, routine: s.Routine, label: str, body: list[str]) -> list[str]:
        """A procedure has no rules, so it is replaced by one that also calls the earlier one."""
        node = self._own.nodes[routine]
        assert node is not None
        heading = self._own.excerpts.words(node.span).removeprefix("replace").lstrip()
        earlier = [f"previous({', '.join(each.name for each in routine.parameters)})"]
        block = earlier + body if self._situation.timing == "after" else body + earlier
        return [f"# {_sentence(label)}", f"replace {heading}", *_indented(block)]

    # ---- Cards and entries

    def _effect_in_words(self) -> str:
        if not self._deeds:
            return ""
        happening, tests = self._situation.happening, self._tests_in_words()
        when = f"when {happening.trigger['words']}" if happening else ""
        when = "at any time" if self._draft.get("way") == "anytime" else when
        parts = [when, f"if {tests}" * bool(tests), self._deeds_in_words()]
        return capitalised(", ".join(filter(None, parts))) + "."

    def _entry(self, owner: s.EntryType, words: str) -> list[str]:
        own, known = self._own, self._own.fields(owner)
        fields: dict[str, Any] = {"text": words} if words else {}
        written = {
            name: values.as_source(values.control(own, field.type), value)
            for name, field in known.items()
            if (value := (fields | self._fields).get(name)) is not None
        }
        picked = (
            written[x]
            for x in written
            if known[x].type.kind is k.ENTRY and not own.is_standard(known[x])
        )
        usual = f"new {next(picked, owner.name)}"
        is_deck = isinstance(owner, s.Deck)
        usual = f"new {owner.name} card" if is_deck else usual
        name = self._name(str(self._fields.get("name", usual)), owner.name)
        title = [written.pop("name")] if "name" in written else []
        if is_deck:
            copies = values.number(written.pop("copies", 1))
            if copies < 0:
                raise UsageError("A deck cannot have fewer than 0 of a card.")
            heading = ["card", name, *title, "in", owner.name, *[f"x{copies}"] * (copies != 1)]
        else:
            after = self._draft.get("after")
            place = ["after", own.find(after, s.Entry).name] if after else []
            heading = [owner.name, name, *title, *place]
        lines = [x for each in written.items() for x in values.field_line(*each).split("\n")]
        return [" ".join(heading), *_indented([*lines, *self._effect(owner)])]

    def _effect(self, owner: s.EntryType) -> Iterator[str]:
        way, symbol = self._draft.get("way", "plain"), self._situation.symbol
        is_deck = isinstance(owner, s.Deck)
        is_held = any(x.deck is owner and x.is_playable for x in self._own.ruleset.all(s.Zone))
        body, tests = self._body(has_targets=is_deck), self._condition()
        if is_held and (tests or way != "plain"):
            clause = f"answers {symbol.name}" if symbol else way.replace("plain", "playable")
            yield from _continued(clause + " when" * bool(tests), tests, INDENT)
        else:
            body = self._guarded(body)
        if is_deck:
            yield from (f"target {each}" for each in self._openers("choice", self._deeds))
        if body:
            yield from ["effect", *_indented(body)]


def _template(phrase: Phrase, parts: list[_Said]) -> str:
    """Its words, made to agree with its first part."""
    first = parts[0].phrase if parts else None
    if first and first.slots and phrase.source in ("{0}", "not {0}"):
        return phrase.source.replace("not", "it is not so that")
    is_many = first and first.words.startswith("{0}'s ") and is_plural(first.words[6:])
    return for_you(phrase.words) if is_many or first is terms.ME else phrase.words


def _filled(template: str, parts: list[str]) -> str:
    return _SLOT.sub(lambda found: parts[int(found[1])], template)


def _indented(lines: list[str], depth: int = 1) -> list[str]:
    return [INDENT * depth + line for line in lines]


def _nested(openers: list[str], lines: list[str]) -> list[str]:
    for opener in reversed(openers):
        lines = [opener, *_indented(lines)]
    return lines


def _continued(start: str, tests: list[str], indent: str) -> list[str]:
    """One line if there is room, and otherwise a line for each test."""
    whole = " ".join([start, *tests])
    if len(whole) + 2 * len(INDENT) <= values.WIDTH or not tests:
        return [whole]
    return [f"{start} {tests[0]}", *(indent + each for each in tests[1:])]
