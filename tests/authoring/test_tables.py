"""Tables from spreadsheets, `replace table` and `rulecore export`."""

import csv
import io
import shutil
import subprocess

import pytest
from support import ROOT, advanced, bundled, run

import rulecore

EXPANSIONS = ["course-of-life", "game-over", "happiness-over-money", "points-by-players"]
GAME = """
    game "Shop"
      players 2
    type colour
    colour blue "Sky blue"
    colour red
    type item
      list_price: number
      colour: colour? = blue
      rare: bool = false
      points: list of number = []
      words: list of text = []
    table item from "items.csv"
    display stock = every item
    procedure main
      tie("")
"""
ROWS = [
    ["name", "list_price", "colour", "rare", "points"],
    ["Bíll, þungur", "20000", "red", "true", "1, 2"],
    ["Hjól", "5", "blue", "false", ""],
]


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def with_cell(column, words, **dialect):
    rows = [list(row) for row in ROWS]
    rows[1][ROWS[0].index(column)] = words
    return as_csv(rows, **dialect)


@pytest.fixture
def shop(write, tmp_path):
    def save(data):
        (tmp_path / "items.csv").write_bytes(data.encode() if isinstance(data, str) else data)
        return write(GAME, "shop.rules")

    return save


def entries(rules, kind):
    return {each["id"]: each for each in rules.describe()["types"][kind]}


FORMS = {
    "clean": as_csv(ROWS),
    "semicolons": as_csv(ROWS, delimiter=";"),
    "tabs": as_csv(ROWS, delimiter="\t"),
    "sep line": "sep=;\r\n" + as_csv(ROWS, delimiter=";"),
    "all quoted": as_csv(ROWS, quoting=csv.QUOTE_ALL),
    "spaces by the quotes": as_csv(ROWS, quoting=csv.QUOTE_ALL).replace('","', '" , "'),
    "byte-order mark": as_csv(ROWS).encode("utf-8-sig"),
    "UTF-16": as_csv(ROWS, delimiter="\t").encode("utf-16"),
    "Windows-1252": as_csv(ROWS, delimiter=";").encode("cp1252"),
    "headers": as_csv([[" NAME", "List  Price ", "Colour\u00a0", "RARE", "points"], *ROWS[1:]]),
    "title": as_csv([["Items, as in our box; 1997"], ["Name"], [], *ROWS], delimiter=";"),
    "empty rows": as_csv([[], ROWS[0], [""] * 5, ROWS[1], [" "], ROWS[2], [""] * 5]),
    "empty columns": as_csv([["", *row[:2], "", *row[2:], ""] for row in ROWS]),
    "notes": as_csv([[*ROWS[0], "# notes"], ["# Dear ones"], [*ROWS[1], "worn"], ROWS[2]]),
    "remarks": as_csv([[*ROWS[0], "Remarks"], [*ROWS[1], "worn"], ROWS[2]]),
    "shown name": as_csv(ROWS).replace("blue", "sky  BLUE"),
    **{f"truth {word}": with_cell("rare", word) for word in ["TRUE", "Yes", "1", "SATT"]},
    **{f"list {words}": with_cell("points", words) for words in ["1 2", "1;2", "1,2", "[1, 2]"]},
    **{
        f"number {words}": with_cell("list_price", words)
        for words in ["20,000", "20 000", "20\u202f000", "20'000", "20,000.00", "20000.0"]
    },
    "number 20.000": with_cell("list_price", "20.000", delimiter=";"),
    "number 20.000,00": with_cell("list_price", "20.000,00", delimiter=";"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_form_of_csv_gives_the_same_entries(form, shop):
    path = shop(FORMS[form])
    assert rulecore.lint(path) == []
    items = entries(rulecore.load(path), "item")
    assert [(name, each["name"], *each["fields"].values()) for name, each in items.items()] == [
        ("bíll_þungur", "Bíll, þungur", 20_000, "red", True, [1, 2], []),
        ("hjól", "Hjól", 5, "blue", False, [], []),
    ]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (with_cell("list_price", "1.500"), "row 2, column `list_price`: the `.` in `1.500` may"),
        (with_cell("list_price", "1,500", delimiter=";"), "thousands or decimals"),
        ("name,list_price\na,20.000\nb,1234.000", "row 2, column `list_price`: the `.`"),
        ("name\tlist_price\na\t20.000\nb\t20,000", "thousands or decimals"),
        (with_cell("list_price", "20,5"), "`20,5` has decimals"),
        (with_cell("list_price", "20.000 kr"), "leave out the `kr`"),
        (with_cell("list_price", "2E+11"), "has shortened it"),
        (with_cell("list_price", "9" * 5_000), "numbers go up to"),
        (with_cell("list_price", ""), "row 2, column `list_price`: this cell is empty"),
        (with_cell("points", "1,500"), "row 2, column `points`: `1,500` may be several numbers"),
        (with_cell("colour", "Sky bleu"), "did you mean `Sky blue`?"),
        (with_cell("rare", "maybe"), "row 2, column `rare`: this must be yes or no"),
        ('Title\n\nname,list_price\n"a\nb",1\nc,x', "row 5, column `list_price`"),
        ("name,list_prize\na,1", "row 1: an item has no `list_prize` (did you mean `list_price`?)"),
        ("name\na", "needs a column for `list_price`"),
        ("name,list_price,Name\na,1,b", "two columns are called `name`"),
        ("id,list_price\na,1\na,2", "row 3, column `id`: row 2 is `a` already"),
        ("name,list_price\na,20,000", "row 2, column C: this column has no name"),
        ('name,list_price\n"a,1\nb,2', "row 2, column A: this cell's quotes do not close"),
        ('name,list_price\n"' + "a" * 200_000, "far too long"),
        (as_csv([ROWS[1], ROWS[0], ROWS[2]]), "row 1 looks like an entry"),
        (as_csv(ROWS[1:]), "no row here names the columns"),
        (as_csv(ROWS[:1]), "this table is empty"),
        ("list_price\n" + "1\n" * 400_000, "up to 20,000 declarations"),
        ("", "this table is empty"),
        (b"PK\x03\x04\x14\0", 'Save As, and the type "CSV UTF-8"'),
    ],
    ids=lambda value: repr(value[:40]),
)
def test_a_mistake_is_one_error_that_names_its_cause(data, words, shop):
    (error,) = rulecore.lint(shop(data))
    assert (error.severity, error.file[-9:]) == ("error", "items.csv")
    assert words in str(error)


