import json

import pytest
from support import run

from rulecore.api.analysis.dossiers import show
from rulecore.api.analysis.outline import outline
from rulecore.api.loading import build
from rulecore.errors import UsageError

GAME = """game "Orchard"
  players 2 to 3
setting goal "Fruit to win" = 10 * player_count
state basket per player = 0
type fruit
  weight: number = 1
fruit apple "Apple \x1b[31m"
deck weather
zone hand per player of weather
  playable
card storm in weather x2
  answers pick when event.player != me
  effect
    replace event with drop(event.player)
# Takes fruit from the tree.
event pick(player, fruit)
  effect
    player.basket += worth(fruit)
event drop(player)
function worth(fruit) = fruit.weight
rule count_up after pick when event.player.basket >= goal
  tie("Full.")
rule unripe forbids pick when not can drop(event.player)
rule spare after drop
  log "."
procedure main
  pick(players[0], apple)
  tie("Over.")
"""
VARIANT = """extends "game.rules"
set goal = 5 * player_count
change apple
  weight = 3
replace function worth(fruit) = 2
remove spare
rule glut before pick
  until drop
    adjust worth(kind) = previous + 1 when kind == apple
"""
FILES = {"game.rules": GAME, "glut.rules": VARIANT}


def shown(name, **options):
    (dossier,) = show("glut.rules", name, files=FILES, **options)
    return dossier


def relations(name):
    found = shown(name)["relations"]
    return {each["title"]: [x["name"] for x in each["mentions"]] for each in found}


def values(name, **options):
    return {each["name"]: each["value"] for each in shown(name, **options)["values"]}


def test_an_event_has_what_raises_it_and_what_listens_in_the_order_that_they_act():
    assert list(relations("pick").items()) == [
        ("Raised by", ["main"]),
        ("Forbidden by", ["unripe"]),
        ("Rules before it", ["glut"]),
        ("Answered by", ["storm"]),
        ("Rules after it", ["count_up"]),
    ]
    assert shown("pick")["passages"][0]["comment"] == "Takes fruit from the tree."
    assert values("pick") == {"event.player": "player", "event.fruit": "fruit"}


def test_a_replacement_raises_an_event_and_a_test_with_can_does_not():
    assert relations("drop")["Raised by"] == ["storm"]
    assert relations("drop")["Used by"] == ["unripe"]
    assert relations("storm")["Raises"] == ["drop"]


def test_who_changed_it_and_what_is_in_force():
    told = [(x["verb"], x["ruleset"], x["is_in_force"]) for x in shown("worth")["passages"]]
    assert [each[::2] for each in told] == [("declared", False), ("replaced", True)]
    assert told[1][1] == "glut"
    assert relations("worth") == {"Adjusted by": ["glut"], "Used by": ["pick"]}
    assert shown("apple")["passages"][1]["source"] == "weight = 3"


def test_values():
    assert values("goal") == {"goal": "10 with 2 players;\n15 with 3 players"}
    assert values("goal", settings={"goal": 7}) == {"goal": "7"}
    passages = shown("goal", settings={"goal": 7})["passages"]
    assert [each["is_in_force"] for each in passages] == [True, False, True]
    assert values("apple")["weight"] == "3"
    assert values("fruit.weight") == values("weight") == {"apple": "3"}
    assert values("weather")["storm"].endswith(" x2")


def test_state_by_the_way_that_it_is_written():
    assert relations("player.basket") == {"Set by": ["pick"], "Used by": ["count_up"]}


def test_a_builtin():
    assert "rolls a die" in shown("die")["summary"]


@pytest.mark.parametrize(
    ("name", "message"),
    [("spare", "`spare` is removed by `glut`"), ("pik", "did you mean `pick`"), ("", "nothing")],
)
def test_a_name_that_is_not_there(name, message):
    with pytest.raises(UsageError, match=message):
        shown(name)


def test_the_command(write):
    game = write(GAME)
    output = run("show", game, "pick").output
    assert "Answered by\n  card storm  test.rules:12  when event.player != me\n" in output
    assert "Apple \ufffd[31m" in run("show", game, "apple").output
    assert json.loads(run("show", game, "pick", "--format", "json").output)[0]["sort"] == "event"


@pytest.mark.parametrize("game", ["danger-game", "dangerous"])
def test_each_event_of_a_flagship_game_has_a_comment(game):
    events = [term for term in outline(build(game)) if term.section == "Events"]
    assert events
    assert [term.form for term in events if not term.notes] == []


def test_a_type_and_state_that_share_a_name():
    assert {"type", "state"} <= {each["sort"] for each in show("danger-game", "square")}
