"""The studio's protocol, with no page."""

import asyncio
import base64
import json
import pickle

import pytest
from support.browser import DUEL
from support.studio import CHEER, RACE

import rulecore
from rulecore.frontends.studio.gallery import gallery
from rulecore.frontends.studio.worker import Worker


class RefusedError(Exception):
    pass


class Page:
    def __init__(self, scratch):
        self.lines, self.heard, self.update = [], [], None
        self.worker = Worker(str(scratch), self.lines.append)
        self.runner = asyncio.Runner()

    def open(self, text, **others):
        files = {"mine.rules": text, **{f"{name}.rules": each for name, each in others.items()}}
        self.update = {"entry": "mine.rules", "files": files, "language": None}

    def __call__(self, method, **params):
        request = {"id": 1, "method": method, "params": params, "project": self.update}
        self.update, start = None, len(self.lines)
        self.runner.run(self.answer(json.dumps(request)))
        messages = [json.loads(line) for line in self.lines[start:]]
        self.heard += [(each["method"], each["params"]) for each in messages if "method" in each]
        (reply,) = (each for each in messages if "id" in each)
        if "error" in reply:
            raise RefusedError(reply["error"]["message"])
        return reply["result"]

    async def answer(self, line):
        await self.worker.answer(line)
        for _ in range(200):
            await asyncio.sleep(0)

    def last(self, event):
        return next(data for name, data in reversed(self.heard) if name == event)

    def choose(self, option):
        body = {"ticket": self.last("scene")["ticket"], "option": option}
        self("table.act", verb="choose", body=body)

    @property
    def moves(self):
        return [move for name, data in self.heard if name == "moved" for move in data["moves"]]


@pytest.fixture
def page(tmp_path):
    page = Page(tmp_path)
    yield page
    page.runner.close()
    assert str(tmp_path) not in "".join(page.lines)


def kept_game(*people, seed="1", moves=()):
    seats = [{"name": name or "Bot", "is_bot": not name} for name in people]
    return {"seats": seats, "seed": seed, "moves": list(moves), "beat": 0}


def test_what_a_variant_breaks_in_its_game_shows_on_its_own_line(page):
    page.open("# Mine\nextends pig\nremove roll_the_die\n")
    (problem,) = page("editor.check")["problems"]
    assert problem["file"] == "mine.rules"
    assert "roll_the_die" in problem["message"]


def test_a_name_leads_into_the_game(page):
    page.open("extends pig\nset goal = 20\n")
    declared = page("editor.meaning", file="mine.rules", line=2, offset=5)["declared"]
    assert declared["file"] == "rulecore:classics/pig.rules"
    source = page("editor.source", file=declared["file"]).split("\n")
    assert source[declared["line"] - 1].startswith("setting goal")


@pytest.mark.parametrize(
    "name",
    ["../out.rules", "/etc/out.rules", "a/../../out.rules", ".git/x.rules", "a\\b.rules", "x.py"],
)
def test_no_file_outside_the_project_can_be_named(page, name):
    for file in (name, f"rulecore:{name}"):
        with pytest.raises(RefusedError, match="cannot be the name of a file"):
            page("editor.source", file=file)
    page.update = {"entry": "mine.rules", "files": {name: ""}, "language": None}
    with pytest.raises(RefusedError, match="cannot be the name of a file"):
        page("editor.check")


def test_a_file_that_is_brought_in_is_read_however_it_was_saved(page):
    def decode(data):
        return page("editor.decode", file="a.csv", data=base64.b64encode(data).decode())

    assert decode("nafn\r\nBíll\r\n".encode("utf-16")) == "nafn\nBíll\n"
    with pytest.raises(RefusedError, match="Save As"):
        decode(b"PK\x03\x04 a workbook")


def test_a_variant_in_the_gallery_can_be_copied():
    variants = [variant for game in gallery() for variant in game["variants"]]
    tabled = [variant for variant in variants if variant["beside"]]
    assert tabled
    for variant in [*tabled, *variants[::10]]:
        copy = rulecore.load("my.rules", files={"my.rules": variant["source"], **variant["beside"]})
        assert copy.describe()["variants"][-1]["title"] == variant["title"]


def test_trials_count_each_rule_and_report_a_fault_at_its_line(page):
    page.open(f'{CHEER}rule never after step when event.size > 6\n  log "No."\n', race=RACE)
    counts = {x["name"]: x for x in page("playtests.trial", first=0, games=5)["counts"]}
    assert counts["step"]["times"] > counts["cheer"]["times"] > counts["never"]["times"] == 0
    assert (counts["cheer"]["file"], counts["cheer"]["line"]) == ("mine.rules", 5)
    page.open('extends race\nchange step\n  says "Step."\n  effect\n    previous()\n')
    counted = page("playtests.trial", first=0, games=1)["counts"]
    assert [each["line"] for each in counted if each["file"] == "mine.rules"] == [2]
    page.open(CHEER.replace('log "A cheer!"', 'fail("Too loud.")'))
    (problem,) = page("playtests.trial", first=0, games=5)["problems"]
    assert (problem["line"], problem["message"]) == (6, "Too loud.")