def test_an_error_points_at_its_cell(shop):
    (error,) = rulecore.lint(shop('name,list_price\n"a\n""b""", oops'))
    assert (error.line, error.column, error.end_column) == (3, 9, 13)


def test_what_may_be_misread_is_warned_of(shop):
    path = shop("name,icon,list_price\nCar,??,20.000")
    assert entries(rulecore.load(path), "item")["car"]["fields"]["list_price"] == 20_000
    icon, number = (each.message for each in rulecore.lint(path) if each.file[-3:] == "csv")
    assert "icon was lost" in icon
    assert "is read as 20000" in number


def test_made_up_ids_take_no_other_name(shop):
    path = shop("name,list_price\nRed,1\nRed,1\n,1\n7 up,1\nIf,1\n🎲,1\nCount,1\nPlayers,1")
    assert list(entries(rulecore.load(path), "item"))[:6] == [
        *["red_2", "red_3", "item_row_4", "item_7_up", "item_if", "row_7"]
    ]


def test_an_empty_toml_table_is_named_as_the_cause(write):
    write("# Nothing yet.", "t.toml")
    found = rulecore.lint(write('extends pig\ntype t\ntable t from "t.toml"\nstate s = car'))
    (error,) = (each for each in found if each.severity == "error")
    assert "`t.toml` is empty" in error.message


# ---- The exported box


@pytest.fixture
def box(tmp_path):
    assert run("export", "danger-game", tmp_path / "my-box").exit_code == 0
    return tmp_path / "my-box"


def edit(file, change):
    rows = list(csv.DictReader(io.StringIO(file.read_text(encoding="utf-8-sig"))))
    columns = list(rows[0])
    rows = [[row.get(column, "") for column in columns] for row in change(rows)]
    file.write_text(as_csv([columns, *rows]), encoding="utf-8", newline="")


def components(rules):
    game = rules.describe()
    return game["types"], game["decks"], game["settings"]


