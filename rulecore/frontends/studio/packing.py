"""Writes `rulecore.pack`. It runs under Pyodide, in Node, since bytecode is for one Python alone.

Compiling is most of what Pyodide does as it starts, so each module that a worker imports goes in as
bytecode, and Lark's tables go in ready made.

Before it is gzipped, the pack is a line of JSON with each file's path and size, then their bytes.
"""

from __future__ import annotations

import importlib
import io
import json
import marshal
import re
import sys
import zipfile
from collections.abc import Mapping
from importlib.machinery import SourceFileLoader
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from types import CodeType, ModuleType

from platformdirs import user_cache_path

import rulecore

_WORKER_MODULES = ("worker", "editor", "menus", "playtests", "table")
# What no worker can come to need, left out unless something has imported it.
_UNNEEDED = re.compile(
    r"(?:_pyrepl|argparse|ctypes|doctest|email|http|imaplib|multiprocessing|optparse|pdb|pickletools"
    r"|pydoc|tarfile|unittest|wsgiref|xml|xmlrpc)\b|encodings/(?:cp(?!1252|437)|iso|mac_)"
    r"|rulecore/frontends/.*\.py$"
)
# A header that says to trust the bytecode without looking for its source.
_UNCHECKED = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)


def pack(staging: str) -> None:
    """`staging` has the worker's script, the WebAssembly, and the packages under `site`."""
    folder, site = Path(staging), Path(staging, "site")
    for name in _WORKER_MODULES:
        importlib.import_module(f"{__package__}.{name}")
    rulecore.lint("any.rules", files={"any.rules": 'game "Any"'})
    imported = {str(getattr(each, "__file__", "")): each for each in sys.modules.values()}
    library = next(each for each in sys.path if each.endswith(".zip"))
    with zipfile.ZipFile(library) as archive:
        standard = {name: archive.read(name) for name in archive.namelist()}
    files = {
        **{name: (folder / name).read_bytes() for name in ("worker.js", "pyodide.asm.wasm")},
        "python_stdlib.zip": _stored(_compiled(standard, library, imported)),
        **_under("/site", _compiled(_read(site), str(site), imported)),
        **_under(str(user_cache_path()), _read(user_cache_path())),
    }
    index = json.dumps([[name, len(data)] for name, data in files.items()]).encode()
    (folder / "rulecore.pack").write_bytes(b"".join([index, b"\n", *files.values()]))


def _read(folder: Path) -> dict[str, bytes]:
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _under(folder: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {f"{folder}/{name}": data for name, data in files.items()}


def _compiled(
    files: Mapping[str, bytes], root: str, imported: Mapping[str, ModuleType]
) -> dict[str, bytes]:
    result = {}
    for name, data in files.items():
        if module := imported.get(f"{root}/{name}"):
            result[f"{name}c"] = _UNCHECKED + marshal.dumps(_code(module, name, data))
        elif not _UNNEEDED.match(name):
            result[name] = data
    return result


def _code(module: ModuleType, name: str, source: bytes) -> CodeType | None:
    """A module that was imported from a folder has left its bytecode behind."""
    loader = module.__spec__ and module.__spec__.loader
    if isinstance(loader, SourceFileLoader):
        return loader.get_code(loader.name)
    return compile(source, name, "exec", dont_inherit=True)


def _stored(files: Mapping[str, bytes]) -> bytes:
    """A zip that is not compressed, since the whole pack is."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return data.getvalue()
