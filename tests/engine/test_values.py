"""What expressions come to, and the faults that they can raise in play."""

import pytest

import rulecore

GAME = """game "Values"
  players 3
enum colour: blue, green, red
record pair(left: number, right: colour = red)
state cells per player and colour = player.seat * 10
state zero = 0
function factorial(n: number) gives number = if n < 2 then 1 else n * factorial(n - 1)
procedure main
  let nothing: number? = none
  let value = {}
  log "{{value}}"
  tie("")
"""


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("2 + 3 * 4 - -1", "15"),
        ("[7 / 2, -7 / 2, -7 mod 3]", "3, -4 and 2"),
        ("1_000 * 1_000", "1,000,000"),
        ("not 1 > 2 and 2 >= 2 or false", "yes"),
        ("nothing otherwise 4", "4"),
        ("most(n in [13, 27, 17, 4] by [n mod 10, -n])", "17"),
        ("sorted(n in [13, 27, 17, 4] by [n mod 10, n])", "13, 4, 17 and 27"),
        ("10 to 1 step -4", "10, 6 and 2"),
        ("3 to 1", "nothing"),
        ("[1, 2, 1, 3] - 1 - [3, 9] + 5", "2, 1 and 5"),
        ("[[1], [2]] + [[3]]", "1, 2 and 3"),
        ("n * n for n in 1 to 5 where n mod 2 == 1", "1, 9 and 25"),
        ("most(n in [3, -3, 1] by abs(n))", "3 and -3"),
        ("least(n in 1 to 9 where n > 9 by n)", "nothing"),
        ("sorted(c in every colour by if c == blue then 1 else 0)", "green, red and blue"),
        ("[count(players), sum(1 to 4), min([4, 2]), max(1, 5)]", "3, 10, 2 and 5"),
        ("[any([false]), any([0]), all(n > 0 for n in 1 to 0)]", "no, yes and yes"),
        ("[first(n in 1 to 9 where n > 4), last(1 to 3), position([5, 6], 6)]", "5, 3 and 1"),
        ("take(reversed(distinct([1, 2, 1, 3])), 2)", "3 and 2"),
        ("sum(sum(a * b for b in 1 to a) for a in 1 to 3)", "25"),
        ("players[2].cells[green]", "20"),
        ("others(players[1])", "Player 3 and Player 1"),
        ("[pair(1) == pair(right = red, left = 1), pair(2).left == 3]", "yes and no"),
        ("factorial(10)", "3,628,800"),
        ('"{if zero == 0 then "a" else "b"} \\{ \\""', 'a { "'),
    ],
)
def test_an_expression_comes_to(write, expression, words):
    game = rulecore.load(write(GAME.format(expression))).new_game(3)
    assert game.log(None)[0]["text"] == words


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("1 / zero", "divided by 0"),
        ("1 mod zero", "divided by 0"),
        ("[1, 2][2]", "no item at place 2"),
        ("[1, 2][zero - 1]", "no item at place -1"),
        ("max(1 to zero)", "empty list"),
        ("1 to 5 step zero", "step of 0"),
        ("die(zero)", "sides"),
    ],
)
def test_a_fault_names_its_line(write, expression, message):
    rules = rulecore.load(write(GAME.format(expression)))
    with pytest.raises(rulecore.RuleError, match=message) as caught:
        rules.new_game(3)
    assert caught.value.line == 10
