"""Finds the folders that ship beside the code."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def bundled_folder(name: str) -> Path:
    """A wheel holds these folders inside the package; a checkout, at its top level."""
    installed = _PACKAGE / name
    return installed if installed.is_dir() else _PACKAGE.parent / name
