"""A game's past: its history, taking choices back, stale choices, and saving as it goes."""

import pickle
import random
import tomllib

import pytest
import tomli_w
from support import GAMES, advanced, bundled, play_randomly
from support.api import DUEL, duel, everything, play, rules_of, small_game

import rulecore
from rulecore import CHANCE, IllegalChoice, SaveError, UsageError
from rulecore.api import save_format
from rulecore.engine import driver

ENDLESS = small_game("""
    while true
      ask players[0] for n from [1, 2] "Roll?"
      if n == 2
        let roll = die(6)
        log "{roll}"
""")


def replayed(game, **modes):
    again = game.rules.new_game(game.players, seed=game.seed, **modes)
    for seat, option in game.history:
        again.choose(seat, option)
    return again


@pytest.mark.parametrize("chance", ["auto", "manual"])
@pytest.mark.parametrize("name", GAMES)
def test_the_seed_and_history_replay_a_game(name, chance):
    game = bundled(name).new_game(bundled(name).describe()["players"][0], chance=chance)
    game.play_out(1, limit=60)
    assert everything(replayed(game, chance=chance)) == everything(game)
    restored = rulecore.restore(game.save())
    assert (restored.seed, restored.history) == (game.seed, game.history)


def test_a_resampled_game_has_no_seed_or_history_but_can_be_undone():
    world = advanced(rules_of(DUEL).new_game(2, seed=1), 1, 3)
    world = world.resample(world.pending[0].seat, 5)
    for name in ("seed", "history"):
        with pytest.raises(UsageError, match="resampled"):
            getattr(world, name)
    before = everything(world)
    advanced(world, 1, 2).undo()
    world.undo()
    assert everything(world) == before
    assert not world.can_undo(0)


@pytest.mark.parametrize("seed", range(4))
def test_any_mix_of_moves_undos_clones_and_saves_writes_what_a_fresh_replay_does(seed):
    rng, games = random.Random(seed), [rules_of(DUEL).new_game(3, seed=seed)]
    for _ in range(150):
        game, action = rng.choice(games[-3:]), rng.random()
        if action < 0.1:
            games.append(game.clone())
        elif action < 0.35 and game.pending and game.pending[0].id != "0.0":
            game.undo()
        elif action < 0.7:
            game.play_out(rng.getrandbits(8), limit=rng.choice([1, 1, 1, 9]))
        else:
            text, fresh = game.save(), replayed(game)
            assert text == fresh.save()
            assert everything(game) == everything(fresh)
            data = tomllib.loads(text)
            sources = tomli_w.dumps({"sources": data["sources"]}, multiline_strings=True)
            head = tomli_w.dumps({key: data[key] for key in data if key != "sources"})
            assert text == f"{head}\n{sources}"
            assert data.pop("checksum") == save_format.sha256(data)


def test_saving_and_undoing_replay_only_what_is_new(monkeypatch):
    game = ENDLESS.new_game(2, seed=1)
    game.play_out(1, limit=5_000)
    game = rulecore.restore(game.save())
    answer, answers = driver.answer, []
    monkeypatch.setattr(driver, "answer", lambda *given: answers.append(1) or answer(*given))
    for _ in range(100):
        play(game, "2").save()
    assert len(answers) == 200
    assert len(game._journal.checkpoints) < 30
    for _ in range(200):
        game.undo()
    assert len(answers) < 200 + 200 * 5
    assert len(game.history) == 4_900


def test_a_stale_choice_is_refused_and_changes_nothing():
    game = ENDLESS.new_game(2, seed=1)
    clicked = game.pending[0].id
    game.choose(0, "1", decision=clicked)
    with pytest.raises(IllegalChoice, match=r"'0\.0' is not pending; this seat's is '0\.1'"):
        game.choose(0, "1", decision=clicked)
    with pytest.raises(IllegalChoice, match="is a string"):
        game.choose(0, "1", decision=0.1)
    with pytest.raises(IllegalChoice, match="seat 1 has nothing to decide"):
        game.choose(1, "1", decision="0.1")
    assert game.history == ((0, "1"),)


