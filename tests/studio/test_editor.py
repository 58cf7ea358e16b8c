"""The studio's first screen and its editor, in Chromium, on the local host."""

from support.studio import append, text_of


def test_a_newcomer_starts_a_rule_or_copies_one(host, visit, expect, tmp_path):
    page = visit(host().url)
    page.locator("#games .tile", has_text="Pig").click()
    page.keyboard.type('Fljótt "svín" {2}')
    page.keyboard.press("Enter")
    expect(page.locator("#status")).to_have_text("No mistakes")
    expect(page.locator("#name")).to_contain_text('Fljótt "svín" {2}')
    page.locator("#go-home").click()
    page.locator("#examples .tile", has_text="Quick game").click()
    page.get_by_role("button", name="Make my copy").click()
    expect(page.locator("#name")).to_have_text("Quick gameDanger Game")
    expect(page.locator("#saved")).to_have_text("Saved")
    assert {path.name for path in tmp_path.iterdir()} == {
        "fljótt-svín-2.rules",
        "my-quick-game.rules",
    }


def test_the_editor_helps_as_one_types(edit, expect):
    page = edit("extends danger-game\n")
    append(page, 'rule luck "🍀" after roll when event.plyer.money > 0\n  earn(event.player, 5)\n')
    expect(page.locator(".cm-lintRange-error")).to_have_text("plyer")
    expect(page.locator("#problems")).to_contain_text("Did you mean player?")
    page.locator("#problems .fix").click()
    expect(page.locator("#status")).to_have_text("No mistakes")
    assert "when event.player.money > 0" in text_of(page)
    expect(page.locator(".is-keyword")).to_contain_text(["extends", "after", "when"])

    append(page, "set ")
    page.keyboard.type("target_p")
    expect(page.locator(".cm-tooltip-autocomplete [aria-selected]")).to_contain_text(
        "target_points"
    )
    page.locator(".cm-tooltip-autocomplete [aria-selected]").click()
    page.keyboard.type(" = 15")
    expect(page.locator("#saved")).to_have_text("Saved")
    assert page.path.read_text().endswith("\nset target_points = 15")

    page.locator(".cm-line .is-entity", has_text="earn").hover()
    expect(page.locator(".meaning")).to_contain_text("Money from the bank.")
    page.locator(".meaning button").click()
    expect(page.locator(".lit-line")).to_contain_text("event earn(")
    page.keyboard.type("x")
    expect(page.locator(".lit-line")).to_have_text("event earn(player, amount: number)")


def test_a_newcomer_is_not_trapped_by_tab_quotes_or_a_mistake(edit, expect):
    page = edit("extends pig\n")
    page.locator("#add-file").focus()
    for _ in range(2):
        page.keyboard.press("Tab")
    expect(page.locator("#divider")).to_be_focused()
    append(page, "variant ")
    page.keyboard.type("“A “big” one”")
    expect(page.locator("#name")).to_contain_text("A “big” one")
    append(page, "\nwhoops")
    expect(page.locator("#saved")).to_have_text("Saved")
    page.reload()
    page.locator("#way-back button").click()
    expect(page.locator("#status")).to_have_text("No mistakes")
    assert text_of(page) == 'extends pig\nvariant "A “big” one"'
    page.locator("#undo").click()
    expect(page.locator(".cm-content")).to_contain_text("whoops")


def test_a_table_goes_out_to_a_spreadsheet_and_comes_back(edit, expect, tmp_path_factory):
    page = edit('extends danger-game\n\nscenario "Dear" with a, b\n  expect car.price == 77_000\n')
    page.locator("#tab-check").click()
    expect(page.locator("#scenarios")).to_contain_text("77,000")
    expect(page.locator(".cm-lintRange-warning")).to_contain_text("car.price == 77_000")
    page.locator("#add-file").click()
    with page.expect_download() as downloading:
        page.get_by_role("button", name="items.csv").click()
    rows = downloading.value.path().read_text("utf-8-sig").replace("60000", "77000")
    edited = tmp_path_factory.mktemp("desk") / "items (1).csv"
    edited.write_text(rows, "utf-16")
    page.locator("#dialog input[type=file]").set_input_files(edited)
    page.get_by_role("button", name="Bring it in").click()
    expect(page.locator("#scenarios .sound")).to_have_text("Dear")
    assert 'replace table item from "items (1).csv"' in text_of(page)

    page.locator("#add-file").click()
    page.get_by_role("button", name="Make the file").click()
    append(page, "set target_pints = 9")
    expect(page.locator("#problems")).to_contain_text("more.rules, line 1")
    expect(page.locator("#file-tabs .error")).to_have_text("more.rules")
