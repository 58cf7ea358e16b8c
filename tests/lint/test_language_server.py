"""Drives `rulecore lsp` in its own process, with pygls's client over standard input and output."""

import asyncio
import shutil
import sys
from contextlib import closing
from pathlib import Path

import pytest
from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient
from pygls.uris import to_fs_path

from rulecore.api.explanations import EXAMPLE_GAME

CURSOR = "‸"


def units(text):
    return len(text.encode("utf-16-le")) // 2


MODERN = lsp.ClientCapabilities(
    text_document=lsp.TextDocumentClientCapabilities(
        hover=lsp.HoverClientCapabilities(content_format=[lsp.MarkupKind.Markdown]),
        document_symbol=lsp.DocumentSymbolClientCapabilities(
            hierarchical_document_symbol_support=True
        ),
    )
)


class Editor:
    def __init__(self, capabilities=MODERN, root=None):
        self.loop = asyncio.new_event_loop()
        self.client = LanguageClient("test", "1")
        self.published = asyncio.Queue()
        self.versions = {}
        self.client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(
            lambda params: self.published.put_nowait(params)
        )
        self.wait(self.client.start_io(sys.executable, "-m", "rulecore", "lsp"))
        self.wait(self.client.initialize_async(lsp.InitializeParams(capabilities, root_uri=root)))
        self.call(self.client.initialized, lsp.InitializedParams())

    def wait(self, work):
        return self.loop.run_until_complete(asyncio.wait_for(work, 30))

    def call(self, notify, params):
        async def send():
            notify(params)

        self.wait(send())

    def show(self, path, text):
        """Opens or edits a file without saving it, and gives the position of the cursor mark."""
        uri = path if isinstance(path, str) else path.as_uri()
        above = text.partition(CURSOR)[0].split("\n")
        text = text.replace(CURSOR, "")
        version = self.versions[uri] = self.versions.get(uri, 0) + 1
        if version == 1:
            item = lsp.TextDocumentItem(uri, "rulecore", version, text)
            self.call(self.client.text_document_did_open, lsp.DidOpenTextDocumentParams(item))
        else:
            change = lsp.DidChangeTextDocumentParams(
                lsp.VersionedTextDocumentIdentifier(version=version, uri=uri),
                [lsp.TextDocumentContentChangeWholeDocument(text)],
            )
            self.call(self.client.text_document_did_change, change)
        position = lsp.Position(len(above) - 1, units(above[-1]))
        return {"text_document": lsp.TextDocumentIdentifier(uri), "position": position}

    def close_all(self):
        for uri in self.versions:
            params = lsp.DidCloseTextDocumentParams(lsp.TextDocumentIdentifier(uri))
            self.call(self.client.text_document_did_close, params)
        self.versions.clear()

    def diagnostics(self, path):
        uri = path if isinstance(path, str) else path.as_uri()
        while True:
            params = self.wait(self.published.get())
            if (params.uri, params.version) == (uri, self.versions.get(uri)):
                return list(params.diagnostics)

    def completions(self, path, text):
        params = lsp.CompletionParams(**self.show(path, text))
        return self.wait(self.client.text_document_completion_async(params))

    def hover(self, path, text):
        found = self.wait(
            self.client.text_document_hover_async(lsp.HoverParams(**self.show(path, text)))
        )
        return found and found.contents.value

    def definition(self, path, text):
        params = lsp.DefinitionParams(**self.show(path, text))
        return self.wait(self.client.text_document_definition_async(params))

    def references(self, path, text):
        params = lsp.ReferenceParams(lsp.ReferenceContext(False), **self.show(path, text))
        return self.wait(self.client.text_document_references_async(params))

    def symbols(self, path, text):
        params = lsp.DocumentSymbolParams(self.show(path, text)["text_document"])
        return self.wait(self.client.text_document_document_symbol_async(params))

    def fixes(self, path, text):
        document, position = self.show(path, text).values()
        params = lsp.CodeActionParams(
            document, lsp.Range(position, position), lsp.CodeActionContext([])
        )
        return self.wait(self.client.text_document_code_action_async(params))

    def close(self):
        self.wait(self.client.shutdown_async(None))
        self.call(self.client.exit, None)
        self.wait(self.client.stop())
        self.loop.close()


@pytest.fixture(scope="module")
def session():
    with closing(Editor()) as editor:
        yield editor


