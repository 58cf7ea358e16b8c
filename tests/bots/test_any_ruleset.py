"""Bots cope with whatever a ruleset asks of them."""

import pytest
from support import GAMES, bundled

import rulecore
from rulecore.playtest.bots import BOTS
from rulecore.playtest.bots.shortlists import spread

thinkers = pytest.mark.parametrize("name", ["greedy", "search"])

TWO_SEATS = """
    game "Test"
      players 2
    state points per player = 0
    function anna = players[0]
    function ben = players[1]
    procedure idle
      while true
        ask ben "Well?"
          option wait
            log "Nothing happens."
"""
SCORED = TWO_SEATS + "    function score(player) = player.points\n"


def play(game, bots, decisions=10_000):
    picks = []
    while game.pending and len(picks) < decisions:
        decision = game.pending[-1]
        seat = 0 if decision.seat == rulecore.CHANCE else decision.seat
        picks.append(bots[seat].pick(game, decision))
        game.choose(decision.seat, picks[-1])
    return picks


@pytest.fixture
def first_picks(write, name):
    def pick(text, decisions=1, seeds=range(3)):
        rules = rulecore.load(write(text))
        bots = ([rulecore.bot(name, seed=seed)] * 2 for seed in seeds)
        return {" ".join(play(rules.new_game(2, seed=1), pair, decisions)) for pair in bots}

    return pick


@thinkers
@pytest.mark.parametrize("ruleset", GAMES)
def test_a_seed_repeats_with_real_dice_and_everyone_asked(name, ruleset):
    rules, records = bundled(ruleset), []
    for _ in range(2):
        players = rules.describe()["players"][0]
        game = rules.new_game(players, seed=1, chance="manual", windows="everyone")
        bots = [rulecore.bot(name, seed=n + 1, budget=20) for n in range(players)]
        records.append(play(game, bots, 90))
    assert records[0] == records[1]
    assert len(records[0]) == 90 or game.outcome


@thinkers
def test_thinking_leaves_the_game_as_it_was(name):
    game = bundled("dangerous").new_game(4, seed=1)
    before = game.save(), game.view(0), game.log(0)
    rulecore.bot(name, seed=1, budget=100).pick(game, game.pending[0])
    assert (game.save(), game.view(0), game.log(0)) == before


@pytest.mark.parametrize("name", BOTS)
def test_a_bot_rolls_a_fair_die(name):
    game = bundled("pig").new_game(2, chance="manual")
    game.choose(0, "roll")
    roller = rulecore.bot(name, seed=1)
    faces = [roller.pick(game, game.pending[0]) for _ in range(600)]
    assert all(70 < faces.count(face) < 130 for face in "123456")


@thinkers
def test_it_finds_the_best_of_ten_thousand_numbers(first_picks):
    main = """
    procedure main
      ask anna for optional bid from 1 to 9_999 "How much?"
        anna.points = 500 - abs(bid - 7_321)
      idle()
    """
    assert first_picks(SCORED + main, seeds=[1]) == {"7321"}


@thinkers
def test_it_weighs_every_one_of_many_options_that_are_not_numbers(first_picks):
    main = f"""
    enum lot: {", ".join(f"lot_{n}" for n in range(36))}
    procedure main
      ask anna for chosen from every lot "Which lot?"
        anna.points = if chosen == lot_19 then 5 else 0
      idle()
    """
    assert first_picks(SCORED + main, seeds=[1]) == {"lot_19"}


@thinkers
def test_it_plans_a_choice_of_several_steps(first_picks):
    main = """
    action swindle
      answers market when me == anna and anna.points == 0
      target stall from 1 to 4 "Which stall?"
      target trick from 1 to 3 "Which trick?"
      effect
        me.points = if stall == 3 and trick == 2 then 9 else -3
    event market
      window players
    procedure main
      market()
      idle()
    """
    assert first_picks(SCORED + main, 3) == {"swindle 3 2"}


@thinkers
def test_it_plays_any_time_actions_where_nothing_says_stop(first_picks):
    main = """
    action harvest
      anytime
      effect
        me.points += ripe
        ripe = 0
    state ripe = 0
    event season
      window anna
    procedure main
      season()
      ripe = 5
      season()
      idle()
    """
    assert first_picks(SCORED + main, 3, seeds=[1]) == {"pass harvest pass"}


