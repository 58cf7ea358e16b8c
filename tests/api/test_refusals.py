import pytest
from support.api import DUEL, duel, everything, play, rules_of, small_game

from rulecore import CHANCE, IllegalChoice


def refusal(game, seat, option):
    before = everything(game)
    with pytest.raises(IllegalChoice) as raised:
        game.choose(seat, option)
    assert everything(game) == before
    return str(raised.value)


def own_prize(hand):
    return play(duel(hand, "dud veto", windows="everyone"), "small")


@pytest.mark.parametrize(
    ("hand", "option", "reason"),
    [
        ("veto dud", "veto", 'Veto does not answer this event (it reads "Cancel a trick.")'),
        ("veto dud", "dud", "Dud does not answer this event"),
        ("veto dud", "snatch", "you do not hold Snatch"),
        ("tax dud", "tax", "Tax has no target"),
        (
            "snatch dud",
            "snatch",
            'the condition for playing Snatch is not met (it reads "Take someone else\'s prize.")',
        ),
    ],
)
def test_a_card_that_cannot_be_played_says_why(hand, option, reason):
    expected = f"'{option}' is not an option: {reason}; choose from pass"
    assert refusal(own_prize(hand), 0, option) == expected


def test_a_forbidden_card_names_its_rule():
    game = play(
        duel("truce dud", "snatch dud", windows="everyone"), "small", "truce", "pass", "pass"
    )
    assert 'forbidden by the rule "Nobody snatches in a truce"' in refusal(game, 1, "snatch")


def test_a_forbidden_target_names_its_rule():
    game = play(duel("dud dud", "tax veto"), "small", "small", "tax", "seat:0")
    assert game.pending[0].options == ("1",)
    assert '"A tax is never above what the victim has"' in refusal(game, 1, "2")


def test_a_card_that_the_rules_will_not_take_from_the_hand_says_why():
    rules = small_game(
        """
        fetch(fine, players[0].hand)
        fetch(banned, players[0].hand)
        ask players[0] for card from players[0].hand where can play(players[0], card) "Play what?"
        """,
        """
        deck trick
        zone hand per player of trick
          seen by owner
        card fine in trick
        card banned in trick
        rule no_cheating forbids banned
        """,
    )
    assert "forbidden by the rule `no_cheating`" in refusal(rules.new_game(2), 0, "banned")


@pytest.mark.parametrize(
    ("seat", "option", "message"),
    [
        (0, "gamble", "'gamble' is not on offer now; choose from small"),
        (0, "pass", "this choice cannot be declined"),
        (0, "smal", "did you mean 'small'?"),
        (0, 0, "an option is a string, not 0"),
        (1, "small", "seat 1 has nothing to decide now"),
        (2, "small", "the seats are 0 to 1, not 2"),
        (CHANCE, "1", 'not started with chance="manual"'),
    ],
)
def test_other_refusals(seat, option, message):
    assert message in refusal(rules_of(DUEL).new_game(2, seed=1), seat, option)


def test_a_seat_that_has_committed_is_told_so():
    game = play(duel("dud dud", "veto veto"), "small", "small", "1", "2")
    assert "seat 0 has made its sealed choice" in refusal(game, 0, "3")


def test_a_long_list_of_options_is_cut_short():
    game = small_game('ask players[0] for bid from 1 to 5_000 "Bid?"').new_game(2)
    assert refusal(game, 0, "5001").endswith("11, 12 and 4,988 more")
