import io
import json
import runpy
import subprocess
import sys

import pytest
from jsonschema import Draft202012Validator
from support import GAMES, ROOT, bundled, run
from support.api import DUEL

import rulecore
from rulecore.frontends.rpc import methods, protocol

PUBLISHED = json.loads((ROOT / "docs/rpc.schema.json").read_text("utf-8"))


def closed(schema):
    """Allows no key that the schema does not name, so that none goes unpublished."""
    if isinstance(schema, list):
        return [closed(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    extra = {"additionalProperties": False} if "properties" in schema else {}
    return {key: closed(value) for key, value in schema.items()} | extra


VALIDATOR = Draft202012Validator(closed(PUBLISHED))


def validate(data, definition):
    VALIDATOR.evolve(schema={"$ref": f"#/$defs/{definition}"}).validate(data)


def request(method, identity=1, /, **params):
    return {"jsonrpc": "2.0", "id": identity, "method": method, "params": params}


class Client:
    """Checks every message against the published schema."""

    def __init__(self):
        self.methods = methods.Methods()
        self.called = set()

    def send(self, message):
        reply = json.loads(json.dumps(protocol.respond(self.methods, json.dumps(message).encode())))
        if reply:
            VALIDATOR.validate(reply)
        return reply

    def __call__(self, method, /, **params):
        VALIDATOR.validate(request(method, **params))
        reply = self.send(request(method, **params))
        assert "error" not in reply
        validate(reply["result"], f"{method}.result")
        self.called.add(method)
        return reply["result"]

    def error(self, method, /, **params):
        return self.send(request(method, **params))["error"]


@pytest.fixture
def call():
    return Client()


@pytest.fixture
def rules(call, write):
    return call("load", ruleset=str(write(DUEL)), settings={"rounds": 2})["rules"]


@pytest.fixture
def game(call, rules):
    return call("new_game", rules=rules, players=2, seed=1)["game"]


def served(*lines):
    replies = io.BytesIO()
    encoded = [line if isinstance(line, bytes) else json.dumps(line).encode() for line in lines]
    protocol.serve(io.BytesIO(b"\n".join(encoded)), replies)
    parsed = [json.loads(line) for line in replies.getvalue().decode("ascii").splitlines()]
    for reply in parsed:
        VALIDATOR.validate(reply)
    return parsed


def test_the_published_schema_is_valid_and_is_the_one_that_the_command_prints():
    Draft202012Validator.check_schema(PUBLISHED)
    printed = json.loads(run("rpc", "--schema").stdout)
    assert printed == PUBLISHED
    generated = runpy.run_path(str(ROOT / "tools" / "rpc_schema.py"))["SCHEMA"]
    assert generated == PUBLISHED, "run: python tools/rpc_schema.py"


def test_every_method_works_and_is_in_the_manual(call, rules, write):
    assert {each["name"] for each in call("catalog")} == set(GAMES)
    assert call("lint", ruleset=str(write("nonsense", "bad.rules")))[0]["severity"] == "error"
    assert call("describe", rules=rules, players=3)["settings"][0]["value"] == 2
    assert call("version") == rulecore.__version__
    short = {"ruleset": "short.rules", "files": {"short.rules": "extends pig\nset goal = 10"}}
    assert call("lint", **short) == call("run_scenarios", **short) == []
    assert call("run_scenarios", ruleset="pig", only="banks")[0]["failure"] is None
    assert sum(call("simulate", rules=rules, games=3, seed="7", bots=["random"])["wins"]) >= 3
    sides = {
        "base": call("load", ruleset="pig")["rules"],
        "variant": call("load", **short)["rules"],
    }
    assert "fell" in call("compare", **sides, games=20)["summary"]
    start = call("new_game", rules=rules, players=2, chance="manual", windows="everyone")
    game, bot = start["game"], call("bot", name="random", seed="5")["bot"]
    assert start["pending"][0]["weights"] == [3, 2, 2, 1, 2]
    assert call("view", game=game, seat="chance")["decision"]["kind"] == "chance"
    call("choose", game=game, seat="chance", option=call("pick", bot=bot, game=game, seat="chance"))
    assert call("undo", game=game) == call("status", game=game) == start
    assert call("play_out", game=game, seed=1, limit=4)["pending"][0]["options"] == ["small"]
    assert [seat for seat, _ in call("history", game=game)] == ["chance"] * 4
    assert call("seed", game=game).isdigit()
    assert call("can_undo", game=game, seat=0) is False
    assert call.error("choose", game=game, seat=0, option="small", decision="0.9")["code"] == 3
    twin = call("resample", game=game, seat=0, seed=1)["game"]
    assert call("view", game=twin, seat=0) == call("view", game=game, seat=0)
    restored = call("restore", text=call("save", game=game))["game"]
    assert call("log", game=restored, seat=1) == call("log", game=game, seat=1)
    assert call("describe", rules=restored)["title"] == "Duel"
    assert call("play_out", game=call("clone", game=game)["game"], seed=1)["outcome"]["winners"]
    assert call("status", game=game)["outcome"] is None
    assert call("score", game=game, seat=0) == 0
    assert call("release", handle=game) is None
    assert "has been released" in call.error("status", game=game)["message"]
    assert call.called == set(protocol.PARAMETERS)
    manual = (ROOT / "docs/rpc.md").read_text("utf-8")
    assert [method for method in call.called if f"| `{method}` |" not in manual] == []


@pytest.mark.parametrize("name", GAMES)
def test_a_bundled_game_reads_as_it_does_in_python(name, call):
    rules = call("load", ruleset=name)["rules"]
    players = call("describe", rules=rules)["players"][0]
    game = call("new_game", rules=rules, players=players, seed=str(2**64 - 1))["game"]
    direct = bundled(name).new_game(players, seed=2**64 - 1)
    for limit in (1, 20, 100_000):
        call("play_out", game=game, seed=1, limit=limit)
        direct.play_out(1, limit=limit)
        seat = direct.pending[0].seat if direct.pending else None
        assert call("view", game=game, seat=seat) == direct.view(seat)
    since = max(len(direct.log(0)) - 30, 0)
    assert call("log", game=game, seat=0, since=since) == direct.log(0, since=since)


def test_several_games_go_on_at_once(call, rules):
    statuses = [call("new_game", rules=rules, players=3, seed=seed) for seed in (1, 2, 1)]
    while any(status["pending"] for status in statuses):
        for place, status in enumerate(statuses):
            for decision in status["pending"][:1]:
                game, option = status["game"], decision["options"][0]
                call.send(request("choose", game=game, seat=decision["seat"], option=option))
                statuses[place] = call.send(request("status", game=game))["result"]
                if decision["prompt"] == "Pick two." and place == 0:
                    call("view", game=game, seat=decision["seat"])
    first, other, same = (call("log", game=status["game"], seat=0) for status in statuses)
    assert first == same != other


def test_each_of_the_apis_errors_has_its_code_and_data(call, game, write):
    faulty = write('game "Bad"\n  players 2\nprocedure main\n  fail("No.")', "bad.rules")
    rules = call("load", ruleset=str(faulty))["rules"]
    errors = [
        call.error("load", ruleset="nothing"),
        call.error("new_game", rules=rules, players=2),
        call.error("choose", game=game, seat=1, option="small"),
        call.error("restore", text="format = 2"),
        call.error("undo", game=game),
    ]
    assert [(each["code"], each["data"]["type"]) for each in errors] == [
        (1, "RulesetError"),
        (2, "RuleError"),
        (3, "IllegalChoice"),
        (4, "SaveError"),
        (-32602, "UsageError"),
    ]
    assert errors[0]["data"]["diagnostics"][0]["code"] == "unknown-ruleset"
    assert (errors[1]["data"]["message"], errors[1]["data"]["line"]) == ("No.", 4)


def test_no_value_of_any_parameter_is_an_internal_error(call, rules, game):
    bot = call("bot", name="random")["bot"]
    good = {"ruleset": "tic-tac-toe", "rules": rules, "game": game, "bot": bot, "name": "random"}
    good |= {"players": 2, "seat": 0, "seed": 1, "option": "?", "text": "?", "handle": "?"}
    good |= {"base": rules, "variant": rules, "games": 1}
    for method, parameters in protocol.PARAMETERS.items():
        needed = {name: good[name] for name in parameters if parameters[name] or name == "games"}
        for name in parameters:
            for value in (True, 1.5, "\0\ud800", [[]], {"a": {}}):
                reply = call.send(request(method, **needed | {name: value}))
                # `lint` gives a missing ruleset or an unknown setting as its result.
                is_sound = (name, type(value)) in (
                    ("rotate", bool),
                    ("only", str),
                    ("time_limit", float),
                )
                assert "error" in reply or method == "lint" or is_sound
                assert reply.get("error", {}).get("code") != protocol.INTERNAL_ERROR
    assert call("status", game=game)["pending"][0]["id"] == "0.0"


@pytest.mark.parametrize("seed", [2**53, -(2**53), 1e300, "1e3", "", "1" * 21])
def test_a_seed_that_javascript_may_have_rounded_is_refused(seed, call, rules):
    error = call.error("new_game", rules=rules, players=2, seed=seed)
    assert "or a string of up to 20 digits" in error["message"]


def test_whole_numbers_may_have_a_point_and_null_leaves_a_parameter_out(call, rules, game):
    same = call("new_game", rules=rules, players=2.0, seed=1.0, chance=None)["game"]
    assert call("save", game=same) == call("save", game=game)


def test_a_batch_is_answered_in_order_without_its_notifications(call, game):
    choice = request("choose", game=game, seat=0, option="small")
    notifications = [
        {key: each[key] for key in each if key != "id"} for each in (choice, request("?"))
    ]
    replies = call.send([request("status", "a", game=game), *notifications, 7, request("?", None)])
    assert [(each["id"], each.get("error", {}).get("code")) for each in replies] == [
        ("a", None),
        (None, -32600),
        (None, -32601),
    ]
    assert call("status", game=game) != replies[0]["result"]
    assert call.send(notifications) is None


BAD_LINES = {
    "cut short": (b'{"jsonrpc": "2.0", "id": 1', -32700, "column 27"),
    "not UTF-8": (b'{"a": "\xff"}', -32700, "byte 8 is not UTF-8"),
    "binary": (b"\0\1\2", -32700, "not JSON"),
    "nested": (b"[" * 200_000, -32700, "nested too deeply"),
    "vast number": (b"9" * 10_000, -32700, "too large"),
    "infinite id": (b'{"id": 1e999}', -32700, "too large"),
    "not a number": (b'{"id": NaN}', -32700, "not one that JSON has"),
    "oversized": (b" " * protocol.LINE_BYTES + b"x" * 200_000, -32600, "16,777,216 bytes"),
    "no object": (b"null", -32600, "a JSON object"),
    "empty batch": ([], -32600, "1 to 1,000"),
    "long batch": ([0] * 1_001, -32600, "1 to 1,000"),
    "no version": ({"id": 1, "method": "catalog"}, -32600, '"2.0"'),
    "no method": ({"jsonrpc": "2.0", "method": 1}, -32600, "`method`"),
    "bad id": (request("catalog", True), -32600, "`id`"),
    "bad params": (request("catalog") | {"params": 1}, -32600, "`params`"),
    "unknown method": (request("chose"), -32601, "did you mean `choose`?"),
    "private method": (request("_keep", sort="", thing=1), -32601, "no method"),
    "by position": (request("save") | {"params": ["game-1"]}, -32602, "by name"),
    "missing parameter": (request("view", game="game-1"), -32602, "needs `seat`"),
    "unknown parameter": (request("save", game="game-1", self=1), -32602, "not 'self'"),
    "wrong handle": (request("save", game="rules-1"), -32602, "not a `game` handle"),
}


@pytest.mark.parametrize("name", BAD_LINES)
def test_a_bad_line_gets_one_error_and_the_games_go_on(name):
    line, code, words = BAD_LINES[name]
    _, _, refusal, after = served(
        request("load", ruleset="pig"),
        request("new_game", rules="rules-1", players=2),
        line,
        request("play_out", game="game-1", seed=1),
    )
    assert (refusal["error"]["code"], words in refusal["error"]["message"]) == (code, True)
    assert after["result"]["outcome"]["winners"]


@pytest.mark.parametrize("ending", [b"", b"\r"])
def test_a_line_may_be_just_as_long_as_the_limit(ending, monkeypatch):
    line = json.dumps(request("bot", name="random")).encode()
    monkeypatch.setattr(protocol, "LINE_BYTES", len(line))
    replies = served(line + ending, line + b" " + ending, line + b"\rx", b"", b" \r", line)
    assert ["result" in reply for reply in replies] == [True, False, False, True]


def test_the_manuals_conversation_is_real():
    lines = (ROOT / "docs/rpc.md").read_text("utf-8").splitlines()
    sent, received = ([json.loads(x[2:]) for x in lines if x.startswith(arrow)] for arrow in "→←")
    assert served(*sent) == received != []


def test_a_bug_is_an_internal_error_and_not_the_end(call, game, monkeypatch, capsys):
    monkeypatch.setattr("rulecore.Game.undo", lambda game: 1 / 0)
    assert call.error("undo", game=game)["code"] == -32603
    assert "ZeroDivisionError" in capsys.readouterr().err
    assert call("status", game=game)["pending"]


def test_handles_are_limited_and_never_used_twice(call, game, monkeypatch):
    monkeypatch.setattr(methods, "MOST_HANDLES", 2)
    assert "`release` some" in call.error("clone", game=game)["message"]
    call("release", handle="rules-1")
    assert call("clone", game=game)["game"] == "game-2"


def test_the_process_takes_a_byte_order_mark_and_ends_with_its_input():
    lines = b"\xef\xbb\xbf" + json.dumps(request("load", "þ", ruleset="pig")).encode() + b"\r\n\xff"
    done = subprocess.run(
        [sys.executable, "-m", "rulecore", "rpc"], input=lines, capture_output=True
    )
    loaded, refused = map(json.loads, done.stdout.splitlines())
    assert loaded == {"jsonrpc": "2.0", "id": "þ", "result": {"rules": "rules-1"}}
    assert (refused["error"]["code"], done.returncode, done.stderr) == (-32700, 0, b"")
