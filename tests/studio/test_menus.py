"""The studio's Change tab, in Chromium, used as someone who types no code would use it."""

from support.studio import append, text_of

POND = """\
game "Pond"
  players 2

include "std/tracks.rules"

setting goal "Laps to win" = 3 from 1 to 9
state money "Money" per player = 0

track pond
change type square
  track = pond
  toll: number = 0
square jetty "Jetty"
square reeds "Reeds"
square rocks "Rocks"
display water as track = pond.squares

deck luck "Luck"
card frog "<b>Frog</b>" in luck x2
card duck "Duck" in luck
rule no_frogs forbids frog

event roll(player, dice: list of number)
event earn(player, amount: number)
  says "{player} is about to receive {amount} kr."
  effect
    player.money += amount

procedure main
  for player in players
    roll(player, [3, 4])
    earn(player, goal + jetty.toll)
    draw(luck, luck.discards)
  tie("Over.")
"""
START = "extends pond\n"


def type_in(tab, label, text):
    box = tab.get_by_label(label, exact=True)
    box.fill(text)
    box.press("Enter")


def choose(page, expect, button, words):
    """By keyboard alone."""
    page.locator(".builder").get_by_role("button", name=button).press("Enter")
    page.keyboard.type(words)
    page.keyboard.press("Enter")
    expect(page.locator(".picker")).to_have_count(0)


def test_a_game_is_changed_with_no_code_typed(edit, write, expect):
    write(POND, "pond.rules")
    page = edit(START)
    change_things_and_put_them_back(page, expect)
    build_a_rule_and_change_it_by_keyboard(page, expect)


def change_things_and_put_them_back(page, expect):
    tab, text = page.locator("#change"), page.locator(".cm-content")

    tab.locator("[data-square=reeds] text").click()
    type_in(tab, "Toll", "80.000")
    expect(tab.get_by_label("Toll", exact=True)).to_have_value("80,000")
    expect(tab.get_by_label("Toll", exact=True)).to_be_focused()
    tab.get_by_role("button", name="Add a square after it").click()
    tab.get_by_label("Name", exact=True).fill("Lilies")
    tab.get_by_role("button", name="Add this square").click()
    expect(tab.locator("[data-square=lilies]")).to_have_attribute("data-option", "added")

    tab.get_by_label("Search the game").fill("laps")
    expect(tab.locator(".board")).to_be_hidden()
    type_in(tab, "Laps to win", "12")
    expect(tab.locator("[data-field=goal] .refusal")).to_contain_text("must be from 1 to 9")
    type_in(tab, "Laps to win", "5")
    tab.get_by_role("button", name="Put back: Laps to win").click()
    expect(tab.get_by_label("Laps to win", exact=True)).to_have_value("3")

    tab.get_by_role("button", name="Luck").click()
    tab.get_by_role("button", name="<b>Frog</b>").click()
    tab.get_by_role("button", name="Remove it").click()
    expect(tab.locator(".question")).to_contain_text("the rule “No frogs”")
    page.keyboard.press("Enter")
    expect(tab.locator(".face.removed")).to_contain_text("Frog")
    assert text_of(page) == START + (
        '\nchange reeds\n  toll = 80_000\n\nsquare lilies "Lilies" after reeds\n'
        "\nremove frog, no_frogs\n"
    )

    append(page, "set gaol = 1\n")
    expect(tab.locator(".mistake")).to_be_visible()
    expect(tab.locator(".face.removed")).to_be_visible()
    page.keyboard.press("Control+z")
    expect(tab.locator(".mistake")).to_be_hidden()
    tab.get_by_role("button", name="Put back").click()
    expect(text).not_to_contain_text("remove")


def build_a_rule_and_change_it_by_keyboard(page, expect):
    tab, text = page.locator("#change"), page.locator(".cm-content")

    tab.get_by_role("button", name="+ New rule").first.press("Enter")
    choose(page, expect, "Choose what happens", "rolls")
    choose(page, expect, "Add a condition", "total")
    page.keyboard.type("7")
    choose(page, expect, "Choose what it does", "receives")
    page.keyboard.type("10,000")
    expect(tab.locator("pre")).to_contain_text("earn(event.player, 10_000)")
    page.reload()
    expect(tab.locator("pre")).to_contain_text("earn(event.player, 10_000)")
    tab.get_by_role("button", name="Add this rule").press("Enter")
    expect(text).to_contain_text("after roll when sum(event.dice) == 7")

    tab.get_by_role("button", name="Change: After a player rolls").press("Enter")
    choose(page, expect, "the player", "each other")
    tab.get_by_role("button", name="Keep these changes").press("Enter")
    expect(tab.locator("li.added")).to_contain_text("each other player receives 10,000 kr")
    assert text_of(page).endswith("  for other in others(event.player)\n    earn(other, 10_000)\n")

    tab.get_by_role("button", name="Change: After a player rolls").press("Enter")
    choose(page, expect, "Another condition", "lowest")
    expect(tab.locator("pre")).to_contain_text("event.player in least(rival in players by rival.m")
