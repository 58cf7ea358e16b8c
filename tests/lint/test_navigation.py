"""Symbols and references, as the analysis gives them to any editor."""

import re
from pathlib import Path

import pytest
from support import ROOT

from rulecore.api.analysis.meanings import meaning_at
from rulecore.api.analysis.references import references_at
from rulecore.api.analysis.symbols import symbols_in
from rulecore.api.analysis.workspace import Workspace
from rulecore.api.explanations import EXAMPLE_GAME

VARIANT = """\
extends race
set goal = 5
replace procedure take_turn(player)
  let goal = 2
  gain(player, goal)  # goal
  log "{goal} goal"
change boost
  copies = goal
card sprint in trick
  answers boost
  effect
    take_turn(me)
"""


@pytest.fixture
def files(write):
    return {
        "game": write(EXAMPLE_GAME.read_text(), "race/game.rules"),
        "mine": write(VARIANT, "race/variants/mine.rules"),
        "other": write("extends race\nremove boost\n", "race/variants/other.rules"),
        "own": write(
            "extends race\nsetting goal = 1\ndisplay a = goal\n", "race/variants/own.rules"
        ),
    }


def references(path, line, word):
    workspace = Workspace()
    found = references_at(workspace, path, line, workspace.line(path, line).index(word))
    return " ".join(
        f"{Path(span.file).stem}:{span.line}{'*' * is_declaration}"
        for span, is_declaration in found
    )


@pytest.mark.parametrize(
    ("word", "places"),
    [
        ("goal", "game:4* game:32 mine:2 mine:8"),
        ("goal", "mine:4* mine:5 mine:6"),
        ("goal", "own:2* own:3"),
        ("take_turn", "game:21* game:31 mine:3 mine:12"),
        ("gain", "game:9 game:17* game:24 mine:5"),
        ("boost", "game:8* mine:7 mine:10 other:2"),
        ("amount", "game:11 game:17* game:19"),
    ],
)
def test_references_are_the_same_from_each_of_them(files, word, places):
    for name, line in re.findall(r"(\w+):(\d+)", places):
        assert references(files[name], int(line), word) == places


def test_prose_and_keywords_have_no_references(files):
    assert references(files["mine"], 5, "# goal") == references(files["mine"], 2, "set") == ""


def test_symbols_cover_their_lines_and_survive_a_mistake(write):
    path = write(
        f'{VARIANT}\n# About it.\nfunction half(n) = = 2\nscenario "Ends" with a, b\n  expect true'
    )
    found = symbols_in(Workspace(), path)
    assert [(x.sort, x.name, x.extent.line, x.extent.end_line) for x in found] == [
        ("set", "goal", 2, 2),
        ("replace", "take_turn", 3, 6),
        ("change", "boost", 7, 8),
        ("card", "sprint", 9, 12),
        ("", "half", 15, 15),
        ("scenario", "Ends", 16, 17),
    ]


def test_every_bundled_symbol_has_its_name_inside_its_extent():
    """VS Code drops a whole outline otherwise."""
    workspace = Workspace()
    for path in (x for x in (ROOT / "rulesets").rglob("*") if x.suffix in (".rules", ".toml")):
        symbols = symbols_in(workspace, path)
        for each in (*symbols, *(child for symbol in symbols for child in symbol.children)):
            assert each.name
            assert each.extent[1:3] <= each.name_span[1:3] <= each.name_span[3:] <= each.extent[3:]


def test_an_entry_is_found_in_anchors_and_in_cells(write):
    table = write("name,prize\nFinal,Cup\n", "heats.csv")
    path = write("""\
        extends race
        type prize
        prize cup "Cup"
        prize mug before cup
        type heat
          prize: prize
        table heat from "heats.csv"
        """)
    write(EXAMPLE_GAME.read_text(), "race.rules")
    assert references(path, 3, "cup") == references(table, 2, "Cup") == "heats:2 test:3* test:4"


def test_a_cards_name_is_not_taken_for_the_player_that_it_declares(files):
    assert meaning_at(Workspace(), files["mine"], 9, 6).about.startswith("card sprint in trick")
    assert references(files["mine"], 9, "sprint") == "mine:9*"
