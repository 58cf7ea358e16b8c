"""Words for players that state a number which has since been retyped in the code."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from rulecore.lint.reporter import Finding
from rulecore.lint.subject import Subject
from rulecore.syntax import nodes as n

_NUMBER = re.compile(r"(?<![\w,.])[0-9]{1,3}(?:,?[0-9]{3}){0,5}(?!\w|[,.][0-9])")
# Smaller numbers are often counts and faces that the words imply, such as "a turn" or "a double".
_SMALLEST = 13
_PER_CENT = 100


def check(subject: Subject) -> Iterator[Finding]:
    for node in (each for layer in subject.linked.layers[1:] for each in layer.declarations):
        texts = [node.label] if isinstance(node, n.Rule) else []
        if isinstance(node, n.Composite) and any(x.word == "effect" for x in node.clauses):
            words = (x.value for x in node.clauses if x.key == ("=", "text"))
            texts = [each for each in words if isinstance(each, n.Text)]
        for text in filter(None, texts):
            whole = " ".join(text.pieces)
            stated = set(numbers_in(whole))
            used = {x for x in literals_in(node) if x in stated or _SMALLEST <= x != _PER_CENT}
            pair = retyped(list(stated), list(used))
            # What stands before a colon is a name, such as "Catch 22".
            if pair and pair[0] >= _SMALLEST and pair[0] in numbers_in(whole.split(": ", 1)[-1]):
                message = f"these words say {pair[0]:,}, but the code has {pair[1]:,}"
                yield Finding(text.span, message, "players read the words, so change them too")


def numbers_in(words: str) -> list[int]:
    return [int(each.replace(",", "")) for each in _NUMBER.findall(words)]


def literals_in(node: n.Node) -> list[int]:
    """The numbers in its conditions and blocks. A card's fields are not what it does."""
    parts = [x for x in node.clauses if x.word != "="] if isinstance(node, n.Composite) else [node]
    found = (x.value for part in parts for x in n.walk(part) if isinstance(x, n.Literal))
    return [abs(each) for each in found if type(each) is int]


def retyped(stated: list[int], used: list[int]) -> tuple[int, int] | None:
    """The old number and the new, if the two lists differ in just one."""
    old, new = Counter(stated) - Counter(used), Counter(used) - Counter(stated)
    return (min(old), min(new)) if old.total() == new.total() == 1 else None