def test_a_moment_in_a_window_waits_for_the_person(page):
    """The table would pass for someone who holds only a card that is playable at any time."""
    rules = DUEL.replace("players[0].points >= goal", "true").replace("else dud", "else nudge")
    yawn = 'extends duel\nset blocker = 0\nrule yawn after rest\n  log "Yawn."\n'
    page.open(yawn, duel=rules)
    moment = page("playtests.moment", name="yawn")
    assert (moment["seat"], moment["option"]) == (1, "pass")
    kept = kept_game(None, "Ben", seed=moment["seed"], moves=moment["moves"])
    page("table.sit", kept_game=kept, stop_at=[1, "pass"])
    assert page.last("scene")["log"] == []
    page.choose("pass")
    scenes = [data for name, data in page.heard if name == "scene"]
    assert "Yawn." in [line["text"] for scene in scenes for line in scene["log"]]


def test_the_moment_of_a_card_is_the_choice_to_play_it(page):
    rules = DUEL.replace("players[0].points >= goal", "true").replace("else dud", "else nudge")
    page.open("extends duel\nset blocker = 0\n", duel=rules)
    moment = page("playtests.moment", name="nudge")
    assert (moment["seat"], moment["label"]) == (1, "Nudge")


def test_a_sentence_in_the_text_is_told_what_a_rule_looks_like(page):
    page.open('extends pig\nvariant "Mine"\nwhen a player rolls 7 they get 1000 kr\n')
    (problem,) = page("editor.check")["problems"]
    assert problem["message"] == "a rule starts with `rule`, not with `when`"
    assert "the Change tab" in problem["hint"]


def test_batches_merged_in_any_order_give_what_compare_does(page):
    page.open("extends race\nset goal = 10\n", race=RACE)
    plan = {"bot": "random", "players": 2}
    batches = [page("playtests.play", **plan, first=x, games=20, seconds=60) for x in (20, 0)]
    for each in batches:
        merged = page("playtests.merge", **plan, wanted=40, batches=[each["batch"]])
    base = rulecore.load("race.rules", files={"race.rules": RACE})
    short = rulecore.load("race.rules", files={"race.rules": RACE}, settings={"goal": 10})
    assert (
        merged["differences"] == rulecore.compare(base, short, games=40, players=2)["differences"]
    )
    assert any("Decisions" in each["label"] for each in merged["changes"])
    stranger = base64.b64encode(pickle.dumps(print)).decode()
    with pytest.raises(RefusedError, match="not a batch"):
        page("playtests.merge", **plan, wanted=40, batches=[stranger])


def test_a_game_is_made_again_through_windows_that_come_and_go(page):
    page.open("extends duel\nset goal = 9\n", duel=DUEL)
    page("table.sit", kept_game=kept_game("Anna", "Ben"))
    for option in ("score", "pass", "wait", "score", "block"):
        page("table.take_over")
        page.choose(option)
    moves = page.moves
    assert [option for _, option, _ in moves] == ["score", "pass", "wait", "score", "block"]

    def again(text, kept=moves):
        page.open(text)
        return page("table.sit", kept_game=kept_game("Anna", None, moves=kept))

    assert again("extends duel\nset goal = 8\n") == {"made": 4, "left": 0}
    # Ben has no Block now, so his pass is not needed and his answer cannot be made.
    assert again("extends duel\nset blocker = 0\n") == {"made": 3, "left": 1}
    # A game with no window in it is played through those that an edit adds.
    assert again("extends duel\n", [[0, "score", False]] * 2) == {"made": 2, "left": 0}


def test_nobodys_cards_are_on_a_shared_screen_until_they_take_it(page):
    page.open("extends duel\n", duel=DUEL)
    page("table.sit", kept_game=kept_game("Anna", "Ben"))

    def faces():
        zones = page.last("scene")["view"]["zones"]
        return {card["face"] for zone in zones for card in zone["cards"]} - {None}

    assert (page.last("handover"), faces()) == ("Anna", set())
    page("table.take_over")
    assert (page.last("handover"), faces()) == (None, {"dud"})
    page.choose("score")
    assert (page.last("handover"), faces()) == ("Ben", set())
    with pytest.raises(RefusedError, match="Nobody has"):
        page.choose("pass")
    page("table.take_over")
    assert faces() == {"block"}


def test_a_game_with_no_secrets_needs_no_handing_over(page):
    page.open(RACE)
    page("table.sit", kept_game=kept_game("Anna", "Ben"))
    page.choose("walk")
    assert (page.last("handover"), page.last("scene")["view"]["seat"]) == (None, 1)


def test_a_log_line_leads_to_what_wrote_it(page):
    secret = 'rule hush before gain\n  log "Hush." seen by players[1]\n'
    page.open(f"extends duel\n{secret}", duel=DUEL)
    moves = [[0, "score", False], [1, "block", False], [0, "score", False], [0, "wait", False]]
    page("table.sit", kept_game=kept_game("Anna", None, moves=moves))
    lines = [line["text"] for line in page.last("scene")["log"]]
    origins = {text: page("table.origin", index=index) for index, text in enumerate(lines)}
    assert [each["name"] for each in origins["Player 1 scores."]] == ["gain", "main"]
    assert origins["Player 2 plays Block."][0]["name"] == "block"
    written_at = origins["Time passes."][0]["line"]
    assert DUEL.split("\n")[written_at - 1].strip() == 'log "Time passes."'
