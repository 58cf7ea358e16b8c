import builtins
import io
import os
import re
import tomllib

import pytest
from support import GAMES, ROOT, advanced, bundled, play_randomly
from support.api import DUEL, duel, everything, forged, play, rules_of, small_game

import rulecore
from rulecore import SaveError, restore
from rulecore.api import save_format, saves


@pytest.fixture(scope="module")
def text():
    return advanced(rules_of(DUEL).new_game(3, seed=7), 7, 12).save()


def forged_rules(text, source, **changes):
    data = tomllib.loads(text)
    return forged(text, sources=data["sources"] | {data["rulesets"][0]: source}, **changes)


def assert_restores_exactly(game):
    saved = game.save()
    restored, twin = restore(saved), game.clone()
    assert everything(restored) == everything(game)
    assert restored.save() == saved
    assert restored.play_out(1) == twin.play_out(1)
    assert restored.log(0) == twin.log(0)
    return restored


@pytest.mark.parametrize(("chance", "windows"), [("auto", "everyone"), ("manual", "holders")])
def test_a_save_from_any_decision_restores_exactly(chance, windows):
    game = rules_of(DUEL).new_game(2, seed=2**64 - 1, chance=chance, windows=windows)
    for _ in play_randomly(game, 3):
        assert_restores_exactly(game)
    assert_restores_exactly(game)


def test_a_save_in_a_counter_chain_restores_and_can_be_undone():
    game = play(duel("veto dud", "snatch veto"), "small", "snatch", "veto")
    assert len(game.view(0)["stack"]) == 3
    assert_restores_exactly(game)
    restored = restore(game.save())
    restored.undo()
    assert [each["event"] for each in restored.view(0)["stack"]] == ["prize", "snatch"]


def test_a_save_half_way_through_a_sealed_choice_keeps_what_was_committed():
    game = play(duel("dud dud", "veto veto"), "small", "small")
    for seat, pick in ((1, "4"), (0, "1"), (1, "3")):
        game.choose(seat, pick)
    assert_restores_exactly(game)
    assert play(restore(game.save()), "2").view(None)["state"]["points"] == [4, 8]


@pytest.mark.parametrize("name", GAMES)
def test_every_bundled_game_restores_after_play_out(name):
    game = bundled(name).new_game(bundled(name).describe()["players"][-1], seed=3)
    game.play_out(3, limit=90)
    assert assert_restores_exactly(game).rules.describe() == bundled(name).describe()
    assert str(ROOT) not in game.save()


def test_a_save_outlives_its_files_and_holds_no_path_of_this_machine(write, tmp_path):
    base = write(DUEL + 'include "more/extra.rules"', "duel/game.rules")
    extra = write('setting mottos = ["a"]\n', "duel/more/extra.rules")
    variant = write("extends duel\nset rounds = 2", "elsewhere/short.rules")
    mottos = ["þá\r\n'''\"\"\"\\"]
    rules = rulecore.load(base.parent, variants=[variant], settings={"mottos": mottos})
    mottos.append("added later")
    game = advanced(rules.new_game(2, seed=1), 1, 5)
    base.write_text("nonsense")
    extra.unlink()
    variant.unlink()
    assert assert_restores_exactly(game).rules.describe() == rules.describe()
    assert tmp_path.name not in game.save()
    assert "elsewhere" not in game.save()


def test_line_endings_a_byte_order_mark_and_comments_are_not_edits(text):
    changed = "\ufeff# Friday's game.\r\n" + text.replace("\n", "\r\n")
    assert restore(changed).save() == text


def test_every_truncation_is_refused(text):
    ends = {*range(0, len(text), 23), *(each.end() for each in re.finditer('(?:"""|])\n', text))}
    for end in sorted(ends - {len(text), len(text) - 1}):
        with pytest.raises(SaveError, match=r"not a (whole )?saved game|cut short"):
            restore(text[:end])


def test_every_changed_letter_or_digit_is_refused(text):
    for found in list(re.finditer(r"\w", text))[::7]:
        other = "8" if found[0] == "7" else "7"
        with pytest.raises(SaveError):
            restore(text[: found.start()] + other + text[found.end() :])


def test_an_edit_to_a_source_that_changes_no_play_is_refused(text):
    with pytest.raises(SaveError, match="cut short or edited"):
        restore(text.replace("The duel is over.", "The duel is done."))


