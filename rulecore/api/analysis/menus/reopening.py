"""Reads a rule, card or entry of the author's back into the menus.

The reading is a guess. It counts only if writing it out again gives the same declaration, so
nothing is lost by changing it there.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress

from rulecore.api.analysis.menus import amounts, drafting, terms
from rulecore.api.analysis.menus.forms import situation_of
from rulecore.api.analysis.menus.own_rules import OwnRules
from rulecore.api.analysis.menus.phrases import Phrase, Slot
from rulecore.api.analysis.menus.shapes import Draft, Node, Origin
from rulecore.api.analysis.menus.source import Source
from rulecore.api.analysis.menus.vocabulary import Vocabulary
from rulecore.errors import UsageError
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.lint.warnings.stale_number import literals_in, numbers_in, retyped
from rulecore.syntax import nodes as n
from rulecore.wording import capitalised

_MOST_TRIES = 20_000
_LONGEST_LINE = 400


class _UnreadableError(Exception):
    pass


def reopen(own: OwnRules, origin: Origin) -> Draft:
    draft = _exactly(own, origin)
    return _reworded(own, draft) or draft


def stale(own: OwnRules, origin: Origin, words: str) -> str:
    """What it should say, if those words of its state a number that has since been retyped."""
    if Counter(numbers_in(words)) - Counter(literals_in(own.declaration(origin))):
        with suppress(UsageError):
            if draft := _reworded(own, _exactly(own, origin)):
                fresh = str(draft["fields"].get("text") or drafting.preview(own, draft)["words"])
                return "" if fresh.lower() in words.lower() else fresh
    return ""


def _exactly(own: OwnRules, origin: Origin) -> Draft:
    node = own.declaration(origin)
    has_comment = re.search(r"""(?m)^(?:[^"#\n]|"(?:[^"\\\n]|\\.)*")*#""", _text(own, node))
    with suppress(_UnreadableError, UsageError):
        draft = _read(own, node, origin)
        for is_silent in () if has_comment else (False, True):
            draft["is_silent"] = is_silent
            again = Source(node.span.file, drafting.preview(own, draft)["source"]).declarations
            if len(again) == 1 and _essence(again[0]) == _essence(node):
                return draft
    raise UsageError("This says more than the menus can, so change it in the text.")


def _reworded(own: OwnRules, draft: Draft) -> Draft | None:
    """With words that follow what is picked, if they differ from the menus' only in numbers."""
    words, fields = drafting.preview(own, {**draft, "fields": {}})["words"], draft["fields"]
    text = str(fields.get("text", ""))
    rest = {name: value for name, value in fields.items() if name != "text"}
    if _outline(f"{fields.get('name')}: {text}") == _outline(words):
        return {**draft, "fields": {}}
    if _outline(text) == _outline(words):
        return {**draft, "fields": rest}
    pair = retyped(numbers_in(text), numbers_in(words))
    if pair and (requoted := amounts.requoted(text, *pair)):
        return {**draft, "fields": rest | {"text": requoted}}
    return None


def _outline(words: str) -> str:
    """Without its numbers, or the plurals that depend on them."""
    return re.sub(r"-?[0-9][0-9,]*|s\b", "", words.lower())


def _text(own: OwnRules, node: n.Node) -> str:
    return own.excerpts.declaration(node.span)


def _essence(node: n.Node) -> object:
    """The order of a card's values does not matter, nor that one copy is the default."""
    if not isinstance(node, n.Composite):
        return node
    kept = {x for x in node.clauses if x.key[1] != "copies" or x.value != n.Literal(x.span, 1)}
    return node.name, node.of, node.anchor, node.product, kept


def _read(own: OwnRules, node: n.Node, origin: Origin) -> Draft:
    draft: Draft = {"origin": origin}
    condition: n.Expr | None = None
    match node:
        case n.Rule(timing="after" | "before" | "forbids" as timing):
            draft |= {"trigger": node.trigger.text, "timing": timing}
            condition, body = node.condition, node.body
            draft["fields"] = _naming("".join(node.label.pieces) if node.label else "", body)
            body = body[1:]
        case n.Replace(definition=n.Routine(name=name, body=body)):
            is_after = own.excerpts.words(body[0].span).startswith("previous(")
            draft |= {"trigger": name.text, "timing": "after" if is_after else "before"}
            condition, body = _unguarded(body[1:] if is_after else body[:-1])
            draft["fields"] = _naming(own.excerpts.comment(node.span).removesuffix("."), body)
            body = body[1:]
        case n.Composite(word="card" | "entry", of=n.Name() as owner):
            entry = own.find(node.name.text, s.Entry)
            stated = (clause.key[1] for clause in node.clauses if clause.word == "=")
            draft |= {"owner": owner.text, "after": node.anchor.name.text if node.anchor else ""}
            draft |= {"fields": {name: own.look(entry, name) for name in stated}, "way": "plain"}
            effect = own.clause(entry, "effect")
            condition, body = _unguarded(effect.body if effect else ())
            for clause in node.clauses:
                if clause.word in ("answers", "anytime", "playable"):
                    way = clause.word.replace("playable", "plain")
                    draft |= {"way": way, "trigger": clause.key[1]}
                    condition = clause.value
        case _:
            raise _UnreadableError
    matcher = _Matcher(Vocabulary(own, situation_of(own, draft)))
    joint, tests = _tests(condition)
    draft["needs_all"] = joint != "or"
    draft["tests"] = [matcher.test(own.excerpts.expression(each.span)) for each in tests]
    draft["deeds"] = [matcher.deed(own.excerpts.words(each.span)) for each in _deeds(body)]
    return draft


def _naming(label: str, body: n.Block) -> dict[str, str]:
    name, _, text = label.partition(": ")
    news = "".join(body[0].text.pieces) if body and isinstance(body[0], n.Log) else None
    if text and news in (None, drafting.announcement(name)):
        return {"name": name, "text": capitalised(text)}
    return {"text": label}


def _unguarded(body: n.Block) -> tuple[n.Expr | None, n.Block]:
    if len(body) == 1 and isinstance(body[0], n.If):
        return body[0].condition, body[0].body
    return None, body


def _tests(condition: n.Expr | None, joint: str = "") -> tuple[str, list[n.Expr]]:
    """Without the test that keeps a rule from setting itself off."""
    match condition:
        case None | n.Operation(operands=(n.IsTest(subject=n.Member(name=n.Name(text="cause"))),)):
            return joint, []
        case n.Operation(operator="and" | "or" as word, operands=(left, right)):
            if not _tests(right)[1]:
                return _tests(left, joint)
            if joint in ("", word):
                return word, [*_tests(left, word)[1], right]
    return joint, [condition]


def _deeds(body: n.Block) -> Iterator[n.Statement]:
    """Without the lines that choose, roll, loop and report, which the phrases bring with them."""
    for line in body:
        if isinstance(line, n.Ask | n.For):
            yield from _deeds(line.body or ())
        elif not (isinstance(line, n.Let) or (isinstance(line, n.Log) and line.text.holes)):
            yield line


class _Matcher:
    """Finds the phrases whose source is a given line."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._tries = 0

    def test(self, text: str) -> Node:
        return self._line(text, self._vocabulary.tests.values())

    def deed(self, text: str) -> Node:
        return self._line(text, self._vocabulary.deeds.values())

    def _line(self, text: str, phrases: Iterable[Phrase]) -> Node:
        if len(text) > _LONGEST_LINE or not (found := self._among(text, phrases)):
            raise _UnreadableError
        return found

    def _among(self, text: str, phrases: Iterable[Phrase]) -> Node | None:
        for phrase in phrases:
            pieces = re.split(r"\{([0-9]+)\}", phrase.source)
            if text.startswith(pieces[0]) and text.endswith(pieces[-1]):
                parts = self._parts(text[len(pieces[0]) :], pieces[1:], phrase)
                if parts is not None:
                    return {"id": phrase.id, "parts": [parts[each] for each in sorted(parts)]}
        return None

    def _parts(self, text: str, pieces: list[str], phrase: Phrase) -> dict[int, Node] | None:
        """`pieces` are a slot's number and the source after it, in turn."""
        if not pieces:
            return None if text else {}
        place, following = int(pieces[0]), pieces[1]
        ends = range(len(text) + 1) if pieces[2:] else [len(text) - len(following)]
        for end in (each for each in ends if text.startswith(following, each)):
            if value := self._value(text[:end], phrase.slots[place], phrase):
                rest = self._parts(text[end + len(following) :], pieces[2:], phrase)
                if rest is not None and rest.get(place, value) == value:
                    return {place: value, **rest}
        return None

    def _value(self, text: str, slot: Slot, holder: Phrase) -> Node | None:
        self._tries += 1
        if self._tries > _MOST_TRIES:
            raise _UnreadableError
        if slot.keyword:
            text = text.removeprefix(f", {slot.keyword} = ") or "none"
        if re.fullmatch("-?[0-9][0-9_]*", text) and t.fits(t.NUMBER, slot.type):
            return {"id": terms.NUMBER.id, "parts": [], "typed": text.replace("_", ",")}
        if text[:1] == '"' and t.fits(t.TEXT, slot.type):
            return {"id": terms.TEXT.id, "parts": [], "typed": re.sub(r"\\(.)", r"\1", text[1:-1])}
        fitting = self._vocabulary.fitting(slot.type)
        if holder.is_loose and text[:1] == "(":
            return self._among(text[1:-1], (each for each in fitting if each.is_loose))
        return self._among(text, (x for x in fitting if not (holder.is_loose and x.is_loose)))
