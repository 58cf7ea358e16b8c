"""Each first attempt gets a hint, and obeying it gives what was meant. See first_attempts.txt."""

import re
import shutil
from pathlib import Path

import pytest

import rulecore
from rulecore.api.analysis.fixes import applied, fixes_for
from rulecore.api.analysis.workspace import Workspace

FOLDER = Path(__file__).parent
ATTEMPTS = (FOLDER / "first_attempts.txt").read_text(encoding="utf-8").strip().split("\n\n")[1:]


def version(lines, side):
    text = re.sub(r"«(.*?)\|(.*?)»", lambda change: change[side], "\n".join(lines))
    return "extends board\n" + text.replace("⏎", "\n") + "\n"


@pytest.mark.parametrize("attempt", ATTEMPTS, ids=range(len(ATTEMPTS)))
def test_obeying_the_hint_gives_what_was_meant(attempt, write, tmp_path):
    shutil.copy(FOLDER / "board.rules", tmp_path)
    *lines, verdict = attempt.split("\n")
    typed, meant = version(lines, 1), version(lines, 2)
    path = write(meant)
    assert rulecore.lint(path) == []

    workspace = Workspace()
    workspace.update(path, typed)
    (marker,) = workspace.markers()
    assert verdict[2:] in marker.diagnostic.hint
    fixes = [fix for fix in fixes_for(workspace, marker) if fix.is_preferred]
    assert [applied(fix, workspace.lines(path)) for fix in fixes] == [meant] * (verdict[0] == "!")
