import pytest
from support import BUNDLED, run


@pytest.mark.parametrize("name", BUNDLED)
def test_every_bundled_ruleset_has_scenarios_and_passes_them(name):
    result = run("test", name)
    assert result.exit_code == 0, result.output
    assert "ok " in result.output