@pytest.mark.parametrize("key", ["format", "semantics"])
def test_a_newer_save_asks_for_a_newer_rulecore(key, text):
    number = tomllib.loads(text)[key] + 1
    edited = re.sub(f"(?m)^{key} = .*", f"{key} = {number}", text)
    for newer in (edited, forged(text, **{key: number}, novelty=1)):
        with pytest.raises(
            SaveError, match=rf"has {key} {number}, .* open it with a newer rulecore"
        ):
            restore(newer)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"players": 9}, "not for 9 players"),
        ({"players": 3.0}, "damaged.*players"),
        ({"players": None}, "damaged.*players"),
        ({"novelty": 1}, "damaged.*novelty"),
        ({"choices": "0 small"}, "damaged.*choices"),
        ({"choices": [1]}, "damaged.*choices"),
        ({"sources": []}, "damaged.*sources"),
        ({"settings": 1}, "damaged.*settings"),
        ({"seed": 7}, "damaged.*seed"),
        ({"seed": "٧"}, "`seed` is not valid"),
        ({"seed": str(2**64)}, "`seed` is not valid"),
        ({"chance": "loaded"}, "`chance` is not valid"),
        ({"rulesets": []}, "`rulesets` is not valid"),
        ({"settings": {"rounds": 1.5}}, "do not load.*rounds"),
        ({"choices": ["1 small"]}, "choice 1 of this save, '1 small', is not legal"),
        ({"chance_outcomes": []}, "does not give the game that was saved"),
        ({"digest": "0"}, "does not give the game that was saved"),
    ],
)
def test_a_forged_save_gets_a_clear_error(changes, message, text):
    with pytest.raises(SaveError, match=message):
        restore(forged(text, **changes))


@pytest.mark.parametrize(
    "hostile",
    [
        "a = " + "[" * 50_000,
        ".".join("a" * 200_000) + " = 1",
        'a = {b = ".", ' + '"c".' * 200_000 + "d = 1}",
        '"""' * 100_001,
        "format = 0x" + "f" * 50_000,
        "format = 1\nsemantics = 1\nwhen = 2020-01-01",
        "#" * (save_format.MOST_CHARACTERS + 1),
    ],
    ids=["nested", "dotted", "dotted inline", "quotes", "vast number", "date", "too long"],
)
def test_text_made_to_exhaust_a_parser_is_refused(hostile):
    with pytest.raises(SaveError):
        restore(hostile)


def test_a_save_whose_rules_go_wrong_says_where(text):
    source = 'game "Bad"\n  players 3\nprocedure main\n  fail("Broken.")\n'
    with pytest.raises(SaveError, match=r"test\.rules:4:3: Broken\."):
        restore(forged_rules(text, source))


@pytest.mark.parametrize("work", ["total += 1", 'if each <= 40\n              log "Again."'])
def test_a_replay_has_one_budget_for_all_its_choices(work, monkeypatch):
    main = f"""
        while true
          for each in 1 to 1_000
            {work}
          ask players[0] for go from [1] "Go on?"
    """
    game = small_game(main, "state total = 0").new_game(2)
    monkeypatch.setattr(saves, "REPLAY_STEPS", 15_000)
    short = play(game, *"1" * 5).save()
    assert restore(short).pending[0].id == "0.5"
    with pytest.raises(SaveError, match="too long"):
        restore(forged(short, choices=["0 1"] * 50_000))
    # What could not be restored is not written either.
    with pytest.raises(SaveError, match="too long"):
        play(game, *"1" * 10).save()


def test_restoring_never_opens_a_file(text, write, monkeypatch):
    on_disk = write(DUEL, "real.rules")
    wanted = [f'include "{on_disk}"', 'include "std/dice.rules"', 'include "../real.rules"']
    hostile = [forged_rules(text, f"{DUEL}\n{line}") for line in wanted]
    hostile += [forged_rules(text, "extends pig"), forged(text, rulesets=[str(on_disk)])]
    restore(text)
    opened = []
    with monkeypatch.context() as patch:
        for module, name in ((builtins, "open"), (io, "open"), (os, "open"), (os, "scandir")):
            patch.setattr(module, name, lambda path, *_, **__: opened.append(path))
        restore(text)
        for each in hostile:
            with pytest.raises(SaveError):
                restore(each)
    assert opened == []


def test_settings_of_none_are_saved(write):
    path = write("""
        extends pig
        setting title: text? = "none"
        setting sizes: list of number? = [1]
    """)
    game = rulecore.load(path, settings={"title": None, "sizes": [None, 2]}).new_game(2, seed=1)
    values = {
        each["name"]: each["value"] for each in restore(game.save()).rules.describe()["settings"]
    }
    assert (values["title"], values["sizes"]) == (None, [None, 2])
