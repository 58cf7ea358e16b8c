"""Rules from memory load as the same files would from a disk, and never reach one."""

import builtins
import io
import os

import pytest
from support import ROOT, advanced
from support.api import DUEL, everything

import rulecore
from rulecore import RulesetError, UsageError

SHORT = "extends duel\nset rounds = 1\n"


def rounds(rules):
    return rules.describe()["settings"][0]["value"]


@pytest.mark.parametrize(
    ("ruleset", "variants", "files"),
    [
        ("short.rules", [], {"duel.rules": DUEL, "short.rules": SHORT}),
        ("duel/", ["./short.rules"], {"duel/game.rules": DUEL, "short.rules": SHORT}),
        ("duel/variants/a.rules", [], {"duel/game.rules": DUEL, "duel/variants/a.rules": SHORT}),
        ("[a]/x.rules", [], {"[a]\\duel.rules": DUEL, "/[a]/x.rules": SHORT}),
        ("./", [], {"game.rules": DUEL.replace("= 3 from", "= 1 from")}),
        ("a\u0301.rules", [], {"duel.rules": DUEL, "á.rules": "\ufeff" + SHORT}),
        ("x.rules", [], {"duel.rules": DUEL.encode("utf-16"), "x.rules": SHORT.encode()}),
        ("x.rules", [], {"duel.rules": DUEL.replace("\n", "\r\n"), "x.rules": SHORT}),
    ],
)
def test_games_and_variants_load_play_and_restore(ruleset, variants, files):
    rules = rulecore.load(ruleset, variants=variants, files=files)
    assert rounds(rules) == 1
    game = advanced(rules.new_game(2, seed=1), 1, 3)
    assert everything(rulecore.restore(game.save())) == everything(game)


def test_a_game_with_tables_and_scenarios_is_the_same_from_memory():
    folder = ROOT / "rulesets/dangerous"
    paths = (path for path in folder.rglob("*") if path.is_file())
    files = {
        f"dangerous/{path.relative_to(folder).as_posix()}": path.read_bytes() for path in paths
    }
    assert rulecore.load("./dangerous", files=files).describe() == rulecore.load(folder).describe()
    results = rulecore.run_scenarios("./dangerous", files=files)
    assert len(results) == len(rulecore.run_scenarios("dangerous")) > 0
    assert {each["file"] for each in results} <= set(files)


def test_bundled_names_work_and_nothing_else_is_looked_for_on_the_disk(write, monkeypatch):
    path = write("extends pig\nset goal = 5\n", "real.rules")
    monkeypatch.chdir(path.parent)
    rulecore.lint("pig")
    touched = []
    for module, name in ((builtins, "open"), (io, "open"), (os, "stat"), (os, "scandir")):
        real = getattr(module, name)
        monkeypatch.setattr(
            module, name, lambda at, *a, real=real, **k: touched.append(at) or real(at, *a, **k)
        )
    files = {"real.rules": "extends pig\nset goal = 7\n"}
    assert rounds(rulecore.load("pig", variants=["real.rules"], files=files)) == 7
    for wanted in (path, "real.rules", "real", "../real.rules"):
        assert rulecore.lint(wanted, files={})[0].severity == "error"
    for line in ('include "real.rules"', f'include "{path}"', "requires real"):
        assert rulecore.lint("a.rules", files={"a.rules": f"extends pig\n{line}"})[0].line == 2
    monkeypatch.undo()
    places = [os.path.realpath(each) for each in touched]
    assert places
    assert all(os.path.commonpath([each, ROOT]) in (each, str(ROOT)) for each in places)


def test_errors_and_faults_use_the_callers_names():
    [found] = rulecore.lint("mine/a.rules", files={"mine/a.rules": "extends pig\nset gaol = 1"})
    assert (found.file, found.line) == ("mine/a.rules", 2)
    with pytest.raises(RulesetError, match=r"not among the `files`.*short\.rules"):
        rulecore.load("shrot.rules", files={"short.rules": SHORT})
    with pytest.raises(RulesetError, match=r"write `short\.rules`"):
        rulecore.load("short", files={"short.rules": SHORT})
    with pytest.raises(RulesetError, match="a file holds up to"):
        rulecore.load("a.rules", files={"a.rules": "þ" * 600_000})
    broken = {"b.rules": 'game "B"\n  players 2\nprocedure main\n  fail("No.")'}
    with pytest.raises(rulecore.RuleError, match=r"^b\.rules:4:3: No\."):
        rulecore.load("b.rules", files=broken).new_game(2)


@pytest.mark.parametrize(
    "files", ["text", ["a"], {1: "a"}, {"a": None}, {"../a": ""}, {"": ""}, {"a": "", "./a": ""}]
)
def test_files_that_make_no_sense_are_refused(files):
    with pytest.raises(UsageError):
        rulecore.load("pig", files=files)


def test_a_variant_named_many_times_is_read_once():
    files = {"a.rules": "extends pig\nset goal = 7"}
    rules = rulecore.load("pig", variants=["a.rules", "./a.rules", "pig"] * 5_000, files=files)
    once = rulecore.load("pig", variants=["a.rules"], files=files)
    assert rules.new_game(2, seed=1).save() == once.new_game(2, seed=1).save()


def test_the_description_lists_the_state_that_a_view_holds():
    source = (
        DUEL + 'state _hidden = 0\nstate owed "Owed" per player and player: list of number = []\n'
    )
    rules = rulecore.load("a.rules", files={"a.rules": source + "state bent per trick = false"})
    assert [tuple(each.values()) for each in rules.describe()["state"]] == [
        ("points", "Points", "number", ["player"], None),
        ("is_truce", "Is truce", "bool", [], None),
        ("owed", "Owed", "list of number", ["player", "player"], None),
        ("bent", "Bent", "bool", [], "trick"),
    ]
    assert list(rules.new_game(2).view(0)["state"]) == ["points", "is_truce", "owed"]
