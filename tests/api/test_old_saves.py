import json
import tomllib

import pytest
from support.old_saves import FOLDER, MOMENTS, course

from rulecore.api.save_format import FORMAT
from rulecore.frontends.shared.savefiles import read_save
from rulecore.semantics import LATEST

SAVES = sorted(FOLDER.glob("*.toml"))


def test_there_is_a_save_of_each_format_and_each_semantics():
    saves = [tomllib.loads(path.read_text("utf-8")) for path in SAVES]
    assert {save["format"] for save in saves} == set(range(1, FORMAT + 1))
    assert {save["semantics"] for save in saves} == set(range(1, LATEST.number + 1))


@pytest.mark.parametrize("path", SAVES, ids=lambda path: path.stem)
def test_a_released_save_restores_its_position_and_plays_on(path):
    game = read_save(path)
    assert MOMENTS[path.name.partition(".")[0]](game)
    assert course(game) == json.loads(path.with_suffix(".json").read_text("utf-8"))
    assert game.play_out(1).reason
