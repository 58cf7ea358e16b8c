"""What an embedder's type checker makes of our types, in Python and in TypeScript."""

import json
import re
import runpy
import shutil
import subprocess
import sys

import pytest
from support import ROOT, run, skip_outside_ci

PYTHON = """
import rulecore

game = rulecore.load("a.rules", files={"a.rules": "extends pig"}).new_game(2)
decision = game.pending[0]
game.choose(decision.seat, decision.options[0], decision=decision.id)
view: rulecore.View = game.view(0)
names: list[str] = [card["name"] for zone in view["zones"] for card in zone["cards"]]
seats: list[rulecore.Seat] = [seat for seat, _ in game.history]
wins: int = rulecore.simulate(game.rules)["wins"][0]
view["zonez"]  # wrong
game.log(0)[0]["txet"]  # wrong
game.rules.describe()["state"][0]["typ"]  # wrong
decision.kind == "acton"  # wrong
decision.seat + 1  # wrong
"""

TYPESCRIPT = """
import type { Card, Methods, View } from "./rpc.js";

declare const view: View;
declare const card: Card;
export const names: string[] = view.zones.flatMap((zone) => zone.cards.map((each) => each.name));
export const text: string = card.face === null ? "" : card.text;
export const choice: Methods["choose"]["params"] = { game: "game-1", seat: 0, option: "roll" };
export const past: Methods["history"]["result"] = [["chance", "3"]];
export const zones = view.zonez; // wrong
export const hidden = card.text; // wrong
export const half: Methods["choose"]["params"] = { game: "game-1", seat: 0 }; // wrong
export const seat: Methods["history"]["result"] = [["nobody", "3"]]; // wrong
"""


def wrong_lines(source):
    return {n for n, line in enumerate(source.split("\n"), 1) if line.endswith(" wrong")}


@pytest.fixture
def node():
    if not (shutil.which("node") and (ROOT / "node_modules").is_dir()):
        skip_outside_ci("the TypeScript types need Node.js and `npm ci`")
    return shutil.which("node")


def test_mypy_finds_just_the_embedders_mistakes(tmp_path):
    (tmp_path / "embedder.py").write_text(PYTHON)
    command = [sys.executable, "-m", "mypy", "--strict", tmp_path / "embedder.py"]
    output = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    assert {*map(int, re.findall(r":(\d+): error", output))} == wrong_lines(PYTHON), output


def test_tsc_passes_the_client_and_finds_just_the_embedders_mistakes(node, tmp_path):
    (tmp_path / "rpc.d.ts").write_text(run("rpc", "--types").stdout, encoding="utf-8")
    (tmp_path / "embedder.ts").write_text(TYPESCRIPT)
    flags = "--strict --noEmit --allowJs --checkJs --target es2023 --module nodenext"
    files = [tmp_path / "embedder.ts", ROOT / "docs/rpc-client.mjs", ROOT / "tests/rpc/node.d.ts"]
    command = [node, ROOT / "node_modules/typescript/bin/tsc", *flags.split(), *files]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    errors = re.findall(r"(?m)^(?:\S*/)?(\S*?)(?:\((\d+),\d+\): )?error", output)
    assert set(errors) == {("embedder.ts", str(n)) for n in wrong_lines(TYPESCRIPT)}, output


def test_the_shipped_types_are_those_of_the_schema(node):
    generated = runpy.run_path(str(ROOT / "tools/rpc_schema.py"))["typescript"]()
    assert generated == run("rpc", "--types").stdout, "run: python tools/rpc_schema.py"


def test_every_definition_is_reachable_from_the_schemas_root():
    schema = json.loads(run("rpc", "--schema").stdout)
    unreached, waiting = schema.pop("$defs"), [schema]
    while waiting:
        names = re.findall(r'"#/\$defs/([^"]+)"', json.dumps(waiting.pop()))
        waiting += [unreached.pop(name) for name in names if name in unreached]
    assert not unreached
