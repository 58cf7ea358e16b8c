import json
import re
from collections import Counter

import pytest
from support import run

import rulecore
from rulecore.api import observing
from rulecore.api.loading import build
from rulecore.engine.event_stack import KIND
from rulecore.engine.observer import Observer
from rulecore.playtest.why.explaining import why

# Four turns, with no luck in them: each player steps to 1, and then to 2.
GAME = """
game "Steps"
  players 2

state place per player = 0
state coins per player = 0

deck trick
zone hand per player of trick
  seen by owner
  playable
zone table per player of trick

card trip "Trip" in trick x0
  answers step when event.player != me and event.goal == 2
  effect
    cancel event

event step(player, goal: number)
  effect
    player.place = goal
    log "{player} steps to {goal}."

event rest(player)

function stride(player) = 1

procedure setup
  log "Ready."

procedure main
  for lap in 1 to 2
    for player in players
      ask player "Go?"
        option go "Go"
          step(player, player.place + stride(player))
      ask_to_play(player, "Play?", "No")
  tie("Over.")
"""


def holding(card, zone="hand"):
    return f"replace procedure setup\n  make({card}, players[0].{zone})\n"


def explained(variant, name, **options):
    files = {"game.rules": GAME, "v.rules": f'extends "game.rules"\n{variant}\n'}
    plays = "scenario" in options or "save" in options
    return why(
        "v.rules", name, files=files, moment=True, **{**({} if plays else {"games": 1}), **options}
    )


def lines(variant, name, section=0, **options):
    steps = explained(variant, name, **options)["sections"][section]["steps"]
    return [line for step in steps for line in (step["text"], step["example"]) if line]


def test_a_rule_is_followed_to_the_part_of_its_condition_that_fails():
    rule = """
rule toll after step when event.goal == 2 and event.player.place < event.goal
  event.player.coins += 1"""
    assert lines(rule, "toll") == [
        "`step` was raised 4 times.",
        "`event.goal == 2` held twice.",
        "Both times `event.player.place < event.goal` was false.",
        "For example, `event.player.place` was 2 and `event.goal` was 2, "
        'just after "Player 1 steps to 2".',
        "An `after` rule is tested when the event's effect is over. Just before the effect, "
        "the whole condition held twice. Was `before` meant?",
    ]
    obeyed = explained(rule.replace("after", "before"), "toll")["sections"][0]
    assert (obeyed["title"], obeyed["successes"]) == ("The rule `toll` applied", 2)


def test_brackets_are_quoted_whole():
    rule = 'rule r after step when (event.goal + 1) * 2 == (3 + 4)\n  log "."'
    assert "`(event.goal + 1) * 2 == (3 + 4)` was false" in lines(rule, "r")[1]


def test_a_value_that_the_rules_never_work_out_is_left_out_of_the_example():
    rule = """
state best: player? = none
rule r after step when not (best == none or best.coins / best.coins == 1)
  log "." """
    assert "`best` was none, just after" in lines(rule, "r")[2]


def test_two_copies_of_a_card_are_told_apart():
    variant = """
replace procedure setup
  make(trip, players[0].table)
  make(trip, players[0].table)
rule r after step when players[0].table[0] == players[0].table[1]
  log "." """
    assert "was Trip and `players[0].table[1]` was another Trip" in lines(variant, "r")[2]


def test_a_rule_that_fires_and_does_nothing_is_told_so():
    rule = "rule r after step\n  if event.goal == 1\n    event.player.coins += 1"
    assert lines(rule, "r")[-1] == "2 of those times it changed nothing and logged nothing."


def test_a_rule_whose_event_never_comes_says_what_would_raise_it():
    rule = 'rule r after rest\n  log "."\n'
    assert lines(rule, "r") == ["`rest` was never raised.", "Nothing raises it."]
    rule += "procedure nap\n  rest(players[0])"
    assert lines(rule, "r")[1] == "It is raised by the procedure `nap` (v.rules:5)."


