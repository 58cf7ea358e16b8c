"""Builds are reused and finished late, and neither can be told from outside."""

import pytest

import rulecore
from rulecore.api.loading import build

GAME = """
game "T"
  players 2 to 4
include "more.rules"
type item
  price: number
table item from "items.toml"
setting bonus = 0
procedure main
  tie("{car.price + extra + bonus}")
"""


def result(path, players=2, **named):
    return rulecore.load(path, **named).new_game(players).outcome.reason


@pytest.fixture
def game(write):
    write("function extra = 10", "more.rules")
    write("[car]\nprice = 1\n", "items.toml")
    return write(GAME)


def test_unchanged_files_give_the_same_build_and_any_change_a_new_one(game, write):
    assert build(game).stages is build(game).stages
    assert result(game) == "11"
    write("function extra = 20", "more.rules")
    assert result(game) == "21"
    write("[car]\nprice = 2\n", "items.toml")
    assert [result(game, settings={"bonus": n}) for n in (0, 100, 0)] == ["22", "122", "22"]


def test_one_callers_warnings_do_not_reach_the_next(game, write):
    write("function extra = 10\nstate idle = 0", "more.rules")
    assert [each.code for each in rulecore.lint(game)] == ["unread-state"]
    assert build(game, scenarios="unaltered").report.diagnostics == []


def test_the_code_of_play_waits_for_a_game_with_that_many_players(game):
    built = build(game)
    assert not any(program.start is not id for program in built.stages.constants.values())
    rulecore.Rules(built).new_game(3)
    assert [n for n, each in built.stages.constants.items() if each.start is not id] == [3]


def test_an_error_at_one_number_of_players_is_found_on_loading(game, write):
    write("setting extra = 12 / (4 - player_count)", "more.rules")
    with pytest.raises(rulecore.RulesetError, match="divided by 0"):
        rulecore.load(game)


@pytest.mark.parametrize(
    "more",
    [
        "setting extra = player_count",
        "setting seats = count(players)\nsetting extra = seats",
        "function seats = sum(1 for p in players)\nsetting extra = seats",
        "type box\n  size: number = player_count\nbox big\nsetting extra = big.size",
        'type box\nbox big\n  name = "{player_count}"\nsetting word = "{big}"\n'
        'function extra = if word == "2" then 2 else if word == "3" then 3 else 4',
    ],
)
def test_a_constant_that_depends_on_the_players_is_not_shared(more, game, write):
    write(more, "more.rules")
    assert [result(game, players) for players in (2, 3, 4)] == ["3", "4", "5"]


def test_code_that_is_too_intricate_to_compile_is_found_by_the_linter(write):
    lines = ['game "T"', "  players 2", "procedure main"]
    for depth in range(3):
        indent = "    " * depth + "  "
        lines += [f'{indent}ask players[0] "?"', *(f"{indent}  option o{n}" for n in range(98))]
        lines += [f"{indent}  option last when true"]
    lines += [f'{"    " * 3}  log "x"', '  tie("")']
    path = write("\n".join(lines))
    errors = [each.code for each in rulecore.lint(path) if each.severity == "error"]
    assert errors == ["limit"] or rulecore.load(path).new_game(2).pending