@thinkers
def test_it_makes_sealed_choices(first_picks):
    main = """
    procedure main
      for player in players together
        ask player for 2 taken from [4, 9, 1, 7] "Take two."
        player.points = sum(taken)
      idle()
    """
    assert {"".join(sorted(picks.split())) for picks in first_picks(SCORED + main, 4)} == {"7799"}


@thinkers
def test_it_bids_no_more_than_a_thing_is_worth(first_picks):
    main = """
    procedure main
      ask anna for bid from [900, 10, 500, 700, 800] "Your bid for 100 points?"
        ask ben "Will you let her have it?"
          option gladly
            anna.points = 100 - bid
          option grudgingly
            anna.points = 99 - bid
      idle()
    """
    assert first_picks(SCORED + main) == {"10"}


@thinkers
def test_with_no_score_it_plays_for_the_win(first_picks):
    main = """
    procedure main
      let sides = 0
      ask anna for chosen from [2, 20, 3] "Which die must beat 2?"
        sides = chosen
      ask ben "Ready?"
        option yes
          let face = die(sides)
          end_game(if face > 2 then anna else ben, [0, 0], "Rolled.")
    """
    assert first_picks(TWO_SEATS + main) == {"20"}


@thinkers
def test_with_no_score_it_loses_by_little_even_where_low_is_good(first_picks):
    main = """
    procedure main
      ask anna for strokes from [7, 4, 9] "How many strokes?"
        end_game(ben, [strokes, 3], "Holed.")
    """
    assert first_picks(TWO_SEATS + main) == {"4"}


@thinkers
def test_it_still_moves_in_a_game_with_no_score_and_no_end(first_picks):
    main = """
    procedure main
      ask anna for n from [1, 2] "Which?"
      idle()
    """
    assert first_picks(TWO_SEATS + main, seeds=[1]) <= {"1", "2"}


@thinkers
def test_it_avoids_options_that_fault(first_picks):
    main = """
    procedure main
      ask anna "Which?"
        option divide
          anna.points = 5 / ben.points
        option loop
          while true
            anna.points = 1
        option lose_a_point
          anna.points -= 1
      idle()
    """
    assert first_picks(SCORED + main, seeds=[1]) == {"lose_a_point"}


@thinkers
def test_a_fault_that_cannot_be_avoided_comes_from_the_game_and_not_the_bot(name, write):
    main = """
    function score(player) = 1 / player.points
    procedure main
      ask anna for n from [1, 2] "Which?"
      ask ben for m from [1, 2] "Which?"
      fail("the box is empty")
    """
    game = rulecore.load(write(TWO_SEATS + main)).new_game(2)
    player = rulecore.bot(name, seed=1, budget=100)
    game.choose(0, player.pick(game, game.pending[0]))
    option = player.pick(game, game.pending[0])
    with pytest.raises(rulecore.RuleError, match="the box is empty"):
        game.choose(1, option)


UPKEEP = """
    state fiddles = 0
    procedure main
      for player in players
        while true
          ask player "Your move?"
            option fiddle
              {}
            option done
              player.points -= 1
              break
      end_game(most(p in players by p.points), p.points for p in players, "Over.")
"""


@pytest.mark.parametrize("fiddle", ['log "Nothing happens."', "fiddles += 1"])
def test_greedy_wastes_no_move_to_put_off_the_price_of_ending_its_turn(write, fiddle):
    game = rulecore.load(write(SCORED + UPKEEP.format(fiddle))).new_game(2)
    assert play(game, [rulecore.bot("greedy", seed=1)] * 2) == ["done", "done"]


@thinkers
def test_it_ends_a_turn_that_could_gain_for_ever(write, name):
    game = rulecore.load(write(SCORED + UPKEEP.format("player.points += 1"))).new_game(2)
    picks = play(game, [rulecore.bot(name, seed=seat, budget=1) for seat in range(2)], 1_000)
    assert game.outcome and picks.count("fiddle") > 0


def test_it_passes_in_the_end_where_an_answer_could_gain_for_ever(write):
    main = """
    action mint
      answers market
      effect
        me.points += 1
    event market
      window anna
    procedure main
      market()
      tie("Over.")
    """
    game = rulecore.load(write(SCORED + main)).new_game(2)
    assert len(play(game, [rulecore.bot("greedy", seed=1)] * 2, 1_000)) > 100 and game.outcome


