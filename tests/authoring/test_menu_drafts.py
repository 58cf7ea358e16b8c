"""Rules, cards and entries that are built from menus."""

import random

import pytest
from support.menu_author import Author

import rulecore
from rulecore import UsageError
from rulecore.api.analysis.menus import browsing, drafting, editing, forms, reopening

START = "extends danger-game\n"
FIVE = "anna, ben, cara, dan, eva"
GAMES = [game["name"] for game in rulecore.catalog()]


def pick(menus, among, words, *parts):
    """A part is a number, the words of a phrase, or None for what it starts as."""
    phrases = menus["phrases"]
    found = next(each for each in among if phrases[each]["words"] == words)
    filled = [slot["first"] for slot in phrases[found]["slots"]]
    for place, part in enumerate(parts):
        options = menus["options"][phrases[found]["slots"][place]["type"]]
        if isinstance(part, int):
            filled[place] = {"id": "number", "parts": [], "typed": f"{part:,}"}
        elif part:
            filled[place] = pick(menus, options, part)
    return {"id": found, "parts": filled}


def drafted(author, draft, tests=(), deeds=()):
    menus = forms.menus(author.own, draft)
    ways = [*menus["tests"]["number"], *menus["tests"]["player"], *menus["tests"].get("bool", [])]
    return draft | {
        "tests": [pick(menus, ways, *each) for each in tests],
        "deeds": [pick(menus, menus["deeds"], *each) for each in deeds],
    }


def passes(author, *lines, seats="anna, ben"):
    author.write(f'{author.text}\nscenario "It works" with {seats}\n  ' + "\n  ".join(lines))
    [result] = rulecore.run_scenarios(author.path)
    assert result["failure"] is None


@pytest.fixture(scope="module")
def danger(tmp_path_factory):
    """An author who only previews, so that the game is checked once for them all."""
    return Author(tmp_path_factory.mktemp("danger"), START)


def written(author, *parts):
    return drafting.preview(author.own, drafted(author, *parts))["source"]


def test_the_usual_house_rules_read_well_and_work(danger, tmp_path):
    seven = written(
        danger,
        {"trigger": "roll", "timing": "after", "fields": {"name": "Lucky seven"}},
        [("{0} is {1}", "the total of the dice", 7)],
        [("{0} receives {1} kr", None, 10_000)],
    )
    assert seven == (
        'rule lucky_seven "Lucky seven: after a player rolls the dice, '
        'if the total of the dice is 7, the player receives 10,000 kr"\n'
        "    after roll when sum(event.dice) == 7\n"
        '  log "House rule: Lucky seven."\n'
        "  earn(event.player, 10_000)"
    )
    test = ("{0} is at least {1}", "the number of {0}'s items", 3)
    fourth = written(danger, {"trigger": "buy", "timing": "forbids"}, [test])
    deed = ("add {0} to the amount", 5_000)
    more = written(danger, {"trigger": "start_pay", "timing": "before"}, [], [deed])
    # These raise their own event, and must not go on for ever.
    deed = ("{0} gains {1} point(s)", None, 1)
    bonuses = [
        written(danger, {"trigger": "award", "timing": timing}, [], [deed])
        for timing in ("after", "before")
    ]
    passes(
        Author(tmp_path, "\n".join([START, seven, fourth, more, *bonuses])),
        "start_pay(ben, by_roll)",
        "expect ben.money == starting_money + start_money + 5_000",
        "award(anna, 5)",
        "expect anna.points == 7",
        "roll(anna, [3, 4])",
        "expect anna.money == starting_money + 10_000",
        "anna.items = [suit, guitar, computer]",
        "expect not can buy(anna, car, 0) and can buy(ben, car, 0)",
    )


def test_whoever_you_land_on_pays_you(danger, tmp_path):
    deed = ("{0} pays {1} kr", "each other player with the same square", 5_000, None, "the player")
    bump = written(danger, {"trigger": "land", "fields": {"name": "Bump"}}, [], [deed])
    assert "each other player with the same square pays 5,000 kr to the player" in bump
    assert "when any(rival in others(event.player) where rival.square == event.player" in bump
    mine = Author(tmp_path, START + bump)
    passes(
        mine,
        "ben.square = ahead(start, 3)",
        "dan.square = ahead(start, 3)",
        "eva.square = ahead(start, 5)",
        "land(anna, start, by_card)",
        "expect anna.money == starting_money + 5_000 and cara.money == starting_money - 5_000",
        "ben.square = start",
        "land(ben, start, by_card)",
        "expect ben.money == starting_money + 10_000",
        "expect dan.money == starting_money and eva.money == starting_money",
        seats=FIVE,
    )
    assert (
        drafting.preview(mine.own, reopening.reopen(mine.own, {"name": "bump"}))["source"] == bump
    )


