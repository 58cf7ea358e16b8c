"""Cards that carry their own rules, pieces with identity, and choices with several parts."""

import pytest
from support import bundled

import rulecore

HEAD = """
game "Test"
  players 2
include "std/decks.rules"
include "std/moves.rules"
deck unit "Units"
card bear "Bear" in unit x3
zone field "Field" per player of unit
zone hand "Hand" per player of unit
  seen by owner
  playable
state tally = 0
event tick(player)
function a = players[0]
function b = players[1]
"""


@pytest.fixture
def start(write):
    def start_game(text, **options):
        return rulecore.load(write(HEAD + text)).new_game(2, seed=1, **options)

    return start_game


def pick(game, *options):
    for option in options:
        game.choose(game.pending[0].seat, option)


def labels(game):
    decision = game.view(game.pending[0].seat)["decision"]
    return {option["id"]: option["label"] for option in decision["options"]}


def test_a_cards_rule_fires_once_for_each_copy_and_only_in_its_zone(start):
    game = start("""
card bell in unit x4
  while in me.field
    rule after tick when event.player == me
      tally += 1
procedure main
  for zone in [a.field, a.field, b.field, a.hand]
    fetch(bell, zone)
  tick(a)
  tie("{tally}")
""")
    assert game.outcome.reason == "2"


def test_a_copy_that_an_earlier_one_removes_does_not_fire(start):
    game = start("""
card jealous in unit x2
  while in me.field
    rule after tick
      tally += 1
      put_all(me.field - card, unit.discards)
procedure main
  fetch(jealous, a.field)
  fetch(jealous, a.field)
  tick(a)
  tie("{tally}")
""")
    assert game.outcome.reason == "1"


def test_adjustments_stack_in_order_and_end_with_their_card_or_event(start):
    game = start("""
function price(player) = 10
card doubler in unit
  while in me.field
    adjust price(payer) = previous * 2 when payer == me
procedure main
  fetch(doubler, a.field)
  for n in 1 to 2
    until tick when event.player == players[n - 1]
      adjust price(payer) = previous + n
  let prices = [price(a), price(b)]
  tick(a)
  prices += price(a)
  discard(a.field[0])
  prices += price(a)
  tick(b)
  tie("{prices + price(a)}")
""")
    assert game.outcome.reason == "23, 13, 22, 12 and 10"


def test_state_ends_at_its_event_and_a_mark_when_its_own_card_moves(start):
    game = start("""
state shield per player = 0
  until tick when event.player == owner
state wounds per unit = 0
  until moved
procedure main
  a.shield = 1
  b.shield = 1
  tick(b)
  deal(unit, a.field, 2)
  for c in a.field
    c.wounds = 5
  put(a.field[0], b.field)
  tie("{[a.shield, b.shield, a.field[0].wounds, b.field[0].wounds]}")
""")
    assert game.outcome.reason == "1, 0, 5 and 0"


@pytest.mark.parametrize(("first", "result"), [("add", "2"), ("double", "1")])
def test_a_player_orders_the_rules_that_fire_together(start, first, result):
    game = start("""
event dawn(player)
  ordered by player
rule add "Add one" after dawn
  tally += 1
rule double "Double it" after dawn
  tally = tally * 2
procedure main
  dawn(b)
  tie("{tally}")
""")
    assert (game.pending[0].seat, labels(game)) == (1, {"add": "Add one", "double": "Double it"})
    pick(game, first)
    assert game.outcome.reason == result


def test_cards_that_state_or_a_mark_tells_apart_are_options_of_their_own(start):
    game = start("""
state damage "Damage" per unit = 0
state keeper per unit: player? = none
state favourite "Favourite": unit? = none
procedure main
  deal(unit, a.field, 3)
  ask a for c from a.field "Which?"
    c.damage = 1
    c.keeper = b
  favourite = a.field[2]
  ask a for d from a.field "Which?"
""")
    assert labels(game) == {"bear": "Bear"}
    pick(game, "bear")
    marked = "Bear (Damage: 1, Keeper: Player 2)"
    assert labels(game) == {"bear": marked, "bear#2": "Bear", "bear#3": "Bear (Favourite)"}
    field = next(zone for zone in game.view(1)["zones"] if zone["id"] == "field:0")
    assert field["cards"][0]["marks"] == ["Damage: 1", "Keeper: Player 2"]


