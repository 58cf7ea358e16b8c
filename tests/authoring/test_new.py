from pathlib import Path

import pytest
from support import GAMES, run

import rulecore

TINY = """
    game "Tiny"
      players 8

    setting size = 10
    setting motto = "Hello"
    enum mood: calm, wild
    setting temper = calm

    check size_is_ten = size == 10

    procedure main
      log "{motto} {temper}"
      tie("Over.")
"""


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def works(file):
    assert rulecore.lint(file) == []
    assert "1 passed, 0 failed" in run("test", file).output


@pytest.mark.parametrize("base", [*GAMES, "teams"])
def test_a_new_variant_lints_clean_and_passes_its_scenario(base):
    assert run("new", "my-rule", "--extends", base).exit_code == 0
    works("my-rule.rules")
    assert rulecore.load("my-rule.rules").describe()["variants"][-1]["title"] == "My rule"


def test_the_first_change_never_breaks_a_games_own_checks(write):
    write(TINY, "tiny.rules")
    run("new", "mine", "--extends", "tiny.rules")
    assert "set size" not in Path("mine.rules").read_text()
    works("mine.rules")


@pytest.mark.parametrize(
    ("game", "name"),
    [
        ("tiny/game.rules", "mine"),
        ("tiny/game.rules", "tiny/variants/mine"),
        ("my games/old/tiny.rules", "mine.rules"),
        ("tiny one.rules", "þín-regla"),
    ],
)
def test_a_game_of_ones_own_is_found_from_where_the_variant_is(write, game, name):
    write(TINY, game)
    Path(name).parent.mkdir(exist_ok=True)
    assert run("new", name, "--extends", game).exit_code == 0
    works(name.removesuffix(".rules") + ".rules")


def test_variants_and_settings_are_written_into_the_file(write):
    write(TINY, "tiny.rules")
    write("extends tiny\nset temper = wild\n", "wild.rules")
    motto = 'Say "{hi}" \\ there'
    run("new", "mine", "--extends", "tiny.rules", "--with", "wild.rules", "--set", f"motto={motto}")
    values = [each["value"] for each in rulecore.load("mine.rules").describe()["settings"]]
    assert values == [10, motto, "wild"]
    works("mine.rules")


def test_nothing_is_overwritten_even_through_a_link(write):
    precious = write("my life's work", "mine.rules")
    Path("link.rules").symlink_to("nowhere.rules")
    for name in ("mine", "link"):
        result = run("new", name, "--extends", "pig")
        assert (result.exit_code, "already exists" in result.output) == (1, True)
    assert precious.read_text() == "my life's work"
    assert not Path("nowhere.rules").exists()


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["two words", "--extends", "pig"], 2, "letters, digits"),
        (["", "--extends", "pig"], 2, "letters, digits"),
        (["x" * 300, "--extends", "pig"], 2, "up to 100"),
        (["game", "--extends", "pig"], 2, "another name"),
        (["pig", "--extends", "pig"], 2, "a name of its own"),
        (["missing/mine", "--extends", "pig"], 2, "no folder missing"),
        (["mine"], 2, "--extends"),
        (["mine", "--extends", "pigg"], 1, "did you mean `pig`"),
        (["mine", "--extends", "pig", "--set", "goal=0"], 1, "must be from 1"),
    ],
)
def test_bad_input_is_explained_and_writes_nothing(tmp_path, arguments, status, words):
    result = run("new", *arguments)
    assert (result.exit_code, words in result.output) == (status, True), result.output
    assert list(tmp_path.iterdir()) == []


def test_a_game_out_of_reach_is_refused_with_a_name_that_would_work(write):
    write(TINY, "games/tiny.rules")
    Path("mine").mkdir()
    result = run("new", "mine/fast", "--extends", "games/tiny.rules")
    assert (result.exit_code, str(Path("games/fast")) in result.output) == (2, True)


def test_a_file_that_would_capture_the_bundled_name_is_noticed(write):
    write(TINY, "pig.rules")
    result = run("new", "mine", "--extends", "pig")
    assert (result.exit_code, "not the bundled" in result.output) == (2, True)
