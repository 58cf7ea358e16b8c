"""Each limit holds on both sides: at it a ruleset loads and plays, and one past it is refused."""

import re

import pytest
from support import ROOT, run

import rulecore
from rulecore import limits
from rulecore.api.loading import build

TITLE = 'game "T"\n  players 2\n'
END = '  end_game(nobody, 0 for p in players, "Over.")\n'
GAME = f"{TITLE}procedure main\n{END}"
TABLED = f'{GAME}type t\n  n: number = 0\ntable t from "t.toml"\n'


def many(form, count):
    return "".join(form.format(n=n, next=n + 1) for n in range(count))


def padded(text, size):
    return text + "#" * (size - len(text))


def nested_blocks(depth):
    lines = "".join(f"{' ' * level}if true\n" for level in range(1, depth))
    return f'{GAME}procedure p\n{lines}{" " * depth}log "x"'


def included(count, form):
    return {f"f{n}.rules": form.format(next=n + 1) for n in range(count)}


# The limit, and a ruleset that has that many of the thing.
LOADING = {
    "file bytes": (limits.FILE_BYTES, lambda n: padded(GAME, n)),
    # The entry file and std/core.rules are two of them.
    "files": (
        limits.FILES - 2,
        lambda n: {"game.rules": GAME + many('include "f{n}.rules"\n', n), **included(n, "")},
    ),
    "file depth": (
        limits.FILE_DEPTH - 2,
        lambda n: {
            "game.rules": GAME + 'include "f0.rules"',
            **included(n, 'include "f{next}.rules"'),
            f"f{n}.rules": "",
        },
    ),
    "name": (limits.NAME_LENGTH, lambda n: f"{GAME}state {'a' * n} = 0"),
    "name in a table": (
        limits.NAME_LENGTH,
        lambda n: {"game.rules": TABLED, "t.toml": f"[{'a' * n}]"},
    ),
    "blocks": (limits.BLOCK_DEPTH, nested_blocks),
    # The declaration and the innermost number are levels too.
    "chain": (limits.TREE_DEPTH - 2, lambda n: f"{GAME}state s = 1{' + 1' * n}"),
    "inference": (
        limits.INFERENCE_DEPTH - 1,
        lambda n: GAME + many("function f{n} = f{next}\n", n) + f"function f{n} = 1",
    ),
    "parameters": (limits.PARTS, lambda n: f"{GAME}event e({many('p{n} = 0, ', n)})"),
    "targets": (
        limits.PARTS,
        lambda n: f"{GAME}deck d\ncard c in d\n" + many("  target t{n} from players\n", n),
    ),
    "options": (
        limits.PARTS,
        lambda n: f'{GAME}procedure p(player)\n  ask player "?"\n' + many("    option o{n}\n", n),
    ),
    "nested lists": (
        limits.PARTS - 1,
        lambda n: f"{GAME}procedure p\n  let v0 = 1\n" + many("  let v{next} = [v{n}]\n", n),
    ),
    "events": (limits.EVENTS, lambda n: GAME + many("event e{n}\n", n)),
    "players": (limits.PLAYERS, lambda n: GAME.replace("players 2", f"players {n}")),
    "copies": (limits.COPIES, lambda n: f"{GAME}deck d\ncard c in d x{n}"),
    "cards": (
        limits.CARDS,
        lambda n: (
            f"{GAME}deck d\n"
            + many("card c{n} in d x1000\n", 9)
            + f"card a in d x999\ncard b in d x{n - 9_999}"
        ),
    ),
    "number": (limits.NUMBER, lambda n: f"{GAME}state s = -{n}"),
    "number in a table": (limits.NUMBER, lambda n: {"game.rules": TABLED, "t.toml": f"a.n = {n}"}),
    "list": (limits.LIST_LENGTH, lambda n: f"{GAME}state s = [{'0, ' * n}]"),
    "text": (limits.TEXT_LENGTH, lambda n: f'{GAME}state s = "{"a" * n}"'),
    "text in a table": (
        limits.TEXT_LENGTH,
        lambda n: {"game.rules": TABLED, "t.toml": f'a.name = "{"a" * n}"'},
    ),
}
PLAYING = {
    "number": (limits.NUMBER, lambda n: f"  let x = {n - 1}\n  x += 1\n", "a number went beyond"),
    "list": (limits.LIST_LENGTH, lambda n: f"  let x = (1 to {n - 1}) + 0\n", "a list grew"),
    "die": (limits.LIST_LENGTH, lambda n: f"  die({n})\n", "a die has"),
    "text": (
        limits.TEXT_LENGTH,
        lambda n: f'  let x = "{"a" * (n - 2)}"\n  x = "{{x}}ab"\n',
        "a text grew",
    ),
    "events": (limits.STACK_DEPTH, lambda n: f"  dive({n})\n", "nested more than"),
    "calls": (limits.STACK_DEPTH, lambda n: f"  let x = depth({n})\n", "nested more than"),
}
RECURSIVE = """
event dive(n: number)
  effect
    if n > 1
      dive(n - 1)
function depth(n: number) gives number = if n > 1 then depth(n - 1) else 0
"""
# Limits too large to reach in a quick test are lowered: (name, value, fits, does not fit, words).
LOWERED = [
    ("RULESET_BYTES", 20_000, padded(GAME, 15_000), padded(GAME, 20_000), "bytes in all"),
    ("TOKENS", 2_000, *(f"{GAME}state s = [{'0, ' * n}]" for n in (700, 1_000)), "words and signs"),
    ("DECLARATIONS", 100, *(GAME + many("state s{n} = 0\n", n) for n in (80, 100)), "declarations"),
    (
        "EXPRESSIONS",
        2_000,
        *(
            f'{GAME}deck d\n  says "{"{player}" * 50}"\n' + many("card c{n} in d\n", n)
            for n in (30, 40)
        ),
        "expressions",
    ),
    (
        "SETUP_VALUES",
        10_000,
        *(
            f"{GAME}deck d\n  window players\n" + many("card c{n} in d\n  anytime\n", n)
            for n in (40, 50)
        ),
        "setting up",
    ),
    (
        "STATE_SLOTS",
        1_000,
        *(f"{GAME}state s per t and t = 0\ntype t\n" + many("t e{n}\n", n) for n in (31, 32)),
        "holds up to",
    ),
    (
        "SETUP_STEPS",
        1_000,
        *(f"{GAME}setting s = sum(n for n in 1 to {n})" for n in (300, 3_000)),
        "steps",
    ),
]


