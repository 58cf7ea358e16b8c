"""Nothing that is typed on the local host is lost."""

from support.studio import append, text_of

START = "extends pig\n"


def test_another_editors_change_is_taken_in_and_never_overwritten(edit, expect):
    page = edit(START)
    page.path.write_text(f"{START}# Theirs.\n")
    expect(page.locator(".cm-content")).to_contain_text("# Theirs.")

    # Both change it before either has seen the other's.
    page.route("**/scan", lambda route: route.abort())
    append(page, "# Mine.\n")
    expect(page.locator("#saved")).to_have_text("Not saved")
    page.path.write_text(f"{START}# Theirs again.\n")
    page.unroute("**/scan")
    expect(page.locator("#warnings")).to_contain_text("changed by another program")
    assert page.path.read_text() == f"{START}# Theirs again.\n"
    page.get_by_role("button", name="Keep mine").click()
    expect(page.locator("#saved")).to_have_text("Saved")
    assert page.path.read_text() == f"{START}# Theirs.\n# Mine.\n"
    assert page.path.with_stem("mine-theirs").read_text() == f"{START}# Theirs again.\n"


def test_what_is_typed_while_the_server_is_down_is_written_when_it_is_back(edit, host, expect):
    page = edit(START)
    page.studio.kill()
    append(page, "# Not lost.\n")
    expect(page.locator("#warnings")).to_contain_text("This browser keeps your changes")
    later = page.context.new_page()
    page.close()
    later.goto(host("--port", page.studio.port).url)
    expect(later.locator("#saved")).to_have_text("Saved")
    assert page.path.read_text() == text_of(later) == f"{START}# Not lost.\n"
