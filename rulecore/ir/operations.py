"""The table of operations: everything that an expression or an action can do, each listed once.

The checker takes signatures from here, the compiler effects, costs and runtime functions, the
warnings effects, and editors and the language reference the line of help. A new builtin is one
entry and its runtime function.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypedDict, Unpack

from rulecore.ir import types as t
from rulecore.ir.signatures import (
    CALLS,
    CANCELS,
    DISCLOSES,
    ENDS,
    FAULTS,
    LOGS,
    MOVES,
    PAUSES,
    READS,
    READS_FACE,
    READS_SEEN,
    READS_STACK,
    SELECTS,
    SHOWS,
    SUMMARISES,
    WRITES,
    Cost,
    Effect,
    Form,
    Gives,
    Operation,
    Takes,
)

ALL: list[Operation] = []

_Parameters = dict[str, t.Type | Takes]


class _Options(TypedDict, total=False):
    cost: Cost
    optional: int
    repeats: bool


class _Declare:
    """Adds operations of one form to the table."""

    def __init__(self, form: Form, *, in_scenarios_only: bool = False) -> None:
        self._form = form
        self._in_scenarios_only = in_scenarios_only

    def __call__(
        self,
        name: str,
        parameters: _Parameters,
        result: t.Type | Gives,
        effects: Iterable[Effect],
        runtime: str | None,
        help: str,
        **options: Unpack[_Options],
    ) -> Operation:
        stated = self._form, name, parameters, result, frozenset(effects), runtime, help
        ALL.append(Operation(*stated, **options, in_scenarios_only=self._in_scenarios_only))
        return ALL[-1]


_operator, _value, _member, _builtin, _internal = map(_Declare, Form)
_scenario_value, _scenario_builtin, _scenario_internal = (
    _Declare(form, in_scenarios_only=True) for form in (Form.VALUE, Form.BUILTIN, Form.INTERNAL)
)

_ANY, _LIST = Takes.ANYTHING, Takes.LIST
_NUMBERS, _PLAYERS = t.list_of(t.NUMBER), t.list_of(t.PLAYER)
_TWO_NUMBERS: _Parameters = {"a": t.NUMBER, "b": t.NUMBER}
_TWO_TESTS: _Parameters = {"a": t.BOOL, "b": t.BOOL}
_TWO_VALUES: _Parameters = {"a": _ANY, "b": _ANY}
_CARD_AND_ZONE: _Parameters = {"card": t.CARD, "zone": Takes.SAME_DECK}
_RANKING: _Parameters = {"item in list by number": Takes.RANKING}
_ASKING: _Parameters = {"seat": t.PLAYER, "from": Takes.CHOICES, "prompt": t.PHRASE, "labels": _ANY}
_SCANS = Cost.SCANS_FIRST

# Each entry gives the name, parameters, result, effects and runtime function, and then the help.
# fmt: off

# ---- Operators

ADD = _operator("+", _TWO_NUMBERS, t.NUMBER, [FAULTS], None, "the sum")
SUBTRACT = _operator("-", _TWO_NUMBERS, t.NUMBER, [FAULTS], None, "the difference")
MULTIPLY = _operator("*", _TWO_NUMBERS, t.NUMBER, [FAULTS], None, "the product")
DIVIDE = _operator("/", _TWO_NUMBERS, t.NUMBER, [FAULTS], None, "the quotient, rounded down")
REMAINDER = _operator("mod", _TWO_NUMBERS, t.NUMBER, [FAULTS], None, "the remainder")
NEGATE = _operator("negate", {"a": t.NUMBER}, t.NUMBER, [], None, "the number with the other sign")
LESS = _operator("<", _TWO_NUMBERS, t.BOOL, [], None, "is less than")
AT_MOST = _operator("<=", _TWO_NUMBERS, t.BOOL, [], None, "is at most")
MORE = _operator(">", _TWO_NUMBERS, t.BOOL, [], None, "is more than")
AT_LEAST = _operator(">=", _TWO_NUMBERS, t.BOOL, [], None, "is at least")
EQUAL = _operator("==", _TWO_VALUES, t.BOOL, [], None, "is the same as", cost=_SCANS)
UNEQUAL = _operator("!=", _TWO_VALUES, t.BOOL, [], None, "is different from", cost=_SCANS)
AND = _operator("and", _TWO_TESTS, t.BOOL, [], None, "both hold")
OR = _operator("or", _TWO_TESTS, t.BOOL, [], None, "either holds")
NOT = _operator("not", {"a": t.BOOL}, t.BOOL, [], None, "does not hold")
IF = _operator("if", {"test": t.BOOL, **_TWO_VALUES}, Gives.CHECKED, [], None, "one or the other")
OTHERWISE = _operator("otherwise", _TWO_VALUES, Gives.CHECKED, [], None,
    "the first value, or the second if that is `none`")
IN = _operator("in", {"item": _ANY, "list": _LIST}, t.BOOL, [], None,
    "is among the items", cost=Cost.SCANS_LAST)
INDEX = _operator("[]", {"list": _LIST, "place": t.NUMBER}, Gives.CHECKED, [SELECTS, FAULTS], None,
    "the item at a place, counting from 0")
RANGE = _operator("to", {**_TWO_NUMBERS, "step": t.NUMBER}, _NUMBERS, [FAULTS],
    "primitives.numbers", "the numbers from one to the other", optional=1)

# ---- Values and members

PLAYERS = _value("players", {}, _PLAYERS, [], None, "everyone, in the order of their seats")
PLAYER_COUNT = _value("player_count", {}, t.NUMBER, [], None, "how many are playing")
STACK = _value("stack", {}, Gives.EVENTS, [READS, READS_STACK], "event_stack.pending",
    "the events that can still be answered, oldest first")
SEAT = _member("seat", {"player": t.PLAYER}, t.NUMBER, [], None,
    "the player's place at the table, counting from 0")
FACE = _member("face", {"card": t.CARD}, Gives.FACE, [READS, READS_FACE, SELECTS], None,
    "which card it is, as its name would say")
ZONE_OF = _member("zone", {"card": t.CARD}, Gives.ZONE, [READS], None, "where the card is")
HOME = _member("home", {"card": t.CARD}, Gives.ZONE, [READS, SELECTS], None,
    "the draw pile that the card belongs to")
OWNER = _member("owner", {"card": t.CARD}, Gives.OWNER, [READS, SELECTS], None,
    "whose deck the card is from, if the deck is `per player`")
PILE = _member("pile", {"deck": t.ZONE}, Gives.ZONE, [READS, FAULTS], None,
    "the draw pile of a deck, or of any zone's deck")
DISCARDS = _member("discards", {"deck": t.ZONE}, Gives.ZONE, [READS], None,
    "the public zone that played cards end up in")
IN_PLAY = _member("in_play", {"deck": t.ZONE}, Gives.ZONE, [READS], None,
    "the public zone that cards lie in while they are being played")
CAUSE = _member("cause", {"event": t.ANY_EVENT}, Gives.MAYBE_EVENT, [READS, SELECTS], None,
    "the event that this one happened inside, or `none`")

# ---- Built-in functions

COUNT = _builtin("count", {"list": _LIST}, t.NUMBER, [SUMMARISES], None,
    "how many items there are")
SUM = _builtin("sum", {"numbers": _NUMBERS}, t.NUMBER, [SUMMARISES, FAULTS], None,
    "the total", cost=_SCANS)
ALL_OF = _builtin("all", {"tests": t.list_of(t.BOOL)}, t.BOOL, [SUMMARISES], "primitives.all_true",
    "whether all are true", cost=_SCANS)
ANY_OF = _builtin("any", {"list": _LIST}, t.BOOL, [SUMMARISES], "primitives.any_true",
    "whether there is any item; of tests, whether any is true", cost=_SCANS)
FIRST = _builtin("first", {"list": _LIST}, Gives.MAYBE_ITEM, [], None,
    "the first item, or `none`")
LAST = _builtin("last", {"list": _LIST}, Gives.MAYBE_ITEM, [], None,
    "the last item, or `none`")
MIN = _builtin("min", {"numbers": _NUMBERS, "other": t.NUMBER}, t.NUMBER, [SUMMARISES, FAULTS],
    "primitives.smallest", "the lowest of a list, or of two numbers", cost=_SCANS, optional=1)
MAX = _builtin("max", {"numbers": _NUMBERS, "other": t.NUMBER}, t.NUMBER, [SUMMARISES, FAULTS],
    "primitives.largest", "the highest of a list, or of two numbers", cost=_SCANS, optional=1)
ABS = _builtin("abs", {"number": t.NUMBER}, t.NUMBER, [], "primitives.magnitude",
    "the number without its sign")
MOST = _builtin("most", _RANKING, Gives.SAME, [], "primitives.most",
    "the items with the highest number, as a list, so that ties are yours to settle")
LEAST = _builtin("least", _RANKING, Gives.SAME, [], "primitives.least",
    "the items with the lowest number, as a list")
SORTED = _builtin("sorted", _RANKING, Gives.SAME, [], "primitives.in_order",
    "the items, lowest first")
DISTINCT = _builtin("distinct", {"list": _LIST}, Gives.SAME, [], "primitives.distinct",
    "the items, each once", cost=_SCANS)
REVERSED = _builtin("reversed", {"list": _LIST}, Gives.SAME, [], "primitives.backwards",
    "the items, last first", cost=_SCANS)
TAKE = _builtin("take", {"list": _LIST, "amount": t.NUMBER}, Gives.SAME, [], None,
    "the first so many items", cost=_SCANS)
POSITION = _builtin("position", {"list": _LIST, "item": Takes.ITEM}, t.optional(t.NUMBER), [],
    "primitives.position", "the item's place, counting from 0, or `none`", cost=_SCANS)
CURRENT = _builtin("current", {"event": Takes.TRIGGER}, Gives.CHECKED, [READS, READS_STACK],
    "event_stack.innermost", "the innermost such event in progress, or `none`")
DURING = _builtin("during", {"event": Takes.TRIGGER}, t.BOOL, [READS, READS_STACK],
    "event_stack.innermost", "whether such an event is in progress")
INVOLVED = _builtin("involved", {"event": Takes.EVENT}, t.list_of(t.PLAYER), [READS, CALLS],
    "event_stack.involved", "the players in the event's fields, in order, each once")
HAS_SEEN = _builtin("has_seen", {"player": t.PLAYER, "card": t.CARD}, t.BOOL, [READS, READS_SEEN],
    "zones.has_seen", "whether the player knows the card's face")
FACES = _builtin("faces", {"deck": t.ZONE}, Gives.FACES, [READS], "zones.faces",
    "the different cards that the deck has, for naming one")
DISCLOSE = _builtin("disclose", {"value": _ANY}, Gives.SAME, [DISCLOSES], None,
    "the value itself. It tells the linter that you mean to make a secret public")

# ---- Built-in procedures

DIE = _builtin("die", {"sides": t.NUMBER, "roller": t.optional(t.PLAYER)}, t.NUMBER,
    [PAUSES, FAULTS], "chance.die",
    "rolls a die. `roller` says who rolls, for a table with real dice", optional=1)
RANDOM = _builtin("random", {"list": Takes.CHOICES}, Gives.MAYBE_ITEM, [PAUSES], "chance.pick",
    "picks an item by chance, or `none` from an empty list")
DRAW = _builtin("draw", {"from": t.ZONE, "to": Takes.SAME_DECK}, Gives.MAYBE_CARD,
    [WRITES, MOVES, PAUSES, FAULTS], "zones.draw",
    "moves the top card, or a random one from a shuffled pile or a hand; gives it, or `none`")
PUT = _builtin("put", _CARD_AND_ZONE, t.VOID, [WRITES, MOVES, FAULTS],
    "zones.put", "puts the card on top, which is the end of the zone's list: `last(zone)`")
BURY = _builtin("bury", {**_CARD_AND_ZONE, "depth": t.NUMBER, "player": t.PLAYER}, t.VOID,
    [WRITES, MOVES, FAULTS], "zones.bury",
    "puts the card under that many others, or at the bottom. With a player, only they know where",
    optional=1)
MAKE = _builtin("make", {"face": t.FACE, "zone": Takes.SAME_DECK}, Gives.CARD,
    [WRITES, MOVES, FAULTS], "tokens.make", "makes a new card in sight of all, and gives it")
DESTROY = _builtin("destroy", {"card": t.CARD}, t.VOID, [WRITES, MOVES], "tokens.destroy",
    "takes the card out of the game for good")
SHUFFLE = _builtin("shuffle", {"zone": t.ZONE}, t.VOID, [WRITES], "zones.shuffle",
    "forgets the order, who has seen each card, and any state on the cards")
SHOW = _builtin("show", {"card": t.CARD, "players": Takes.SEATS}, t.VOID, [SHOWS], "zones.show",
    "lets one player, or several, see the card's face")
REVEAL = _builtin("reveal", {"card": t.CARD}, t.VOID, [SHOWS], "zones.reveal",
    "lets everyone see the card's face")
FORGET = _builtin("forget", {"card": t.CARD}, t.VOID, [SHOWS], "zones.forget",
    "leaves its face known only to those who see its zone")
PLAY = _builtin("play", {"player": t.PLAYER, "card": t.CARD}, t.VOID,
    [CALLS, WRITES, PAUSES, FAULTS], "plays.play",
    "plays a playable card. One that is forbidden or has no target is discarded with "
    "no effect; `can play(...)` tests that first")
ASK_TO_PLAY = _builtin("ask_to_play", {"player": t.PLAYER, "prompt": t.PHRASE, "decline": t.PHRASE},
    t.BOOL, [CALLS, WRITES, PAUSES, FAULTS], "plays.ask_to_play",
    "offers every playable card and action, and gives whether one was played. `decline` labels "
    "an option to play nothing", optional=1)
COPY = _builtin("copy", PLAY.parameters, t.VOID, [CALLS, WRITES, PAUSES, FAULTS], "plays.copy",
    "plays a playable card's effect with new targets, at no cost, and leaves the card where it is")
PERFORM = _builtin("perform", {"player": t.PLAYER, "entry": Takes.ENTRY}, t.VOID,
    [CALLS, WRITES, PAUSES, FAULTS], None, "runs the entry's `effect`, with that player as `me`")
HAPPENS = _builtin("happens", {"event": Takes.NEW_EVENT}, t.BOOL, [CALLS, WRITES, PAUSES, FAULTS],
    None, "raises the event, and gives whether it or its replacement happened: "
    "`let is_paid = happens(pay(me, 5))`")
END_GAME = _builtin("end_game", {"winners": Takes.SEATS, "scores": _NUMBERS, "reason": t.PHRASE},
    t.VOID, [WRITES, ENDS, FAULTS], "primitives.end_game",
    "stops everything at once. There is a score for each seat")
FAIL = _builtin("fail", {"reason": t.PHRASE}, t.VOID, [WRITES, ENDS, FAULTS], "primitives.fail",
    "reports a fault in the rules")

# ---- What the checker makes of names, texts and the operators that have several meanings

STATE = _internal("state", {"keys": _ANY}, Gives.CHECKED, [READS], None,
    "the value of some state", repeats=True)
SETTING = _internal("setting", {}, Gives.CHECKED, [SELECTS], None, "the value of a setting")
FIELD = _internal("field", {"entry": _ANY}, Gives.CHECKED, [SELECTS], None,
    "a field of an entry or a face")
PART = _internal("part", {"record": _ANY}, Gives.CHECKED, [SELECTS], None,
    "a field of a record or a finished event")
EVENT_FIELD = _internal("event field", {"event": _ANY}, Gives.CHECKED, [READS, FAULTS], None,
    "a field of an event in progress")
ANSWERED = _internal("answered", {"play": _ANY}, Gives.CHECKED, [READS, SELECTS], None,
    "the event that a card or action is played on")
MAYBE_ANSWERED = _internal("maybe answered", {"play": _ANY}, Gives.CHECKED, [READS, SELECTS],
    "event_stack.answered", "the same, or none if it was not played as an answer")
HOLDERS = _internal("holders", {"zones": _LIST, "face": t.FACE}, Gives.CHECKED, [READS],
    "zones.holders", "each card with that face in those zones, paired with its player")
FLATTEN = _internal("flatten", {"lists": _LIST}, Gives.CHECKED, [FAULTS], "primitives.flatten",
    "joins the lists of a query with several `for`s")
ZONE = _internal("zone", {"owner": _ANY}, Gives.CHECKED, [], None, "a declared zone", optional=1)
CARDS = _internal("cards", {"zone": t.ZONE}, Gives.CHECKED, [READS], None, "the cards in a zone")
EVERY_CARD = _internal("every card", {}, Gives.CHECKED, [READS], None, "all the cards of a deck")
IS_CARD = _internal("is card", {"card": _ANY}, t.BOOL, [READS, READS_FACE], None,
    "whether a card has one of some faces")
IS_EVENT = _internal("is event", {"event": _ANY}, t.BOOL, [READS], None,
    "whether an event is one of some kinds")
HAS_FACE = _internal("has face", {"cards": _LIST, "face": t.FACE}, t.BOOL, [READS, READS_FACE],
    "primitives.has_face", "`face in cards`")
HAS_ITEMS = _internal("has items", {"list": _LIST}, t.BOOL, [SUMMARISES], None,
    "`any` of a list that is not of tests")
LOWER = _internal("lower", _TWO_NUMBERS, t.NUMBER, [], None, "`min` of two")
HIGHER = _internal("higher", _TWO_NUMBERS, t.NUMBER, [], None, "`max` of two")
TUPLE = _internal("tuple", {"items": _ANY}, Gives.CHECKED, [], None,
    "makes a list or a record", cost=Cost.BUILDS, repeats=True)
JOIN = _internal("join", {"a": _LIST, "b": _LIST}, Gives.CHECKED, [FAULTS], None,
    "`+` on lists", cost=Cost.BUILDS)
WITHOUT = _internal("without", {"a": _LIST, "b": _LIST}, Gives.SAME, [], "primitives.without",
    "`-` on lists")
PHRASE = _internal("phrase", {"holes": _ANY}, t.PHRASE, [], None,
    "keeps a text's holes as they are now, to be worded later", cost=Cost.SCANS_ALL, repeats=True)
RENDER = _internal("render", {"phrase": t.PHRASE}, t.TEXT, [FAULTS], "primitives.render",
    "words a phrase as a spectator would read it")
CALL = _internal("call", {"arguments": _ANY}, Gives.CHECKED, [CALLS, SUMMARISES, FAULTS], None,
    "calls a function", repeats=True)
NEW_EVENT = _internal("new event", {"fields": _ANY}, t.VOID, [], None,
    "an event that has not been raised", repeats=True)
CAN = _internal("can", {"event": _ANY}, t.BOOL, [READS, CALLS, FAULTS], "legality.is_allowed",
    "whether no rule forbids the event")
CAN_PLAY = _internal("can play", PLAY.parameters, t.BOOL, [READS, CALLS, FAULTS],
    "legality.can_play_card", "whether `play` would have an effect")
MENU = _internal("menu", {"conditions": t.BOOL}, _NUMBERS, [], None,
    "the numbers of a menu's options that are on offer", repeats=True)

# ---- What the checker makes of statements

RUN = _internal("run", {"arguments": _ANY}, Gives.CHECKED, [CALLS, WRITES, PAUSES, FAULTS], None,
    "calls a procedure", repeats=True)
RAISE = _internal("raise", {"fields": _ANY}, Gives.CHECKED, [CALLS, WRITES, PAUSES, FAULTS],
    "events.raise_event", "makes an event happen", repeats=True)
CANCEL = _internal("cancel", {"event": _ANY, "replacement": _ANY}, t.VOID, [CANCELS, FAULTS],
    "events.cancel", "stops a pending event, or replaces it", optional=1)
ABANDON = _internal("abandon", {"event": _ANY}, t.VOID, [CANCELS], "events.abandon",
    "cancels an event from inside its own effect")
LOG = _internal("log", {"line": t.PHRASE}, t.VOID, [LOGS], "event_stack.log", "logs a line")
LOG_FOR = _internal("log for", {"line": t.PHRASE, "players": Takes.SEATS}, t.VOID, [LOGS],
    "event_stack.log_for", "logs a line that only some can read")
ANNOUNCE_MOVES = _internal("announce moves", {}, t.VOID, [CALLS, WRITES, PAUSES, FAULTS],
    "events.announce_moves", "raises `moved` for each card that has moved since the last time")
CHOOSE = _internal("choose", _ASKING, Gives.CHECKED, [PAUSES, FAULTS], "choices.choose",
    "asks a seat to choose")
CHOOSE_SEVERAL = _internal("choose several", {**_ASKING, "amount": t.NUMBER}, Gives.CHECKED,
    [PAUSES, FAULTS], "choices.choose_several", "asks a seat for so many, one at a time")
TOGETHER = _internal("together", {"seats": _PLAYERS, "captured": _ANY}, Gives.CHECKED,
    [CALLS, PAUSES, FAULTS], "choices.choose_together", "asks several seats at once", repeats=True)

# ---- Scenarios

_STEERS = [WRITES, PAUSES, FAULTS]

DICE = _scenario_builtin("dice", {"number": t.NUMBER}, t.VOID, _STEERS, "dice",
    "fixes the next dice. Those not fixed are random, the same on every run",
    optional=1, repeats=True)
DRAWS = _scenario_builtin("draws", {"option": Takes.OPTION}, t.VOID, _STEERS, "draws",
    "fixes the next draws and `random` picks that could give these", optional=1, repeats=True)
WAIT_FOR = _scenario_builtin("wait_for", {"event": Takes.TRIGGER}, t.VOID, _STEERS, "wait_for",
    "passes until a window is open on that event or card")
EVERYONE_PASSES = _scenario_builtin("everyone_passes", {}, t.VOID, _STEERS, "everyone_passes",
    "closes the open window only")
OFFERED = _scenario_builtin("offered", {"player": t.PLAYER, "option": Takes.OPTION}, t.BOOL,
    [READS], "offered",
    "whether the player could play this card or action in the open window; for any other option, "
    "whether they could pick it once the windows have closed")
ASKED = _scenario_builtin("asked", {"player": t.PLAYER}, t.BOOL, [READS], "asked",
    "whether the player has a choice to make")
LOGGED = _scenario_builtin("logged", {"text": t.TEXT}, t.BOOL, [READS], "logged",
    "whether a line of the log has these words")
WINNERS = _scenario_value("winners", {}, _PLAYERS, [READS], "winners",
    "who has won, or `[]` while play goes on")
PICK = _scenario_internal("pick", {"player": t.PLAYER, "option": Takes.OPTION}, t.VOID, _STEERS,
    "pick", "makes a choice")
SETTLE = _scenario_internal("settle", {}, t.VOID, _STEERS, "settle", "closes every window")
EXPECT = _scenario_internal("expect", {"holds": t.BOOL, "compared": _ANY}, t.VOID, [LOGS, FAULTS],
    "expect", "fails the scenario unless a test holds")
TYPE_OF = _internal("type of", {}, t.VOID, [], None, "the runtime type of a value beside it")

# fmt: on

COMPARISONS = frozenset([EQUAL, UNEQUAL, LESS, AT_MOST, MORE, AT_LEAST])


def _by_name(form: Form) -> dict[str, Operation]:
    return {operation.name: operation for operation in ALL if operation.form is form}


OPERATORS, VALUES, MEMBERS, BUILTINS = map(
    _by_name, (Form.OPERATOR, Form.VALUE, Form.MEMBER, Form.BUILTIN)
)
