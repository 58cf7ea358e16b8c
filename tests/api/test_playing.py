import copy
import json
import pickle
import sys

import pytest
from support import GAMES, advanced, bundled, play_randomly
from support.api import DUEL, duel, everything, first_options, play, rules_of, small_game

import rulecore
from rulecore import CHANCE, RuleError, UsageError

FAULTY = small_game(
    """
    while true
      ask players[0] "Which?"
        option safe "Safe"
          let roll = die(6)
          total += roll
          log "Now {total}."
        option unsafe "Unsafe"
          let roll = die(6)
          total += roll
          log "Dividing."
          total = total / (roll - roll)
    """,
    "state total = 0",
)


class Awkward:
    def __eq__(self, other):
        raise ValueError("this cannot be compared")

    def __repr__(self):
        raise ValueError("this cannot be shown")


class ForeignInteger:
    def __init__(self, number):
        self.number = number

    def __index__(self):
        return self.number


def test_a_seed_decides_the_game():
    games = [rules_of(DUEL).new_game(3, seed=seed) for seed in (5, 5, 6)]
    first, same, other = (everything(first_options(game)) for game in games)
    assert first == same != other


def test_games_without_a_seed_differ():
    deals = {json.dumps(rules_of(DUEL).new_game(2).log(0)) for _ in range(20)}
    assert len(deals) > 1


@pytest.mark.parametrize("copier", [rulecore.Game.clone, copy.copy, copy.deepcopy])
def test_a_clone_goes_its_own_way_with_the_same_luck(copier):
    for game in play_randomly(rules_of(DUEL).new_game(3, seed=2), 2, 12):
        before, twin = everything(game), copier(game)
        twin.play_out(1)
        assert everything(game) == before
        assert game.clone().play_out(1) == twin.outcome


@pytest.mark.parametrize("chance", ["auto", "manual"])
def test_undo_walks_back_through_every_decision(chance):
    game = rules_of(DUEL).new_game(3, seed=4, chance=chance)
    positions = [everything(game) for _ in play_randomly(game, 4)]
    for position in reversed(positions):
        game.undo()
        assert everything(game) == position
    with pytest.raises(UsageError, match="no choice to take back"):
        game.undo()


@pytest.mark.parametrize("windows", ["holders", "everyone"])
def test_play_out_makes_exactly_its_limit_of_choices_and_logs_as_choose_does(windows):
    for limit in range(16):
        game = rules_of(DUEL).new_game(3, seed=limit, windows=windows)
        assert game.play_out(limit, limit=limit) is None
        assert everything(rulecore.restore(game.save())) == everything(game)
        for _ in range(limit):
            game.undo()
        with pytest.raises(UsageError):
            game.undo()


def test_a_finished_game_stays_finished():
    game = rules_of(DUEL).new_game(2, seed=1)
    outcome = game.play_out(1)
    assert outcome.scores == tuple(game.view(None)["state"]["points"])
    assert (game.pending, game.play_out(2)) == ((), outcome)
    with pytest.raises(rulecore.IllegalChoice, match="the game is over"):
        game.choose(0, "small")


def test_a_decision_keeps_describing_its_own_moment():
    game = play(duel("snatch veto", "snatch dud"), "small")
    decision = game.pending[0]
    game.play_out(1)
    assert decision.prompt == "Player 1 is about to gain 1."
    assert decision.describe("snatch")["refers_to"]["zone"] == "hand:1"


def test_manual_chance_asks_for_draws_and_dice_with_their_weights():
    game = rules_of(DUEL).new_game(2, chance="manual")
    (draw,) = game.pending
    assert (draw.id, draw.seat, draw.kind) == ("chance.0", CHANCE, "chance")
    weights = dict(zip(draw.options, draw.weights, strict=True))
    assert weights == {"veto": 3, "snatch": 2, "tax": 2, "truce": 1, "dud": 2}
    assert "truce" not in play(game, "truce").pending[0].options
    die = play(FAULTY.new_game(2, chance="manual"), "safe").view(CHANCE)["decision"]
    assert ([each["id"] for each in die["options"]], die["weights"]) == (list("123456"), [1] * 6)


def test_decision_ids_are_never_repeated():
    game = rules_of(DUEL).new_game(3, seed=1, chance="manual", windows="everyone")
    ids = []
    while game.pending:
        ids.append(game.pending[0].id)
        first_options(game, 1)
    assert len(set(ids)) == len(ids) > 30


def test_log_since_gives_the_rest_however_often_the_game_was_cloned():
    game, collected = rules_of(DUEL).new_game(3, seed=3), []
    for _ in play_randomly(game, 3):
        game.clone()
        collected += game.log(1, since=len(collected))
    whole = game.log(1)
    assert collected == whole[: len(collected)]
    for since in range(len(whole) + 3):
        assert game.log(1, since=since) == whole[since:]


