"""Compares the players by what each has: who has the least, the most, or the same as another."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from rulecore import kinds as k
from rulecore.api.analysis.menus import terms, values
from rulecore.api.analysis.menus.own_rules import Reading
from rulecore.api.analysis.menus.phrases import Opener, Phrase, Situation, Slot, is_plural
from rulecore.ir import types as t

_GROUP = "Compared with the others"
_PLAYER = (Slot(t.PLAYER),)


def standings(rules: Reading, situation: Situation, found: Iterable[Phrase]) -> Iterator[Phrase]:
    """Conditions on a player, which are of type bool, and the players who meet each."""
    if not terms.is_builtin(rules, "others", "any", "least", "most"):
        return
    taken = list(situation.fields())
    rival, actor = values.new_name(rules, "rival", "rival", taken), situation.actor()

    def name(words: str) -> str:
        taken.append(values.new_name(rules, words, "player", taken))
        return taken[-1]

    def test(source: str, words: str, hint: str, about: Phrase) -> Phrase:
        return Phrase(source, f"{{0}} has {words}", t.BOOL, _PLAYER, _GROUP, hint, about=about.id)

    def who(name: str, words: str, hint: str, opener: Opener) -> Phrase:
        return Phrase(name, words, t.PLAYER, (), _GROUP, hint, opener=opener)

    for held in filter(_is_held, found):
        noun, of = held.words.replace("{0}'s ", "").removeprefix("the "), held.source.format
        thing = noun.removeprefix("number of ")
        if held.type is t.NUMBER:
            least, less = ("fewest", "fewer") if is_plural(thing) else ("least", "less")
            ends = [("least", least, less, "lowest"), ("most", "most", "more", "highest")]
            for function, end, beyond, extreme in ends:
                ranked, words = f"{function}({rival} in players by {of(rival)})", f"{end} {thing}"
                hint = f"The {extreme} of all the players'."
                tie, each = f"{hint} A tie counts.", name(f"with {words}")
                yield test(f"{{0}} in {ranked}", f"the {words}", tie, held)
                yield test(f"{ranked} == [{{0}}]", f"{beyond} {thing} than anyone else", hint, held)
                opener = Opener("loop", f"{each} in {ranked}")
                yield who(each, f"each player with the {words}", tie, opener)
        shared = f"any({rival} in others({{0}}) where {of(rival)} == {held.source})"
        yield test(shared, f"the same {noun} as another player", "", held)
        if actor:
            each = name(f"with same {thing}")
            line = f"{each} in others({actor}) where {of(each)} == {of(actor)}"
            opener = Opener("loop", line, guard=shared.format(actor))
            yield who(each, f"each other player with the same {noun}", "", opener)


def _is_held(phrase: Phrase) -> bool:
    """Whether it is a number or an entry that each player has in state or a zone."""
    is_plain = phrase.type.kind in (k.NUMBER, k.ENTRY)
    return is_plain and phrase.slots == _PLAYER and "{0}." in phrase.source