@pytest.mark.parametrize(
    ("stopper", "fate"),
    [
        ('rule x "Stay" forbids step', 'forbidden by the rule `x` "Stay" (v.rules:2)'),
        ("rule x before step\n  cancel event", "cancelled by the rule `x` (v.rules:3)"),
        (
            "rule x before step\n  replace event with rest(event.player)",
            "replaced with `rest` by the rule `x` (v.rules:3)",
        ),
    ],
)
@pytest.mark.parametrize("timing", ["before", "after"])
def test_what_stops_an_event_is_named(stopper, fate, timing):
    variant = f'{stopper}\nrule r {timing} step\n  log "."'
    assert lines(variant, "step")[:2] == [
        "It was raised 4 times.",
        f"Each of those times it was {fate}.",
    ]
    assert lines(variant, "r")[1:] == [f"Each of those times it was first {fate}."]


def test_an_event_that_ends_the_game_is_counted_once():
    ender = 'rule x after step\n  tie("Early.")\nrule r after step\n  log "."'
    assert lines(ender, "step") == ["It was raised once.", "It happened once."]
    assert lines(ender, "r")[1] == "That time the game ended before it got this far."


def test_an_event_that_is_only_tried_is_not_counted_as_raised():
    variant = """
rule x forbids rest
rule r after step when can rest(event.player)
  rest(event.player)"""
    told = lines(variant, "rest")
    assert told[0] == "It was never raised."
    assert told[-1].endswith("it was forbidden by the rule `x` (v.rules:3) 4 times.")
    assert explained(variant, "x")["sections"][0]["successes"] == 4


@pytest.mark.parametrize(
    ("variant", "last"),
    [
        ("", "Each of those times nobody had it in a `playable` zone."),
        (
            holding("trip") + "change step\n  window [players[1]]",
            "Each of those times whoever had it was not among those asked.",
        ),
        (
            holding("trip") + "rule x forbids trip",
            "That time it was forbidden by the rule `x` (v.rules:4).",
        ),
        (
            holding("trip") + 'change trip\n  target rich from players where rich.coins > 0 "Who?"',
            "That time there was nothing to choose for its target `rich`.",
        ),
    ],
)
def test_a_card_that_is_never_offered(variant, last):
    assert last in lines(variant, "trip")
    assert explained(variant, "trip")["sections"][0]["successes"] == 0


def test_a_card_with_no_copies_and_an_action_with_no_window():
    assert lines("", "Trip", 1)[0] == "Its deck has no copies of it."
    action = 'action wave\n  anytime\n  effect\n    log "."'
    assert lines(action, "wave") == [
        "No event or deck has a `window` clause, which `anytime` needs."
    ]


def test_a_card_that_the_rules_only_move():
    first = why("hearts", "c_spades_12", games=1)["sections"][0]["steps"][0]
    assert first["text"].endswith("They may move it between zones, but that is not a play.")


def test_an_action_that_is_asked_for():
    action = 'action wave\n  playable when me.place == 2 and me.coins > 0\n  effect\n    log "."'
    assert lines(action, "wave")[:3] == [
        "`ask_to_play` ran 4 times.",
        "`me.place == 2` held twice.",
        "Both times `me.coins > 0` was false.",
    ]


def test_a_card_that_the_rules_play_for_nothing():
    variant = """
card tax in trick x0
  target rich from players where rich.coins > 0 "Who?"
replace procedure setup
  let card = make(tax, players[0].table)
  play(players[0], card)"""
    assert lines(variant, "tax", 1)[-1] == (
        "That time it was spent for nothing, because "
        "there was nothing to choose for its target `rich`."
    )


BOOTS = """
card boots in trick x0
  while in me.table
    rule after step when event.player == me
      me.coins += 1
    adjust stride(walker) = previous + 1 when walker == me and walker.place == 0
"""