@pytest.mark.parametrize(
    ("test", "after"),
    [
        ("{0} has the fewest points", [4, 3, 3, 5, 9]),
        ("{0} has fewer points than anyone else", [4, 2, 2, 5, 9]),
        ("{0} has the most points", [4, 2, 2, 5, 10]),
    ],
)
def test_a_rule_compares_the_player_with_all_the_others(danger, tmp_path, test, after):
    deed = ("{0} gains {1} point(s)", None, 1)
    rule = written(danger, {"trigger": "turn", "timing": "before"}, [(test,)], [deed])
    passes(
        Author(tmp_path, f'{START}{rule}\nreplace procedure take_turn(player)\n  log "Rests."'),
        "for player in players",
        "  player.points = [4, 2, 2, 5, 9][player.seat]",
        "for player in players",
        "  turn(player)",
        f"expect (player.points for player in players) == {after}",
        seats=FIVE,
    )


def test_those_who_are_last_are_found_once_for_all_that_they_get(danger, tmp_path):
    last = "each player with the fewest points"
    deeds = [("{0} gains {1} point(s)", last, 5), ("add {1} to {0}'s money", last, 7)]
    rule = written(danger, {"trigger": "new_round"}, [], deeds)
    assert f"{last} gains 5 points, and add 7 to their money" in rule
    passes(
        Author(tmp_path, START + rule),
        "for player in players",
        "  player.points = [4, 2, 2, 5, 9][player.seat]",
        "new_round()",
        "expect (player.money - starting_money for player in players) == [0, 7, 7, 0, 0]",
        seats=FIVE,
    )


def test_a_card_speaks_of_one_friend_and_logs_what_it_changes(danger):
    friend = "a friend of your choice"
    deeds = [("add {1} to {0}'s turns to miss", friend, 1), ("{0} receives {1} kr", friend, 3_000)]
    draft = drafted(danger, {"owner": "destiny", "way": "anytime"}, [], deeds)
    card = drafting.preview(danger.own, draft)
    assert card["words"] == (
        "At any time, choose a friend, add 1 to that friend's turns to miss, "
        "and that friend receives 3,000 kr."
    )
    assert """log "{friend}'s turns to miss are now {friend.turns_to_miss}.\"""" in card["source"]


def test_each_moment_of_a_turn_is_offered_once(danger):
    words = [each["words"] for each in forms.form(danger.own)["triggers"]]
    assert [each for each in words if "turn" in each and "player" in each] == [
        "it is a player's turn",
        "a player is about to take a turn",
    ]


def test_words_follow_a_number_that_was_retyped(danger, tmp_path):
    deeds = [("{0} receives {1} kr", None, 5_000)]
    drafts = [
        {"trigger": "roll"},
        {"trigger": "land", "fields": {"name": "Tip", "text": "Landing pays 5,000"}},
        {"trigger": "draw_incident"},
        {"owner": "destiny", "way": "anytime"},
    ]
    text = "\n\n".join([START, *(written(danger, each, [], deeds) for each in drafts)])
    assert browsing.contents(Author(tmp_path, text).own)["stale"] == []
    mine = Author(tmp_path, text.replace("5_000", "9_000"))
    stale = browsing.contents(mine.own)["stale"]
    assert ["9,000" in each["words"] for each in stale] == [True] * 4
    for each in stale:
        mine.do(drafting.add, reopening.reopen(mine.own, each["origin"]))
    assert mine.text == text.replace("5_000", "9_000").replace("5,000", "9,000")


def test_a_friend_pays_you_at_any_time(danger):
    draft = {"owner": "destiny", "way": "anytime", "fields": {"name": "Pay up!", "copies": "2"}}
    deed = ("{0} pays {1} kr", "a friend of your choice", 10_000, "fine", "you")
    assert written(danger, draft, [], [deed]) == (
        'card pay_up "Pay up!" in destiny x2\n'
        '  text "At any time, a friend of your choice pays 10,000 kr to you."\n'
        "  anytime\n"
        '  target friend from others(me) "Which friend?"\n'
        "  effect\n"
        "    pay(friend, 10_000, fine, payee = me)"
    )


def test_a_game_without_events_takes_rules_on_its_procedures(tmp_path):
    mine = Author(tmp_path, "extends pig\n")
    deed = ("add {1} to {0}'s points", "the player on turn", 3)
    mine.do(drafting.add, drafted(mine, {"trigger": "bank", "timing": "before"}, [], [deed]))
    [rule] = browsing.contents(mine.own)["sections"][-1]["things"]
    assert editing.unwrap(mine.own, rule["origin"])["text"] == "extends pig\n"
    passes(mine, "bank()", "expect anna.points == 3")


def test_a_new_square_lies_after_the_chosen_one_on_its_track(danger):
    fields = {x["name"]: x["value"] for x in forms.form(danger.own, "square", "blue_6")["fields"]}
    draft = {"owner": "square", "after": "blue_6", "fields": fields | {"kind": "hospital"}}
    assert drafting.add(danger.own, draft)["text"] == START + (
        "\nsquare new_hospital after blue_6\n  track = blue_ring\n  kind = hospital\n"
    )