def errors_in(write, files):
    files = {"game.rules": files} if isinstance(files, str) else files
    entry, *_ = [write(text, name) for name, text in files.items()]
    return build(entry).report.diagnostics


@pytest.mark.parametrize("what", LOADING)
def test_loading(what, write):
    most, ruleset = LOADING[what]
    assert errors_in(write, ruleset(most)) == []
    (error,) = errors_in(write, ruleset(most + 1))
    assert error.code == ("out-of-range" if what == "players" else "limit")


@pytest.mark.parametrize("limit", LOWERED, ids=lambda limit: limit[0])
def test_the_size_of_a_whole_ruleset(limit, write, monkeypatch):
    name, value, fits, too_large, words = limit
    monkeypatch.setattr(limits, name, value)
    assert errors_in(write, fits) == []
    (error,) = errors_in(write, too_large)
    assert words in error.message


def start(write, lines):
    return rulecore.load(write(f"{TITLE}procedure main\n{lines}{END}{RECURSIVE}")).new_game(2)


@pytest.mark.parametrize("what", PLAYING)
def test_playing(what, write):
    most, lines, words = PLAYING[what]
    assert start(write, lines(most)).outcome
    with pytest.raises(rulecore.RuleError, match=words):
        start(write, lines(most + 1))


def test_steps(write):
    loop = "  let n = 0\n  while n < {}\n    n += 1\n"
    assert start(write, loop.format(limits.STEPS - 100)).outcome
    with pytest.raises(rulecore.RuleError, match="without asking anyone") as refusal:
        start(write, loop.format(limits.STEPS + 1))
    assert refusal.value.line == 5


