"""In Chromium: a newcomer can learn the game at the table, and read all of it."""

import re

import pytest
from support.browser import PHONE, option

import rulecore

# The labels that are too small, in pixels as drawn, and the things that are cut off.
TOO_SMALL = """() => [...document.querySelectorAll("body *")].filter((each) => {
  const { a, b } = each.getScreenCTM?.() ?? { a: 1, b: 0 };
  const size = parseFloat(getComputedStyle(each).fontSize) * Math.hypot(a, b);
  const hasWords = [...each.childNodes].some((node) => node.data?.trim());
  return hasWords && each.checkVisibility() && size < 10.99;
}).map((each) => each.outerHTML)"""
CLIPPED = """() => [
  ...document.querySelectorAll("html, #dock, #dock *, #players, #felt, #action, #options, #goal"),
].filter((each) => {
  const { scrollWidth, clientWidth, scrollHeight, clientHeight } = each;
  const excess = Math.max(scrollWidth - clientWidth, scrollHeight - clientHeight);
  const isCut = excess > 1 && getComputedStyle(each).overflow !== "visible";
  return each.checkVisibility() && (isCut || each.getBoundingClientRect().bottom > innerHeight + 1);
}).map((each) => each.outerHTML.slice(0, 80))"""

FULL_HANDS = """
extends danger-game
requires course-of-life
replace procedure setup
  scenario_setup()
  for face in [no_thanks, gambling_addiction, cruising, siggi_makes_friends, closed]
    fetch(face, players[0].hand)
  for player in players
    refill_course_hand(player)
    player.items = take(every item, 2)
"""

TEAMS = """
extends danger-game
requires teams
replace procedure setup
  scenario_setup()
  for player in players
    player.points = [30, 4, 11, 9][player.seat]
"""

CHATTY = """
game "Chatty"
  text "Talk until it is over."
  players 2
state points "Points" per player = 0
display totals "Points" per player as score = player.points
procedure main
  for line in 1 to 600
    log "Line {line}."
  ask players[0] "Finished?"
    option finish "Finish"
      players[0].points = 102
      players[1].points = 63
      win([players[0]], "First to 100.")
"""

MARKED = """
game "Marked"
  players 2
include "std/decks.rules"
deck pack "Pack"
card bear "Bear" in pack x2
card leaf "Leaf" in pack x40
state wounds per pack = 0
zone field "Field" per player of pack
zone backwards "Hand" per player of pack
  seen by others(owner)
zone library "Library" per player of pack
  seen by nobody
zone heap "Heap" of pack
procedure main
  fetch(bear, players[0].field)
  fetch(bear, players[0].field)
  players[0].field[1].wounds = 2
  deal(pack, players[0].backwards, 3)
  deal(pack, players[0].library, 9)
  deal(pack, heap, 20)
  ask players[0] for card from players[0].field "Which bear?"
    log "It has {card.wounds} wounds."
  ask players[0] for card from players[0].backwards "Which card?"
    log "Done."
  tie("Over.")
"""


def test_the_goal_and_how_to_play_are_at_hand_and_all_can_be_read_by_key(server, visit, expect):
    page = visit(server.url + server.book("own:1", "Anna", None)[0])
    guide = rulecore.load("danger-game").describe(2)["types"]["guide"]
    expect(page.locator("#goal")).to_have_text(guide[0]["text"])
    page.get_by_role("button", name="How to play").click()
    for entry in guide:
        expect(page.locator("#guide")).to_contain_text(entry["name"] + entry["text"])
    page.keyboard.press("Escape")
    read = ""
    for _ in range(30):
        page.keyboard.press("Tab")
        read += page.locator("#tip").text_content()
    for words in ("dearest uninsured item", "face down", "Points for a visit now: Anna"):
        assert words in read
    page.keyboard.press("l")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#tip")).to_contain_text(page.locator("#lines b").last.inner_text()[2:])


def test_the_log_is_whole_and_the_result_has_the_games_own_figures(serve, visit, expect):
    server = serve(CHATTY)
    page = visit(server.url + server.book("own:1", "Anna", None)[0])
    expect(page.locator("#goal")).to_have_text("Talk until it is over.")
    expect(page.locator("#lines p")).to_have_count(600)
    option(page, "finish").click()
    expect(page.locator(".ending li > b")).to_have_text(["102", "63"])
    page.get_by_role("button", name="Rematch").click()
    expect(option(page, "finish")).to_be_visible()
    expect(page.locator("#lines p")).to_have_count(600)


def test_the_result_shows_the_teams(serve, visit, expect):
    server = serve(TEAMS)
    page = visit(server.url + server.book("own:1", "Anna", None, None, None)[0])
    teams = ["Team Anna and Player 341", "Team Player 2 and Player 413"]
    expect(page.locator(".ending .team")).to_have_text(teams)


def test_a_showdown_stays_on_the_table(server, visit, expect):
    paths = server.book("kuhn-poker", "Anna", "Ben")
    pages = [visit(server.url + paths[seat]) for seat in (0, 1)]
    for page in pages:
        option(page, "check").click()
    for page in pages:
        expect(page.locator("#reveal [data-face]")).to_have_count(2)


def test_two_full_hands_fit_a_small_laptop_and_a_phone(serve, visit, expect):
    server = serve(FULL_HANDS)
    path = server.book("own:1", "Anna", None, None, None)[0]
    laptop, phone = visit(server.url + path, 1366, 640), visit(server.url + path, **PHONE)
    for page in (laptop, phone):
        expect(page.locator("#hand .card")).to_have_count(9)
    assert laptop.evaluate(CLIPPED) == []
    assert phone.evaluate(TOO_SMALL) == []
    assert phone.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


@pytest.mark.parametrize("game", rulecore.catalog(), ids=lambda game: game["name"])
def test_no_label_on_a_phone_is_under_11_pixels(server, visit, game):
    seats = ["Anna", *[None] * (game["players"][-1] - 1)]
    page = visit(server.url + server.book(game["name"], *seats)[0], **PHONE)
    page.wait_for_selector("#action [data-option], #action input")
    assert page.evaluate(TOO_SMALL) == []
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_marks_tell_cards_apart_and_closed_or_long_zones_are_piles(serve, visit, expect):
    server = serve(MARKED)
    page = visit(server.url + server.book("own:1", "Anna", None)[0])
    expect(page.locator("#hand .pile")).to_have_attribute("aria-label", "Library: 9")
    expect(page.locator("#shared .pile")).to_have_attribute("aria-label", "Heap: 20")
    expect(page.locator("#options button").last).to_contain_text(re.compile("wounds:? 2", re.I))
    page.locator("#shared .owned .card", has_text="Wounds: 2").click()
    expect(page.locator("#lines")).to_have_text("It has 2 wounds.")
    page.locator("#hand .back[data-option]").nth(2).click()
    expect(page.locator(".ending")).to_contain_text("Over.")
