"""Playing and comparing beside the editor, in Chromium, on the local host."""

import re

from support.studio import CHEER, RACE, append, choose, rewrite, start_game, table_of, text_of


def test_the_game_follows_each_edit_and_leads_back_to_the_rules(edit, write, expect):
    write(RACE, "race.rules")
    page = edit(CHEER, "play")
    log, note = table_of(page).locator("#lines"), page.locator("#table-note")
    expect(page.locator(".badge")).to_contain_text("times in 20 trial games")
    page.locator(".badge").get_by_text("Play from just before").click()
    expect(note).to_have_text("Choose “Leap”, and cheer applies.")
    expect(log).not_to_contain_text("A cheer!")
    choose(page, "leap")
    log.get_by_text("A cheer!").first.click()
    expect(page.locator(".lit-line")).to_have_text('  log "A cheer!"')

    rewrite(page, CHEER.replace("A cheer!", "Hurrah!"))
    expect(log).to_contain_text("Hurrah!")
    expect(page.locator(".cm-content")).to_be_focused()
    append(page, "rule oops")
    expect(note).to_contain_text("keeps the last rules")
    expect(log).to_contain_text("Hurrah!")

    # An edit that cuts the game short loses nothing, if it is undone before anyone moves.
    rewrite(
        page,
        f'{CHEER}replace procedure main\n  ask players[0] "?"\n    option a "A"\n      tie("")\n',
    )
    expect(note).to_contain_text("could be played again for 0 of its")
    rewrite(page, CHEER)
    expect(log).to_contain_text("A cheer!")

    rewrite(page, CHEER.replace("== 6", "== 7"))
    page.locator(".badge").get_by_text("Why not?").click()
    expect(page.locator("#why")).to_contain_text("event.size == 7")


def test_people_share_the_screen_and_can_take_a_move_back(edit, expect):
    page = edit(RACE, "play")
    table = table_of(page)
    page.locator("#new-game").click()
    start_game(page, "Anna", "Ben")
    expect(table.locator("#me")).to_contain_text("Anna")
    expect(page.locator("iframe")).to_be_focused()
    page.keyboard.press("1")
    expect(table.locator("#me")).to_contain_text("Ben")
    choose(page, "walk")
    expect(table.locator("#lines p")).to_have_count(2)
    page.reload()
    expect(table.locator("#lines p")).to_have_count(2)
    page.locator("#take-back").click()
    expect(table.locator("#lines p")).to_have_count(1)
    expect(table.locator("#me")).to_contain_text("Ben")


def test_a_comparison_narrows_and_can_be_stopped(edit, write, expect):
    write(RACE, "race.rules")
    page = edit("extends race\nset goal = 900\n", "compare")
    page.locator("#compare select").first.select_option("random")
    page.locator("#compare select").last.select_option("5000")
    page.locator("#compare-go").click()
    length = page.locator("#charts figure.changed", has_text="Decisions")
    expect(length.locator("polyline")).to_have_attribute("points", re.compile(" "))
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#compare-count")).to_contain_text("Stopped after")
    append(page, "# Later.")
    expect(page.locator("#compare-stale")).to_be_visible()


def test_a_runaway_rule_is_reported_and_the_page_goes_on(edit, write, expect):
    write(RACE, "race.rules")
    spin = "rule spin after step\n  while goal > event.size\n    event.player.points += 0\n"
    page = edit(f"extends race\n{spin}", "play")
    choose(page, "walk")
    expect(page.locator("#table-note")).to_contain_text("mine.rules:3")
    expect(page.locator("#problems")).to_contain_text("In a trial game")
    rewrite(page, CHEER)
    expect(page.locator("#status")).to_have_text("No mistakes")
    assert text_of(page) == CHEER
    expect(page.locator("#table-note")).not_to_contain_text("wrong")
    choose(page, "walk")
    expect(table_of(page).locator("#lines")).to_contain_text("steps 1")
