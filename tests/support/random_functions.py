"""Writes games of random functions, which are well typed but often go wrong as they run."""

import random
import re

import rulecore

# A capital letter stands for a number, a test or a list. `f`, `t` and `l` are earlier functions.
FORMS = {
    "N": "0; 1; 2; a; a; b; n; n; base; count(L); (N + N); (N - 1); (N * N); (N mod 3);"
    " (9 / (N - 3)); L[0]; L[N]; (first(L) otherwise N); (last(L) otherwise 1);"
    " (if B then N else N); min(N, N); max(N, 1); sum(N for X in L); count(X in L where B);"
    " (first(X in L where B) otherwise 2); f#(N, N); f#(N, N); (N * 400_000_000_000)",
    "B": "(a > b); (n == 1); (N > N); (N == N); (B and B); (B or B); (not B); any(L); any(L);"
    " (N in L); any(B for X in L); all(B for X in L where B); all(B for X in L);"
    " t#(N, N); (L == L)",
    "L": "row; [1, 2, 0]; [N]; (0 to N mod 4); (L + N); (L - L); take(row, N); take(L, N);"
    " (X in L where B); (N for X in L); (N for X in L where B and B); (N for X in L for X in L);"
    " most(X in L by N); l#(N, N); l#(N, N); (if B then L else L)",
}
RESULTS = {"f": ("N", "number"), "t": ("B", "bool"), "l": ("L", "list of number")}
BODIES = (
    "return R",
    "return R",
    "if B\n  return R\nreturn R",
    "if B\n  n = N\nelse\n  return R\na = N\nreturn R",
    "if B\n  if B\n    return R\n  n += 1\nreturn R",
    "for x in L\n  if x == b\n    return R\n  if B\n    return R\n  n += 1\nreturn R",
    "for x in L\n  if x > a\n    break\n  n += x\nreturn R",
    "for x in L\n  if B\n    continue\n  for y in L\n    if y == x\n      return R\nreturn R",
    "if B\n  for x in L\n    if x < 1\n      return R\n  return R\nreturn R",
    "while n < 3 and B\n  n += 1\nreturn R",
)
MAIN = """
state base = 1
state row = [2, 0, 1]
procedure main
  let n = 0
  let b = 1
  while n < 3 or (n < 5 and any(x in row where x > 1))
    ask players[0] for a from 0 to 3 "{sum(x for x in row where x > b)}?"
      if %s
        log "{%s} and {%s}"
      for x in %s
        ask players[1] for c from [x, n]
          base = c mod 4
      row = take([a] + row, 3)
    n += 1
  tie("Over.")
"""


def expand(form, chance, functions, names=("n",), depth=0):
    own = [f"q{chance.getrandbits(24)}" for _ in range(form.count("X"))]
    # Only what is not a query's own list can use its variables.
    inner = (*names, *own)

    def fill(letter):
        forms = [x.strip() for x in FORMS[letter[0]].split(";") if functions or "#" not in x]
        plain = [each for each in forms if not re.search("[A-Z]", each)]
        chosen = chance.choice(plain if chance.random() < depth / 3 else forms)
        is_source = form[: letter.start()].endswith(" in ")
        scope = names if is_source else inner
        if chosen in ("n", "(n == 1)"):
            return chosen.replace("n", chance.choice(scope[-2:]))
        return expand(chosen, chance, functions, scope, depth + 1)

    form = re.sub("#", lambda _: str(chance.randrange(functions)), form)
    text = re.sub(r"\b[NBL]\b", fill, form)
    return re.sub(r"\bX\b", lambda _: own.pop(), text)


def random_game(seed):
    chance, lines = random.Random(seed), ['game "Functions"', "  players 2"]
    for number in range(3):
        for name, (letter, gives) in RESULTS.items():
            body = expand(chance.choice(BODIES).replace("R", letter), chance, number)
            if chance.random() < 0.3:
                body = body.replace("base", "1").replace("row", "[3, 0]")
            lines.append(f"function {name}{number}(a: number, b: number) gives {gives}")
            if "\n" in body:
                lines += ["  let n = 0", *(f"  {line}" for line in body.split("\n"))]
            else:
                lines.append("  " + re.sub(r"\bn\b", "b", body))
    uses = ("t#(a, n) or any(l#(n, a))", "f#(a, base)", "L", "take(l#(a, a), 2)")
    return "\n".join(lines) + MAIN % tuple(expand(each, chance, 3) for each in uses)


def endings(text, games=6):
    """Each game's log, and the message and places of its fault if it had one."""
    rules, found = rulecore.load("game.rules", files={"game.rules": text}), []
    for seed in range(games):
        game, fault = rules.new_game(2), None
        try:
            for move in range(60):
                game.play_out(60 * seed + move, limit=1 + seed % 2)
        except rulecore.RuleError as error:
            fault = error.message, error.line, error.column, error.causes
        found.append(([line["text"] for line in game.log(None)], fault))
    return found
