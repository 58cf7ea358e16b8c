"""The table without its server: who is waited for, and what each page is told."""

import asyncio
import contextlib
import functools
import json
import random
import time

import pytest
from support import GAMES, bundled
from support.browser import DUEL, PAIRS

import rulecore
from rulecore.frontends.browser import presence
from rulecore.frontends.browser.record import Occupant, StoredTable
from rulecore.frontends.browser.store import TableStore
from rulecore.frontends.browser.table import StaleError, Table
from rulecore.frontends.browser.threaded_host import ThreadedHost

PERSON, BOT = Occupant("Person", token="t"), Occupant("Bot", bot="random")
LONG, SHORT = 600, 0.05


class Page:
    def __init__(self, table, seat):
        self.table, self.seat, self.scenes = table, seat, []
        self.stream = table.join(seat)
        self._reading = asyncio.create_task(self._read())

    async def _read(self):
        while messages := await self.stream.receive():
            self.scenes += [data for event, data in messages if event == "scene"]

    @property
    def log(self):
        return [entry["text"] for scene in self.scenes for entry in scene["log"]]

    async def until(self, test):
        async with asyncio.timeout(20):
            while not (self.scenes and test(self.scenes[-1])):
                await asyncio.sleep(0.002)
        return self.scenes[-1]

    async def offered(self, option):
        def offers(scene):
            return scene["ticket"] and option in options(scene)

        return await self.until(offers)

    async def choose(self, option):
        ticket = (await self.offered(option))["ticket"]
        await self.table.choose(self.seat, ticket, option)
        await self.until(lambda scene: scene["ticket"] != ticket)
        return ticket


def options(scene):
    return [option["id"] for option in scene["view"]["decision"]["options"]]


def played(test):
    """Runs an async test."""
    return functools.wraps(test)(lambda **arguments: asyncio.run(test(**arguments)))


@pytest.fixture
def room(tmp_path, write):
    class Room:
        store = TableStore(tmp_path / "tables")

        def __init__(self):
            self.console = []

        def open(self, *sitters, text=DUEL, ruleset=None, pause=LONG, beat=0, **settings):
            rules = rulecore.load(ruleset or write(text), settings=settings)
            game = rules.new_game(len(sitters), windows="everyone", seed=1)
            record = StoredTable("one", sitters, "w", beat, pause, game.save())
            self.store.write(record)
            return self._seat(record, game)

        def reopen(self, page):
            page.table.close()
            record, choices = self.store.read("one", repair=True)
            game = rulecore.restore(record.save)
            for choice in choices:
                game.choose(*choice)
            return self._seat(record, game)

        def _seat(self, record, game):
            table = Table(record, game, ThreadedHost(self.store, self.console.append))
            return [Page(table, seat) for seat, each in enumerate(record.sitters) if each.token]

    yield Room()
    Room.store.close()


@pytest.mark.parametrize("third", [PERSON, BOT], ids=["people", "with a bot"])
@played
async def test_what_a_seat_is_told_does_not_depend_on_who_holds_the_answer(room, third):
    told = []
    for blocker in (1, 5):
        scorer, *_ = room.open(PERSON, PERSON, third, pause=0.15, blocker=blocker)
        await scorer.offered("score")
        began = time.monotonic()
        await scorer.choose("score")
        await scorer.offered("score")
        assert time.monotonic() - began >= 0.15
        assert scorer.log == ["Player 1 scores."]
        told.append(scorer.scenes)
        scorer.table.close()
    assert told[0] == told[1]


@played
async def test_everyone_in_a_window_is_asked_at_once_and_no_answer_is_announced(room):
    scorer, empty_handed, holder = room.open(PERSON, PERSON, PERSON, blocker=2)
    await scorer.choose("score")
    assert options(await holder.offered("pass")) == ["block", "pass"]
    assert options(await empty_handed.offered("pass")) == ["pass"]
    assert holder.scenes[-1]["clock"] == empty_handed.scenes[-1]["clock"]
    told = len(scorer.scenes), len(empty_handed.scenes)
    holder.table.hold(2, holder.scenes[-1]["ticket"])
    await holder.choose("block")
    await asyncio.sleep(SHORT)
    assert (len(scorer.scenes), len(empty_handed.scenes)) == told
    await empty_handed.choose("pass")
    await scorer.until(lambda scene: len(scene["view"]["stack"]) == 2)


