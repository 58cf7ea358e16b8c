"""Hints for a line that was written as English, or in the shape of another sort of line.

Each function knows one opening word. It gives None where it has nothing certain to say.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from rulecore.diagnostics import Hint, fixing
from rulecore.syntax.tokens import Token

# Words that open a rule in English.
RULE_OPENERS = ("when", "whenever", "if", "after", "before", "forbid", "forbids", "each", "every")
RULE_HINT = (
    "a rule has a name and waits for an event: `rule bonus after turn when ...`, with what it does "
    "indented under it. `rulecore list GAME` shows a game's events"
)
_TIMINGS = ("before", "after", "forbids")


class StuckLine(NamedTuple):
    """The tokens of one line, its end included, and the place of the one that does not fit."""

    tokens: list[Token]
    place: int
    acceptable: set[str]
    is_on_margin: bool
    # Whether it stands directly under a card, an entry, an event or the like.
    is_clause: bool

    @property
    def token(self) -> Token:
        return self.tokens[self.place]

    def word(self, place: int) -> str:
        return self.tokens[place].value if 0 <= place < len(self.tokens) else ""

    def replacing(self, first: int, last: int, new: str, hint: str) -> Hint:
        return fixing(hint, new, span=self.tokens[first].span.to(self.tokens[last].span))

    def dropping(self, place: int, hint: str) -> Hint:
        """Removes a word and the space after it."""
        span, following = self.tokens[place].span, self.tokens[place + 1].span
        return fixing(hint, "", span=span._replace(end_column=following.column))


def line_hint(line: StuckLine) -> str | None:
    opening = line.word(0)
    if line.is_on_margin:
        return _DECLARATIONS.get(opening, _stray_declaration)(line)
    return _clause(line) if line.is_clause else _statement(line)


# ---- On the margin


def _rule(line: StuckLine) -> str | None:
    word, is_text = line.token.value, line.token.type == "TEXT"
    if (line.place == 1 and is_text) or (line.place == 2 and line.word(1) in _TIMINGS):
        return 'a rule needs a one-word name first: `rule interest "Title" after turn`'
    if "FORBIDS" in line.acceptable and word in ("on", "at", "during", "upon"):
        return f"write `after` in place of `{word}`, or `before` to change what is about to happen"
    if "WHEN" not in line.acceptable or line.word(line.place - 2) not in _TIMINGS:
        return None
    if word in ("if", "while", "where", "whenever"):
        return fixing("a rule's condition starts with `when`", "when")
    if line.token.type == "NAME" and word not in ("and", "or"):
        timing = line.word(line.place - 2)
        return f"after `{timing}` comes the name of one event, and any more goes in a `when ...`"
    return None


def _set(line: StuckLine) -> str | None:
    if line.place != 2:
        return None
    if line.token.value == ".":
        return field_hint(line.word(1), line.word(3))
    if line.token.value in ("to", ":", "is"):
        return fixing("write it like `set name = 15`", "=" if line.word(2) != ":" else " =")
    return None


def field_hint(owner: str, field: str) -> str:
    return f"write `change {owner}`, and indent `{field} = ...` under it"


def _change(line: StuckLine) -> str | None:
    if "NL" not in line.acceptable:
        return _by_name(line)
    if line.token.type == "TEXT":
        return f"to give it another title, indent `name = {line.token.value[:60]}` under it"
    if line.token.value in ("to", "="):
        return f"to change a setting, write `set {line.word(1)} = ...`"
    if line.token.value == ".":
        return field_hint(line.word(1), line.word(line.place + 1))
    if line.word(line.place + 1) in ("=", "to"):
        return field_hint(line.word(line.place - 1), line.token.value)
    if line.place == 2 and line.word(1) in _SORTS:
        return _without_sort(line)
    return None


def _remove(line: StuckLine) -> str | None:
    return _without_sort(line) if line.place == 2 and line.word(1) in _SORTS else _by_name(line)


_SORTS = ("card", "rule", "event", "deck", "zone", "action", "state", "setting", "the")


def _without_sort(line: StuckLine) -> str:
    return line.dropping(1, f"the name is enough: `{line.word(0)} {line.word(2)}`")


def _by_name(line: StuckLine) -> str | None:
    if line.token.type != "TEXT":
        return None
    return "write its name, with no quotes, rather than its title. `rulecore list GAME` shows both"


def _card(line: StuckLine) -> str | None:
    if line.place == 1 and line.token.type == "TEXT":
        return 'a card needs a one-word name before its title: `card windfall "Windfall" in ...`'
    if "IN" in line.acceptable and line.token.type == "NL":
        return "say which deck it is in: end the line with `in` and the deck's name"
    copies = line.word(line.place + 1)
    if "COPIES" in line.acceptable and line.token.value == "x" and copies.isdigit():
        return line.replacing(line.place, line.place + 1, f"x{copies}", f"write `x{copies}`")
    return None


def _stray_declaration(line: StuckLine) -> str | None:
    if line.word(0).lower() in ("new", "add", "create") and line.place > 1:
        return line.dropping(0, f"declaring something adds it: leave out `{line.word(0)}`")
    return None


_DECLARATIONS: dict[str, Callable[[StuckLine], str | None]] = {
    "rule": _rule,
    "set": _set,
    "change": _change,
    "remove": _remove,
    "card": _card,
}


# ---- Indented


def _clause(line: StuckLine) -> str | None:
    opening = line.word(0)
    if (opening, line.word(1)) == ("any", "time"):
        return line.replacing(0, 1, "anytime", "write `anytime`, as one word")
    if opening in ("text", "says") and line.place == 1:
        return _in_quotes(opening)
    if opening == "target" and "FROM" in line.acceptable:
        return f"say what it is chosen from: `target {line.word(1)} from others(me)`"
    if opening == "effect" or (line.place == 1 and line.token.value in ("(", ".", "+=", "-=")):
        return "what it does goes on lines of its own, indented under `effect`"
    return None


def _statement(line: StuckLine) -> str | None:
    opening, token = line.word(0), line.token
    if opening == "log" and line.place == 1:
        return _in_quotes(opening)
    if opening in ("say", "tell", "show", "message", "announce") and token.type == "TEXT":
        return line.replacing(0, 0, "log", 'to tell the players, write `log "..."`')
    if opening in ("repeat", "loop") and line.place == 1:
        times = token.value if token.type == "NUMBER" else "3"
        return f"to do something {times} times, write `for each in 1 to {times}`"
    if opening == "for" and line.word(1) in ("each", "every", "all") and line.place == 2:
        return line.dropping(1, f"leave out `{line.word(1)}`")
    if opening == "if" and token.value == "then" and line.tokens[line.place + 1].type != "NL":
        return "leave out `then`, and indent what follows it on the next line"
    if token.value == "(" and line.word(line.place - 2) == ".":
        owner = "".join(each.value for each in line.tokens[: line.place - 2])
        shown = owner if line.place < 8 else "..."
        return f"whom it is for goes in the brackets: `{line.word(line.place - 1)}({shown}, ...)`"
    is_word_by_word = line.place == 1 and token.type in ("NAME", "NUMBER")
    if is_word_by_word and "LPAR" in line.acceptable and opening != "rule":
        return (
            "a line does something, like `name(this, that)`, or changes a value, like `x += 1`. "
            "`rulecore list GAME` shows what a game's rules can do"
        )
    return None


def _in_quotes(keyword: str) -> str:
    return f'put the words in double quotes: `{keyword} "..."`'
