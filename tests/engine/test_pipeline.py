"""The path of an event, in games small enough to read."""

import textwrap

import pytest

import rulecore

PRELUDE = """
game "Test"
  players 2 to 3
include "std/decks.rules"
state total = 0
deck trick
  window others(player)
zone hand per player of trick
  seen by owner
  playable
event gain(player, amount: number)
  window clockwise(player)
  effect
    total += amount
    log "gain {amount}"
event lose(player, amount: number)
  effect
    total -= amount
    log "lose {amount}"
card nope in trick x140
  answers trick
  effect
    cancel event
procedure main
  go()
  end_game(nobody, total for p in players, "done")
"""


@pytest.fixture
def start(write):
    def start_game(text, players=2, **modes):
        rules = rulecore.load(write(PRELUDE + textwrap.dedent(text)))
        return rules.new_game(players, seed=1, **modes)

    return start_game


def lines(game):
    return [entry["text"] for entry in game.log(None)]


def play(game, *choices):
    for seat, option in choices:
        game.choose(seat, option)
    return game


def test_before_rules_run_in_order_and_after_rules_see_the_result(start):
    game = start("""
        rule doubled before gain
          event.amount = event.amount * 2
        rule plus_one before gain
          event.amount += 1
        rule told after gain
          log "after {event.amount} {total}"
        procedure go
          gain(players[0], 5)
    """)
    assert lines(game) == ["gain 11", "after 11 11"]


def test_a_rule_fires_once_for_an_event_and_its_replacements(start):
    game = start("""
        rule to_loss before gain
          replace event with lose(event.player, event.amount + 1)
        rule to_gain before lose
          replace event with gain(event.player, event.amount + 1)
        rule told after lose
          log "never"
        procedure go
          let done = gain(players[0], 1)
          log "{done != none and done.amount == 3}"
    """)
    assert lines(game) == ["gain 3", "yes"]


def test_an_event_that_is_cancelled_forbidden_or_replaced_gives_none(start):
    game = start("""
        rule one before gain when event.amount == 1
          cancel event
        rule two forbids gain when event.amount == 2
        rule three before gain when event.amount == 3
          replace event with lose(event.player, 0)
        rule told after gain
          log "after"
        procedure go
          for amount in 1 to 4
            let done = gain(players[0], amount)
            log "{can gain(players[0], amount)} {done != none}"
    """)
    assert lines(game) == ["yes no", "no no", "lose 0", "yes no", "gain 4", "after", "yes yes"]


def test_rules_that_have_not_fired_get_another_try_only_if_an_answer_changes_the_event(start):
    text = """
        card raise_it in trick
          answers gain
          effect
            event.amount += 10
        card nudge in trick
          answers gain
          effect
            total += 100
        rule capped before gain when event.amount > 10 or total > 0
          event.amount = 7
        procedure go
          fetch(raise_it, players[1].hand)
          fetch(nudge, players[1].hand)
          gain(players[0], 1)
    """
    assert lines(play(start(text), (1, "raise_it"), (1, "pass")))[-1] == "gain 7"
    assert lines(play(start(text), (1, "nudge"), (1, "pass")))[-1] == "gain 1"


def test_the_window_reopens_from_the_first_seat_after_each_answer(start):
    game = start(
        """
        card poke in trick x3
          answers gain
          effect
            event.amount += 1
        procedure go
          for player in players
            fetch(poke, player.hand)
          gain(players[1], 0)
        """,
        players=3,
    )
    asked = []
    for option in ["pass", "poke", "pass", "pass"]:
        asked.append(game.pending[0].seat)
        game.choose(asked[-1], option)
    assert asked == [1, 2, 1, 0]
    assert game.outcome.scores[0] == 1


@pytest.mark.parametrize(("counters", "total"), [(139, 1), (140, 11)])
def test_a_long_counter_chain_resolves_by_parity(start, counters, total):
    game = start("""
        card boost in trick
          answers gain
          effect
            event.amount += 10
        procedure go
          fetch(boost, players[0].hand)
          for n in 1 to 140
            fetch(nope, players[n mod 2].hand)
          gain(players[0], 1)
    """)
    game.choose(0, "boost")
    for number in range(1, counters + 1):
        assert game.pending[0].options == ("nope", "pass")
        game.choose(number % 2, "nope")
    while game.outcome is None:
        game.choose(game.pending[0].seat, "pass")
    assert game.outcome.scores[0] == total