@played
async def test_an_answer_that_was_overtaken_is_not_played_in_the_next_window(room):
    scorer, first, second = room.open(PERSON, PERSON, PERSON, blocker=9)
    await scorer.choose("score")
    overtaken = await second.choose("block")
    await first.choose("block")
    scene = await second.offered("block")
    assert [entry["fields"]["player"] for entry in scene["view"]["stack"]] == [0, 1]
    with pytest.raises(StaleError):
        await second.table.choose(2, overtaken, "block")


@played
async def test_a_window_that_nothing_answers_needs_no_click_and_no_pause(room):
    scorer, other = room.open(PERSON, PERSON)
    await scorer.choose("wait")
    await scorer.offered("wait")
    assert scorer.log == ["Time passes."]
    assert not any(scene["ticket"] or scene["clock"] for scene in other.scenes)


@pytest.mark.parametrize("reason", ["hold", "away", "every window"])
@played
async def test_the_clock_waits_for_a_seat_even_if_it_has_no_answer(room, reason):
    scorer, other = room.open(PERSON, PERSON, pause=SHORT, blocker=5)
    table = other.table
    if reason == "away":
        table.leave(other.stream)
    elif reason == "every window":
        await table.prefer(1, every_window=True, beat=0)
    await table.choose(0, (await scorer.offered("score"))["ticket"], "score")
    if reason == "hold":
        table.hold(1, (await other.offered("pass"))["ticket"])
    await asyncio.sleep(4 * SHORT)
    assert scorer.log == []
    if reason == "away":
        Page(table, 1)
    else:
        await other.choose("pass")
    await scorer.offered("score")
    assert scorer.log == ["Player 1 scores."]


@pytest.mark.parametrize(
    ("card", "clause", "every_window", "stops"),
    [
        ("block", "", False, True),
        ("nudge", "", False, False),
        ("nudge", "", True, True),
        ("nudge", "stop", False, True),
        ("dud", "stop", True, False),
    ],
)
@played
async def test_one_person_among_bots_is_stopped_as_in_the_terminal(
    room, card, clause, every_window, stops
):
    text = DUEL.replace("then block", f"then {card}").replace(
        'score."\n  window others(player)', f'score."\n  window clockwise(player)\n  {clause}'
    )
    sitter = Occupant("Person", token="t", every_window=every_window)
    (page,) = room.open(sitter, BOT, text=text.replace(" when event.player != me", ""), blocker=0)
    await page.choose("score")
    scene = await page.until(lambda scene: scene["ticket"])
    assert options(scene) == ([card, "pass"] if stops else ["score", "wait", "crash"])
    assert scene["clock"] is None


@played
async def test_a_second_click_or_another_seats_ticket_plays_nothing(room):
    scorer, other = room.open(PERSON, PERSON)
    table, ticket = scorer.table, (await scorer.offered("wait"))["ticket"]
    for seat, option in ((1, "wait"), (0, "block")):
        with pytest.raises(StaleError):
            await table.choose(seat, ticket, option)
    clicks = [table.choose(0, ticket, "wait") for _ in range(2)]
    first, second = await asyncio.gather(*clicks, return_exceptions=True)
    assert first is None and isinstance(second, StaleError)
    await scorer.until(lambda scene: scene["ticket"] not in (None, ticket))
    assert other.log == ["Time passes."]


@played
async def test_an_answer_given_in_an_open_window_survives_a_restart(room):
    scorer, _, holder = room.open(PERSON, PERSON, PERSON, blocker=2)
    await scorer.choose("score")
    await holder.choose("block")
    scorer, other, holder = room.reopen(scorer)
    assert (await holder.until(bool))["answer"] == "block"
    await other.choose("pass")
    await scorer.until(lambda scene: len(scene["view"]["stack"]) == 2)
    assert scorer.log == ["Player 3 plays Block."]


SEALED = """
game "Sealed"
  players 3
state bid per player = 0
procedure main
  for player in players together
    ask player for amount from 1 to 50 "How much?"
    player.bid = amount otherwise 0
  end_game(nobody, p.bid for p in players, "Done.")
"""


@played
async def test_a_sealed_choice_is_not_announced_until_all_have_made_theirs(room):
    early, late = room.open(PERSON, PERSON, BOT, text=SEALED)
    await late.offered("7")
    told = len(late.scenes)
    await early.choose("41")
    await asyncio.sleep(SHORT)
    assert len(late.scenes) == told
    await late.choose("7")
    scene = await early.until(lambda scene: scene["view"]["outcome"])
    assert scene["view"]["outcome"]["scores"][:2] == [41, 7]


