"""Authors' variants and saved games use the bundled names, so none may disappear.

After adding names, record them:        python tests/public_names/test_public_names.py
To forget some that were never released, add:  --forget
"""

import sys
from pathlib import Path

import pytest

from rulecore.api.loading import build_from
from rulecore.ir import symbols as s
from rulecore.kinds import APPEARANCE
from rulecore.link.layers import STANDARD_FOLDER
from rulecore.link.loaders import DiskLoader
from rulecore.link.merging import sort_of
from rulecore.syntax import nodes as n

FOLDER = Path(__file__).parent
LOADER = DiskLoader()
GAMES = [name for name, address in LOADER.bundled().items() if "/variants/" not in address]


def stages_of(name, scratch):
    """The standard library is read through a game that does nothing but include all of it."""
    loader = DiskLoader()
    if name != "std":
        return build_from(loader, [loader.bundled()[name]], {}).sound()
    files = (Path(address).name for address in loader.matching(STANDARD_FOLDER, "*.rules"))
    includes = "".join(f'include "std/{file}"\n' for file in files)
    path = scratch / "all.rules"
    path.write_text(f'game "All"\n  players 2\n{includes}procedure main\n  tie("")\n')
    return build_from(loader, [loader.admit(path)], {}).sound()


def public_names(name, scratch):
    stages = stages_of(name, scratch)
    names = set()
    for key, symbol in stages.checked.symbols.items():
        is_standard = key.home is not None and key.home.is_standard
        if key.name.startswith("_"):
            continue
        node = stages.linked.definitions[key]
        sort = node.of.text if sort_of(node) in ("entry", "card") else sort_of(node)
        parts = {f"{sort} {key.name} {part}".strip() for part in parts_of(symbol, node)}
        if is_standard == (name == "std"):
            names |= parts
        elif key.is_type:
            # A game may add fields to a standard type.
            names |= parts - recorded("std")
    if name != "std":
        names |= {f"variant {each}" for each, at in LOADER.bundled().items() if f"/{name}/v" in at}
    return {each for each in names if " _" not in each}


def parts_of(symbol, node):
    """Arguments are passed by place or by name, and saves keep the names of options."""
    yield ""
    callable_part = getattr(symbol, "play", None) or symbol
    for place, parameter in enumerate(getattr(callable_part, "parameters", ()), 1):
        if place > 2 or not getattr(callable_part, "is_play", False):
            yield f"argument {place} {parameter.name}"
    if isinstance(symbol, s.EntryType):
        yield from (f"field {field}" for field in symbol.fields if field not in APPEARANCE)
    yield from (f"option {part.name.text}" for part in n.walk(node) if isinstance(part, n.Option))


def recorded(name):
    file = FOLDER / f"{name}.txt"
    return set(file.read_text(encoding="utf-8").splitlines()) if file.exists() else set()


@pytest.mark.parametrize("name", sorted({"std", *GAMES, *(f.stem for f in FOLDER.glob("*.txt"))}))
def test_no_public_name_has_disappeared(name, tmp_path):
    assert recorded(name), f"nothing is recorded yet\n{__doc__}"
    assert sorted(recorded(name) - public_names(name, tmp_path)) == [], __doc__


if __name__ == "__main__":
    import tempfile

    with tempfile.TemporaryDirectory() as scratch:
        for name in ["std", *GAMES]:
            kept = set() if "--forget" in sys.argv else recorded(name)
            lines = sorted(kept | public_names(name, Path(scratch)))
            (FOLDER / f"{name}.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
