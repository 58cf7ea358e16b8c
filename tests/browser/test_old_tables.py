"""The files in tables/, which every later version must open.

Once released, one is never deleted or made again. A new format needs a new file: play a few moves
at `rulecore serve --tables FOLDER`, and copy the table's file here.
"""

import asyncio
import json
import shutil
from pathlib import Path

import pytest

from rulecore.frontends.browser.catalog import Catalog
from rulecore.frontends.browser.record import FORMAT
from rulecore.frontends.browser.registry import TableRegistry
from rulecore.frontends.browser.store import TableStore

FOLDER = Path(__file__).parent / "tables"
# By format: the length of the first seat's log, its last line, and what that seat is asked.
POSITIONS = {
    1: (21, "Player 1 rolls 3.", "Player 1 is about to move 3."),
    2: (
        78,
        "Leikmaður 2 fer án rafmagnsgítarsins: verðið er 30.000 kr. en Leikmaður 2 á 25.000.",
        "Þú átt leik.",
    ),
}


async def first_scene(store, token):
    registry = TableRegistry(Catalog(None, (), {}), store, pytest.fail)
    try:
        table, seat = await registry.find(token)
        return dict(await table.join(seat).receive())["scene"]
    finally:
        registry.close()


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_released_table_opens_where_it_was_left(version, tmp_path):
    path = Path(shutil.copy(FOLDER / f"danger-game.format-{version}.json", tmp_path))
    record, _ = json.JSONDecoder().raw_decode(path.read_text(encoding="utf-8"))
    assert record["format"] == version
    store = TableStore(tmp_path)
    try:
        scene = asyncio.run(first_scene(store, record["sitters"][0]["token"]))
    finally:
        store.close()
    log, decision = scene["log"], scene["view"]["decision"]
    assert (len(log), log[-1]["text"], decision["prompt"]) == POSITIONS[version]
