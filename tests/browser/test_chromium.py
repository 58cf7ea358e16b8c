"""The table in real Chromium, against a real server."""

import re

from support.browser import option

MARKUP = "<img src=x id=pwned>"

HOSTILE = f"""
game "{MARKUP}"
  text "{MARKUP}"
  players 2

type spot
spot here "{MARKUP}"
  text "{MARKUP}"
  icon = "{MARKUP}"
  tint = "red;background:url(/pwned)"
spot constructor "</text><script>1</script>"
  tint = "url(/pwned)"

deck junk "{MARKUP}"
  back = "{MARKUP}"
card scrap "{MARKUP}" in junk x2
  text "{MARKUP}"
  tint = "url(/pwned)"
zone hand "{MARKUP}" per player of junk
  seen by owner

display loop as track = every spot
display line "{MARKUP}" as row = every spot
display pawns per player as pawn = here
display notes per spot as mark = "{MARKUP}"
display who per player as title = "{MARKUP}"

procedure main
  draw(junk, players[0].hand)
  log "{MARKUP} {{players[0]}}"
  ask players[0] for spot from every spot "{MARKUP}"
  end_game(players[0], [1, 0], "{MARKUP}")
"""

BARE = """
game "Bare"
  players 2
enum jar: honey, jam
record note(size: number, jar)
state level per jar = 2
state notes: list of note = [note(1, jam)]
state purse per player = 0
procedure main
  ask players[0] for amount from 0 to 5_000 step 50 "How much?"
    players[0].purse = amount
  ask players[0] for jar from every jar "Which?"
  ask players[0] "Finished?"
    option finish "Finish"
      log "That is all."
  end_game(players[0], p.purse for p in players, "Done.")
"""


def test_two_browsers_play_a_counter_chain_through_a_reload_and_a_restart(server, visit, expect):
    paths = server.book("own:1", "Anna", "Ben")
    anna, ben = pages = [visit(server.url + paths[seat]) for seat in (0, 1)]

    def stack_reaches(height):
        for page in pages:
            expect(page.locator("#stack li")).to_have_count(height)

    option(anna, "go").click()
    stack_reaches(1)
    ben.locator('#hand [data-face="brazen"][data-option]').click()
    option(anna, "pass").click()
    stack_reaches(2)

    anna.reload()
    option(anna, "i_dont_think_so").dblclick()
    expect(anna.locator("#prompt")).to_contain_text("Your answer is in: I don't think so!")
    assert "Traceback" not in server.kill()
    expect(ben.locator("#notice")).to_contain_text("connection is lost")
    server.start()
    for page in pages:
        expect(page.locator("#notice")).to_be_hidden()
    option(ben, "pass").click()
    stack_reaches(3)

    option(ben, "i_dont_think_so").click()
    option(anna, "pass").click()
    stack_reaches(4)
    expect(anna.locator("#spotlight .card")).to_have_count(3)
    for height in (2, 1):
        for page in pages:
            option(page, "pass").click()
        stack_reaches(height)

    for page in pages:
        expect(page.locator('.player[data-seat="0"] .score b')).to_have_text("5")
        expect(page.locator("#lines p", has_text=" plays ")).to_have_count(3)
    for page, own, other in ((anna, "earthquake", "depression"), (ben, "depression", "earthquake")):
        scenes = [each["data"] for each in page.pushed if each["eventName"] == "scene"]
        assert own in scenes[-1]
        assert other not in "".join([*scenes, page.content()]).lower()
        clicks = [each for each in page.replies if each.request.method == "POST"]
        assert {each.header_value("content-length") for each in clicks} == {str(len("{}"))}
    # The one message that names every card is the rulebook, which is the same for all.
    pushed = [each for page in pages for each in page.pushed]
    assert len({each["data"] for each in pushed if each["eventName"] == "rules"}) == 1


