"""Gathers what is published: an author's files for a page, or the module for embedders."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from importlib import resources
from pathlib import Path
from typing import Any

from rulecore import UsageError
from rulecore.api.analysis.exporting import as_variant
from rulecore.api.analysis.layers import heading_of, own_files, own_translations
from rulecore.api.loading import build
from rulecore.frontends.studio import building
from rulecore.frontends.studio.project import require_file_name

_OWN_VARIANT = "house-rules.rules"


def project_of(
    ruleset: str, variants: Sequence[str], settings: Mapping[str, str], language: str | None = None
) -> dict[str, Any]:
    """Where the command line says more than one file does, a new variant says it instead."""
    plain = build(ruleset, variants, settings, language=language)
    plain.sound()
    built = build(ruleset, variants, settings, scenarios="all")
    files: dict[str, str] = {}
    for address, shown in own_files(built).items():
        name, text = require_file_name(_name(address)), built.loader.texts[address]
        if files.setdefault(name, text) != text:
            raise UsageError(f"two of the files are called {name}; rename {shown}")
    files |= {require_file_name(_name(at)): text for at, text in own_translations(built).items()}
    code = plain.translation and plain.translation.code
    if plain.translation and str(language).lower().endswith(".po"):
        files[f"{code}.po"] = plain.translation.files[-1].text
    entry = _name(built.addresses[0])
    if variants or settings or entry not in files:
        entry = _OWN_VARIANT
        if entry in files:
            raise UsageError(f"{entry} is the name that `publish` gives its own file; rename yours")
        files[entry] = as_variant(plain)
    # The files must mean the same once they stand in one folder.
    gathered = build(entry, files=files, language=code)
    gathered.sound()
    return {
        "entry": entry,
        "files": files,
        "heading": {**(heading_of(gathered) or {}), "language": code},
    }


def write_module(folder: Path) -> list[str]:
    """Gives the names of the files written."""
    types = (building.WEB / "rulecore.d.ts").read_bytes().replace(b"../../../", b"./")
    contents = {
        "rulecore.js": (building.scripts() / "embed.js").read_bytes(),
        "rulecore.d.ts": types,
        "rpc.d.ts": resources.files("rulecore").joinpath("rpc.d.ts").read_bytes(),
        "rulecore.pack": building.runtime().read_bytes(),
        "rulecore-credits.txt": building.credits_text().encode(),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in contents.items():
        (folder / name).write_bytes(data)
    return list(contents)


def _name(address: str) -> str:
    return address.partition("/")[2]
