"""Reads files of many small cases, each with its expected errors on the lines that cause them.

    --- what the case shows
    with: other.rules               variants to stack, and `set: name=value` for settings
    state x = monee  ### unknown-name @monee: did you mean `money`
    === other.rules                 starts another file; the first is `test.rules`

After `###` come the code, the text that the error's column points at, and words from its message
or hint, with `...` between them. A first file that is neither a game nor a variant is given a title
and a `main`; one that extends `base` is given the base game below.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path

from rulecore.ir import nodes as ir
from rulecore.ir.types import UNKNOWN

CORPUS = Path(__file__).parent.parent / "language" / "corpus"
TITLE = 'game "Test"\n  players 2 to 3\n'
MAIN = 'procedure main\n  end_game(nobody, 0 for p in players, "Over.")\n'
_EXPECTED = re.compile(r"\s*([a-z-]+)(?: @(.+?))?(?:: (.*?))?\s*")


@dataclass
class Case:
    name: str
    files: dict = field(default_factory=lambda: {"test.rules": []})
    variants: list = field(default_factory=list)
    settings: dict = field(default_factory=dict)
    # (file, line, code, text at the column, words)
    expected: list = field(default_factory=list)

    def texts(self):
        texts = {name: "\n".join([*lines, ""]) for name, lines in self.files.items()}
        first = texts["test.rules"]
        if not re.search(r"(?im)^(game|variant|ext[a-z]+|requires|# bare)\b", first):
            texts["test.rules"] += TITLE + ("" if "procedure main" in first else MAIN)
        return {"base.rules": (CORPUS / "base.rules").read_text(encoding="utf-8"), **texts}

    def write(self, folder):
        for name, text in self.texts().items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")
        return folder / "test.rules", [folder / name for name in self.variants]


def cases():
    for path in sorted(CORPUS.glob("*.cases")):
        for chunk in re.split(r"(?m)^--- ", path.read_text(encoding="utf-8"))[1:]:
            title, *lines = chunk.rstrip("\n").split("\n")
            yield _case(f"{path.stem}: {title}", lines)


def _case(name, lines):
    case, file = Case(name), "test.rules"
    for line in lines:
        if line.startswith("=== "):
            file = line[4:]
            case.files[file] = []
        elif line.startswith("with: "):
            case.variants += line.split()[1:]
        elif line.startswith("set: "):
            case.settings.update([line[5:].split("=", 1)])
        else:
            source, *marks = line.split("###")
            case.files[file].append(source.rstrip())
            for mark in marks:
                case.expected.append(
                    (file, len(case.files[file]), *_EXPECTED.fullmatch(mark).groups())
                )
    return case


def untyped(built):
    """Where the checker gave up on an expression. In a ruleset with no errors there is nowhere."""
    return [
        node.span
        for routine in built.checked.ruleset.routines
        for node in ir.walk(*routine.body)
        if isinstance(node, ir.Const) and node.type is UNKNOWN
    ]
