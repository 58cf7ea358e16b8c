import json

import pytest
from support.old_saves import FOLDER, MOMENTS, course

from rulecore.api.save_format import FORMAT
from rulecore.frontends.shared.savefiles import read_save


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
@pytest.mark.parametrize("name", MOMENTS)
def test_a_released_save_restores_its_position_and_plays_on(name, version):
    path = FOLDER / f"{name}.format-{version}.toml"
    game = read_save(path)
    assert MOMENTS[name](game)
    assert course(game) == json.loads(path.with_suffix(".json").read_text("utf-8"))
    assert game.play_out(1).winners
