"""Finds the folders that ship beside the code."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def bundled_folder(name: str) -> Path:
    """A wheel holds these inside the package; a checkout, at its top level. A few are files."""
    installed = _PACKAGE / name
    return installed if installed.exists() else _PACKAGE.parent / name
