"""Two games that differ only in what a seat cannot see are the same to it, and to its bots."""

from collections import Counter

import pytest
from support import bundled

import rulecore

HEAD = """
game "Test"
  players 2
include "std/decks.rules"
deck box "Box"
card bomb "Bomb" in box
card cat "Cat" in box x5
zone hand "Hand" per player of box
  seen by owner
  playable
function a = players[0]
function b = players[1]
"""
GUESS = """
  ask a for guess from 1 to 6 "Guess."
    win([if guess == SECRET then a else b], "Done.")
"""


@pytest.fixture
def load(write):
    return lambda text: rulecore.load(write(HEAD + text))


def after(rules, *choices, windows="everyone"):
    game = rules.new_game(2, chance="manual", windows=windows)
    for seat, option in choices:
        game.choose(seat, str(option))
    return game


def observed(game, seat):
    found = [game.view(seat), game.log(seat), game.view(None), game.log(None)]
    for decision in (each for each in game.pending if each.seat == seat):
        for name in ("greedy", "search"):
            found += [rulecore.bot(name, seed=n, budget=60).pick(game, decision) for n in range(3)]
    return found


def assert_alike(games, seat):
    first, *rest = (observed(game, seat) for game in games)
    assert rest
    assert all(each == first for each in rest)


@pytest.mark.parametrize(
    "state", ["_number = 0", "number = 0\n  seen by nobody", "number = 0\n  seen by b"]
)
def test_a_secret_die_is_hidden_and_is_rolled_again_in_a_resampled_game(load, state):
    name = state.split()[0]
    rules = load(
        f"state {state}\nprocedure main\n  {name} = die(6)" + GUESS.replace("SECRET", name)
    )
    games = [after(rules, (rulecore.CHANCE, face)) for face in (1, 4, 6)]
    assert_alike(games, 0)
    wins = Counter()
    for seed in range(120):
        twin = games[0].resample(0, seed)
        twin.choose(0, "1")
        wins[twin.outcome.winners[0]] += 1
    assert 8 <= wins[0] <= 35


def test_a_secret_choice_with_a_private_line_and_display_reaches_only_its_owner(load):
    rules = load(
        """
state number "Number" per player = 0
  seen by owner
display twice per player = 2 * player.number
  seen by owner
procedure main
  ask b for chosen from 1 to 6 "Think of a number."
  b.number = chosen otherwise 0
  for n in 1 to b.number
    log "Count {n}." seen by b
  log "Ready."
"""
        + GUESS.replace("SECRET", "b.number")
    )
    games = [after(rules, (1, number)) for number in (2, 5)]
    assert_alike(games, 0)
    assert games[0].view(0)["state"]["number"] == [0, None]
    assert games[0].view(1)["state"]["number"] == [None, 2]
    assert [line["text"] for line in games[0].log(1)] == ["Count 1.", "Count 2.", "Ready."]
    assert [line["text"] for line in games[0].log(1, since=2)] == ["Ready."]
    assert games[0].log(0, since=1) == []


def test_guesses_stand_in_for_a_secret_that_was_worked_out(load):
    rules = load("""
state cash per player = 0
  seen by owner
  guess from [10, 20]
procedure main
  a.cash = 3 + a.seat
  b.cash = 6 + b.seat
  ask a "Go on?"
    option go
      tie("{a.cash} {b.cash}")
""")
    outcomes = {after(rules).resample(0, seed).play_out(0).reason for seed in range(20)}
    assert outcomes == {"3 10", "3 20"}


def test_a_secret_question_is_put_whether_or_not_there_is_anything_to_choose(load):
    rules = load("""
procedure main
  draw(box, b.hand)
  ask b secretly for optional shown from b.hand where shown is bomb "Show a bomb?"
  ask a for n from 1 to 2 "Go on?"
""")
    games = [after(rules, (rulecore.CHANCE, card)) for card in ("bomb", "cat")]
    assert [game.pending[0].options for game in games] == [("bomb", "pass"), ("pass",)]
    assert games[0].view(0)["waiting_for"] == []
    assert_alike(games, 0)


BURYING = """
procedure main
  fetch(bomb, b.hand)
  ask b for depth from 0 to 3 "How deep?"
    bury(b.hand[0], box, depth, b)
  ask a for n from 1 to 2 "Go on?"
  ask b for m from 1 to 2 "Go on?"
  let drawn = 0
  while bomb not in a.hand
    draw(box, a.hand)
    drawn += 1
  tie("{drawn}")
"""