@played
async def test_a_fault_goes_to_the_console_alone_and_another_option_can_be_chosen(room):
    scorer, _ = room.open(PERSON, PERSON)
    await scorer.table.choose(0, (await scorer.offered("crash"))["ticket"], "crash")
    await scorer.until(lambda scene: scene["trouble"])
    assert "the secret is Block" in room.console[0]
    assert "Block" not in json.dumps(scorer.scenes)
    await scorer.choose("wait")
    assert not (await scorer.offered("wait"))["trouble"]


@played
async def test_a_move_that_cannot_be_saved_is_not_made(room):
    scorer, _ = room.open(PERSON, PERSON)
    ticket = (await scorer.offered("wait"))["ticket"]
    path = room.store.path("one")
    moved = path.rename(path.with_suffix(".moved"))
    with pytest.raises(rulecore.SaveError):
        await scorer.table.choose(0, ticket, "wait")
    moved.rename(path)
    assert await scorer.choose("wait") == ticket
    await scorer.offered("wait")
    assert scorer.log == ["Time passes."]


@played
async def test_a_slow_bot_holds_up_nothing_but_its_own_move(room, monkeypatch):
    loop, noticed = asyncio.get_running_loop(), asyncio.Event()

    class Ponderer:
        def pick(self, game, decision):
            # This would never return if the bot were thinking on the event loop.
            asyncio.run_coroutine_threadsafe(noticed.wait(), loop).result(timeout=20)
            return "block"

    monkeypatch.setattr(rulecore, "bot", lambda name: Ponderer())
    (page,) = room.open(PERSON, BOT)
    await page.choose("score")
    await page.until(lambda scene: scene["view"]["stack"])
    noticed.set()
    await page.offered("score")
    assert page.log[0] == "Player 2 plays Block."


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:40],
        lambda text: "[]",
        lambda text: text.replace('"format": 2', '"format": 3'),
        lambda text: text + '\n{"choi\n{}',
        lambda text: text + '\n{"choices": [7]}',
    ],
    ids=["cut", "list", "newer", "a broken line in the middle", "a bad choice"],
)
def test_a_damaged_file_is_refused_and_left_alone(room, damage):
    room.store.write(StoredTable("one", (PERSON, BOT), "w", 0, 0, ""))
    path = room.store.path("one")
    path.write_text(text := damage(path.read_text()))
    with pytest.raises(rulecore.SaveError, match=r"one\.json"):
        room.store.read("one", repair=True)
    assert path.read_text() == text


@played
async def test_a_line_that_a_crash_cut_short_costs_no_earlier_move(room):
    scorer, _ = room.open(PERSON, PERSON)
    for _ in range(2):
        await scorer.choose("wait")
        await scorer.offered("wait")
        with room.store.path("one").open("a") as file:
            file.write('\n{"answers": {"0.')
        scorer, _ = room.reopen(scorer)
    await scorer.offered("wait")
    assert scorer.log == ["Time passes."] * 2


@played
async def test_a_move_writes_and_words_only_what_is_new(room, monkeypatch):
    scorer, _ = room.open(PERSON, PERSON)
    for _ in range(30):
        await scorer.choose("wait")
    await scorer.offered("wait")
    worded, log = [], rulecore.Game.log
    monkeypatch.setattr(rulecore.Game, "save", None)
    monkeypatch.setattr(
        rulecore.Game,
        "log",
        lambda *given, **named: worded.append(log(*given, **named)) or worded[-1],
    )
    before = room.store.path("one").read_bytes()
    await scorer.choose("wait")
    await scorer.offered("wait")
    after = room.store.path("one").read_bytes()
    assert after.startswith(before) and len(after) - len(before) < 300
    assert max(map(len, worded)) == 1


@played
async def test_picks_are_taken_back_unseen_and_survive_a_restart(room):
    first, second = room.open(PERSON, PERSON, BOT, text=PAIRS)
    await second.offered("ace")
    told = len(second.scenes)
    for card in ("ace", "two"):
        ticket = await first.choose(card)
    await first.table.take_back(0, ticket)
    with pytest.raises(StaleError):
        await first.table.take_back(1, ticket)
    await asyncio.sleep(SHORT)
    assert len(second.scenes) == told
    first, second = room.reopen(first)
    assert [pick["id"] for pick in (await first.offered("three"))["picks"]] == ["ace"]
    ticket = await first.choose("three")
    for card in ("ace", "two"):
        await second.choose(card)
    await first.until(lambda scene: scene["reveal"])
    assert first.log[0] == "Player 1 shows Ace and Three."
    with pytest.raises(StaleError):
        await first.table.take_back(0, ticket)


