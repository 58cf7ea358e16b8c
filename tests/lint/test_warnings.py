"""Small variants of one game. A comment `#! code` marks each line that must get a warning."""

import re
import shutil
from contextlib import nullcontext

import pytest
from support import BUNDLED, ROOT

import rulecore
from rulecore.api.explanations import EXAMPLE_GAME
from rulecore.lint.reporter import allowed_codes

CASES = re.split(
    r"^== (.*)\n", (ROOT / "tests/lint/warnings.txt").read_text(encoding="utf-8"), flags=re.M
)


@pytest.fixture(autouse=True)
def race(tmp_path):
    return shutil.copy(EXAMPLE_GAME, tmp_path)


def marks(found):
    return [(each.line, each.code) for each in found]


@pytest.mark.parametrize("text", CASES[2::2], ids=CASES[1::2])
def test_case(text, write):
    text = text if text.startswith("game") else f"extends race\n{text}"
    path = write(text)
    found = rulecore.lint(path)
    expected = [
        (number, code)
        for number, line in enumerate(text.split("\n"), 1)
        for code in re.findall(r"#! (\S+)", line)
    ]
    assert marks(found) == expected, "\n".join(map(str, found))
    assert all(each.file == str(path) for each in found)


@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_ruleset_is_clean(name):
    assert [str(each) for each in rulecore.lint(name)] == []


RULE = "rule § before gain when event.player.seat == {}\n  event.amount {}"
WIN = "replace function is_home(player) = previous(player) {} player.points == 7"
TURN = "replace procedure take_turn(player)\n  {}"


@pytest.mark.parametrize(
    ("first", "second", "matters"),
    [
        ("set goal = previous + 1", "set goal = previous * 2", True),
        ("set goal = previous + 1", "set goal = 3 + previous - 1", False),
        ("set goal = previous + 1", "set goal = 30 - previous", True),
        ("set goal = previous + 1", "requires first\nset goal = previous * 2", False),
        (WIN.format("or"), WIN.format("and"), True),
        (WIN.format("or"), WIN.format("or"), False),
        (RULE.format(0, "+= 1"), RULE.format(0, "= event.amount * 2"), True),
        (RULE.format(0, "+= 1"), RULE.format(1, "= event.amount * 2"), False),
        (RULE.format(0, "+= 1"), RULE.format(0, "-= 2"), False),
        (TURN.format("previous(player)"), TURN.format('log "x"\n  previous(player)'), False),
        (TURN.format("previous(player)"), TURN.format("if goal > 5\n    previous(player)"), True),
    ],
)
def test_variants_are_warned_only_if_their_order_changes_the_result(write, first, second, matters):
    home = "function is_home(player) = player.points > 5\ndisplay home per player = is_home(player)"
    write(f"extends race\n{home}\n", "base.rules")
    paths = [
        write(f"extends base\n{text}\n".replace("§", name), f"{name}.rules")
        for name, text in (("first", first), ("second", second))
    ]
    for one, other in (paths, paths[::-1]):
        assert [x.code for x in rulecore.lint(one, variants=[other])] == ["stack-order"] * matters


@pytest.mark.parametrize("variants", [["kind-deck"], ["catch-up", "course-of-life"]])
def test_a_variant_may_take_away_what_anothers_scenarios_use(variants):
    assert rulecore.lint("danger-game", variants=variants) == []


def test_a_variants_own_scenarios_are_checked_when_it_is_stacked_on_its_game(write):
    path = write('extends pig\nscenario "s" with anna, ben\n  expect gaol == 1\n')
    assert marks(rulecore.lint("pig", variants=[path])) == [(3, "unknown-name")]


def test_nothing_bundled_is_silenced_but_open_payments_and_functions_for_variants():
    files = [*(ROOT / "rulesets").rglob("*.rules"), *(ROOT / "rulesets").rglob("*.toml")]
    lines = [line for file in files for line in file.read_text(encoding="utf-8").split("\n")]
    assert lines
    silenced = [line for line in lines if allowed_codes(line) and "for variants" not in line]
    assert silenced == ["  seen by owner  # allow secret-leak"]


