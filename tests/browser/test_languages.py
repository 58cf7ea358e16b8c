"""In Chromium: a table in another language. And where tables are kept."""

import click
from support.browser import option
from support.translation import GAME, catalog

from rulecore.frontends.browser.record import Occupant, StoredTable
from rulecore.frontends.browser.store import TableStore, usual_store


def test_a_game_starts_in_its_language_and_outlives_the_catalog(serve, visit, expect, tmp_path):
    (tmp_path / "is.po").write_text(catalog(), encoding="utf-8")
    server = serve(GAME)
    page = visit(server.url)
    page.get_by_label("Language").select_option("is")
    expect(page.locator("#games")).to_contain_text("Bílskúr")
    page.get_by_label("Nafn leikmanns 1").fill("Sóley")
    page.get_by_role("button", name="Hefja leikinn").click()
    expect(page.locator("#prompt")).to_have_text("Hvort?")
    expect(page.locator("#story h2")).to_have_text("Saga")
    server.kill()
    (tmp_path / "is.po").unlink()
    server.start()
    page.reload()
    option(page, "car").click()
    expect(page.locator("#log")).to_contain_text("Án bílsins fer 1Sóley.")
    refused = server.send("/api/preview", {"game": "pig", "language": "is.po"})
    assert (refused.status, "not on offer" in refused.text) == (400, True)


def test_tables_are_found_where_the_last_release_kept_them(tmp_path, monkeypatch):
    monkeypatch.setattr(click, "get_app_dir", lambda name: tmp_path / "settings")
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "data")
    old, new = (StoredTable(name, (Occupant("A"),), "w", 0, 0, "") for name in ("old", "new"))
    earlier = TableStore(tmp_path / "settings/tables/80")
    earlier.write(old)
    earlier.close()
    store = usual_store(80)
    store.write(new)
    store.append(old, old, [(0, "roll")])
    assert (store.names(), store.read("old")) == (["new", "old"], (old, [(0, "roll")]))
    assert [store.path(name).parts[-4] for name in store.names()] == ["data", "settings"]
    store.close()