@played
async def test_a_pick_that_shows_a_secret_cannot_be_taken_back(room):
    spy = """
card spy "Spy" in trick
  answers gain
  target face from [block, dud] where any(c in players[2].hand where c.face == face) "Which?"
"""
    text = DUEL.replace("then block", "then spy") + spy
    scorer, holder, other = room.open(
        PERSON, PERSON, PERSON, text=text.replace("[block, dud]", "[block, dud, nudge]")
    )
    await scorer.choose("score")
    await holder.choose("spy")
    await other.choose("pass")
    assert (await holder.offered("dud"))["picks"] == []


@played
async def test_a_bot_stands_in_only_after_a_wait_and_only_until_the_owner_returns(
    room, monkeypatch
):
    monkeypatch.setattr(presence, "PATIENCE_SECONDS", SHORT)
    scorer, other = room.open(PERSON, PERSON)
    table = scorer.table
    table.leave(other.stream)
    with pytest.raises(StaleError):
        table.stand_in(1)
    await scorer.choose("score")
    await scorer.until(lambda scene: scene["seats"][1]["is_overdue"])
    assert "Block" not in json.dumps(scorer.scenes)
    table.stand_in(1)
    await scorer.offered("score")
    other = Page(table, 1)
    assert not (await other.until(bool))["seats"][1]["has_stand_in"]
    await scorer.choose("score")
    await scorer.until(lambda scene: scene["view"]["stack"] or scene["view"]["decision"])
    assert other.log == scorer.log != []


@played
async def test_a_rematch_waits_for_all_who_are_here_and_survives_a_restart(room):
    scorer, other = room.open(PERSON, PERSON, goal=1, blocker=5)
    table = scorer.table
    with pytest.raises(StaleError):
        table.ask_for_rematch(0)
    old = await scorer.choose("score")
    await other.choose("pass")
    await scorer.until(lambda scene: scene["view"]["outcome"])
    table.ask_for_rematch(0)
    await asyncio.sleep(SHORT)
    assert scorer.scenes[-1]["view"]["outcome"]
    table.ask_for_rematch(1)
    assert await scorer.choose("wait") != old
    await scorer.offered("wait")
    scorer, _ = room.reopen(scorer)
    assert (await scorer.offered("wait"))["rematches"] == 1
    assert scorer.log == ["Time passes."]


@pytest.mark.parametrize("game", GAMES)
@played
async def test_people_who_fidget_and_wander_off_never_stall_a_game(room, monkeypatch, game):
    monkeypatch.setattr(presence, "PATIENCE_SECONDS", 0)
    players = min(bundled(game).describe()["players"], key=lambda count: abs(count - 4))
    sitters = [PERSON, PERSON, BOT, *[PERSON] * players][:players]
    pages = room.open(*sitters, ruleset=game)
    chance, moves, idle = random.Random(1), 0, 0
    while moves < 25 and not any(scene["view"]["outcome"] for scene in pages[0].scenes[-1:]):
        await asyncio.sleep(0.002)
        idle += 1
        assert idle < 3000, "the table has stalled"
        place = chance.randrange(len(pages))
        page, whim = pages[place], chance.random()
        if page.stream.is_closed and whim < 0.1:
            pages[place] = Page(page.table, page.seat)
        if page.stream.is_closed or not page.scenes:
            continue
        scene = page.scenes[-1]
        with contextlib.suppress(StaleError):
            if whim < 0.03 and place:
                page.table.leave(page.stream)
                await asyncio.sleep(0.002)
                page.table.stand_in(page.seat)
            elif whim < 0.1 and scene["picks"]:
                await page.table.take_back(page.seat, scene["picks"][-1]["ticket"])
            elif scene["ticket"]:
                await page.table.choose(page.seat, scene["ticket"], chance.choice(options(scene)))
                moves, idle = moves + 1, 0
    async with pages[0].table._writing:
        await asyncio.sleep(SHORT)
        log = pages[0].log
        again, *_ = room.reopen(pages[0])
    await again.until(bool)
    assert log and again.log[: len(log)] == log
    assert room.console == []
