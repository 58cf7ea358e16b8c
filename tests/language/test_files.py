"""A file means the same however it was saved, or the message names the cause."""

import codecs
import os
import re
import tomllib
import unicodedata

import pytest
from support import ROOT, run

import rulecore
from rulecore.syntax import grammar
from rulecore.syntax.decoding import decode

RULES = """\
game "Hættuspil"
  players 2

type hlutur
  verð: number

table hlutur from "töflur/hlutir.toml"
include "aðgerðir.rules"
state sjóður = 0

procedure main
  for hlutur in every hlutur
    if hlutur.verð > 10
      # Tvöfalt.
      sjóður += tvöfalt(hlutur.verð)
  end_game(nobody, [sjóður, 0], "{bíll} kostar {bíll.verð} í dag.")
"""
FILES = {
    "leikur.rules": RULES,
    "aðgerðir.rules": "function tvöfalt(n: number) =\n  n * 2\n",
    "töflur/hlutir.toml": '[bíll]\nname = "Bíll á ferð"\nverð = 15_000\n\n[hjól]\nverð = 5\n',
}


def indented(unit):
    return lambda text: re.sub(r"(?m)^( {2})+", lambda run: unit * (len(run[0]) // 2), text)


def decomposed(text):
    return unicodedata.normalize("NFD", text)


FORMS = {
    "clean": str,
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "no last newline": str.rstrip,
    "end-of-file mark": lambda text: text + "\x1a",
    "trailing spaces": lambda text: text.replace("\n", " \t \n"),
    "blank lines": lambda text: "\n \n" + text.replace("\n", "\n\t\n"),
    "tabs": indented("\t"),
    "one space": indented(" "),
    "eight spaces": indented(" " * 8),
    "all indented": lambda text: re.sub(r"(?m)^", "    ", text),
    "non-breaking spaces": lambda text: text.replace(" ", "\u00a0").replace(
        "Bíll\u00a0á\u00a0ferð", "Bíll á ferð"
    ),
    "decomposed": decomposed,
    "UTF-16 LE": lambda text: codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
    "UTF-16 BE": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "UTF-32": lambda text: text.encode("utf-32"),
}


def save(folder, form=str, files=FILES, spelling=str):
    for name, text in files.items():
        path, data = folder / spelling(name), form(text)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return folder / "leikur.rules"


def assert_means_the_same(path):
    outcome = rulecore.load(path).new_game(2).outcome
    assert list(outcome.scores) == [30_000, 0]
    assert outcome.reason == "Bíll á ferð kostar 15,000 í dag."


def only_error(path):
    (error,) = rulecore.lint(path)
    return error


@pytest.mark.parametrize("form", FORMS)
def test_a_form_means_the_same(form, tmp_path):
    assert_means_the_same(save(tmp_path, FORMS[form]))


@pytest.mark.parametrize("form", ["byte-order mark", "CRLF", "CR", "UTF-16 LE", "decomposed"])
def test_positions_are_the_same(form, tmp_path):
    files = {name: text.replace("verð = 5", 'verð = "ódýrt"') for name, text in FILES.items()}
    files["leikur.rules"] = RULES.replace("í dag", "í {dagg}")
    errors = rulecore.lint(save(tmp_path, FORMS[form], files))
    assert [(each.line, each.column) for each in errors] == [
        (16, len(RULES.split("\n")[15].partition("dag")[0]) + 2),
        (6, 8),
    ]


def test_decomposed_paths(tmp_path):
    path = save(tmp_path / decomposed("fjársjóður"), spelling=decomposed)
    assert_means_the_same(path)
    assert_means_the_same(unicodedata.normalize("NFC", str(path)))


def test_a_variant_finds_a_game_with_a_decomposed_name(tmp_path):
    game = save(tmp_path / decomposed("töfrar"))
    game.rename(game.with_name("game.rules"))
    (tmp_path / "mitt.rules").write_text("extends töfrar", encoding="utf-8")
    assert_means_the_same(tmp_path / "mitt.rules")


def test_hidden_files_among_the_scenarios_are_left_alone(tmp_path):
    save(tmp_path, files={**FILES, "scenarios/._a.rules": "\0"}).rename(tmp_path / "game.rules")
    assert rulecore.lint(tmp_path) == []


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(
    ("encode", "cause"),
    [
        (lambda text: text.encode("utf-16-le"), "no byte-order mark"),
        (lambda text: text.encode("utf-16")[:-1], "cut short"),
        (lambda text: b"{\\rtf1\\ansi " + text.encode(), "rich text"),
        (lambda text: b"PK\x03\x04\x14\0", "word-processor"),
        (lambda text: b"\x89PNG\r\n\x1a\n\0\0", "binary"),
    ],
)
def test_the_wrong_encoding_is_named(name, encode, cause, tmp_path):
    path = save(tmp_path)
    (tmp_path / name).write_bytes(encode(FILES[name]))
    error = only_error(path)
    assert (error.code, error.file) == ("encoding", str(tmp_path / name))
    assert cause in error.message


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("text", ["", "# ☕\n", "name,icon\nA,‽ × ✓\n", "# encoding: cp1252\nþá"])
def test_a_short_file_of_symbols_is_not_taken_for_windows_1252(text, encoding):
    assert decode("a", text.encode(encoding)) == text


@pytest.mark.parametrize(
    "value",
    [
        r'["""a \""" b á = 1 c"""]',
        '["""a"""", "þá."]',
        "['''a'''', 'þá.', '#']",
        '["20\u00a0kr", # "þá = \n "]"]',
    ],
)
def test_valid_toml_means_what_tomllib_says(value, write):
    write(f'["á"]\n"v\\u0061" = {value}\n[ð]\nva = []', "t.toml")
    path = write('extends pig\ntype t\n  va: list of text\ntable t from "t.toml"')
    entry, _ = rulecore.load(path).describe()["types"]["t"]
    assert entry["fields"]["va"] == tomllib.loads(f"v = {value}")["v"]


@pytest.mark.parametrize("name", FILES)
def test_an_invisible_character_is_named(name, tmp_path):
    error = only_error(
        save(tmp_path, files={**FILES, name: FILES[name].replace(" =", "\u200b =", 1)})
    )
    assert "ZERO WIDTH SPACE" in error.message


@pytest.mark.parametrize(
    ("prepare", "cause"),
    [
        (lambda path: None, "no such file"),
        (lambda path: path.touch(), "is empty"),
        (lambda path: path.write_bytes(codecs.BOM_UTF8), "is empty"),
        (lambda path: path.mkdir(), "has no `game.rules`"),
        (lambda path: (path / "game.rules").mkdir(parents=True), "not an ordinary file"),
        (lambda path: path.with_suffix(".rules.txt").touch(), "without the `.txt`"),
        (lambda path: path.with_name("myne.rules").touch(), "`myne.rules`"),
        (lambda path: path.symlink_to(path), "cannot read"),
        (lambda path: path.symlink_to("gone.rules"), "leads to no file"),
        (lambda path: os.mkfifo(path), "not an ordinary file"),
    ],
)
def test_what_is_no_ruleset(prepare, cause, tmp_path):
    prepare(tmp_path / "mine.rules")
    result = run("lint", tmp_path / "mine.rules")
    assert result.exit_code == 1
    assert cause in result.output


@pytest.mark.parametrize("name", ["", "a\0b.rules", "x" * 5_000 + ".rules", "\udcff.rules", "/"])
def test_an_impossible_name(name):
    assert only_error(name).code in ("missing-file", "unknown-ruleset")


def test_every_unknown_variant_is_reported():
    errors = rulecore.lint("tic-tac-toe", variants=["nope", "nope.rules"])
    assert [each.code for each in errors] == ["unknown-ruleset", "missing-file"]


def test_a_part_of_std_is_not_a_game():
    assert "standard library" in only_error(ROOT / "rulesets/std/core.rules").message


def test_a_link_cannot_lead_out_of_the_folder(tmp_path):
    path = save(tmp_path / "game")
    (tmp_path / "game/aðgerðir.rules").rename(tmp_path / "outside.rules")
    (tmp_path / "game/aðgerðir.rules").symlink_to(tmp_path / "outside.rules")
    assert only_error(path).code == "outside-folder"


@pytest.mark.parametrize(
    ("value", "code", "words"),
    [
        ("15,000", "number-format", "`15_000`"),
        ("15.000", "number-format", "`15_000`"),
        ("many", "type-mismatch", "whole number"),
        (1.5, "type-mismatch", "whole number"),
        (True, "type-mismatch", "must be a number"),
        (0, "out-of-range", "from 1 to"),
        ("9" * 5_000, "limit", "numbers go up to"),
    ],
)
def test_a_callers_setting(value, code, words, write):
    path = write(
        'game "T"\n  players 2\nsetting goal = 1 from 1 to 9\nprocedure main\n  fail("{goal}")'
    )
    (error,) = rulecore.lint(path, settings={"goal": value})
    assert error.code == code
    assert words in str(error)
    assert "`goal`" in rulecore.lint(path, settings={"gaol": 1})[0].hint


def test_a_damaged_grammar_cache_is_made_again_where_only_the_user_writes(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path)
    expected = grammar.grammar.__wrapped__().terminals
    (file,) = (tmp_path / "parser").iterdir()
    whole = file.read_bytes()
    file.write_bytes(whole[: len(whole) // 2])
    assert grammar.grammar.__wrapped__().terminals == expected
    assert file.stat().st_size > len(whole) * 0.9
    assert os.name == "nt" or not file.parent.stat().st_mode & 0o077