def test_a_replacement_waits_for_the_card_and_opens_its_own_window(start):
    game = start("""
        card flip in trick
          answers gain
          effect
            replace event with lose(event.player, event.amount)
            log "flipped"
        card soften in trick
          answers lose
          effect
            event.amount = 1
        procedure go
          fetch(flip, players[1].hand)
          fetch(soften, players[0].hand)
          gain(players[0], 5)
    """)
    game.choose(1, "flip")
    assert lines(game)[-1] == "flipped"
    assert [entry["event"] for entry in game.view(0)["stack"]] == ["lose"]
    twin = game.clone()
    assert play(game, (0, "soften")).outcome.scores[0] == -1
    assert play(twin, (0, "pass")).outcome.scores[0] == -5


@pytest.mark.parametrize(("answer", "last_line"), [("pass", "smashed"), ("juggle", "no effect")])
def test_a_card_that_left_and_came_back_is_not_the_same_target(start, answer, last_line):
    game = start("""
        zone loader of trick
        card vase in trick
        card smash in trick
          answers gain
          target victim from loader
          effect
            log "smashed"
        card juggle in trick
          answers smash
          effect
            put(event.victim, me.hand)
            put(event.victim, loader)
        procedure go
          fetch(vase, loader)
          fetch(smash, players[0].hand)
          fetch(juggle, players[1].hand)
          gain(players[0], 1)
    """)
    play(game, (0, "smash"), (0, "vase"), (1, answer))
    assert last_line in lines(game)[-2]


def test_a_card_is_offered_only_with_targets_that_can_all_be_filled(start):
    text = """
        card pair in trick
          answers gain
          target low from 1 to 3
          target high from 1 to event.amount where high > low
        procedure go
          fetch(pair, players[0].hand)
          gain(players[0], {})
    """
    assert start(text.format(1)).outcome is not None
    assert play(start(text.format(3)), (0, "pair")).pending[0].options == ("1", "2")


def test_any_time_cards_wait_for_a_declared_window(start):
    game = start("""
        card whenever in trick
          anytime
        procedure go
          fetch(whenever, players[0].hand)
          lose(players[0], 1)
          gain(players[0], 1)
    """)
    assert lines(game) == ["lose 1"]
    assert game.pending[0].describe("whenever")["timing"] == "anytime"


def test_ending_the_game_stops_everything_at_once(start):
    game = start("""
        rule sudden before gain
          end_game(event.player, [7, 8], "sudden")
        procedure go
          gain(players[1], 1)
          log "never"
    """)
    assert (game.outcome.winners, game.outcome.scores, lines(game)) == ((1,), (7, 8), [])
    assert not game.pending


def test_a_runaway_rule_is_named_with_its_place_and_causes(start):
    with pytest.raises(rulecore.RuleError) as caught:
        start("""
            rule echo after lose
              lose(event.player, 1)
            procedure go
              lose(players[0], 1)
        """)
    assert "circle" in caught.value.message
    assert caught.value.line == PRELUDE.count("\n") + 3
    assert "`echo`" in caught.value.causes[0]
    assert "during `lose`" in caught.value.causes


def test_cancelling_what_has_begun_is_a_fault(start):
    with pytest.raises(rulecore.RuleError, match="already happened"):
        start("""
            rule too_late after lose when event.cause != none
              cancel event.cause
            event outer
              effect
                lose(players[0], 1)
            procedure go
              outer()
        """)


def test_a_card_that_the_rules_play_is_read_out_before_its_targets(start):
    game = start("""
        deck news
          says "{player} reads {card}."
        card visit "A visit" in news
          target host from others(me)
        procedure go
          for card in news
            play(players[0], card)
    """)
    assert lines(game) == ["Player 1 reads A visit."]
    assert lines(play(game, (0, "seat:1"))) == ["Player 1 reads A visit."]


