"""The saves in tests/api/saves/, which every later version must open, and what each restores to.

`python -m support.old_saves`, run in tests/, writes those of the present format and semantics
that are missing. Once released, a save is never deleted or made again: if its test fails, mend the
engine.
"""

import itertools
import json
from pathlib import Path

from rulecore.api.save_format import FORMAT
from rulecore.semantics import LATEST
from support import bundled, play_randomly
from support.api import cards_in, first_options

FOLDER = Path(__file__).parent.parent / "api" / "saves"


def position(game):
    """Chosen parts of the views, so that views may gain keys."""
    view = game.view(None)
    zones = [zone["id"] for zone in view["zones"] if zone["cards"]]
    return {
        "pending": {each.id: " ".join(each.options) for each in game.pending},
        "stack": [each["text"] for each in view["stack"]],
        "state": {name: json.dumps(value) for name, value in view["state"].items()},
        "cards": {
            f"{zone} to seat {seat}": " ".join(face or "?" for face in cards_in(game, seat, zone))
            for zone in zones
            for seat in range(game.players)
        },
        "log": [entry["text"] for entry in game.log(0)[-10:]],
    }


def course(game):
    """Where the game stands, and where the same luck takes it."""
    return {"saved": position(game), "later": position(first_options(game.clone(), 60))}


def is_in_a_counter_chain(game):
    plays = [each for each in game.view(None)["stack"] if "card" in each["fields"]]
    return len(plays) >= 3 and len(game.log(None)) > 100


def is_half_way_through_a_sealed_choice(game):
    """One seat has committed, and another has picked one card of its two."""
    return 1 < len(game.pending) < game.players and any(
        game.view(each.seat)["decision"]["chosen"] for each in game.pending
    )


def is_answering_beside_marked_cards(game):
    view = game.view(None)
    is_marked = any(card.get("marks") for zone in view["zones"] for card in zone["cards"])
    return is_marked and game.pending[0].kind == "reaction"


def is_half_way_through_a_later_secret_choice(game):
    is_secret = not game.view(None)["waiting_for"]
    return is_secret and 1 < len(game.pending) < 4 and len(game.history) > 15


def is_well_under_way(game):
    return len(game.history) > 12


MOMENTS = {
    "danger-game": is_in_a_counter_chain,
    "dangerous": is_half_way_through_a_sealed_choice,
    "night-mail": is_well_under_way,
    "tidewrack": is_answering_beside_marked_cards,
    "werewolf": is_half_way_through_a_later_secret_choice,
}
PLAYERS = {"tidewrack": 2, "werewolf": 7}

if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name, is_wanted in MOMENTS.items():
        path = FOLDER / f"{name}.format-{FORMAT}.semantics-{LATEST.number}.toml"
        if not path.exists():
            rules, players = bundled(name), PLAYERS.get(name, 4)
            games = (play_randomly(rules.new_game(players, seed=n), n) for n in range(1, 100))
            game = next(filter(is_wanted, itertools.chain.from_iterable(games)))
            path.write_bytes(game.save().encode())
            expected = json.dumps(course(game), indent=2, ensure_ascii=False)
            path.with_suffix(".json").write_bytes(f"{expected}\n".encode())
