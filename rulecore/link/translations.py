"""Finds the catalogs of a language: rulecore's own, and `CODE.po` in the folder of each layer.

They are no part of the rules, so a loader does not count them among its `texts`, and a save holds
none of them.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from attrs import evolve

from rulecore import limits
from rulecore.diagnostics import CompileError, Diagnostic, Span
from rulecore.errors import UsageError
from rulecore.link.layers import Layer, is_bundled
from rulecore.link.loaders import DiskLoader, SourceLoader, folder_of
from rulecore.translation import catalogs
from rulecore.translation.catalogs import PoFile
from rulecore.translation.language import ORIGINAL, Language
from rulecore.wording import quoted

SUFFIX = ".po"
_CODE = re.compile(r"([A-Za-z]{2,3})(?:[_-]([A-Za-z0-9]{2,4}))?")
_OWN_WORDS = Path(catalogs.__file__).parent


class Translation(NamedTuple):
    """A language, with those of its files that do not ship with rulecore."""

    code: str
    files: tuple[PoFile, ...] = ()


def as_record(translation: Translation | None) -> dict[str, Any] | None:
    """As JSON, to keep beside a save. It has the files' texts, but not where they were."""
    if translation is None:
        return None
    return {"code": translation.code, "files": [file.text for file in translation.files]}


def from_record(record: object) -> Translation | None:
    """A record that is damaged costs the translation, and not the game."""
    match record:
        case {"code": str(code), "files": list(texts)} if (
            _CODE.fullmatch(code)
            and len(texts) <= limits.FILES
            and all(isinstance(text, str) for text in texts)
            and sum(map(len, texts)) <= limits.RULESET_BYTES + limits.FILE_BYTES
        ):
            return Translation(code, tuple(PoFile(f"{code}{SUFFIX}", text) for text in texts))
    return None


def language_code(written: object) -> str:
    """As gettext spells it: `pt-br` is `pt_BR`."""
    found = _CODE.fullmatch(written.strip()) if isinstance(written, str) else None
    if not found:
        raise UsageError(
            f"a language is a code like `is` or `pt_BR`, or a file like `is.po`, "
            f"not {str(written)[:40]!r}"
        )
    region = found[2] or ""
    return f"{found[1].lower()}_{region.title() if len(region) == 4 else region.upper()}".strip("_")


def choose(loader: DiskLoader, language: object) -> Translation:
    """From what a caller gives: a code, or the path of a file that is named after one."""
    code = code_of(language)
    if _is_file(language):
        return Translation(code, (read(loader, loader.admit(Path(str(language)))),))
    return Translation(code)


def code_of(language: object) -> str:
    """Of a code or a file."""
    return language_code(Path(str(language)).stem if _is_file(language) else language)


def _is_file(language: object) -> bool:
    return isinstance(language, str | Path) and str(language).lower().endswith(SUFFIX)


def read(loader: SourceLoader, address: str) -> PoFile:
    name = loader.shown_as(address)
    return PoFile(name, loader.peek(address, Span(name)))


def with_own_files(
    loader: SourceLoader, layers: Sequence[Layer], chosen: Translation
) -> Translation:
    files: dict[PoFile, None] = {}
    size = 0
    for file in _in_folders(loader, [x for x in layers if not is_bundled(x.address)], chosen.code):
        files[file] = None
        if (size := size + len(file.text)) > limits.RULESET_BYTES:
            message = f"a language's files hold up to {limits.RULESET_BYTES:,} characters in all"
            raise CompileError("limit", Span(file.name), message)
    return Translation(chosen.code, tuple(files | dict.fromkeys(chosen.files)))


def bundled_files(layers: Sequence[Layer], code: str) -> list[PoFile]:
    """Always from the disk, since a saved game's loader has only the rules."""
    loader = DiskLoader()
    bundled = [each for each in layers if is_bundled(each.address) and loader.exists(each.address)]
    own_words = (_OWN_WORDS / f"{each}{SUFFIX}" for each in _general_first(code))
    return [
        *(PoFile(str(path), path.read_text("utf-8")) for path in own_words if path.is_file()),
        *_in_folders(loader, bundled, code),
    ]


def addresses_in(loader: SourceLoader, layers: Sequence[Layer]) -> list[str]:
    """Of the catalogs of every language."""
    found = (each for folder in _folders(layers) for each in loader.matching(folder, f"*{SUFFIX}"))
    return [address for address in found if _CODE.fullmatch(PurePosixPath(address).stem)]


def languages_of(loader: SourceLoader, layers: Sequence[Layer]) -> list[str]:
    return sorted({code_of(address) for address in addresses_in(loader, layers)})


def require_known(loader: DiskLoader, layers: Sequence[Layer], chosen: Translation) -> None:
    code = chosen.code
    if chosen.files or ORIGINAL.code in _general_first(code) or bundled_files(layers, code):
        return
    known = quoted(dict.fromkeys([ORIGINAL.code, *languages_of(loader, layers)]), "or")
    hint = f"choose {known}, or start one with `rulecore translate`"
    if loader.can_admit(f"{code}{SUFFIX}"):
        hint = f"for the file in this folder, write `{code}{SUFFIX}`"
    raise UsageError(f"these rules have no translation into `{code}`; {hint}")


def with_original_names(found: Iterable[Diagnostic], language: Language) -> Iterator[Diagnostic]:
    """Tells someone who has named a thing by its translation what to write instead."""
    originals = language.originals()
    for each in found:
        named = (
            re.search(r"called `([^`]+)`", each.message) if each.code == "unknown-name" else None
        )
        if original := named and originals.get(named[1].casefold()):
            hint = f"rules and tables use the original names, and this one's is `{original[:100]}`"
            each = evolve(each, hint=hint)
        yield each


def _general_first(code: str) -> list[str]:
    return list(dict.fromkeys([code.partition("_")[0], code]))


def _folders(layers: Sequence[Layer]) -> list[str]:
    return list(dict.fromkeys(folder_of(each.address) for each in layers if not each.is_standard))


def _in_folders(loader: SourceLoader, layers: Sequence[Layer], code: str) -> Iterator[PoFile]:
    addresses = addresses_in(loader, layers)
    for wanted in _general_first(code):
        yield from (read(loader, each) for each in addresses if code_of(each) == wanted)
