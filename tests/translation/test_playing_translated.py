"""A language changes how a game reads, and nothing else."""

import pickle

import pytest
from support import bundled, play_randomly, run
from support.translation import GAME, WORDS, catalog, garage, played, story

import rulecore
from rulecore.translation.plurals import read_rule

POLISH = "nplurals=3; plural=n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2;"


def test_holes_are_reordered_declined_and_counted():
    assert story(played(garage())) == [
        "Leikmaður 1 heldur á brellu.",
        "Án bílsins fer Leikmaður 1.",
        "Leikmaður 2 fær 21 punkt.",
        "Leikmaður 1 spilar spilinu Neitun.",
        "Leikmaður 2 spilar spilinu Neitun.",
        "Neitun, sem Leikmaður 1 spilaði, fellur úr gildi.",
    ]
    assert "Leikmaður 2 fær 1.011 punkta." in story(played(garage(settings={"prize": 1011})))


def test_a_hidden_card_is_named_only_to_its_holder():
    game = played(garage())
    assert [story(game, seat)[0].split()[-1] for seat in (0, 1)] == ["Neitun.", "brellu."]


def test_what_the_catalog_lacks_stays_in_the_original():
    rules = garage()
    car, bike = rules.describe()["types"]["item"]
    assert (car["text"], bike["name"]) == ("Ekki bleyta bílinn.", "Bicycle")
    assert (rules.describe()["title"], rules.describe()["settings"][0]["label"]) == (
        "Bílskúr",
        "Prize",
    )


def test_a_name_typed_in_the_language_declines_as_the_translated_one_does():
    po = catalog({**WORDS, "Bíll": "Bíll"})
    game = played(garage(po, game=GAME.replace('item car "Car"', 'item car "Bíll"')))
    assert "Án bílsins fer Leikmaður 1." in story(game)


@pytest.mark.parametrize("language", [None, "is"])
def test_the_engines_own_line_refers_to_the_player_and_the_card(language):
    parts = played(garage(language=language)).log(None)[-1]["parts"]
    found = {part["refers_to"]["kind"]: part["refers_to"] for part in parts if part["refers_to"]}
    assert (found["player"]["seat"], found["card"]["card"]["face"]) == (0, "veto")


@pytest.mark.parametrize("padding", ["", "." * 300])
def test_the_rules_compare_and_keep_the_original_texts(padding):
    source = GAME.replace("Sold: ", f"Sold{padding}: ")
    po = catalog().replace("Sold: ", f"Sold{padding}: ")
    english, icelandic = (played(garage(po, each, source)) for each in (None, "is"))
    assert icelandic.outcome.winners == english.outcome.winners == (0,)
    assert icelandic.view(0)["state"]["note"] == "Búið að selja bílinn"
    assert icelandic.save() == english.save()


def test_danger_game_has_the_same_options_and_saves_in_icelandic():
    rules = rulecore.load("danger-game", variants=["course-of-life"], language="is")
    english = bundled("danger-game", "course-of-life").new_game(3, seed=4)
    icelandic, replayed = rules.new_game(3, seed=4), 0
    for _ in play_randomly(english, 1, 80):
        for seat, option in english.history[replayed:]:
            icelandic.choose(seat, option)
            replayed += 1
        assert [x.options for x in icelandic.pending] == [x.options for x in english.pending]
    icelandic.choose(*english.history[-1])
    assert icelandic.save() == english.save()
    assert story(rulecore.restore(english.save(), language="is")) == story(icelandic)
    assert story(rulecore.restore(icelandic.save())) == story(english) != story(icelandic)


def test_pickles_keep_the_language():
    game = played(garage())
    assert story(pickle.loads(pickle.dumps(game))) == story(game)
    assert story(played(pickle.loads(pickle.dumps(game.rules)))) == story(game)


def test_a_variants_catalog_goes_over_the_games_and_a_region_over_its_language():
    files = {
        "game.rules": GAME,
        "pt.po": catalog({"Car": "Carro", "Bicycle": "Bicicleta", "Garage": "Garagem"}),
        "pt_BR.po": catalog({"Bicycle": "Bike"}),
        "variants/mine.rules": 'extends game\nitem bus "Bus"\n',
        "variants/pt.po": catalog({"Bus": "Autocarro", "Car": "Automóvel"}),
    }
    about = rulecore.load("variants/mine.rules", files=files, language="PT-br").describe()
    assert [item["name"] for item in about["types"]["item"]] == ["Automóvel", "Bike", "Autocarro"]


def test_three_plural_forms_and_agreeing_words():
    line = "{player} gains {prize} point{plural(prize)}."
    po = catalog({line: "{player}: {prize} {prize|punkt|punkty|punktów}"}, POLISH)
    lines = [story(played(garage(po, "pl", settings={"prize": n})))[2] for n in (1, 1022, 112)]
    assert lines == ["Player 2: 1 punkt", "Player 2: 1,022 punkty", "Player 2: 112 punktów"]


@pytest.mark.parametrize("header", [POLISH, "nplurals=2; plural=!(n-1*1+0/2==0)>0;"])
def test_plural_rules_mean_what_gettext_says(header):
    import gettext

    theirs = gettext.c2py(header.split("plural=")[1].rstrip(";"))
    assert all(read_rule(header).form_for(n) == theirs(n) for n in range(1500))


@pytest.mark.parametrize(
    ("language", "said"),
    [
        ("xx", "no translation into `xx`; choose `en` or `is`"),
        ("../is", "a code like"),
        (5, "code"),
    ],
)
def test_an_unknown_language_is_refused(language, said):
    files = {"game.rules": GAME, "is.po": catalog()}
    with pytest.raises(rulecore.UsageError, match=said):
        rulecore.load("game.rules", files=files, language=language)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "garage.rules").write_text(GAME, encoding="utf-8")
    (tmp_path / "is.po").write_text(catalog(), encoding="utf-8")
    return tmp_path


def test_a_terminal_game_resumes_in_its_language_without_the_files(folder):
    first = run("play", "garage.rules", "--language", "is", "--save", "a.toml", input="q\n").stdout
    assert "Hvort?" in first and "q hætta" in first and "Til að halda áfram" in first
    (folder / "is.po").unlink()
    assert "Án bílsins" in run("play", "--resume", "a.toml", input="bill\nq\n").stdout
    assert "Án bílsins" in run("replay", "a.toml").stdout
    assert "without the Car" in run("replay", "a.toml", "--language", "en").stdout


@pytest.mark.parametrize(
    "command",
    ["lint", "test", "list", "show car", "why veto --games 1", "rulebook", "rulebook --cards",
     "simulate --games 2 --jobs 1", "compare --games 2 --jobs 1 --set prize=2"],
)  # fmt: skip
def test_commands_take_a_language(folder, command):
    name, *rest = command.split()
    result = run(name, "garage.rules", *rest, "--language", "is")
    assert result.exit_code == 0, result.output
    assert run(name, "garage.rules", *rest, "--language", "xx").exit_code == 2


def test_the_rulebook_is_in_the_language_and_a_translation_stays_text(folder):
    (folder / "is.po").write_text(catalog({"Car": "<script>Bíll"}), encoding="utf-8")
    page = run("rulebook", "garage.rules", "--language", "is").stdout
    assert '<html lang="is">' in page and "Stillingar" in page
    assert "&lt;script&gt;Bíll" in page and "<script>" not in page