def test_errors(write):
    found = errors_in(write, GAME + many("state s{n} = q\n", limits.ERRORS))
    assert [each.code for each in found] == ["unknown-name"] * limits.ERRORS
    found = errors_in(write, GAME + many("state s{n} = q\n", 2 * limits.ERRORS))
    assert [each.code for each in found] == ["unknown-name"] * limits.ERRORS + ["limit"]


@pytest.mark.parametrize(
    "files",
    [
        f"{GAME}state s = {'[' * 5_000}{']' * 5_000}",
        f'{GAME}state s = "{{{"not " * 2_000}true}}"',
        f"{GAME}record r0(a: number)\n" + many("record r{next}(a: r{n}, b: r{n})\n", 60),
        f"{GAME}procedure p\n" + many("  let v{n} = die(2)\n", 2_000),
        GAME + "type t\n" + many("  f{n}: number = 0\n", 1_500) + many("t e{n}\n", 1_500),
        {"game.rules": TABLED, "t.toml": "a" + ".a" * 100_000 + " = 1"},
        {"game.rules": TABLED, "t.toml": "a.n = " + "[" * 100_000},
        {"game.rules": TABLED, "t.toml": "a.n = " + "9" * 100_000},
    ],
    ids=["brackets", "hole", "records", "pauses", "cells", "keys", "lists", "digits"],
)
def test_what_would_multiply_is_refused(files, write):
    assert [each.code for each in errors_in(write, files)] == ["limit"]


def test_the_page_states_every_limit():
    page = (ROOT / "docs/limits.md").read_text(encoding="utf-8")
    stated = set(re.findall(r"\| ([\d,]+) \|", page))
    assert stated == {f"{value:,}" for name, value in vars(limits).items() if name.isupper()}


def test_what_looks_like_python_is_only_text(write):
    code = "'); __import__('os').system('x') %s ${0}"
    escaped = code.replace("{", "\\{")
    path = write(f"""
        game "T"
          players 2
        state __class__ = 1
        state g per player = 2
        function exec(lambda: number, None: number) = lambda + None
        procedure main
          let __builtins__ = exec(__class__, players[0].g)
          let PAUSE = "{escaped}"
          end_game(nobody, [__builtins__, 0], "{{PAUSE}}")
    """)
    outcome = rulecore.load(path).new_game(2).outcome
    assert (outcome.scores[0], outcome.reason) == (3, code)


def test_python_is_out_of_reach(write):
    lines = ["players.__class__", '__import__("os")', "players[0].__dict__", "globals()"]
    found = errors_in(write, GAME + "".join(f"function f{n} = {x}\n" for n, x in enumerate(lines)))
    assert [each.code for each in found] == ["unknown-name"] * len(lines)


def test_an_error_cannot_drive_the_terminal(write):
    write('["\\u001b[2J"]\n[a]\n"\\u001b[31m" = 1', "t.toml")
    result = run("lint", write(TABLED + 'state s = 1 "\x1b[2J[bold]"\ninclude "\x1b]0;x.rules"'))
    assert "[bold]" in result.output
    assert "\x1b" not in result.output


@pytest.mark.parametrize(
    "lines",
    [
        '  while true\n    log "{players}"\n',
        '  let long = 1 to 10_000\n  for n in long\n    log "{long}"\n',
        f'  let wide = "{"x" * 9_000}"\n  for n in 1 to 10_000\n    let wider = "{{wide}}."\n',
        "  let row = 1 to 10_000\n  let rows = row for n in row\n",
    ],
    ids=["many lines", "long lines", "wide texts", "nested lists"],
)
def test_what_would_fill_memory_between_decisions_is_stopped(lines, write):
    with pytest.raises(rulecore.RuleError, match=r"without asking anyone|the log has grown"):
        start(write, lines)
