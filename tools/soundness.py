"""Plays random programs that the checker accepts, with fresh seeds, until the time is up.

    python tools/soundness.py [--minutes 5] [--seed N]

The test suite replays a few fixed programs. This looks for new ones that fail with anything but a
`RuleError`. It prints the seed of each failure, and `--seed` runs that program alone.
"""

import argparse
import secrets
import sys
import tempfile
import time
import traceback
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from support.random_programs import check_program


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--minutes", type=float, default=5)
    parser.add_argument("--seed", type=int)
    arguments = parser.parse_args()
    deadline = time.monotonic() + 60 * arguments.minutes
    played = failed = 0
    with tempfile.TemporaryDirectory() as folder:
        while not played or (arguments.seed is None and time.monotonic() < deadline):
            seed = secrets.randbits(32) if arguments.seed is None else arguments.seed
            played += 1
            try:
                check_program(seed, Path(folder).resolve() / "random.rules")
            except Exception:
                failed += 1
                print(f"seed {seed}:\n{traceback.format_exc()}", flush=True)
    print(f"{played - failed} passed, {failed} failed")
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