def test_a_target_that_a_card_was_turned_on_is_spared_if_it_goes(start):
    game = start("""
card ox in unit
card stab "Stab" in unit
  target victim from b.field "Whom?"
  effect
    tally += 1
card swerve in unit
  answers stab
  effect
    event.victim = b.field[1]
card banish in unit
  answers stab
  effect
    discard(b.field[1])
procedure main
  fetch(bear, b.field)
  fetch(ox, b.field)
  fetch(swerve, b.hand)
  fetch(banish, b.hand)
  fetch(stab, a.hand)
  play(a, a.hand[0])
  tie("{tally}")
""")
    pick(game, "bear", "swerve", "banish")
    assert game.outcome.reason == "0"
    assert game.log(0)[-1]["text"] == "Player 1's Stab has no effect."


def test_records_are_options_and_up_to_may_stop_early(start):
    game = start("""
record bid(amount: number, pips: number)
procedure main
  ask a for claim from (bid(n, p) for n in 2 to 3 for p in 4 to 5) "Bid?"
      as "{claim.amount} {claim.pips}s"
    ask b for up to 3 kept from 1 to 5 "Keep?"
      tie("{claim.amount * claim.pips} {kept}")
""")
    assert labels(game) == {"2,4": "2 4s", "2,5": "2 5s", "3,4": "3 4s", "3,5": "3 5s"}
    pick(game, "3,4", "5", "1", "pass")
    assert game.outcome.reason == "12 5 and 1"


def test_a_card_is_named_from_the_faces_of_its_deck(start):
    game = start("""
card ox "Ox" in unit
procedure main
  ask a for named from faces(unit) "Name a card."
    tie("{named}")
""")
    assert labels(game) == {"bear": "Bear", "ox": "Ox"}


def test_making_cards_without_end_is_a_fault_that_names_the_limit(start):
    text = """
procedure main
  while true
    ask a "More?"
      option more
        for n in 1 to 100
          destroy(make_one())
procedure make_one gives unit
  return make(bear, a.field)
""".replace("destroy(make_one())", "let made = make_one()\n          destroy(made)")
    with pytest.raises(rulecore.RulecoreError, match="cards, those destroyed included"):
        start(text).play_out(1)


def test_a_new_card_for_the_duel_is_a_variant_that_touches_nothing_else(write):
    variant = write("""
        extends tidewrack
        card kraken "Kraken" in spell
          value = 5
          base_might = 4
          while in me.crew
            adjust might(mate) = previous - 1 when mate.owner != me
        scenario "It weakens the rival's crew" with anna, ben
          fetch(walrus, ben.crew)
          fetch(kraken, anna.hand)
          take_turn(anna)
          anna picks kraken
          expect might(ben.crew[0]) == 4
    """)
    assert rulecore.lint(variant) == []
    assert [result["failure"] for result in rulecore.run_scenarios(variant)] == [None]


@pytest.mark.parametrize("seed", range(3))
def test_a_duel_with_tokens_is_saved_and_cloned_at_any_point(seed):
    game = bundled("tidewrack").new_game(2, seed=seed)
    while not game.outcome:
        twin = game.clone()
        assert twin.play_out(seed, limit=25) == game.play_out(seed, limit=25)
        restored = rulecore.restore(game.save())
        assert restored.view(0) == twin.view(0) == game.view(0)


@pytest.mark.parametrize(
    ("option", "reason"),
    [
        ("walrus", 'forbidden by the rule "You need the tide to pay for it"'),
        ("dead_calm", "Dead calm cannot be played now"),
        ("bosun", "you do not hold Bosun"),
        ("attack", "Attack has no target"),
    ],
)
def test_a_turn_says_why_a_play_is_not_on_offer(option, reason):
    game = bundled("tidewrack").new_game(2, chance="manual")
    pick(game, "walrus", "dead_calm", "hail", "hail", "echo", "hail", "hail", "walrus", "deckhand")
    with pytest.raises(rulecore.IllegalChoice, match=reason):
        game.choose(0, option)