def test_a_square_on_no_track_is_found_in_its_table_and_can_be_silenced_there(write):
    write(
        """\
        home = { on_road = true }
        lost = { on_road = false }
        spare = { on_road = false, name = "It's #1" }  # allow unreachable-entry
        named = { on_road = false, name = '# allow unreachable-entry' }
        """,
        "board.toml",
    )
    found = rulecore.lint(
        write("""\
            extends race
            type spot
              on_road: bool
            table spot from "board.toml"
            display road as track = s in every spot where s.on_road
            """)
    )
    assert marks(found) == [(2, "unreachable-entry"), (4, "unreachable-entry")]
    assert found[0].file.endswith("board.toml")
    assert found[0].message.startswith("`lost` is on no track")


def test_a_failed_check_says_for_whom_and_at_which_player_counts(write):
    (found,) = rulecore.lint(
        write('extends race\ncheck few "Three at most" per player = player.seat < 3')
    )
    assert found.message == 'the check "Three at most" does not hold for Player 4 with 4 players'


@pytest.mark.parametrize("stacked", [False, True])
def test_a_games_check_that_a_variant_breaks_is_reported_in_the_variant(write, stacked):
    base = write(
        "extends race\ncheck size = count(every trick) == 8\ncheck _own = count(every trick) == 8",
        "base.rules",
    )
    variant = write("# More cards\nextends base\nchange boost\n  copies = 9\n")
    (found,) = rulecore.lint(base, variants=[variant]) if stacked else rulecore.lint(variant)
    assert (found.code, found.file, found.line) == ("check-failed", str(variant), 2)
    assert "add `remove size`" in found.hint


def test_a_game_named_with_a_variant_is_not_blamed_for_what_that_leaves_unused(write, race):
    variant = write("""\
        extends race
        replace procedure main
          end_game(nobody, p.points for p in players, "Rain.")
        """)
    assert rulecore.lint(race, variants=[variant]) == []


def test_a_circle_is_spelt_out(write):
    (found,) = rulecore.lint(
        write("""\
            extends race
            event cheer(player)
            rule applause after gain
              cheer(event.player)
            rule encore after cheer
              gain(event.player, 1)
            """)
    )
    assert found.message.endswith("`applause` -> `cheer` -> `encore` -> `gain` -> `applause`")


def test_warnings_do_not_stop_a_ruleset_loading(write):
    assert rulecore.load(write("extends race\nstate idle = 0")).new_game(2, seed=1).pending


CAUSED = """extends race
event cheer(player)
event clap(player)
{}
rule stop before cheer when event.cause {}
  {}
"""
CANCEL = "cancel event.cause"


@pytest.mark.parametrize(
    ("raising", "test", "stopping", "is_late"),
    [
        ("rule a after gain\n  cheer(event.player)", "is gain", CANCEL, True),
        ("rule a after gain\n  cheer(event.player)", "!= none", CANCEL, True),
        (
            "rule a after gain\n  cheer(event.player)",
            "is gain",
            "replace event.cause with clap(event.player)",
            True,
        ),
        ("rule a before gain\n  cheer(event.player)", "is gain", CANCEL, False),
        ("rule a before gain\n  cheer(event.player)", "!= none", CANCEL, False),
        (
            "procedure b(player)\n  cheer(player)\nrule a before gain\n  b(event.player)",
            "is gain",
            CANCEL,
            False,
        ),
        (
            "rule a before gain\n  clap(event.player)\nrule b after clap\n  cheer(event.player)",
            "is clap",
            CANCEL,
            True,
        ),
        (
            "rule a before gain\n  clap(event.player)\n"
            "rule b before clap\n  replace event with cheer(event.player)",
            "is gain",
            CANCEL,
            False,
        ),
    ],
)
def test_stopping_a_cause_is_too_late_just_when_it_faults(raising, test, stopping, is_late, write):
    path = write(CAUSED.format(raising, test, stopping))
    assert ("too-late" in {each.code for each in rulecore.lint(path)}) == is_late
    game = rulecore.load(path).new_game(2, seed=1)
    with pytest.raises(rulecore.RuleError, match="already happened") if is_late else nullcontext():
        game.choose(0, "run")