@thinkers
def test_those_who_share_a_score_play_for_it_together(write, name):
    main = """
    function score(player) = anna.points
    procedure main
      for n in 1 to 6
        ask players[n mod 2] for change from [-1, 1, 0] "How much?"
          anna.points += change
      end_game(if anna.points == 6 then players else nobody, [0, 0], "Done.")
    """
    game = rulecore.load(write(TWO_SEATS + main)).new_game(2)
    assert play(game, [rulecore.bot(name, seed=1, budget=300)] * 2) == ["1"] * 6


@thinkers
def test_it_takes_no_gain_that_loses_the_game_for_everyone(first_picks):
    main = """
    function score(player) = anna.points
    procedure main
      ask anna "Well?"
        option grab
          anna.points += 5
          end_game(nobody, [0, 0], "All is lost.")
        option wait
          log "Nothing happens."
      idle()
    """
    assert first_picks(TWO_SEATS + main, seeds=[1]) == {"wait"}


@thinkers
def test_a_partners_gain_counts_as_its_own(write, name):
    text = """
    game "Pairs"
      players 4
    state points per player = 0
    function score(player) = player.points + left_of(left_of(player)).points
    procedure main
      ask players[0] for gainer from players "Who gains?"
        gainer.points += [2, 5, 3, 5][gainer.seat]
      ask players[1] "Well?"
        option wait
          tie("Over.")
    """
    game = rulecore.load(write(text)).new_game(4)
    assert rulecore.bot(name, seed=1, budget=300).pick(game, game.pending[0]) == "seat:2"


@thinkers
@pytest.mark.parametrize("text", [TWO_SEATS, SCORED], ids=["playouts", "scored"])
def test_its_work_is_bounded_however_slow_the_rules_are(write, name, text):
    main = """
    procedure main
      while true
        ask anna for n from 1 to 12 "Which?"
        for i in 1 to 900
          for j in 1 to 1_000
            anna.points = j
    """
    game, player = rulecore.load(write(text + main)).new_game(2), rulecore.bot(name, budget=100)
    assert player.pick(game, game.pending[0]) in game.pending[0].options
    assert 30_000 < player.work < 45_000


@pytest.mark.parametrize(("prize", "is_worth_it"), [(60, True), (1, False)])
def test_greedy_takes_a_new_actions_long_shot_if_it_pays(write, prize, is_worth_it):
    main = f"""
    action wager
      answers market when anna.points == 0
      effect
        let face = die(4)
        me.points += if face == 4 then {prize} else -2
    event market
      window anna
    procedure main
      market()
      idle()
    """
    game = rulecore.load(write(SCORED + main)).new_game(2)
    picks = [rulecore.bot("greedy", seed=seed).pick(game, game.pending[0]) for seed in range(40)]
    assert (picks.count("wager") >= 34) if is_worth_it else (picks.count("wager") <= 6)


@thinkers
def test_it_refuses_a_decision_that_is_over(name):
    game = bundled("tic-tac-toe").new_game(2)
    decision = game.pending[0]
    game.choose(0, "centre")
    with pytest.raises(rulecore.UsageError, match="not waiting for decision"):
        rulecore.bot(name).pick(game, decision)


@pytest.mark.parametrize(
    ("name", "options", "complaint"),
    [
        ("clever", {}, "choose from random, greedy, search"),
        (["greedy"], {}, "no bot is called"),
        ("greedy", {"seed": "7"}, "a seed is a whole number"),
        ("greedy", {"seed": True}, "a seed is a whole number"),
        ("search", {"budget": -(10**5000)}, "not so large a number"),
        ("search", {"budget": 0}, "a budget is a whole number above 0"),
        ("search", {"budget": 1.5}, "a budget is a whole number above 0"),
    ],
)
def test_bad_arguments_are_explained(name, options, complaint):
    with pytest.raises(rulecore.UsageError, match=complaint):
        rulecore.bot(name, **options)


@pytest.mark.parametrize("name", BOTS)
def test_it_needs_a_game_and_a_decision(name):
    with pytest.raises(rulecore.UsageError, match="picks from a game"):
        rulecore.bot(name).pick(None, None)


@pytest.mark.parametrize("most", range(1, 12))
def test_a_spread_has_no_repeats_and_keeps_the_last_option(most):
    few = spread(range(10), most)
    assert len(set(few)) == len(few) == min(most, 10)
    assert few[-1] == 9
