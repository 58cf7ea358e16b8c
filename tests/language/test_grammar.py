"""The grammar file is the language: its patterns cut the tokens, and its keywords are soft."""

import re
import subprocess
import sys

import pytest
from support import ROOT, run

import rulecore
from rulecore.syntax.feeding import RESERVED
from rulecore.syntax.grammar import grammar
from rulecore.syntax.parser import parse_file

SOFT_KEYWORDS = [word for word in grammar().terminals if word.isalpha() and word not in RESERVED]
TITLE = 'game "T"\n  players 2\nstate money per player = 0\n'

AS_A_VALUE = """
event steal(player, WORD: player)
  effect
    WORD.money += 1
rule gloat after steal
  let WORD = event.WORD
  if WORD.money > 0
    WORD.money += 10
  for WORD in [[WORD]]
    WORD[0].money += 100
procedure main
  steal(players[0], players[1])
  tie("{players[1].money}")
"""
AS_A_PROCEDURE = """
procedure WORD(amount = 1)
  players[1].money += amount
event tick
rule count_it after tick
  when(players[1].money == 1)
  players[1].money += 1
  WORD(9)
rule count_again after tick
  if true
    WORD(100)
procedure main
  WORD()
  tick()
  tie("{players[1].money}")
"""
# With brackets after them, these keep their meaning as keywords.
TAKES_BRACKETS = {"return", "while", "expect", "can", "every"}


@pytest.mark.parametrize("word", SOFT_KEYWORDS)
def test_a_keyword_that_is_not_reserved_is_a_good_name(word, write):
    for form in (AS_A_VALUE, AS_A_PROCEDURE):
        text = form.replace("WORD", word)
        if word in TAKES_BRACKETS:
            if form is AS_A_PROCEDURE:
                continue
            text = text.replace(f"{word}[0].money", f"event.{word}.money")
        if word == "event":
            text = text.replace("let event = event.event", "let event = players[1]")
        game = rulecore.load(write(TITLE + text)).new_game(2)
        assert game.outcome.reason == "111", text


@pytest.mark.parametrize("word", ["by", "when", "with", "set", "log", "ask"])
def test_a_seat_in_a_scenario_may_be_named_like_a_keyword(word, write):
    text = f"""
procedure main
  ask players[0] for bet from 1 to 2
  tie("{{bet}}")
scenario "S" with {word}, ben
  main()
  if true
    {word} picks 2
"""
    assert run("test", write(TITLE + text)).exit_code == 0


def test_a_text_in_a_hole_that_has_a_hole_is_named_as_the_cause(write):
    line = '  tie("{if n > 0 then "{n} left" else "none"}")'
    *_, error = rulecore.lint(write(f"{TITLE}procedure main\n  let n = 1\n{line}\n"))
    assert "cannot have a `{...}` of its own" in error.message
    assert line[error.column - 1 :].startswith("{n} left")


@pytest.mark.parametrize("terminal", ["NAME", "NUMBER", "TEXT", "COPIES", "REFERENCE", "COMMENT"])
def test_nonsense_in_the_place_of_a_token_pattern_changes_the_language(terminal, tmp_path):
    text = (ROOT / "grammar" / "rules.lark").read_text(encoding="utf-8")
    (tmp_path / "rules.lark").write_text(re.sub(f"(?m)^{terminal}: .*", f"{terminal}: /@+/", text))
    script = (
        "import sys, pathlib, rulecore.syntax.grammar as g, rulecore.syntax.parser as p\n"
        "g.bundled_folder, g._cache_file = lambda _: pathlib.Path(sys.argv[1]), lambda _: False\n"
        "print(len(p.parse_file('', sys.argv[2]).diagnostics))"
    )
    sound = 'extends a-b\ncard c "C" in d x2 # e\n  f = 1'
    assert not parse_file("", sound).diagnostics
    assert int(subprocess.check_output([sys.executable, "-c", script, tmp_path, sound])) > 0