def test_following_a_game_never_walks_its_whole_history(monkeypatch):
    game = rules_of(DUEL).new_game(3, chance="manual")
    for name in ("whole_log", "whole_history"):
        monkeypatch.delattr(type(game._state), name, raising=False)
    read = 0
    for _ in play_randomly(game, 1):
        read += len(game.log(0, since=read))
        assert game.clone().pending[0].id
    assert read > 10


def test_a_fault_leaves_the_game_as_it_was_luck_included():
    game = play(FAULTY.new_game(2, seed=1), "safe")
    twin = game.clone()
    with pytest.raises(RuleError, match="divided by 0") as raised:
        game.choose(0, "unsafe")
    assert (raised.value.file.endswith("test.rules"), raised.value.line) == (True, 16)
    assert everything(play(game, "safe", "safe")) == everything(play(twin, "safe", "safe"))


def test_a_fault_in_play_out_stops_just_before_it():
    game = FAULTY.new_game(2, seed=1)
    with pytest.raises(RuleError):
        game.play_out(1)
    assert "Dividing." not in [entry["text"] for entry in game.log(0)]
    assert everything(rulecore.restore(game.save())) == everything(game)


def test_a_fault_before_the_first_decision_is_a_rule_error():
    with pytest.raises(RuleError, match="No box"):
        small_game('fail("No box.")').new_game(2)


def interrupted(action, at_lines):
    """Whether a KeyboardInterrupt, raised on reaching those lines of the engine, cut it short."""
    lines, due = 0, list(at_lines)

    def trace(frame, event, argument):
        nonlocal lines
        if "/engine/" not in frame.f_code.co_filename.replace("\\", "/"):
            return None
        lines += 1
        if due and lines == due[0]:
            due.pop(0)
            raise KeyboardInterrupt
        return trace

    earlier = sys.gettrace()
    sys.settrace(trace)
    try:
        action()
    except KeyboardInterrupt:
        return True
    finally:
        sys.settrace(earlier)
    return False


def test_an_interrupt_anywhere_in_a_choice_leaves_the_game_as_it_was():
    game = play(duel("veto dud", "snatch dud"), "small", "snatch")
    before, line = everything(game), 1
    while interrupted(lambda: game.choose(0, "veto"), [line]):
        assert everything(game) == before
        line += 3
    assert line > 100
    assert game.view(None)["state"]["points"] == [1, 0]


def test_a_second_interrupt_does_not_stop_the_recovery(monkeypatch):
    game = play(FAULTY.new_game(2, seed=1), "safe")
    before, rewind, tries = everything(game), rulecore.Game._rewind, []

    def impatient(self, record):
        tries.append(record)
        if len(tries) == 1:
            raise KeyboardInterrupt
        rewind(self, record)

    monkeypatch.setattr(rulecore.Game, "_rewind", impatient)
    with pytest.raises(KeyboardInterrupt):
        game.choose(0, "unsafe")
    assert everything(game) == before


def test_an_interrupt_in_play_out_leaves_a_whole_position():
    for line in range(5, 1_500, 149):
        game = rules_of(DUEL).new_game(3, seed=1)
        assert interrupted(lambda game=game: game.play_out(1), [line])
        assert everything(rulecore.restore(game.save())) == everything(game)


CALLS = {
    "load": lambda game, x: rulecore.load(x),
    "load variants": lambda game, x: rulecore.load("pig", variants=[x]),
    "load settings": lambda game, x: rulecore.load("pig", settings={"nothing": x}),
    "restore": lambda game, x: rulecore.restore(x),
    "players": lambda game, x: game.rules.new_game(x),
    "chance": lambda game, x: game.rules.new_game(2, chance=x),
    "windows": lambda game, x: game.rules.new_game(2, windows=x),
    "choose seat": lambda game, x: game.choose(x, "small"),
    "choose option": lambda game, x: game.choose(0, x),
    "describe option": lambda game, x: game.pending[0].describe(x),
    "describe rules": lambda game, x: game.rules.describe(x),
    "view": lambda game, x: game.view(x),
    "log": lambda game, x: game.log(x),
    "score": lambda game, x: game.score(x),
    "resample seat": lambda game, x: game.resample(x, 1),
}
NUMBER_CALLS = {
    "seed": lambda game, x: game.rules.new_game(2, seed=x),
    "since": lambda game, x: game.log(0, since=x),
    "limit": lambda game, x: game.play_out(1, limit=x),
    "play_out seed": lambda game, x: game.play_out(x),
    "resample seed": lambda game, x: game.resample(0, x),
}
NOT_NUMBERS = [False, 0.0, 2.0, float("nan"), "0", "", "\ud800", b"small", [0], {}, Awkward()]


@pytest.mark.parametrize("call", [*CALLS, *NUMBER_CALLS])
def test_a_wrong_argument_is_a_short_rulecore_error_and_changes_nothing(call):
    game = rules_of(DUEL).new_game(2, seed=1)
    before = everything(game)
    for value in NOT_NUMBERS + [-1, 99, 10**5_000] * (call in CALLS):
        with pytest.raises(rulecore.RulecoreError) as raised:
            (CALLS | NUMBER_CALLS)[call](game, value)
        assert 0 < len(str(raised.value)) < 400
    assert everything(game) == before