@pytest.mark.parametrize(
    ("game", "variants"),
    [("danger-game", []), ("dangerous", []), ("casino-and-rehab", ["course-of-life", "kind-deck"])],
)
def test_an_unedited_export_plays_the_same_games(game, variants, tmp_path):
    options = [part for name in variants for part in ("--with", name)]
    assert run("export", game, tmp_path / "box", *options).exit_code == 0
    assert rulecore.lint(tmp_path / "box") == []
    exported, original = rulecore.load(tmp_path / "box"), bundled(game, *variants)
    assert components(exported) == components(original)
    played = [advanced(each.new_game(3, seed=5), 5, 300) for each in (exported, original)]
    assert played[0].log(0) == played[1].log(0)
    assert rulecore.restore(played[0].save()).log(0) == played[0].log(0)


@pytest.mark.parametrize("step", [1, -1])
def test_variants_that_edit_tables_stack_on_the_box_in_either_order(step, box):
    names = ["casino-and-rehab", "jackpot", "kind-deck"]
    stacked = rulecore.load("danger-game", variants=[box, *names] if step > 0 else [*names, box])
    assert components(stacked) == components(bundled("danger-game", *names))


def test_rows_without_ids_inherit_them_by_name_or_by_cells(box):
    for file in box.glob("*.csv"):
        edit(file, lambda rows: [row | {"id": ""} for row in rows])
    assert components(rulecore.load(box)) == components(bundled("danger-game"))


def test_a_board_typed_afresh_takes_the_expansions(box):
    game = bundled("danger-game")
    rows = [["Kind", "Item", "Hobby", "Ring", "Track"], ["Start"], ["Incident"]]
    rows += [["Shop", each["name"]] for each in entries(game, "item").values()]
    rows += [["Hobby", "", each["name"]] for each in entries(game, "hobby").values()]
    for ring in ("blue ring", "green ring", "red ring", "the black ring"):
        rows += [["Arrow", "", "", ring], *[["Destiny", "", "", "", ring]] * 3]
    (box / "board.csv").write_text(as_csv(rows, delimiter=";"), encoding="utf-8")
    rules = rulecore.load(box, variants=EXPANSIONS)
    assert len(entries(rules, "square")) == len(rows) - 1
    assert advanced(rules.new_game(3, seed=1), 1, 100_000).outcome


def test_a_variant_that_needs_a_missing_square_says_so(box, write):
    edit(box / "board.csv", lambda rows: [row for row in rows if row["id"] != "taxi_rank"])
    variant = write('extends danger-game\nchange taxi_rank\n  icon = "T"', "cabs.rules")
    (error,) = rulecore.lint(box, variants=[variant])
    assert error.message == (
        "`cabs` needs the square `taxi_rank`, and `board.csv` in `my-box` has none"
    )


@pytest.mark.parametrize("step", [1, -1])
def test_changes_apply_to_the_boxs_values_in_either_order(step, box, write):
    edit(box / "items.csv", lambda rows: [row | {"price": "7"} for row in rows])
    dear = write("extends danger-game\nchange type item\n  price = previous * 2", "dear.rules")
    rules = rulecore.load("danger-game", variants=[box, dear][::step])
    assert {each["fields"]["price"] for each in entries(rules, "item").values()} == {14}


def test_a_box_can_use_its_own_kinds_of_square(box):
    with (box / "game.rules").open("a", encoding="utf-8") as file:
        file.write('square_kind bench "Park bench"\n')
    edit(box / "board.csv", lambda rows: [*rows, {"kind": "park bench"}])
    assert list(entries(rulecore.load(box), "square").values())[-1]["name"] == "Park bench"


@pytest.mark.parametrize("step", [1, -1])
def test_two_boxes_conflict_unless_one_overrides(step, box, write):
    write("name,moon points,moon money,cells\nMalt,1,1,1", "drinks.csv")
    other = write('extends danger-game\nreplace table intoxicant from "drinks.csv"', "other.rules")
    (error,) = rulecore.lint("danger-game", variants=[box, other][::step])
    assert "each replace the `intoxicant` table" in error.message
    other.write_text(other.read_text() + "\noverrides my-box")
    rules = rulecore.load("danger-game", variants=[box, other][::step])
    assert list(entries(rules, "intoxicant")) == ["malt"]