def test_a_double_click_or_a_stale_one_plays_once(server, visit, expect):
    path = server.book("tic-tac-toe", "Anna", None)[0]
    page = visit(server.url + path)
    marks = page.locator("#lines p", has_text="Anna")
    first = page.locator("#options button").first
    first.hover()
    stale = {"ticket": page.get_attribute("#action", "data-ticket")}
    # The bot's reply comes between the two halves, so the second lands on a new decision.
    page.evaluate("""() => new Promise((done) => {
      const click = (detail) => document.querySelector("#options button")
        .dispatchEvent(new MouseEvent("click", { detail, bubbles: true }));
      const second = new MouseEvent("click", { detail: 2, bubbles: true });
      click(1);
      new MutationObserver(() => {
        const buttons = document.querySelectorAll("#options button");
        if (buttons.length === 7) done(buttons[0].dispatchEvent(second));
      }).observe(document.querySelector("#options"), { childList: true });
    })""")
    stale["option"] = first.get_attribute("data-option")
    assert server.send(f"/api{path}/choose", stale).status == 409
    page.reload()
    expect(page.locator("#options button")).to_have_count(7)
    expect(marks).to_have_count(1)


def test_the_start_page_sets_a_table_and_a_variants_squares_appear(server, visit, expect):
    page = visit(server.url, 390, 800, is_mobile=True, has_touch=True)
    page.get_by_role("radio", name=re.compile("^Danger Game 2")).last.check()
    page.get_by_role("checkbox", name="Casino and rehab").check()
    page.get_by_role("radio", name="2", exact=True).check()
    page.get_by_text("Settings", exact=True).click()
    page.get_by_label("Points needed to win").fill("12")
    page.get_by_label("Name of player 1").fill("Anna")
    page.get_by_label("Who plays seat 2").select_option("Person")
    page.get_by_role("button", name="Start the game").click()
    page.goto(page.get_by_label("Link for Anna").input_value())

    expect(page.locator(".ring")).to_have_count(5)
    expect(page.locator(".pawn")).to_have_count(2)
    expect(page.locator(".score small").first).to_have_text("of 12")
    for square, initial in (("Television", ["B"]), ("Car", ["R"]), ("Start", [])):
        expect(page.locator(f'.square[aria-label^="{square}."] .initial')).to_have_text(initial)
    page.locator('.square[aria-label^="Casino"]').tap()
    expect(page.locator("#tip")).to_contain_text("Casino")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    expect(page.locator("#options button").first).to_be_in_viewport()


def test_a_whole_game_of_rows_and_sealed_pairs_is_played_by_keyboard(server, visit, expect):
    paths = server.book("dangerous", "Anna", None, settings={"rounds": "1"})
    page = visit(server.url + paths[0])
    expect(page.locator("#rows .line")).to_have_count(5)
    peeks = 0
    while True:
        page.wait_for_selector("#options button, .ending")
        if page.locator(".ending").count():
            break
        peeks = max(peeks, page.locator("#rows .card-note").count())
        ticket = page.get_attribute("#action", "data-ticket")
        for key in ("ArrowDown", "Enter") if peeks else ("1",):
            page.keyboard.press(key)
        expect(page.locator("#action")).not_to_have_attribute("data-ticket", ticket)
    assert peeks in (1, 2)
    expect(page.locator(".ending li")).to_have_count(2)


def test_strangers_words_stay_words(serve, visit, expect):
    server = serve(HOSTILE)
    page = visit(server.url)
    expect(page.locator("#games b").first).to_have_text(MARKUP)
    page.goto(server.url + server.book("own:1", MARKUP, None)[0])
    for place in ("#title", "#prompt", "#hand .card-text", "#lines .person", "#options"):
        expect(page.locator(place)).to_contain_text(MARKUP)
    page.keyboard.press("b")
    expect(page.locator("#tip")).to_contain_text(MARKUP)
    assert page.locator('img, body script, [style*="url"]').count() == 0
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.locator(".ending p")).to_have_text(MARKUP)
    assert page.locator("img").count() == 0
    assert not [each.url for each in page.replies if "pwned" in each.url]


def test_a_ruleset_with_no_hints_is_playable(serve, visit, expect):
    server = serve(BARE)
    page = visit(server.url + server.book("own:1", "Anna", None)[0])
    expect(page.locator("#shared")).to_contain_text("honey2", ignore_case=True)
    page.get_by_label("Exact amount").fill("1250")
    page.keyboard.press("Enter")
    expect(page.locator('.player[data-seat="0"]')).to_contain_text("1,250")
    page.keyboard.press("2")
    expect(option(page, "finish")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".ending h2")).to_contain_text("You win!")
