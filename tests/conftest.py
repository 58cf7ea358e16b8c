import textwrap

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["support.chromium"]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def write(tmp_path):
    """Writes a file into the test's own folder, and gives its path."""

    def write_file(text, name="test.rules"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text), encoding="utf-8")
        return path

    return write_file
