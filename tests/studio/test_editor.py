"""The studio's editor, in Chromium, on the local host."""

from support.studio import append, text_of


def test_a_mistake_is_underlined_and_mended_with_one_click(edit, expect):
    page = edit("extends danger-game\n")
    append(page, 'rule luck "🍀" after roll when event.plyer.money > 0\n  earn(event.player, 5)\n')
    expect(page.locator(".cm-lintRange-error")).to_have_text("plyer")
    expect(page.locator("#problems")).to_contain_text("Did you mean player?")
    page.locator("#problems .fix").click()
    expect(page.locator("#status")).to_have_text("No mistakes")
    assert "when event.player.money > 0" in text_of(page)
    expect(page.locator("#saved")).to_have_text("Saved")
    assert page.path.read_text() == text_of(page)
