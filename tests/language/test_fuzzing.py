"""Whatever a file holds, loading gives diagnostics; whatever loads, play raises only RuleError."""

import json
import random
import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from support import BUNDLED, play_randomly
from support.corpus import cases, untyped

import rulecore
from rulecore.api.linting import examine
from rulecore.api.rules import Rules
from rulecore.link.loaders import DiskLoader
from rulecore.syntax.grammar import grammar

TOKEN = re.compile(r"\w+|[=!<>+-]=|\n *|[^\w\s]")
WORDS = [
    *grammar().terminals,
    "x",
    "me",
    "player",
    "players",
    "1",
    "x2",
    '"',
    '"a"',
    '"{',
    '}"',
    "\\",
    "#",
]
LAYOUT = ["\n", "\n  ", "\n    ", "\n\t", " ", " ", " "]
TOML_WORDS = [
    "[",
    "]",
    "[a]",
    "[þ]",
    "f",
    "é",
    "=",
    "1",
    "1.5",
    ",",
    '"',
    "'",
    '"""',
    "{",
    "}",
    ".",
]
TABLED = """\
game "T"
  players 2
type t
  f: number = 0
table t from "t.toml"
procedure main
  fail("")"""
CASES = list(cases())
SEEDS = st.integers(0, 2**32)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzzing").resolve()


def survives(ruleset, variants=(), unsaved=None):
    built = examine(ruleset, variants, unsaved=unsaved)
    lines = {
        built.loader.shown_as(key): text.split("\n") for key, text in built.loader.texts.items()
    }
    for each in built.report.diagnostics:
        assert not re.search(r"\b(_?(IN|DE)DENT|[LR](PAR|SQB)|__ANON\w+)\b|\$END", each.message)
        assert (each.line, each.column) <= (each.end_line, each.end_column)
        if each.file in lines:
            assert 1 <= each.column <= len(lines[each.file][each.line - 1]) + 1
    if not built.report.failed:
        assert untyped(built) == []
        play(Rules(built), built.linked.player_counts[-1])
    return built.report.diagnostics


def play(rules, players, seed=1):
    json.dumps(rules.describe())
    with suppress(rulecore.RuleError):
        game = rules.new_game(players, seed=seed)
        for _ in play_randomly(game, seed, 25):
            decision = game.pending[0]
            json.dumps([decision.prompt, decision.describe(decision.options[0])])
        json.dumps([game.view(0), game.log(None)])


def mutated(text, chance):
    """Deletes, doubles, swaps or replaces a token or a line, mostly with others from the file."""
    tokens = list(TOKEN.finditer(re.sub(r"#.*", lambda comment: " " * len(comment[0]), text)))
    if not tokens:
        return text
    start, stop = (token := chance.choice(tokens)).span()
    alike = [other[0] for other in tokens if other[0].isidentifier() == token[0].isidentifier()]
    lines = text.split("\n")
    first, second = chance.randrange(len(lines)), chance.randrange(len(lines))
    match chance.randrange(8):
        case 0:
            del lines[first]
        case 1:
            lines.insert(first, lines[second])
        case 2:
            return text[:start] + chance.choice(["", token[0] * 2, *WORDS[:2]]) + text[stop:]
        case 3:
            return text[:start] + chance.choice(["none", "[]", "0", "-1", *WORDS]) + text[stop:]
        case _:
            return text[:start] + chance.choice(alike) + text[stop:]
    return "\n".join(lines)


@settings(max_examples=100)
@given(st.binary(max_size=60), st.sampled_from([b"", b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf"]))
def test_any_bytes(folder, data, mark):
    (folder / "bytes.rules").write_bytes(mark + data)
    assert survives(folder / "bytes.rules")


@settings(max_examples=100)
@given(st.lists(st.sampled_from(WORDS + LAYOUT * 8) | st.text(max_size=2), max_size=25))
def test_any_words(folder, words):
    survives(folder / "t.rules", unsaved={folder / "t.rules": TABLED + "\n" + " ".join(words)})


@settings(max_examples=200)
@given(st.lists(st.sampled_from(TOML_WORDS + LAYOUT) | st.text(max_size=2), max_size=20))
def test_any_table(folder, words):
    texts = {folder / "t.rules": TABLED, folder / "t.toml": "".join(words)}
    survives(folder / "t.rules", unsaved=texts)


@settings(max_examples=300, phases=[Phase.generate])
@given(SEEDS)
def test_mutants_of_the_corpus(folder, seed):
    chance = random.Random(seed)
    case = chance.choice(CASES)
    entry, variants = case.write(folder / str(CASES.index(case)))
    name = chance.choice([*case.files, *["base.rules"] * ("base" in case.texts()["test.rules"])])
    survives(entry, variants, {entry.parent / name: mutated(case.texts()[name], chance)})


@settings(max_examples=12, phases=[Phase.generate])
@given(SEEDS)
def test_mutants_of_the_bundled_rulesets(seed):
    chance, loader = random.Random(seed), DiskLoader()
    name = chance.choice(BUNDLED)
    entry = Path(loader.shown_as(loader.bundled()[name])).resolve()
    files = [entry]
    if entry.name == "game.rules":
        files = sorted([*entry.parent.glob("*.rules"), *entry.parent.glob("*.toml")])
    file = chance.choice(files)
    survives(name, unsaved={file: mutated(file.read_text(encoding="utf-8"), chance)})
