"""Catalogs as people save them, with their mistakes, and the command that writes them."""

import polib
import pytest
from support import run
from support.translation import GAME, HEADER, WORDS, catalog, garage, played, story

import rulecore

LEAVES = "{player} leaves without the {item}."


def linted(po, name="is.po"):
    return rulecore.lint("game.rules", files={"game.rules": GAME, name: po})


def test_a_sound_catalog_has_no_warnings():
    assert linted(catalog()) == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_any_encoding_and_line_ending_reads_the_same(encoding):
    saved = catalog().replace("\n", "\r\n").encode(encoding)
    assert story(played(garage(saved))) == story(played(garage()))


@pytest.mark.parametrize(
    ("translation", "said", "is_used"),
    [
        ("Án {itme} fer {player}.", "no hole `{itme}`", False),
        ("Án {item fer {player}.", "never closed", False),
        ("{item.__class__} {player}", "no hole", False),
        ("{item}{player}" * 10, "many more holes", False),
        ("{item}{player}" + "x" * 500, "many times as long", False),
        ("{item}{player}" + "".join(f"|f{n}: x" for n in range(40)), "other forms", False),
        ("Án {item}.", "leaves out `{player}`", True),
        ("Án {item:eff} fer {player}.", "no translation has a form `eff`", True),
        ("Án {item} {player|a|b|c}.", "3 plural forms", True),
    ],
)
def test_a_mistake_is_placed_and_costs_only_its_own_entry(translation, said, is_used):
    po = catalog({**WORDS, LEAVES: translation})
    (found,) = linted(po)
    assert (found.code, found.severity, found.file) == ("bad-translation", "warning", "is.po")
    assert said in found.message
    assert translation in po.splitlines()[found.line - 1]
    lines = story(played(garage(po)))
    assert (lines[1] != "Leikmaður 1 leaves without the Bíll.") == is_used
    assert lines[2] == "Leikmaður 2 fær 21 punkt."


@pytest.mark.parametrize(
    "formula", ["open('x')", "n / 0", "n", "(" * 190 + "n", "n" + " + n" * 500, "n ? 1", ""]
)
def test_a_plural_formula_that_makes_no_sense_is_passed_over(formula):
    po = catalog(rule=f"nplurals=2; plural={formula};")
    (found,) = linted(po, "de.po")
    assert found.message.startswith("`Plural-Forms` is not used")
    assert story(played(garage(po, "de")))[2] == "Player 2 fær 21 punkta."


@pytest.mark.parametrize(
    "entry", ['msgstr "Bíll', "msgstr „Bíll“", 'msgstr "a"b"', 'msgid "Bus"', "README.md"]
)
def test_an_unreadable_catalog_stops_only_its_own_language(entry):
    po = f'msgid "Car"\n{entry}\n'
    with pytest.raises(rulecore.RulesetError) as caught:
        garage(po)
    (error,) = caught.value.diagnostics
    assert (error.code, error.file, error.line) == ("unreadable-translation", "is.po", 2)
    assert [found.severity for found in linted(po)] == ["warning"]
    assert garage(po, None).describe()["title"] == "Garage"


def test_a_fuzzy_translation_is_not_used():
    po = catalog().replace('msgid "Garage"', '#, fuzzy\nmsgid "Garage"')
    assert garage(po).describe()["title"] == "Garage"


def test_a_text_cannot_grow_by_being_translated_again_and_again():
    game = GAME.replace(
        "procedure main",
        'procedure setup\n  for n in 1 to 60\n    note = "{note}a"\nprocedure main',
    )
    rules = garage(catalog({"{x}a": "{x}{x}{x}b"}), game=game)
    assert len(rules.new_game(2, seed=0).view(0)["state"]["note"]) < 5_000


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "garage.rules").write_text(GAME, encoding="utf-8")
    return tmp_path


def entries(path):
    return {entry.msgid: entry for entry in polib.pofile(path)}


def test_translate_lists_every_text_that_play_shows(folder):
    assert "Wrote is.po" in run("translate", "garage.rules", "--language", "is").stdout
    po = polib.pofile("is.po")
    assert all(entry.msgctxt is None for entry in po)
    for entry in po:
        entry.msgstr = f"«{entry.msgid}»"
        entry.msgstr_plural = dict.fromkeys(entry.msgstr_plural, entry.msgstr)
    po.save()
    rules = rulecore.load("garage.rules", language="is")
    game, about = played(rules), rules.describe()
    shown = [*story(game)[:3], game.outcome.reason, about["title"], about["decks"][0]["back"]]
    shown += [about["settings"][0]["label"], about["types"]["item"][0]["text"]]
    shown += [each["label"] for each in game.view(0)["zones"] + game.view(0)["displays"]]
    assert [text for text in shown if not text.startswith("«")] == []
    assert rulecore.lint("garage.rules") == []