def test_negative_counts_are_refused_and_any_whole_seed_will_do():
    game = rules_of(DUEL).new_game(2, seed=-1)
    assert game.log(0) == rules_of(DUEL).new_game(2, seed=2**200 - 1).log(0)
    for call in ("since", "limit"):
        with pytest.raises(UsageError, match=f"`{call}` is a whole number, 0 or more, not -1"):
            NUMBER_CALLS[call](game, -1)


def test_other_libraries_integers_and_strings_will_do():
    game = rules_of(DUEL).new_game(ForeignInteger(2), seed=ForeignInteger(1))
    game.choose(ForeignInteger(0), type("Text", (str,), {})("small"))
    assert game.view(ForeignInteger(1)) == play(rules_of(DUEL).new_game(2, seed=1), "small").view(1)
    manual = rules_of(DUEL).new_game(2, chance="manual")
    manual.choose(json.loads('"chance"'), "dud")
    assert manual.pending[0].id == "chance.1"


@pytest.mark.parametrize("name", GAMES)
def test_what_is_read_is_plain_json_and_the_callers_to_keep(name):
    def spoil(data):
        for item in data.values() if isinstance(data, dict) else data:
            if isinstance(item, dict | list):
                spoil(item)
        data.clear()

    rules = bundled(name)
    game = advanced(rules.new_game(rules.describe()["players"][-1], seed=1), 1, 30)
    assert game.rules is rules
    for read in (rules.describe, lambda: game.view(0), lambda: game.log(0)):
        kept = json.loads(json.dumps(read()))
        spoil(read())
        assert read() == kept


def test_a_value_too_vast_to_show_is_a_rule_error(monkeypatch):
    monkeypatch.setattr("rulecore.engine.rendering.ROOM", 10_000)
    game = small_game(
        """
        let row = 1 to 200
        sheet = row for each in row
        log "{sheet}"
        """,
        "state sheet: list of list of number = []",
    ).new_game(2)
    for read in (game.log, game.view):
        with pytest.raises(RuleError, match="too large to show"):
            read(0)
    assert game.play_out(1).winners == (0,)


def test_chance_is_told_where_a_card_goes_and_who_rolls():
    game, prompts = bundled("danger-game").new_game(2, chance="manual"), []
    for _ in range(7):
        if game.pending[0].seat == CHANCE:
            prompts.append(game.pending[0].prompt)
        first_options(game, 1)
    assert prompts == [
        "Draw from Destiny to Hand (Player 1)",
        "Draw from Destiny to Hand (Player 2)",
        *["Roll a die with 6 sides for Player 1"] * 2,
        "Roll a die with 6 sides for Player 2",
    ]


def test_a_draw_from_a_hand_is_left_to_chance(write):
    path = write("""
        extends danger-game
        replace procedure setup
          fetch(sale, players[0].hand)
          fetch(brazen, players[0].hand)
          draw(players[0].hand, players[1].hand)
    """)
    game = rulecore.load(path).new_game(2, chance="manual")
    assert (game.pending[0].seat, game.pending[0].options) == (CHANCE, ("sale", "brazen"))
    game.choose(CHANCE, "sale")
    hands = {zone["id"]: zone["cards"] for zone in game.view(1)["zones"]}
    assert [card["face"] for card in hands["hand:1"] + hands["hand:0"]] == ["sale", None]


def test_a_decision_cannot_be_altered_or_pickled():
    decision = bundled("pig").new_game(2).pending[0]
    for name in ("options", "seat"):
        with pytest.raises(AttributeError):
            setattr(decision, name, ())
    assert copy.deepcopy(decision) is decision
    with pytest.raises(UsageError):
        pickle.dumps(decision)


def test_constructors_point_to_the_right_way():
    with pytest.raises(UsageError, match="load"):
        rulecore.Rules("pig")
    with pytest.raises(UsageError, match="new_game"):
        rulecore.Game(bundled("pig"), 2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1, 2", "like `[1, 2]`"),
        ("[15,000]", "15_000"),
        ("[a]", "whole number"),
        ('["1]', "a list"),
    ],
)
def test_a_list_setting_is_not_misread(text, cause, write):
    (found,) = rulecore.lint(write("extends pig\nsetting sizes = [1]\n"), settings={"sizes": text})
    assert cause in f"{found.message} {found.hint}"


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("sizes", "[1, 2_000]", [1, 2000]),
        ("sizes", "[]", []),
        ("moods", "[up, down]", ["up", "down"]),
        ("moods", '["down"]', ["down"]),
    ],
)
def test_a_list_setting_can_be_given_as_text(name, text, value, write):
    path = write("extends pig\nenum mood: up, down\nsetting sizes = [5]\nsetting moods = [up]\n")
    settings = rulecore.load(path, settings={name: text}).describe()["settings"]
    assert [each["value"] for each in settings if each["name"] == name] == [value]
