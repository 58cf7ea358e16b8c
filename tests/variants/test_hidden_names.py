"""A game may gain a name that a variant already declares. The variant plays on as it did."""

import pytest
from support import run

import rulecore

BASE = """
game "Base"
  players 2
type item
  price: number = 1
item car
deck luck
card plain in luck
zone hand per player of luck
event turn(player)
procedure main
  turn(players[0])
  report()
  ask players[0] for thing from every item
  tie("Over.")
procedure report
"""
# For each sort of name: the variant's, what it logs with it, the game's new one, and its log line.
SORTS = {
    "state": ("state x = 5", "{x}", "state x = true", "{x}"),
    "setting": ("setting x = 1\nset x = previous + 4", "{x}", 'setting x = "yes"', "{x}"),
    "function": ("function x(n: number) = n", "{x(5)}", "function x = true", "{x}"),
    "entry": ("item x\n  price = 5", "{x.price}", 'item x "yes"', "{x}"),
    "card": ('card x "5" in luck', "{x}", 'card x "yes" in luck', "{x}"),
    "zone": (
        "zone x of luck",
        "{count(x) + 5}",
        "zone x per player of luck",
        "{players[0].x == players[0].x}",
    ),
    "type": ('type x\nx a "5"', "{every x}", 'type x\nx b "yes"', "{every x}"),
    "event": ("event x(n: number)", "{if can x(1) then 5 else 0}", "event x", "{can x()}"),
    "state and entry": ("state x = 5", "{x}", 'item x "yes"', "{x}"),
    "state and field": (
        "state x per item = 5",
        "{car.x}",
        "change type item\n  x: bool = true",
        "{car.x}",
    ),
    "field and state": (
        "change type item\n  x: number = 5",
        "{car.x}",
        "state x per item = true",
        "{car.x}",
    ),
}


def log_of(path, *variants):
    return [line["text"] for line in rulecore.load(path, variants=variants).new_game(2).log(0)]


def variant(declaration, hole, extends="base", rule="mine"):
    return f'extends {extends}\n{declaration}\nrule {rule} after turn\n  log "{hole}"\n'


@pytest.mark.parametrize("sort", SORTS)
def test_each_file_means_its_own(sort, write):
    own, own_hole, added, added_hole = SORTS[sort]
    write(BASE + '  log "yes"', "base.rules")
    mine = write(variant(own, own_hole), "mine.rules")
    assert log_of(mine) == ["5", "yes"]
    assert "hidden-name" not in [each.code for each in rulecore.lint(mine)]

    write(f'{BASE}  log "{added_hole}"\n{added}', "base.rules")
    assert log_of(mine) == ["5", "yes"]
    (warning,) = (each for each in rulecore.lint(mine) if each.code == "hidden-name")
    assert (warning.severity, warning.file) == ("warning", str(mine))

    heir = write(variant("", own_hole, "mine", "heirs"), "heir.rules")
    peer = write(variant("", added_hole, "base", "peers"), "peer.rules")
    assert log_of(heir, peer) == ["5", "5", "yes", "yes"]
    game = rulecore.load(heir, variants=[peer]).new_game(2)
    assert rulecore.restore(game.save()).view(0) == game.view(0)
    assert run("list", mine).exit_code == run("rulebook", mine).exit_code == 0


def test_the_variants_keeps_its_id_and_the_games_is_qualified(write):
    write(BASE + '  log "{x}"\nsetting x = 1\nstate y = 1\nitem z', "base.rules")
    mine = write(variant("setting x = 2\nstate y = 2\nitem z", "{x}"), "mine.rules")
    game = rulecore.load(mine, settings={"x": 3}).new_game(2)
    assert [line["text"] for line in game.log(0)] == ["3", "1"]
    assert game.view(0)["state"] == {"base.y": 1, "y": 2}
    assert game.pending[0].options == ("car", "base.z", "z")


def test_removing_a_name_and_declaring_it_again_still_replaces_it_everywhere(write):
    write(BASE + '  log "{x}"\nfunction x = 1', "base.rules")
    assert log_of(write(variant("remove x\nfunction x = 2", "{x}"), "mine.rules")) == ["2", "2"]


def test_hiding_a_standard_name_is_a_warning(write):
    write(BASE + '  log "{count(others(players[0]))}"', "base.rules")
    mine = write(variant("state others = 5", "{others}"), "mine.rules")
    assert log_of(mine) == ["5", "1"]
    assert "hidden-name" in [each.code for each in rulecore.lint(mine)]