def test_a_new_language_gets_rulecores_own_words_too(folder):
    run("translate", "garage.rules", "--language", "de")
    po = polib.pofile("de.po")
    po.find("Player {number}").msgstr = "Spieler {number}"
    po.find("q quit").msgstr = "q Ende"
    po.save()
    shown = run("play", "garage.rules", "--language", "de", input="q\n").stdout
    assert "Spieler 1" in shown and "q Ende" in shown


def test_updating_keeps_every_translation(folder):
    (folder / "is.po").write_text(catalog(), encoding="utf-8")
    run("translate", "garage.rules", "--language", "is")
    once = (folder / "is.po").read_text(encoding="utf-8")
    run("translate", "garage.rules", "--language", "is")
    assert (folder / "is.po").read_text(encoding="utf-8") == once
    edited = GAME.replace("That is all.", "That is all now.").replace("Which one?", "Pick.")
    (folder / "garage.rules").write_text(edited, encoding="utf-8")
    assert "1 to check" in run("translate", "garage.rules", "--language", "is").stdout
    now = entries("is.po")
    assert (now["That is all now."].msgstr, now["That is all now."].fuzzy) == ("Búið.", True)
    assert (now["Which one?"].msgstr, now["Which one?"].obsolete) == ("Hvort?", True)
    (folder / "garage.rules").write_text(GAME, encoding="utf-8")
    run("translate", "garage.rules", "--language", "is")
    assert story(played(rulecore.load("garage.rules", language="is"))) == story(played(garage()))
    assert not entries("is.po")["Which one?"].obsolete


def test_rulesets_in_one_folder_share_the_file(folder):
    for name in ("bus", "van"):
        (folder / f"{name}.rules").write_text(f'extends "garage.rules"\nitem {name} "A {name}"\n')
    run("translate", "bus.rules", "--language", "is")
    po = polib.pofile("is.po")
    po.find("A bus").msgstr = "Strætó"
    po.save()
    run("translate", "van.rules", "--language", "is")
    now = entries("is.po")
    assert (now["A bus"].msgstr, now["A bus"].obsolete, "A van" in now) == ("Strætó", False, True)


def test_a_damaged_file_is_left_as_it_is(folder):
    (folder / "is.po").write_text(damaged := HEADER.format("") + 'msgid "Car\n')
    result = run("translate", "garage.rules", "--language", "is")
    assert (result.exit_code, (folder / "is.po").read_text()) == (1, damaged)
    assert "is.po:5" in result.stderr


def test_a_bundled_games_translation_is_written_here_and_named_by_its_file(folder):
    assert "--language de.po" in run("translate", "pig", "--language", "de").stdout
    po = polib.pofile("de.po")
    po.find("Pig").msgstr = "Böse Eins"
    po.save()
    assert rulecore.load("pig", language="de.po").describe()["title"] == "Böse Eins"
    assert "write `de.po`" in run("list", "pig", "--language", "de").stderr


@pytest.mark.parametrize(
    "more", ["", "--with course-of-life --with game-over --with points-by-players"]
)
def test_danger_game_and_its_expansions_are_wholly_in_icelandic(folder, more):
    """After editing a text: rulecore translate rulesets/danger-game --language is"""
    result = run("translate", "danger-game", *more.split(), "--language", "is")
    assert [entry.msgid for file in folder.glob("*.po") for entry in polib.pofile(file)] == []
    assert "Every text already has a translation" in result.stdout


def test_a_settings_source_stays_in_the_original(folder):
    (folder / "garage.rules").write_text(GAME + 'setting motto = "Car"\n', encoding="utf-8")
    (folder / "is.po").write_text(catalog(), encoding="utf-8")
    assert 'motto = "Car"' in run("list", "garage.rules", "--language", "is").stdout


def test_a_cell_with_a_translated_name_is_told_the_original():
    game = GAME + 'type spot\n  item: item\ntable spot from "spots.csv"\n'
    files = {"game.rules": game, "spots.csv": "name,item\nA,bíll\n", "is.po": catalog()}
    (found,) = rulecore.lint("game.rules", files=files, language="is")
    assert (found.code, found.hint[-5:]) == ("unknown-name", "`Car`")
