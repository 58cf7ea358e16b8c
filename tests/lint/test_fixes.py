"""Applies each fix that is offered, and compares the result with what the author meant."""

import pickle
import shutil

import pytest

import rulecore
from rulecore.api.analysis.fixes import applied, fixes_for
from rulecore.api.analysis.workspace import Workspace
from rulecore.api.explanations import EXAMPLE_GAME

RULE = "rule a after gain\n  "
PRIZE = """\
enum metal: gold, silver  # allow unreachable-entry
type prize
  metals: list of metal
display a = every prize
"""


@pytest.fixture(autouse=True)
def game(tmp_path):
    shutil.copy(EXAMPLE_GAME, tmp_path)


def results(path, text):
    """The file as each fix would leave it."""
    workspace = Workspace()
    workspace.update(path, text)
    fixes = [fix for marker in workspace.markers() for fix in fixes_for(workspace, marker)]
    return [applied(fix, workspace.lines(path)) for fix in fixes]


@pytest.mark.parametrize(
    ("template", "typed", "meant"),
    [
        ("set § = 5", "gaol", "goal"),
        ("set § = 5", "Goal", "goal"),
        ("change §\n  copies = 2", "bost", "boost"),
        ('rule a after §\n  log "x"', "gian", "gain"),
        ('rule a § gain\n  log "x"', "aftr", "after"),
        ('§ a after gain\n  log "x"', "Rule", "rule"),
        ("§ a = 1\ndisplay b = a", "setings", "setting"),
        (RULE + "event.player.§ += 1", "ponts", "points"),
        (RULE + 'log "e\u0301 {§}"', "gaol", "goal"),
        (RULE + "§(trick, event.player.hand)", "drwa", "draw"),
        (RULE + '§ "x"', "print", "log"),
        (RULE + 'if goal § 5\n    log "x"', "=", "=="),
        (RULE + 'if goal § 5\n    log "x"', "=>", ">="),
        (RULE + 'if goal § 5\n    log "x"', "=<", "<="),
        (RULE + 'if goal § 5\n    log "x"', "<>", "!="),
        (RULE + 'if goal § 5\n    log "x"', "===", "=="),
        (RULE + 'if goal > 5§\n    log "x"', ":", ""),
        (RULE + 'if goal > 5§  # why\n    log "x"', " then", ""),
        (RULE + 'if goal > 5\n    log "x"\n  § goal > 2\n    log "y"', "elif", "else if"),
        (RULE + 'if first(players) §\n    log "x"', "is none", "== none"),
        (RULE + 'let b § 5\n  log "{b}"', "==", "="),
        ('include "§"', "std/dcie.rules", None),
        ("requires §", "rcae", "race"),
    ],
)
def test_a_fix_gives_what_was_meant(write, template, typed, meant):
    text = f"extends race\n{template}\n"
    wanted = text.replace("§", "std/dice.rules" if meant is None else meant)
    path = write(wanted)
    assert results(path, text.replace("§", typed)) == [wanted]
    assert not [each for each in rulecore.lint(path) if each.severity == "error"]


@pytest.mark.parametrize(
    ("name", "template", "typed", "meant"),
    [
        ("p.toml", '[cup]\n§ = ["gold"]\n', "metlas", "metals"),
        ("p.toml", '[cup]\nmetals = ["§"]\n', "glod", "gold"),
        ("p.csv", "name,§\nCup,gold\n", "metlas", "metals"),
        ("p.csv", 'name,metals\nCup,"silver, §"\n', "glod", "gold"),
    ],
)
def test_a_fix_in_a_table_keeps_the_rest_of_the_cell(write, name, template, typed, meant):
    rules = write(f'extends race\n{PRIZE}table prize from "{name}"\n')
    wanted = template.replace("§", meant)
    assert results(write(wanted, name), template.replace("§", typed)) == [wanted]
    assert rulecore.lint(rules) == []


def test_a_missing_include_is_added(write):
    text = f"extends race\n{{}}\n# Why.\n{RULE}roll_dice(2)\n"
    wanted = text.format('include "std/dice.rules"\n')
    assert wanted in results(write(""), text.format(""))
    assert rulecore.lint(write(wanted)) == []


@pytest.mark.parametrize(
    ("comment", "allowed"),
    [
        ("", "  # allow unread-state"),
        ("  # For later.", "  # For later.  # allow unread-state"),
        ("  # allow hidden-name", "  # allow unread-state, hidden-name"),
    ],
)
def test_a_warning_can_be_allowed(write, comment, allowed):
    text = "extends race\nstate idle = 0{}\n"
    path = write(text.format(allowed))
    assert results(path, text.format(comment)) == [text.format(allowed)]
    assert rulecore.lint(path) == []


@pytest.mark.parametrize("line", [RULE + "gaol = 5", "remove take_turn", "set zzzzzz = 1"])
def test_nothing_is_offered_that_would_not_mend(write, line):
    assert rulecore.lint(write(f"extends race\n{line}\n"))
    assert results(write(""), f"extends race\n{line}\n") == []


def test_one_of_two_mistakes_in_a_line_can_be_fixed(write):
    text = "extends race\n" + RULE + 'if goal {} 5 and goal = 6\n    log "x"\n'
    assert results(write(""), text.format("=")) == [text.format("==")]


def test_a_hint_with_a_fix_is_still_plain_text(write):
    (found,) = rulecore.lint(write("extends race\nset gaol = 5"))
    assert pickle.loads(pickle.dumps(found)).hint == "did you mean `goal`?"
