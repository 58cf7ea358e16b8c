"""Gets another commit's files, for the tools that compare with one."""

import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def export(revision: str, folder: Path) -> Path:
    folder.mkdir(exist_ok=True)
    archive = subprocess.check_output(["git", "archive", revision], cwd=ROOT)
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    return folder
