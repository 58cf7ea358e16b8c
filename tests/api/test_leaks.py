"""Each test plays two games that differ only in a secret, and compares what an outsider gets."""

import pytest
from support.api import DUEL, cards_in, duel, everything, play, rules_of, seen_by, small_game

from rulecore import CHANCE, IllegalChoice, RuleError, SaveError, UsageError

CARDS = """
    deck suit "Suits"
      back = "a card"
      rank: number = 1
    card club "Club" in suit x2
    card heart "Heart" in suit x2
      rank = 2
    card spade "Spade" in suit x2
      rank = 3
    state scratches per suit = 0
    zone hand "Hand" per player of suit
      seen by owner
    zone down "Face down" of suit
      seen by nobody
    display held per player = card for card in player.hand
    function me = players[0]
    function foe = players[1]
"""


def worlds(main, *scripts, declarations=""):
    rules = small_game(main, CARDS + declarations)
    return [play(rules.new_game(2, seed=1, chance="manual"), *each.split()) for each in scripts]


def assert_alike(first, second, seat=0):
    assert everything(first) != everything(second), "the games should differ in a secret"
    for viewer in (seat, None):
        assert seen_by(first, viewer) == seen_by(second, viewer)


def assert_resample_alike(first, second, seat=0):
    for seed in range(10):
        twins = first.resample(seat, seed), second.resample(seat, seed)
        assert everything(twins[0]) == everything(twins[1])
        assert [each.id for each in twins[0].pending] == [each.id for each in twins[1].pending]
        assert twins[0].play_out(seed) == twins[1].play_out(seed)
        assert everything(twins[0]) == everything(twins[1])


def refusal(game, option):
    with pytest.raises(IllegalChoice) as raised:
        game.choose(0, option)
    return str(raised.value)


def test_the_log_names_a_card_only_to_those_who_had_seen_it_then():
    main = """
        let card = draw(suit, foe.hand)
        if card != none
          noted(card)
          ask me for pause from [1] "Ready?"
          reveal(card)
    """
    event = """
    event noted(card)
      effect
        log "Drawn: {card}."
    """
    first, second = worlds(main, "club", "heart", declarations=event)
    assert_alike(first, second)
    assert first.log(1)[0]["text"] == "Drawn: Club."
    assert play(first, "1").log(0) == play(second, "1").log(0)


def test_a_pending_event_hides_its_cards():
    event = """
    event offer(card)
      says "{card} is on offer."
    rule haggle before offer
      ask me for price from [1] "Pay what for {event.card}?"
    """
    main = "draw(suit, foe.hand)\noffer(foe.hand[0])"
    assert_alike(*worlds(main, "club", "heart", declarations=event))


def test_the_seed_shows_nowhere():
    rules = small_game("deal(suit, foe.hand, 3)", CARDS)
    games = rules.new_game(2, seed=1), rules.new_game(2, seed=2)
    assert_alike(*games)
    assert_resample_alike(*games)


@pytest.mark.parametrize("zone", ["foe.hand", "down"])
def test_option_ids_and_labels_do_not_tell_hidden_cards_apart(zone):
    main = f'deal(suit, {zone}, 2)\nask me for card from {zone} "Which?" as "Rank {{card.rank}}"'
    first, second = worlds(main, "club club", "spade heart")
    assert seen_by(first, 0) == seen_by(second, 0)
    assert [option.partition("#")[2] for option in first.pending[0].options] == ["1", "2"]


def test_a_blind_pick_cannot_aim_at_the_oldest_card():
    main = """
        fetch(spade, foe.hand)
        fetch(club, foe.hand)
        ask me for card from foe.hand "Take one."
          put(card, me.hand)
    """
    games = (small_game(main, CARDS).new_game(2, seed=seed) for seed in range(20))
    assert {cards_in(play(game, "hand:1#1"), 0, "hand:0")[0] for game in games} == {"spade", "club"}


def test_a_refusal_is_the_same_wherever_the_named_card_is():
    first, second = (
        play(duel("veto tax", hand, windows="everyone"), "small")
        for hand in ("snatch truce", "dud veto")
    )
    for option in ("snatch", "truce", "dud", "veto", "tax", "snatc", "hand:1#1"):
        assert refusal(first, option) == refusal(second, option)


def test_a_refusal_does_not_try_conditions_on_hidden_cards():
    spy = """
    event turn
      window me
    deck plot
    zone plots per player of plot
      seen by owner
      playable
    card spy in plot
      answers turn when heart in foe.hand
    rule never forbids spy
    """
    rules = small_game("fetch(spy, me.plots)\ndeal(suit, foe.hand, 1)\nturn()", CARDS + spy)
    games = [rules.new_game(2, chance="manual", windows="everyone") for _ in range(2)]
    assert refusal(play(games[0], "heart"), "spy") == refusal(play(games[1], "club"), "spy")


def test_a_fault_does_not_name_a_hidden_card():
    main = 'draw(suit, foe.hand)\nask me for go from [1] "Go?"\nfail("Stuck with {foe.hand}.")'
    messages = set()
    for game in worlds(main, "club", "heart"):
        with pytest.raises(RuleError) as raised:
            play(game, "1")
        messages.add(raised.value.message)
    assert messages == {"Stuck with a card."}


def test_a_sealed_choice_shows_neither_what_was_chosen_nor_who_has_chosen():
    waiting = play(duel("dud dud", "veto veto"), "small", "small")
    for picks in (["1"], ["1", "2"], ["4", "3"]):
        game = waiting.clone()
        for pick in picks:
            game.choose(1, pick)
        assert_alike(waiting, game)
        assert_resample_alike(waiting, game)


