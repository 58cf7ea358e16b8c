import io
import re

import pytest
from support import GAMES, ROOT, bundled

import rulecore

GUIDE = (ROOT / "docs/embedding.md").read_text("utf-8")
FRONTEND = re.search(r"```python\n(.*?)```", GUIDE, re.DOTALL)[1]


def run_frontend(name, typed, monkeypatch):
    """With a seed, and quick bots."""
    new_game, bot = rulecore.Rules.new_game, rulecore.bot
    rules = bundled(name)
    monkeypatch.setattr(rulecore, "load", {name: rules}.get)
    monkeypatch.setattr(rulecore.Rules, "new_game", lambda *given: new_game(*given, seed=1))
    monkeypatch.setattr(rulecore, "bot", lambda _: bot("random", seed=1))
    monkeypatch.setattr("sys.argv", ["frontend.py", name])
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    names = {}
    exec(FRONTEND, names)
    return names["game"]


def test_the_frontend_is_thirty_lines():
    assert len(FRONTEND.splitlines()) <= 30


@pytest.mark.parametrize("name", GAMES)
def test_the_frontend_plays_every_bundled_game_to_its_end(name, monkeypatch, capsys):
    game, printed = run_frontend(name, "", monkeypatch), capsys.readouterr().out
    assert printed.endswith(f"{game.outcome.reason} Scores: {game.outcome.scores}\n")
    assert all(entry["text"] in printed for entry in game.log(0))


def test_the_frontend_takes_what_is_typed_and_explains_a_slip(monkeypatch, capsys):
    run_frontend("kuhn-poker", "bett\nbet\n", monkeypatch)
    assert re.search(r"did you mean 'bet'.*Player 1 bets\.", capsys.readouterr().out, re.DOTALL)


def test_the_guide_mentions_every_public_name():
    classes = (rulecore.Rules, rulecore.Game, rulecore.Decision, rulecore.Outcome)
    names = {*rulecore.__all__, *(name for each in classes for name in dir(each) if name[0] != "_")}
    assert [name for name in names if not re.search(rf"`{name}\b", GUIDE)] == []