def test_only_the_chooser_knows_how_deep_a_card_is_buried(load):
    rules = load(BURYING)
    games = [after(rules, (1, depth)) for depth in range(4)]
    assert_alike(games, 0)
    assert [game.clone().play_out(1).reason for game in games] == ["1", "2", "3", "4"]
    assert len({games[2].resample(0, seed).play_out(seed).reason for seed in range(20)}) > 3
    games[2].choose(0, "1")
    assert {games[2].resample(1, seed).play_out(seed).reason for seed in range(20)} == {"3"}


def test_a_card_goes_to_the_bottom_and_can_be_forgotten(load):
    game = after(
        load("""
procedure main
  fetch(bomb, box.discards)
  let card = box.discards[0]
  put_under(card, box)
  forget(card)
  let is_known = has_seen(a, card)
  deal(box, a.hand, 5)
  tie("{is_known} {bomb in box}")
""")
    )
    assert game.play_out(1).reason == "no yes"


def test_the_holder_of_a_backwards_hand_can_pick_the_marked_card_every_time(load):
    rules = load("""
zone fan "Fan" per player of box
  seen by others(owner)
state is_marked "Marked" per box = false
procedure main
  deal(box, a.fan, 6)
  for c in a.fan where c is bomb
    c.is_marked = true
  ask a for c from a.fan "Which?"
    tie("{c is bomb}")
""")
    for seed in range(10):
        game = rules.new_game(2, seed=seed)
        options = game.view(0)["decision"]["options"]
        assert all(option["refers_to"]["card"]["face"] is None for option in options)
        (marked,) = (option["id"] for option in options if "Marked" in option["label"])
        game.choose(0, marked)
        assert game.outcome.reason == "yes"


def test_cards_stay_in_the_piles_that_they_were_seen_to_enter(load):
    rules = load("""
zone library per player of box
  seen by nobody
procedure main
  put_all(every box, box.discards)
  for c in every box
    put(c, (if c is bomb then a else b).library)
  for p in players
    shuffle(p.library)
  ask a for n from 1 to 2 "Go on?"
  tie("{bomb in a.library}")
""")
    assert {after(rules).resample(0, seed).play_out(0).reason for seed in range(20)} == {"yes"}


def test_a_seat_that_everyone_knows_to_be_barred_is_not_asked(load):
    rules = load("""
state is_out per player = false
card parry in box
  answers blow
event blow(player)
rule the_out_are_silent forbids play when event.player.is_out
procedure main
  fetch(cat, a.hand)
  fetch(cat, b.hand)
  a.is_out = true
  blow(a)
  tie("")
""")
    assert [decision.seat for decision in after(rules).pending] == [1]


def test_a_villager_learns_nothing_of_the_night_but_who_dies():
    def night(roles, visits):
        game = bundled("werewolf").new_game(5, chance="manual")
        for role in roles:
            game.choose(rulecore.CHANCE, role)
        seen = []
        for seat, visit in enumerate(visits):
            seen.append(observed(game, 4))
            game.choose(seat, visit)
        game.play_out(1, limit=1 if game.pending[0].seat == rulecore.CHANCE else 0)
        return [*seen, observed(game, 4)]

    rest = ["villager", "villager"]
    first = night(
        ["werewolf", "seer", "healer", *rest], ["seat:3", "seat:0", "seat:2", *["pass"] * 2]
    )
    other = night(
        ["healer", "werewolf", "seer", *rest], ["seat:1", "seat:3", "seat:4", *["pass"] * 2]
    )
    assert first == other


def test_each_die_in_a_secret_cup_is_guessed(load):
    rules = load("""
state cup per player: list of number = []
  seen by owner
  guess from 5 to 6
procedure main
  b.cup = [b.seat, 2]
  ask a for n from 1 to 2 "Go on?"
  tie("{b.cup}")
""")
    cups = {after(rules).resample(0, seed).play_out(0).reason for seed in range(30)}
    assert cups == {"5 and 5", "5 and 6", "6 and 5", "6 and 6"}


def test_the_top_card_can_be_looked_at_and_is_drawn_next(load):
    rules = load("""
procedure main
  let top = draw(box, box)
  let drawn = draw(box, a.hand)
  tie("{top == drawn}")
""")
    assert {rules.new_game(2, seed=seed).outcome.reason for seed in range(10)} == {"yes"}