def test_resampling_reopens_only_the_others_sealed_choices():
    game = play(duel("dud dud", "veto veto"), "small", "small", "1", "2", "3")
    twin = game.resample(1, 5)
    assert [(each.seat, len(each.options)) for each in twin.pending] == [(0, 4), (1, 3)]
    with pytest.raises(UsageError, match="seat 0 has no decision"):
        game.resample(0, 5)


def test_a_card_cannot_be_followed_through_a_shuffle():
    main = """
        fetch(spade, suit.discards)
        for card in suit.discards
          card.scratches = 1
          put(card, suit)
        shuffle(suit)
        draw(suit, foe.hand)
        draw(suit, down)
    """
    first, second = worlds(main, "spade spade", "club heart")
    assert_alike(first, second)
    assert_resample_alike(first, second)


def test_looking_through_a_pile_does_not_tell_what_is_drawn_from_it_later():
    main = "for card in suit\n  show(card, [me])\ndraw(suit, foe.hand)"
    first, second = worlds(main, "spade", "club", declarations="    display pile = take(suit, 9)")
    assert_alike(first, second)
    assert_resample_alike(first, second)


def test_a_known_card_is_lost_from_sight_when_any_card_leaves_that_hand_face_down():
    main = """
        fetch(spade, suit.discards)
        put_all(suit.discards, foe.hand)
        draw(suit, foe.hand)
        ask foe for card from foe.hand "Hide one."
          put(card, down)
    """
    (before,) = worlds(main, "club")
    assert cards_in(before, 0, "hand:1") == ["spade", None]
    first, second = worlds(main, "club club", "club spade")
    assert_alike(first, second)
    assert_resample_alike(first, second)


@pytest.mark.parametrize("action", ["discard(card)", "reveal(card)"])
def test_showing_one_of_two_twins_does_not_give_away_the_other(action):
    main = f"""
        draw(suit, foe.hand)
        fetch(spade, suit.discards)
        put_all(suit.discards, foe.hand)
        ask foe for card from foe.hand "Which?"
          {action}
    """
    first, second = worlds(main, "spade spade", "club spade")
    assert_alike(first, second)
    assert_resample_alike(first, second)


def test_the_order_of_a_hand_does_not_show_which_card_left_it():
    main = """
        draw(suit, foe.hand)
        fetch(spade, suit.discards)
        put_all(suit.discards, foe.hand)
        draw(suit, foe.hand)
        ask foe for card from foe.hand "Which?"
          discard(card)
        log "Left: {foe.hand}."
    """
    assert_alike(*worlds(main, "club heart club", "heart club club"))


def test_a_mark_does_not_show_inside_anothers_hand():
    main = """
        deal(suit, foe.hand, 2)
        ask foe for card from foe.hand "Scratch which?"
          card.scratches = 1
    """
    assert_alike(*worlds(main, "club heart club", "club heart heart"))


def test_cards_that_their_holder_cannot_see_are_not_offered_as_answers():
    blind = """
    event turn
      window me
    deck plot
    zone plots per player of plot
      seen by others(owner)
      playable
    card spy in plot
      answers turn
    """
    game = small_game("fetch(spy, me.plots)\nturn()", CARDS + blind).new_game(2)
    assert game.pending[0].prompt == "Done?"


def test_passes_leave_no_trace_for_the_others():
    holder = play(duel("dud dud", "snatch veto"), "small", "pass", "small")
    other = play(duel("dud dud", "veto veto"), "small", "small")
    assert_alike(holder, other)
    assert_resample_alike(holder, other)
    for game in (holder, other):
        play(game, "1", "2", "1", "2", "gamble")
    assert holder.view(CHANCE)["decision"]["id"] == other.view(CHANCE)["decision"]["id"]


def test_a_view_does_not_say_who_is_being_asked_to_react():
    first = play(duel("dud dud", "snatch veto", "veto veto"), "small")
    second = play(duel("dud dud", "veto veto", "snatch veto"), "small")
    assert (first.pending[0].seat, second.pending[0].seat) == (1, 2)
    assert_alike(first, second)


def test_asking_everyone_asks_alike_whatever_they_hold():
    first, second = (
        play(duel("dud dud", hand, "veto tax", windows="everyone"), "small")
        for hand in ("snatch truce", "veto veto")
    )
    for seat in (0, 1, 2):
        assert first.pending[0].id == second.pending[0].id == f"{seat}.{int(seat == 0)}"
        assert_alike(first, second)
        play(first, "pass")
        play(second, "pass")
    assert first.pending[0].kind == "action"


def test_aiming_a_card_shows_nothing_until_it_is_played():
    asked = play(duel("dud dud", "tax veto"), "small", "small")
    assert_alike(asked, play(asked.clone(), "tax", "seat:0"))


def test_a_resampled_game_keeps_no_way_back_to_the_true_one():
    twin = rules_of(DUEL).new_game(2, seed=1).resample(0, 1)
    with pytest.raises(SaveError, match="resampled"):
        twin.clone().save()
    with pytest.raises(UsageError, match="no choice to take back"):
        twin.undo()
    start = everything(twin)
    play(twin, "small").undo()
    assert everything(twin) == start
    while twin.pending[0].seat != 1:
        play(twin, twin.pending[0].options[-1])
    assert "is dealt" not in str(twin.resample(1, 2).log(1))
