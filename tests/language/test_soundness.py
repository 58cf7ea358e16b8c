"""What the checker accepts never fails in play on a name or a type. See also tools/soundness.py."""

import pytest
from support.random_programs import check_program


@pytest.mark.parametrize("seed", range(10))
def test_what_is_accepted_plays(seed, tmp_path):
    check_program(seed, tmp_path.resolve() / "random.rules")