@pytest.fixture
def editor(session, tmp_path):
    shutil.copy(EXAMPLE_GAME, tmp_path)
    yield session
    session.close_all()


@pytest.fixture
def mine(tmp_path):
    return tmp_path / "mín regla.rules"


def test_diagnostics_follow_unsaved_text(editor, mine):
    editor.show(mine, "extends race\nset gaol = 5\n")
    (found,) = editor.diagnostics(mine)
    assert (found.code, found.severity) == ("unknown-name", lsp.DiagnosticSeverity.Error)
    assert found.range == lsp.Range(lsp.Position(1, 4), lsp.Position(1, 8))
    assert "did you mean `goal`?" in found.message
    editor.show(mine, "extends race\nstate idle = 5\n")
    assert [each.severity for each in editor.diagnostics(mine)] == [lsp.DiagnosticSeverity.Warning]
    editor.show(mine, "extends race\nset goal = 5\n")
    assert editor.diagnostics(mine) == []
    assert not mine.exists()


def test_a_buffer_that_has_no_file_is_checked(editor):
    editor.show("untitled:One", "extends tic-tac-toe\nset nothing = 1")
    assert [each.code for each in editor.diagnostics("untitled:One")] == ["unknown-name"]


def test_columns_count_utf16_units_of_the_text_as_typed(editor, mine):
    before = '  log "🎲🎲 e\u0301 \u2028{'
    editor.show(mine, f'extends race\r\nprocedure setup\r\n{before}gaol}}"\r\n')
    (found,) = editor.diagnostics(mine)
    start = units(before)
    assert found.range == lsp.Range(lsp.Position(2, start), lsp.Position(2, start + 4))
    assert "setting goal" in editor.hover(mine, f'extends race\nprocedure setup\n{before}‸goal}}"')


def test_a_table_is_checked_as_part_of_its_ruleset(editor, write):
    write('extends race\ntype prize\n  worth: number\ntable prize from "prizes.toml"\n')
    table = write("[cup]\nworth = 1\n", "prizes.toml")
    editor.show(table, "[cup]\nwroth = 1\n")
    assert [(each.code, each.range.start.line) for each in editor.diagnostics(table)] == [
        ("unknown-name", 1)
    ]


def test_an_unsaved_change_to_the_game_reaches_its_variant(editor, mine, tmp_path):
    editor.show(mine, "extends race\nset goal = 5\n")
    assert editor.diagnostics(mine) == []
    editor.show(tmp_path / "race.rules", EXAMPLE_GAME.read_text().replace("goal", "aim"))
    assert [each.code for each in editor.diagnostics(mine)] == ["unknown-name"]


def test_what_a_variant_breaks_in_its_game_shows_in_the_variant(editor, mine):
    editor.show(mine, "extends race\nremove take_turn\n")
    (found,) = editor.diagnostics(mine)
    assert found.code == "removed-name"
    assert found.related_information[0].location.uri.endswith("race.rules")


@pytest.mark.parametrize(
    ("text", "offered", "withheld"),
    [
        ("rule a after gain\n  event.player.‸", "points hand seat", "goal"),
        ("rule a after gain\n  event.player.po‸ += 1", "points", "goal"),
        ("rule a after gain when event.‸", "amount player cause", "points"),
        ("rule a after gain\n  if count(event.player.‸", "hand", "goal"),
        ('rule a after gain\n  log "🎲 {event.‸', "amount", "goal"),
        ('rule a after gain\n  log "{event.‸} won"\n  if', "amount", "goal"),
        ("rule a after gain\n  draw(event.player.‸", "hand", "goal"),
        ("function f = if players[0].‸", "points", "goal"),
        ("function f = p in players where p.‸", "points", "goal"),
        ("procedure setup\n  let total = 1\n  if to‸", "total goal count", "take_turn points"),
        ("procedure setup\n  let total = 1\n  ‸", "total gain take_turn log draw", "expect"),
        ("rule a after ‸", "gain boost trick", "goal"),
        ("card a in ‸", "trick", "goal"),
        ("card a in trick\n  answers ga‸", "gain", "goal"),
        ("card a in trick\n  ‸", "answers effect copies", "log"),
        ("card a in trick\n  answers gain\n  effect\n    me.‸", "points", "goal"),
        ("change boost\n  co‸", "copies cost", "log"),
        ("set ‸", "goal", "points"),
        ("change ‸", "boost gain", "goal"),
        ("replace procedure ‸", "take_turn main", "goal"),
        ("ru‸", "rule", "goal"),
        ("requires tic-‸", "tic-tac-toe race", "goal"),
        ("state a: ‸", "number player", "goal"),
        ("display a as ‸", "track", "points"),
        ('procedure setup\n  log "go‸', "", "goal"),
        ("# go‸", "", "goal"),
        ("state cash = 0\n  ‸", "seen guess until", "effect"),
        ("card lamp in trick\n  ‸", "playable while", "seen"),
        ("card lamp in trick\n  while in me.hand\n    ‸", "rule adjust action", "let"),
        ("card lamp in trick\n  while in me.hand\n    rule after gain\n      me.‸", "points", ""),
    ],
)
def test_completion(editor, mine, text, offered, withheld):
    labels = {item.label for item in editor.completions(mine, f"extends race\n{text}\n")}
    assert labels >= set(offered.split())
    assert not labels & set(withheld.split())