@pytest.mark.parametrize("name", ["if", "car", "7 up", "💥", 'Æ" {x}', "x2"])
def test_any_name_will_do(tmp_path, name):
    mine = Author(tmp_path, "extends kuhn-poker\nstate car = 0\n")
    fields = {x["name"]: x["value"] for x in forms.form(mine.own, "court")["fields"]}
    mine.do(drafting.add, {"owner": "court", "fields": fields | {"name": name}})
    assert rulecore.load(mine.path).describe()["decks"][0]["cards"][-1]["name"] == name


def test_a_built_rule_is_changed_where_it_stands_unless_it_says_more(tmp_path):
    mine = Author(tmp_path, "extends reversi\n")
    draft = {"trigger": "place", "timing": "after"}
    mine.do(drafting.add, drafted(mine, draft, [], [("{0} wins the game",)]))
    mine.write(mine.text.replace("rule ", "# Ours.\nrule ", 1) + "\n# The end.\n")
    origin = {"name": "win_after_place"}
    mine.do(drafting.add, reopening.reopen(mine.own, origin) | {"timing": "forbids", "deeds": []})
    assert mine.text == (
        "extends reversi\n\n# Ours.\n"
        'rule win_after_place "It never happens that a player places a cell" forbids place\n'
        "\n# The end.\n"
    )
    for ending in ("  # for now", " when event.cell.row mod 2 == 0"):
        other = Author(tmp_path, mine.text.replace("forbids place", f"forbids place{ending}"))
        with pytest.raises(UsageError, match="says more than the menus can"):
            reopening.reopen(other.own, origin)


def test_a_rule_must_do_something_that_fits(danger):
    with pytest.raises(UsageError, match="Choose what the rule does"):
        drafting.add(danger.own, {"trigger": "roll"})
    with pytest.raises(UsageError, match="does not fit"):
        drafting.add(
            danger.own, {"trigger": "roll", "deeds": [{"id": "cancel event", "parts": []}]}
        )


def random_node(chance, menus, among, depth=0, *, may_be_late=True):
    phrases = menus["phrases"]
    found = chance.choice([x for x in among if may_be_late or not phrases[x]["is_late"]])
    parts = [
        random_node(
            chance, menus, menus["options"][slot["type"]], depth + 1, may_be_late=may_be_late
        )
        if depth < 2 and chance.random() < 0.6
        else slot["first"]
        for slot in phrases[found]["slots"]
    ]
    return {"id": found, "parts": parts, "typed": str(chance.randint(-2, 9))}


def random_draft(chance, own, forms_by_owner):
    with_effects = [owner for owner, form in forms_by_owner.items() if form["ways"]]
    owner = chance.choice(chance.choice([[""], with_effects or [""], list(forms_by_owner)]))
    form = forms_by_owner[owner]
    draft = {"owner": owner, "fields": {x["name"]: x["value"] for x in form["fields"]}}
    if form["triggers"]:
        trigger = chance.choice(form["triggers"])
        draft |= {"trigger": trigger["id"], "timing": chance.choice(trigger["timings"])}
    if owner and not form["ways"]:
        return draft
    draft |= {"way": chance.choice(form["ways"])["id"]} if owner else {}
    menus = forms.menus(own, draft)
    tests = [each for ids in menus["tests"].values() for each in ids]
    return draft | {
        "needs_all": chance.random() < 0.5,
        "tests": [random_node(chance, menus, tests, may_be_late=False) for _ in range(3)],
        "deeds": [random_node(chance, menus, menus["deeds"]) for _ in menus["deeds"][:4]],
    }


@pytest.mark.parametrize("game", GAMES)
def test_whatever_the_menus_build_has_no_errors_and_can_be_reopened(
    tmp_path, game, drafts=8, seed=0
):
    mine, chance = Author(tmp_path, f"extends {game}\n"), random.Random(f"{game} {seed}")
    owners = [each["id"] for each in browsing.contents(mine.own)["sections"]]
    forms_by_owner = {owner: forms.form(mine.own, owner) for owner in owners}
    sources = []
    for number in range(drafts):
        draft = random_draft(chance, mine.own, forms_by_owner)
        draft["fields"]["name"] = f"Draft {number}"
        sources.append(drafting.preview(mine.own, draft)["source"])
    mine.write("\n\n".join([mine.text, *sources]))
    assert [str(each) for each in rulecore.lint(mine.path) if each.severity == "error"] == []
    things = [x for each in browsing.contents(mine.own)["sections"] for x in each["things"]]
    added = [thing for thing in things if thing["name"].startswith("Draft")]
    for thing in chance.sample(added, drafts // 4):
        draft = reopening.reopen(mine.own, thing.get("origin", {"name": thing["id"]}))
        assert drafting.preview(mine.own, draft)["source"] in sources