def test_what_a_card_puts_in_force():
    assert lines(BOOTS, "boots", 2)[1] == "Each of those times the rule was not in force."
    assert lines(BOOTS, "boots", 3)[1] == "Each of those times the adjustment was not in force."
    sections = explained(BOOTS + holding("boots", "table"), "boots")["sections"]
    assert [each["successes"] for each in sections[2:]] == [2, 1]
    assert lines(BOOTS + holding("boots", "table"), "stride")[:3] == [
        "`stride` was worked out 4 times.",
        "`walker == me` held twice.",
        "`walker.place == 0` held once.",
    ]


def test_rules_that_a_player_puts_in_order():
    variant = """
change step
  ordered by player
rule a after step when event.goal == 1
  event.player.coins += 1
rule b after step
  event.player.coins += 1"""
    assert lines(variant, "a")[:2] == [
        "`step` was raised 4 times.",
        "`event.goal == 1` held twice.",
    ]
    assert explained(variant, "b")["sections"][0]["successes"] == 4


LATE = 'rule late after step when event.goal == 2 and event.player.seat == {}\n  log "Late!"'


@pytest.mark.parametrize(("seat", "applies", "place"), [(1, True, 1), (5, False, 0)])
def test_the_save_is_one_choice_before_it_applies_or_comes_nearest(seat, applies, place):
    moment = explained(LATE.format(seat), "late")["moment"]
    assert (moment["applies"], moment["seat"], moment["option"]) == (applies, place, "go")
    game = rulecore.restore(moment["save"])
    assert "Late!" not in [line["text"] for line in game.log(None)]
    game.choose(moment["seat"], moment["option"])
    assert ("Late!" in [line["text"] for line in game.log(None)]) == applies


def test_a_save_is_watched_by_the_rules_as_they_are_now():
    game = rulecore.restore(explained(LATE.format(1), "late")["moment"]["save"])
    game.play_out(0)
    same = explained(LATE.format(1), "late", save=game.save())
    assert (same["sections"][0]["successes"], same["notes"]) == (1, [])
    edited = explained(LATE.format(7), "late", save=game.save())
    assert edited["sections"][0]["successes"] == 0
    assert "other rules" in edited["notes"][0]
    short = explained('rule late after step\n  tie("Early.")', "late", save=game.save())
    assert "only the first 1 of the save's 8 choices" in short["notes"][1]


def test_a_scenario_is_watched_with_its_own_names_even_if_it_fails():
    scenario = """
scenario "Ben is late" with anna, ben
  step(anna, 2)
  expect logged("Late!")"""
    found = explained(LATE.format(1) + scenario, "late", scenario="ben is")
    assert found["sections"][0]["steps"][-1]["example"] == (
        'For example, `event.player.seat` was 0, just after "anna steps to 2".'
    )
    assert found["notes"][0].startswith('"Ben is late" fails at v.rules:6')


def test_a_failing_scenario_says_what_the_variants_rules_did(write):
    write(GAME, "game.rules")
    variant = write(
        f'extends "game.rules"\n{LATE.format(1)}\nrule idle after rest\n  log "."\n'
        'scenario "Late" with anna, ben\n  anna.coins = 3\n  step(anna, 2)\n'
        '  expect logged("Late")',
        "v.rules",
    )
    output = run("test", variant).output
    assert "That time `event.player.seat == 1` was false." in output
    assert "1 more of the variants' rules had no event to act on." in output
    traced = " ".join(run("test", variant, "--trace").output.split())
    assert re.search(r"coins \(anna\): 0 -> 3 \S+v.rules:6 in the scenario", traced)
    assert re.search(r"place \(anna\): 0 -> 2 \S+game.rules:\d+ in step anna steps to 2", traced)