def test_a_completion_replaces_the_word_and_says_what_it_is(editor, mine):
    (item,) = editor.completions(mine, "extends race\nset go‸")
    assert item.detail == "setting goal: number"
    assert item.text_edit.range == lsp.Range(lsp.Position(1, 4), lsp.Position(1, 6))


@pytest.mark.parametrize(
    ("text", "offered"),
    [("[cup]\nme‸", "metal"), ('[cup]\nmetal = "‸', "gold"), ('cup = { metal = "‸', "gold")],
)
def test_completion_in_a_table(editor, write, text, offered):
    write('extends race\nenum metal: gold\ntype prize\n  metal: metal\ntable prize from "p.toml"\n')
    assert offered in {item.label for item in editor.completions(write("", "p.toml"), text)}


@pytest.mark.parametrize(
    ("text", "file", "line"),
    [
        ("set go‸al = 5", "race.rules", "setting goal"),
        ("change ‸boost\n  copies = 2", "race.rules", "card boost"),
        (
            "replace procedure take_t‸urn(player)\n  previous(player)",
            "race.rules",
            "procedure take_turn",
        ),
        (
            "replace procedure take_turn(player)\n  prev‸ious(player)",
            "race.rules",
            "procedure take_turn",
        ),
        ('rule a after gain‸\n  log "x"', "race.rules", "event gain"),
        ("rule a after gain\n  event.player.poi‸nts += 1", "race.rules", "state points"),
        ("rule a after gain\n  gain(event.player, go‸al +", "race.rules", "setting goal"),
        ("change gain\n  effect\n    player.points += am‸ount", "race.rules", "event gain"),
        ("remove boo‸st", "race.rules", "card boost"),
        ("requires ra‸ce", "race.rules", "game"),
        ('include "std/di‸ce.rules"', "dice.rules", "#"),
        ("function f = left_‸of(players[0])", "core.rules", "function left_of"),
    ],
)
def test_definition_leads_out_of_a_variant(editor, mine, text, file, line):
    place = editor.definition(mine, f"extends race\n{text}\n")
    assert place.uri.endswith(file)
    lines = Path(to_fs_path(place.uri)).read_text(encoding="utf-8").split("\n")
    assert lines[place.range.start.line].startswith(line)


def test_definition_of_a_local_name_and_of_nothing(editor, mine):
    text = 'extends race\nprocedure setup\n  let goal = 1\n  log "{goal} goal"'
    place = editor.definition(mine, text.replace("{goal", "{go‸al"))
    assert (place.uri, place.range.start) == (mine.as_uri(), lsp.Position(2, 6))
    assert editor.definition(mine, text.replace('goal"', 'go‸al"')) is None


def test_hover_gives_the_type_the_comment_and_the_declaration(editor, mine):
    text = (
        "extends race\n# Rounds down. ```<b>\nfunction half(n: number) = n / 2\nset goal = ha‸lf(8)"
    )
    assert editor.hover(mine, text) == (
        "````rulecore\nfunction half(n: number) gives number\n\n"
        "# Rounds down. ```<b>\nfunction half(n: number) = n / 2\n````"
    )
    assert "built-in function count(list)" in editor.hover(
        mine, "extends race\nset goal = co‸unt([])"
    )
    assert editor.hover(mine, "extends race\n\n‸") is None


