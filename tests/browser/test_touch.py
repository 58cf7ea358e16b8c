"""In Chromium: no move is made by accident."""

from support.browser import DUEL, PAIRS, PHONE, option

TAXI = """
extends danger-game
replace procedure setup
  scenario_setup()
  perform(players[0], taxi)
"""

LAST_CALL = """
extends danger-game
replace procedure setup
  scenario_setup()
  fetch(laziness, players[0].hand)
  ask players[0] "Ready?"
    option go "Go"
      players[1].points = 25
      check_victory()
"""


def centre(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def is_settled(page):
    page.wait_for_selector("#table:not([aria-disabled])")


def test_a_tap_reads_a_card_a_second_plays_it_and_it_can_be_taken_back(server, visit, expect):
    paths = server.book("own:1", "Anna", "Ben")
    anna, ben = visit(server.url + paths[0]), visit(server.url + paths[1], **PHONE)
    option(anna, "go").click()
    robbery = ben.locator('#hand [data-face="robbery"][data-option]')
    for _ in range(2):
        ticket = robbery.wait_for() or ben.get_attribute("#action", "data-ticket")
        robbery.tap()
        expect(ben.locator("#tip")).to_contain_text("20,000 kr of their cash.Tap again")
        assert ben.get_attribute("#action", "data-ticket") == ticket
        robbery.tap()
        expect(ben.locator("#prompt")).to_contain_text("Who is robbed?")
        expect(ben.locator("#purse")).to_have_text("Money50,000")
        expect(ben.locator("#purse")).to_be_in_viewport()
        ben.get_by_role("button", name="Take back").tap()
    assert "robbery" not in "".join(each["data"] for each in anna.pushed[1:]).lower()
    option(ben, "robbery").tap()
    ben.locator("#action button", has_text="Anna").tap()
    for page in (anna, anna, ben):
        option(page, "pass").click()
    expect(anna.locator("#lines")).to_contain_text("Anna pays 20,000 kr because of Robbery!")


def test_a_square_is_read_first_and_alike_options_are_told_apart(serve, visit, expect):
    server = serve(TAXI)
    page = visit(server.url + server.book("own:1", "Anna", None)[0], **PHONE)
    incidents = page.locator("#options button:has(b:text-is('Incident'))")
    expect(incidents).to_have_count(7)
    assert len(set(incidents.locator(".which").all_inner_texts())) == 7
    expect(incidents.first).to_contain_text("square 4, after Knitting")
    square = page.locator('.square[aria-label^="Coffee"]')
    square.tap()
    expect(page.locator("#tip")).to_contain_text("Points for a visit now: Anna")
    expect(page.locator("#lines")).not_to_contain_text("goes straight")
    square.tap()
    expect(page.locator("#lines")).to_contain_text("goes straight")


def test_a_double_tap_on_hold_on_does_not_pass_and_the_overtaken_are_told(serve, visit, expect):
    server = serve(DUEL)
    paths = server.book("own:1", "Anna", "Ben", "Cleo", settings={"blocker": "9"})
    anna, ben = (visit(server.url + paths[seat]) for seat in (0, 1))
    cleo = visit(server.url + paths[2], **PHONE)
    option(anna, "score").click()
    spot = centre(cleo.get_by_role("button", name="Hold on"))
    places = [option(cleo, name).bounding_box() for name in ("block", "pass")]
    for _ in range(2):
        is_settled(cleo)
        cleo.touchscreen.tap(*spot)
        expect(cleo.get_by_role("button", name="Holding")).to_be_visible()
    assert [option(cleo, name).bounding_box() for name in ("block", "pass")] == places
    option(cleo, "block").tap()
    expect(cleo.locator("#prompt")).to_contain_text("Your answer is in")
    option(ben, "block").click()
    expect(cleo.locator("#overtaken")).to_contain_text("Block was not played")
    expect(ben.locator("#overtaken")).to_be_hidden()


def test_a_double_tap_on_the_last_move_leaves_the_result_on_show(serve, visit, expect):
    server = serve(DUEL)
    path = server.book("own:1", "Anna", None, settings={"goal": "1", "blocker": "5"})[0]
    page = visit(server.url + path, **PHONE)
    # The second tap falls on each new button in turn, the moment that it is drawn.
    page.evaluate("""() => new MutationObserver(() => {
      for (const button of document.querySelectorAll("#action:has(.ending) #buttons > *")) {
        const tap = new MouseEvent("click", { detail: 1, bubbles: true, cancelable: true });
        button.dispatchEvent(tap);
      }
    }).observe(document.querySelector("#buttons"), { childList: true })""")
    option(page, "score").tap()
    page.wait_for_selector(".ending")
    is_settled(page)
    assert page.url == server.url + path
    expect(page.get_by_role("button", name="Rematch", exact=True)).to_be_enabled()


def test_buttons_keep_their_places_through_a_pair_and_the_reveal_stays(serve, visit, expect):
    server = serve(PAIRS)
    page = visit(server.url + server.book("own:1", "Anna", None)[0], **PHONE)
    buttons = page.locator("#options button")

    def layout():
        return [(each.locator("b").inner_text(), each.bounding_box()) for each in buttons.all()]

    expect(buttons).to_have_count(3)
    before = layout()
    for first in ("two", "ace"):
        option(page, first).tap()
        expect(page.locator("#hand .picked")).to_have_attribute("data-face", first)
        assert layout() == before
        page.get_by_role("button", name="Take back").tap()
        expect(page.locator(".picked")).to_have_count(0)
    option(page, "ace").tap()
    option(page, "ace").tap()
    expect(page.locator("#reveal .card")).to_have_count(4)
    page.reload()
    expect(page.locator("#reveal")).to_contain_text("Anna shows Ace and Ace.")
    page.get_by_role("button", name="Done").tap()
    expect(page.locator("#reveal")).to_be_hidden()


def test_the_key_that_rolls_does_not_pass_the_last_call(serve, visit, expect):
    server = serve(LAST_CALL)
    page = visit(server.url + server.book("own:1", "Anna", None)[0])
    expect(option(page, "go")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#action.urgent #alert")).to_have_text("Last call!")
    expect(option(page, "pass")).to_be_enabled()
    for key in ("Enter", "Space"):
        page.keyboard.press(key)
    page.reload()
    expect(option(page, "laziness")).to_be_visible()
    page.keyboard.press("p")
    expect(page.locator(".ending h2")).to_contain_text("wins!")
