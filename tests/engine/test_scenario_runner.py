from support import run

HEAD = 'extends danger-game\nscenario "Trial" with anna, ben\n'


def outcome(write, *lines):
    return run("test", write(HEAD + "".join(f"  {line}\n" for line in lines)))


def test_a_failure_shows_the_line_both_values_and_the_log(write):
    result = outcome(write, "award(anna, 4)", "expect ben.points == 0 and anna.points >= 5")
    assert result.exit_code == 1
    for words in (
        "test.rules:4:3",
        "expected: at least 5",
        "actual:   4",
        "anna gains 4 points",
        "0 passed, 1 failed",
    ):
        assert words in result.output


def test_a_pick_that_is_not_offered_says_what_is(write):
    result = outcome(write, "turn(anna)", "anna picks buy")
    assert "anna cannot pick `buy`" in result.output
    assert "may pick `roll`" in result.output


def test_a_failure_is_told_in_the_scenarios_own_words(write):
    said = {
        "anna picks ben": "anna cannot pick `ben`: nobody is being asked anything. On the way, ",
        "anna picks laziness, anna": 'bothered?" and may pick `ben`',
        'expect logged("wins")': 'expected: a line of the log with "wins"',
        'expect not logged("anna is")': 'actual:   "anna is The Puzzler."',
        "expect offered(anna, brazen)": "in the open window, anna may play `laziness`",
        "expect now anna.points == 1": "this is not so while anna is asked",
    }
    opening = "with anna, ben\n  fetch(laziness, anna.hand)\n  between_turns(anna, ben)"
    scenarios = "".join(f'scenario "{n}" {opening}\n  {line}\n' for n, line in enumerate(said))
    failures = run("test", write(f"extends danger-game\n{scenarios}")).output.split("FAILED")[1:]
    for words, failure in zip(said.values(), failures, strict=True):
        assert words in failure


def test_unused_and_impossible_dice_fail(write):
    assert "never used: 3" in outcome(write, "dice(3)").output
    assert "cannot show 7" in outcome(write, "dice(7)", "roll_and_move(anna)").output


def test_a_call_cannot_begin_while_a_choice_is_open(write):
    assert "cannot begin yet" in outcome(write, "turn(anna)", "turn(ben)").output


def test_a_setting_out_of_range_fails_the_scenario(write):
    assert "must be from 1" in outcome(write, "set target_points = 0", "expect true").output


def test_offered_looks_past_a_window_for_an_ordinary_option(write):
    lines = ("fetch(sale, ben.hand)", "jump(anna, taxi_rank, by_card)")
    assert outcome(write, *lines, "expect offered(anna, start)").exit_code == 0
    assert outcome(write, *lines, "expect not offered(anna, start)").exit_code == 1


def test_ending_the_game_directly_does_not_skip_the_rest(write):
    result = outcome(write, 'end_game(anna, [1, 0], "")', "expect winners == [ben]")
    assert result.exit_code == 1


def test_a_filter_that_matches_nothing_fails(write):
    result = run("test", write(f"{HEAD}  expect true\n"), "--only", "trail")
    assert (result.exit_code, 'no scenario has "trail"' in result.output) == (1, True)