def test_compare_opens_with_how_often_the_variants_rules_applied(write):
    game = write(GAME, "game.rules")
    variant = write(f'extends "game.rules"\n{LATE.format(1)}\nrule idle forbids rest', "v.rules")
    arguments = "compare", game, "--with", variant, "--games", "12", "--jobs", "1"
    brief, whole = (" ".join(run(*arguments, *x).output.split()) for x in ([], ["--all"]))
    assert "applied in late 12 of 12 games idle 0 of 12 games never" in brief
    assert "Wins by seat (Player 1)" in brief
    assert "Mean score by seat" in whole
    assert "Mean score by seat" not in brief


def test_a_fault_is_a_note():
    found = explained('rule r after step when 1 / event.player.coins > 0\n  log "."', "r")
    assert found["notes"] == ["A game went wrong at v.rules:2: a number was divided by 0."]


@pytest.mark.parametrize(
    ("game", "name"),
    [
        ("danger-game", "too_depressed_to_answer"),
        ("danger-game", "hreyfill"),
        ("tidewrack", "tailwind"),
        ("tidewrack", "wrecker"),
    ],
)
def test_watching_leaves_play_as_it_is(game, name):
    """A save holds a digest of the watched game, and is restored by the plain program."""
    plain = rulecore.load(game).new_game(2, seed=3)
    plain.play_out(3)
    found = why(game, name, save=plain.save(), moment=True)
    assert found["notes"] == []
    restored = rulecore.restore(found["moment"]["save"])
    assert restored.history == plain.history[: len(restored.history)]


class Counts(Observer):
    def __init__(self):
        self.of = Counter()

    def rule_fired(self, state, rule, handle):
        self.of[rule.name] += 1

    def effect_began(self, state, handle):
        self.of[state.events[handle][KIND].name] += 1


@pytest.mark.parametrize(
    ("game", "names"),
    [
        ("danger-game", ["victory_after_a_landing", "land", "roll", "award", "laziness"]),
        ("tidewrack", ["newcomers_rest", "crew_come_aboard", "attack"]),
    ],
)
def test_counts_agree_with_a_plain_observer_of_the_same_game(game, names):
    counts, chooser = Counts(), rulecore.bot("random", seed=5)
    plain = observing.new_game(build(game), 2, 5, counts)
    while plain.pending:
        plain.choose(plain.pending[0].seat, chooser.pick(plain, plain.pending[0]))
    told = [why(game, x, games=1, players=2, seed=5)["sections"][-1]["successes"] for x in names]
    assert told == [counts.of[name] for name in names]
    assert any(told)


def test_the_command(write, tmp_path):
    game, save = write(GAME + LATE.format(1).replace("late", 'late "\x1b[2J"')), tmp_path / "a.toml"
    result = run("why", game, "late", "--games", "2", "--output", save)
    assert result.exit_code == 0, result.output
    assert "In 2 trial games between random bots:\n\nThe rule `late` applied." in result.output
    assert result.output.endswith("--trace --then 1 go\n")
    assert "Late!" in run("replay", save, "--then", "1", "go").output
    again = run("why", game, "late", "--save", save, "--format", "json")
    assert json.loads(again.output)["played"] == "the saved game"
    kept = save.read_text()
    assert "already exists" in run("why", game, "late", "--output", save).output
    assert save.read_text() == kept


def test_a_strangers_words_cannot_drive_the_terminal(write):
    output = run(
        "why", write(GAME + 'rule x "\x1b[2J" forbids step'), "step", "--games", "1"
    ).output
    assert '"\ufffd[2J"' in output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["stepp"], "did you mean `step`?"),
        (["coins"], "`coins` is a state, and `why` is for a rule, card, action or event"),
        (["step", "--scenario", "x"], "no scenario has 'x' in its title"),
        (["step", "--scenario", "x", "--games", "3"], "--games is for trial games"),
        (["step", "--players", "9"], "this game is for 2 players"),
        (["step", "--save", "nowhere.toml"], "there is no such file"),
    ],
)
def test_mistakes(write, arguments, message):
    result = run("why", write(GAME), *arguments)
    assert result.exit_code != 0
    assert message in result.output