def test_a_box_can_be_exported_again(box, tmp_path):
    edit(box / "items.csv", lambda rows: [row | {"price": "7"} for row in rows])
    result = run("export", box, tmp_path / "again", "--set", "target_points=9")
    assert f"rulecore play {box} --with {tmp_path / 'again'}" in result.output
    rules = rulecore.load(box, variants=[tmp_path / "again"])
    assert components(rules) == components(rulecore.load(box, settings={"target_points": 9}))


def test_export_overwrites_nothing(box):
    (box / "items.csv").write_text("mine")
    result = run("export", "danger-game", box)
    assert (result.exit_code, (box / "items.csv").read_text()) == (1, "mine")
    assert "has no tables" in run("export", "pig", box / "pig-box").output


def test_a_table_is_linted_as_part_of_its_box(box):
    edit(box / "items.csv", lambda rows: [rows[0] | {"price": "dear"}, *rows[1:]])
    assert "row 2, column `price`" in run("lint", box / "items.csv").output


def test_a_table_is_neither_played_nor_printed_over(box):
    assert "a table, not a ruleset" in run("play", box / "items.csv").output
    assert run("rulebook", box, "--output", box / "items.csv").exit_code == 2


AWKWARD = ["=1+1", "+5 points", "-x", "@a", "007", "1/2", "TRUE", "'Tis", " a ", "", 'a,"b";\nc']


@pytest.fixture
def awkward(write, tmp_path):
    """A game whose texts a spreadsheet would run or alter, and its export."""
    import tomli_w

    row = {"list_price": -20_000, "rare": True, "points": [-1, 1500], "words": AWKWARD}
    rows = {f"i{n}": {"name": "Þ ☕", "text": text, **row} for n, text in enumerate(AWKWARD)}
    write(tomli_w.dumps(rows), "items.toml")
    game = write(GAME.replace("items.csv", "items.toml"), "shop.rules")
    assert run("export", game, tmp_path / "box").exit_code == 0
    return game, tmp_path / "box"


def test_exported_texts_stay_text(awkward):
    game, box = awkward
    cells = [row["text"] for row in csv.DictReader((box / "items.csv").open(encoding="utf-8-sig"))]
    assert cells[:4] == ["'=1+1", "'+5 points", "'-x", "'@a"]
    assert components(rulecore.load(game, variants=[box])) == components(rulecore.load(game))


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_a_round_trip_through_libreoffice(awkward, tmp_path):
    game, box = awkward
    office = ["soffice", f"-env:UserInstallation={(tmp_path / 'office').as_uri()}", "--convert-to"]
    subprocess.run([*office, "xlsx", "--infilter=CSV:44,34,76", "items.csv"], cwd=box, check=True)
    (box / "items.csv").unlink()
    subprocess.run(
        [*office, "csv:Text - txt - csv (StarCalc):59,34,76", "items.xlsx"], cwd=box, check=True
    )
    assert components(rulecore.load(game, variants=[box])) == components(rulecore.load(game))


# ---- A copy of a game's folder


@pytest.fixture
def copy(tmp_path):
    folder = shutil.copytree(ROOT / "rulesets/danger-game", tmp_path / "mine")
    items = folder / "items.toml"
    items.write_text(items.read_text(encoding="utf-8").replace("Headphones", "Heyrnartól"), "utf-8")
    return folder


def test_variants_use_a_copy_that_holds_them_or_is_being_played(copy):
    inside = rulecore.load(copy / "variants/jackpot.rules")
    for rules in (inside, rulecore.load(copy, variants=["course-of-life"])):
        assert entries(rules, "item")["headphones"]["name"] == "Heyrnartól"
        game = advanced(rules.new_game(2, seed=1), 1, 30)
        assert rulecore.restore(game.save()).view(0) == game.view(0)


def test_a_variant_in_a_retitled_copy_says_that_it_does_not_use_it(copy):
    entry = copy / "game.rules"
    entry.write_text(entry.read_text(encoding="utf-8").replace("Danger Game", "Ours"), "utf-8")
    (warning,) = rulecore.lint(copy / "variants/jackpot.rules")
    assert warning.code == "other-game"
    assert "`extends mine`" in warning.hint
