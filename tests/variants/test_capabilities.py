"""Things that authors will want to do, each written as a variant with its own scenarios."""

from pathlib import Path

import pytest
from support import run

import rulecore

CAPABILITIES = sorted((Path(__file__).parent / "capabilities").glob("*.rules"))


@pytest.mark.parametrize("path", CAPABILITIES, ids=lambda path: path.stem)
def test_it_can_be_said_and_played(path):
    result = run("test", path)
    assert result.exit_code == 0, result.output
    assert "ok " in result.output
    rules = rulecore.load(path)
    game = rules.new_game(rules.describe()["players"][0], seed=1)
    assert game.play_out(1).winners