def test_only_the_seat_that_chose_last_can_undo_and_not_after_luck():
    game = bundled("pig").new_game(2, seed=2)
    assert not game.can_undo(0)
    assert not play(game, "roll").can_undo(0)
    seat = game.pending[0].seat
    play(game, "stop")
    assert [game.can_undo(each) for each in (seat, 1 - seat, CHANCE)] == [True, False, False]
    with pytest.raises(UsageError):
        game.can_undo(2)


def test_a_roll_of_real_dice_can_be_taken_back_until_it_is_entered():
    game = play(bundled("pig").new_game(2, chance="manual"), "roll")
    assert game.can_undo(0)
    assert not any(map(play(game, "3").can_undo, (0, 1, CHANCE)))


CARDS = """
deck pack
zone hand per player of pack
  seen by owner
card ace in pack x2
card two in pack x50
"""


@pytest.mark.parametrize(
    ("effect", "is_harmless"),
    [
        ('log "Nothing happens."', True),
        ("put(mine, players[0].hand)", True),
        ("reveal(mine)", False),
        ("show(theirs, players[0])", False),
        (
            "show(theirs, players[0])\n    put(theirs, pack)\n    shuffle(pack)",
            False,
        ),
        ("draw(pack, players[0].hand)", False),
        ('if theirs is ace\n      log "Right."', False),
        ("let unused = theirs is ace", True),
    ],
)
def test_a_choice_that_shows_or_tells_of_a_card_cannot_be_undone(effect, is_harmless):
    main = f"""
for player in players
  deal(pack, player.hand, 1)
let mine = players[0].hand[0]
let theirs = players[1].hand[0]
ask players[0] "Go?"
  option go
    {effect}
"""
    for seed in range(4):
        game = play(small_game(main, CARDS).new_game(2, seed=seed), "go")
        before = everything(game)
        assert game.can_undo(0) == is_harmless
        assert everything(game) == before


def test_a_sealed_choice_can_be_undone_until_it_is_opened():
    game = play(duel("dud dud", "veto veto"), "small", "small")
    for seat, pick in ((0, "1"), (0, "2"), (1, "1")):
        game.choose(seat, pick)
        assert game.can_undo(seat)
    assert not play(game, "2").can_undo(1)


def test_can_undo_answers_at_every_point_of_a_large_game():
    game, answers = bundled("danger-game").new_game(3, seed=3), set()
    for _, _ in zip(play_randomly(game, 3), range(80), strict=False):
        answers |= {game.can_undo(seat) for seat, _ in game.history[-1:]}
    assert answers == {True, False}


def test_games_and_rules_can_be_pickled():
    rules = rulecore.load("pig", settings={"goal": 20})
    game = advanced(pickle.loads(pickle.dumps(rules)).new_game(2, seed=1), 1, 6)
    assert game.rules.describe() == rules.describe()
    assert game.save() == advanced(rules.new_game(2, seed=1), 1, 6).save()
    copy = pickle.loads(pickle.dumps(game))
    assert everything(copy) == everything(game)
    assert copy.play_out(1) == game.clone().play_out(1)
    with pytest.raises(SaveError, match="resampled"):
        pickle.dumps(game.resample(game.pending[0].seat, 1))


def test_a_log_too_long_to_read_at_once_is_read_in_pages(monkeypatch):
    game = play(ENDLESS.new_game(2, seed=1), *"2" * 30)
    whole = game.log(0)
    monkeypatch.setattr("rulecore.api.game.LOG_PARTS", 25)
    with pytest.raises(rulecore.RuleError, match="too long to read at once"):
        game.log(0)
    assert [x for at in range(0, 40, 10) for x in game.log(0, since=at, limit=10)] == whole
