"""In Chromium: the start page."""

import re

import pytest
from support.browser import DUEL, option


def start(page):
    page.get_by_role("button", name="Start the game").click()


def danger_game(server, visit):
    page = visit(server.url)
    page.get_by_role("radio", name=re.compile("^Danger Game 2")).last.check()
    page.get_by_text("Settings", exact=True).click()
    return page


@pytest.mark.parametrize("money", ["80000", "80,000", "80.000", " 80 000"])
def test_the_game_starts_with_what_was_typed(server, visit, expect, money):
    page = danger_game(server, visit)
    page.get_by_label("Points needed to win").fill("15")
    with page.expect_response("**/api/preview"):
        page.keyboard.press("Tab")
        page.keyboard.type(money[0])
    page.keyboard.type(money[1:], delay=30)
    page.keyboard.press("Enter")
    expect(page.locator('.player[data-seat="0"]')).to_contain_text("of 15Money80,000")


def test_conflicts_and_bad_settings_go_by_their_titles(server, visit, expect):
    page = danger_game(server, visit)
    problem, target = page.locator("#problem"), page.get_by_label("Points needed to win")
    for typed, complaint in (("0", "” must be from 1 to 1,000, not 0."), ("1.5", "”: ")):
        target.fill(typed)
        start(page)
        expect(problem).to_contain_text(f"“Points needed to win{complaint}")
        expect(target).to_have_attribute("aria-invalid", "true")
    target.fill("")
    for title in ("Quick game", "Jackpot", "Teams"):
        page.get_by_role("checkbox", name=re.compile(f"^{title}")).check()
    expect(problem).to_have_text(
        "“Quick game” and “Teams” cannot be played together, since each sets "
        "“Points needed to win” its own way.Untick one of them."
    )
    expect(page.locator(".check:has([aria-invalid]) b")).to_have_text(["Quick game", "Teams"])


def test_an_authors_mistake_is_shown_and_needs_no_reload_once_mended(serve, visit, expect):
    server = serve(DUEL)
    server.ruleset.write_text(DUEL.replace("player.points += 1", "player.pionts += 1"))
    page = visit(server.url)
    line = DUEL[: DUEL.index("player.points += 1")].count("\n") + 1
    problem = page.locator("#problem")
    expect(problem.locator("b")).to_have_text(f"{server.ruleset.name}, line {line}")
    expect(problem.locator("pre")).to_have_text("player.pionts += 1")
    expect(problem.locator("mark")).to_contain_text("pionts")
    expect(problem).to_contain_text("`points`")
    assert server.ruleset.parent.name not in page.content()
    server.ruleset.write_text(DUEL.replace('"Duel"', '"Grand duel"'))
    expect(page.locator("#games b").first).to_have_text("Grand duel")
    start(page)
    expect(option(page, "score")).to_be_visible()


def test_every_unfinished_table_is_listed_first_with_its_progress(server, visit, expect):
    page = visit(server.url)
    books = [server.book("pig", "Anna", None, settings={"horizon": "1"})]
    books += [server.book("pig", "Anna", None) for _ in range(9)]
    books += [server.book("danger-game", "Anna", None, variants=["quick-game"])]
    tables = [{"title": "", "when": 0, "links": [{"seat": 0, "path": each[0]}]} for each in books]
    page.evaluate("(all) => localStorage['rulecore tables'] = JSON.stringify(all)", tables)
    page.goto(server.url + books[0][0])
    option(page, "stop").click()
    page.get_by_role("link", name="New game").click()
    expect(page.locator("#finished .earlier")).to_have_count(1)
    rows = page.locator("#unfinished .earlier")
    expect(rows).to_have_count(10)
    expect(rows.first).to_be_in_viewport()
    expect(rows.first).to_contain_text("Danger Game · Quick gameAnna: 0, Player 2: 0 (to 15)")
    rows.first.get_by_role("link", name="Continue").click()
    expect(page).to_have_url(server.url + books[-1][0])


def test_links_have_codes_shown_one_at_a_time_and_namesakes_differ(serve, visit, expect):
    import segno

    server = serve(DUEL, "--public-url", "https://Games.example.org:443")
    page = visit(server.url)
    for seat, name in ((1, "Anna"), (2, "anna ")):
        page.get_by_label(f"Who plays seat {seat}").select_option("Person")
        page.get_by_label(f"Name of player {seat}").fill(name)
    start(page)
    link = page.get_by_label("Link for anna (2)", exact=True).input_value()
    assert link.startswith("https://games.example.org/seat/")
    with page.expect_response("**/qr.svg") as image:
        page.get_by_role("button", name="QR code for anna (2)").click()
    expect(page.locator("img[alt^=QR]:visible")).to_have_count(1)
    expect(page.locator("#code h2")).to_contain_text("anna (2)")
    assert segno.make_qr(link).svg_inline(scale=8, light="white")[-500:] in image.value.text()