def test_a_card_is_judged_as_if_it_had_left_the_hand(start):
    game = start("""
        card present in trick
          answers gain
          target given from me.hand
        procedure go
          fetch(present, players[0].hand)
          gain(players[0], 1)
    """)
    assert lines(game) == ["gain 1"]


def test_a_cost_does_not_spoil_its_own_target(start):
    game = start("""
        action bribe
          answers gain when total == 0 and me == event.player
          target amount from 1 to 5 - total
          cost
            total += amount
          effect
            log "bribed"
        procedure go
          gain(players[0], 1)
    """)
    assert "bribed" in lines(play(game, (0, "bribe"), (0, "4")))


def test_turning_one_target_aside_does_not_excuse_another_that_has_left(start):
    game = start("""
        card vase in trick
        card swap in trick
          target who from players
          target loot from trick.discards
          effect
            log "swapped"
        rule aside before swap
          event.who = left_of(event.who)
          put(event.loot, trick)
        procedure go
          fetch(vase, trick.discards)
          fetch(swap, players[0].hand)
          play(players[0], players[0].hand[0])
    """)
    assert lines(play(game, (0, "seat:0"), (0, "vase")))[-1] == "Player 1's swap has no effect."


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            """
            card rob in trick
              target victim from players where can lose(victim, 1)
            rule spare forbids lose when event.cause is rob and event.cause.victim.seat == 0
            procedure go
              fetch(rob, players[0].hand)
              play(players[0], players[0].hand[0])
            """,
            "not been chosen yet",
        ),
        (
            """
            rule echo after gain
              lose(event.player, 1)
            rule rewrite before lose when event.cause is gain
              event.cause.amount = 0
            procedure go
              gain(players[0], 1)
            """,
            "cannot be changed",
        ),
    ],
)
def test_reading_too_early_or_writing_too_late_is_a_fault(start, text, message):
    with pytest.raises(rulecore.RuleError, match=message):
        start(text)


def test_a_target_that_resampling_takes_away_spends_the_card(start):
    game = start("""
        card gold in trick
        card steal in trick
          target victim from others(me)
          target loot from victim.hand where loot is gold
        procedure go
          fetch(gold, players[1].hand)
          fetch(steal, players[0].hand)
          play(players[0], players[0].hand[0])
    """)
    assert lines(play(game.resample(0, 1), (0, "seat:1"))) == ["Player 1's steal has no effect."]


def test_blind_sealed_picks_replay_as_they_were_played_out(start):
    cards = "".join(f"        card odd_{number} in trick x20\n" for number in range(9))
    game = start(f"""\n{cards}
        procedure go
          for player in players
            deal(trick, player.hand, 5)
          ask players[0] for ready from [1]
          for player in players together
            ask player for 2 taken from left_of(player).hand
            put_all(taken, trick.discards)
          log "{{trick.discards}}"
    """)
    game.play_out(1)
    assert lines(rulecore.restore(game.save())) == lines(game)


def test_manual_chance_tells_apart_like_cards_in_different_places(start):
    text = """
        procedure go
          for player in players
            fetch(nope, player.hand)
          random(players[0].hand + players[1].hand)
    """
    assert start(text, chance="manual").pending[0].options == ("nope", "nope#2")


def test_a_fault_in_one_game_leaves_others_of_the_same_rules_alone(write):
    rules = rulecore.load(
        write(
            PRELUDE
            + textwrap.dedent("""
                function spin(player) = sum(sum(a + b for b in 1 to 9_000) for a in 1 to 9_000)
                function fine(player) = sum(n for n in 1 to 100 + player.seat)
                procedure go
                  ask players[0] for is_bad from [true, false]
                  total = if is_bad == true then spin(players[0]) else fine(players[0])
            """)
        )
    )
    with pytest.raises(rulecore.RuleError, match="steps"):
        rules.new_game(2).choose(0, "yes")
    assert play(rules.new_game(2), (0, "no")).outcome.scores[0] == 5050