def test_a_quick_fix_edits_the_text_as_typed(editor, mine):
    before = '  log "🎲 e\u0301 {'
    text = f'extends race\r\nprocedure setup\r\n{before}gaol}}"\r\n'
    (fix,) = editor.fixes(mine, text.replace("gaol", "ga‸ol"))
    assert (fix.title, fix.is_preferred) == ("Change `gaol` to `goal`", True)
    typed = lsp.Range(lsp.Position(2, units(before)), lsp.Position(2, units(before) + 4))
    assert list(fix.edit.changes[mine.as_uri()]) == [lsp.TextEdit(typed, "goal")]
    assert not editor.fixes(mine, text.replace("setup", "se‸tup"))


def test_symbols_are_nested(editor, mine):
    (prize,) = editor.symbols(mine, "extends race\ntype prize\n  worth: number\n")
    assert (prize.name, prize.kind, prize.range.end.line) == ("prize", lsp.SymbolKind.Class, 2)
    assert [child.name for child in prize.children] == ["worth"]


def test_a_plain_client_with_a_project(write, tmp_path):
    game = write(EXAMPLE_GAME.read_text(), "race.rules")
    other = write("extends race\nset goal = 3\nstate lucky_charm = 0", "other.rules")
    with closing(Editor(lsp.ClientCapabilities(), tmp_path.as_uri())) as editor:
        text = game.read_text().replace("setting goal", "setting go‸al")
        assert editor.hover(game, text).startswith("setting goal: number\n")
        assert [each.uri for each in editor.references(game, text)] == [
            other.as_uri(),
            game.as_uri(),
        ]
        assert editor.symbols(game, text)[0].location.uri == game.as_uri()
        query = lsp.WorkspaceSymbolParams("luckch")
        (found,) = editor.wait(editor.client.workspace_symbol_async(query))
        assert (found.name, found.location.uri) == ("lucky_charm", other.as_uri())


def test_files_that_change_on_disk_are_followed(editor, mine, write):
    text = 'extends race\ntype prize\n  worth: number\ntable prize from "data/p.csv"\n'
    table = write("", "data/notes.txt").with_name("p.csv")
    editor.show(mine, f"{text}display a = cup.worth\n")
    assert [each.code for each in editor.diagnostics(mine)] == ["missing-file"]
    table.write_text("name,worth\nCup,3\n")
    assert editor.diagnostics(mine) == []
    table.write_text("name,worth\nMug,3\n")
    assert [each.code for each in editor.diagnostics(mine)] == ["unknown-name"]


def test_a_git_document_is_left_alone(editor, mine):
    editor.show(mine, "extends race\n")
    assert editor.diagnostics(mine) == []
    old = mine.as_uri().replace("file:", "git:") + "?HEAD"
    assert editor.hover(old, "extends race\nset go‸al = nonsense") is None
    assert not editor.symbols(old, "state a = 0")
    editor.show(mine, "extends race\n\n")
    seen = [editor.wait(editor.published.get())]
    editor.wait(asyncio.sleep(0.1))
    assert [(each.uri, list(each.diagnostics)) for each in seen] == [(mine.as_uri(), [])]
    assert editor.published.empty()


def test_paths_keep_the_link_that_the_editor_came_by(editor, write, tmp_path):
    write(EXAMPLE_GAME.read_text(), "real/race.rules")
    (tmp_path / "link").symlink_to("real")
    mine, twin = tmp_path / "link/mine.rules", tmp_path / "real/mine.rules"
    place = editor.definition(mine, "extends race\nset go‸al = 5")
    assert place.uri == (tmp_path / "link/race.rules").as_uri()
    editor.show(twin, "extends race\nset gaol = 5")
    (found,) = editor.diagnostics(twin)
    editor.show(mine, "extends race\nset gaol = 5")
    assert editor.diagnostics(mine) == [found]


def test_a_csv_table_is_checked_and_leads_to_its_rules(editor, write):
    rules = "extends race\nenum metal: gold\ntype prize\n  metal: metal\n"
    write(f'{rules}table prize from "p.csv"\n')
    table = write("", "p.csv")
    editor.show(table, "name,metal\nCup,glod\n")
    (found,) = editor.diagnostics(table)
    assert found.range == lsp.Range(lsp.Position(1, 4), lsp.Position(1, 8))
    assert editor.definition(table, "name,metal\nCup,go‸ld\n").range.start == lsp.Position(1, 12)
    assert [each.name for each in editor.symbols(table, "name,metal\nCup,gold\n")] == ["cup"]
    assert not editor.completions(table, "name,metal\n‸")
