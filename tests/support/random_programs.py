"""Writes random code, prunes it to what the checker accepts, and plays it."""

import random
import re
from contextlib import suppress

import rulecore
from rulecore.api.loading import build
from rulecore.api.rules import Rules
from support import play_randomly
from support.corpus import untyped

WORLD = """
game "Random"
  players 2
include "std/decks.rules"
include "std/moves.rules"
type kind
  size: number?
kind big
  size = 3
kind small
type void
record pair(who: player?, n: number)
state total = 0
state rounds = 0
state last: player? = none
state held: luck? = none
state pairs: list of pair = []
state friend per player: player? = none
state mark per luck: number? = none
  until moved
state hush per player: number? = none
  seen by owner
  until ping when event.player == owner
deck luck
  worth: number?
  window players
deck blank
zone hand per player of luck
  seen by owner
  playable
zone field per player of luck
  sorted
card plain in luck x3
  worth = 1
event pay(player, amount: number, payee: player?)
  window players
event ping(amount: number?, player)
function latest = last
function boost(n: number) = n
function fine(n: number) = true
procedure stir gives number
  last = random(players - players[0] - players[total mod 2])
  held = random(luck.discards)
  players[0].friend = last
  total = die(4)
  return total
"""
# Each capital letter stands for a value that often, but not always, has the type that it names.
FORMS = {
    "N": "1; total; total; event.amount; K.size; C.worth; C.mark; (N + N); (N otherwise 0); P.seat;"
    " count(L); first(pairs).n; x; position(players, P); (if B then N else N); sum(L);"
    " P.hush; boost(N); disclose(N)",
    "P": "me; me; last; latest; P.friend; event.player; event.payee; first(players); y;"
    " (P otherwise me); first(pairs).who; (if B then P else P); event.cause.player",
    "K": "big; small; first(every kind); (if B then K else K); first(every void)",
    "C": "held; first(P.hand); event.card; card; (C otherwise C); last(luck.discards); z",
    "E": "event; event.cause; current(pay); current(luck); last(stack); current(blank)",
    "L": "[]; [N]; (1 to N); (L + N); (p.seat for p in players where B); (L - L); take(L, N);"
    " (e.amount for e in stack where e is pay); sorted(n in L by n); distinct(L);"
    " (m + n for m in L for n in L)",
    "B": "(N > 1); (V != none); (V != none); (V == none); (B and B); (B or B); (not B); (P == P);"
    " (E is pay); (E is luck); (E is not ping); (C is plain); (C is luck); any(L); can pay(P, N)",
    "V": "last; held; latest; x; y; z; event.payee; event.amount; N; P; C; E; first(pairs)",
    "S": "total = N mod 9; last = P; held = C; P.friend = P; x = N; y = P; z = C; stir(); stir();"
    ' x = stir(); P.friend = random(players); C.mark = stir(); log "{N + 1} {P.seat + 1}";'
    ' log "{V}"; pairs = [pair(P, N)]; put(C, P.hand); shuffle(luck); event.amount = N; x += N;'
    " cancel event; replace event with ping(N, P); return; break; continue; reveal(C); y = none;"
    ' x = none; last = none; log "{x + 1}"; log "{y.seat + 1}"; log "{last.seat + 1}";'
    ' log "{z.name}"; log "{held.name}"; event.payee = P; z = draw(luck, P.hand);'
    " z = make(plain, P.field); destroy(C); bury(C, luck, N, P); bury(C, P.hand, N); forget(C);"
    ' put(C, P.field); P.hush = N; P.hush = die(3); log "{V}" seen by P; copy(P, C);'
    ' ask_to_play(P, "Play?", "No")',
    "H": "if B; if B; if V != none; if V != none; for n in L; while B and rounds < 20;"
    " ask P for optional x from L; ask P for z from P.hand; for y in players where B;"
    " ask P secretly for z from P.hand where B; ask P for up to 2 some from P.field",
}
OPENINGS = (
    "rule {} before pay when B\n  let me = players[0]",
    "rule {} after ping\n  let me = event.player",
    "rule {} after luck when B\n  let me = event.player",
    "rule {} after pay\n  let me = event.player",
    "card {} in luck\n  answers pay when B\n  answers ping\n  effect",
    "card {} in luck\n  anytime\n  target aim from players where B\n  effect",
    "card {} in luck\n  playable when B\n  answers pay\n"
    "  target up to 2 aim from P.field\n  effect",
    "card {} in luck\n  target optional aim from P.field where B\n  while in me.field\n"
    "    adjust boost(n) = previous + N when B\n  effect",
    "card {} in luck\n  while in me.hand\n    rule after pay when B",
    "rule {} after moved when rounds < 20\n  rounds += 1\n  let me = players[0]",
)
LOCALS = ("let x = first(0 to total - 2)", "let y = last", "let z = held")
MAIN = """
procedure main
  for player in players
    deal(luck, player.hand, 9)
  for round in 1 to 4
    stir()
    pay(players[round mod 2], round, last)
    ping(first(0 to total - 2), players[0])
  end_game(nobody, [0, 0], "Over.")
"""


def expand(form, chance, depth=0):
    def fill(letter):
        forms = [each.strip() for each in FORMS[letter[0]].split(";")]
        plain = [each for each in forms if not re.search(r"\b[A-Z]\b", each)]
        return expand(chance.choice(plain if depth > 2 and plain else forms), chance, depth + 1)

    return re.sub(r"\b[A-Z]\b", fill, form) if depth < 6 else "true"


def block(chance, indent):
    lines = []
    for _ in range(6 if len(indent) < 6 else 3):
        if len(indent) < 8 and chance.random() < 0.4:
            lines += [
                indent + expand("H", chance),
                f"{indent}  rounds += 1",
                *block(chance, indent + "  "),
            ]
        else:
            lines.append(indent + expand("S", chance))
    return lines


def random_lines(chance):
    lines = []
    for number in range(8):
        opening = chance.choice(OPENINGS)
        depth = 3 if "    rule" in opening else 2 if opening.startswith("card") else 1
        indent = "  " * depth
        lines += expand(opening.format(f"part{number}"), chance).split("\n")
        lines += [*(indent + each for each in LOCALS), *block(chance, indent)]
    return lines


def harmless(line):
    """The line with the same layout and nothing that can be wrong."""
    indent, first = re.match(r"( *)(\w*)", line).groups()
    if first == "adjust":
        return f"{indent}adjust boost(n) = n"
    if first == "target" and not re.search(" where ", line):
        return f"{indent}target aim from players"
    if first in ("rule", "answers", "target", "playable"):
        return re.sub(" (when|where) .*", "", line)
    return indent + ("if total > 1" if first in ("if", "for", "while", "ask") else 'log "x"')


def pruned(lines, path):
    while True:
        text = "\n".join(lines) + WORLD + MAIN
        built = build(path, unsaved={path: text})
        if not built.report.failed:
            return built, text
        before = list(lines)
        for error in built.report.diagnostics:
            assert error.line <= len(lines), error
            lines[error.line - 1] = harmless(lines[error.line - 1])
        assert lines != before, built.report.diagnostics


def check_program(seed, path):
    built, text = pruned(random_lines(random.Random(seed)), path)
    assert untyped(built) == [], text
    for game_seed in range(4):
        with suppress(rulecore.RuleError):
            game = Rules(built).new_game(2, seed=game_seed)
            for _ in play_randomly(game, game_seed, 30):
                seat = game.pending[0].seat
                assert game.resample(seat, 1).view(seat) == game.view(seat), text
            game.log(0)
