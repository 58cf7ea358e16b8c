"""Random nests of branches and loops must do the same whether they pause or run straight through.

Each program is also translated to a Python generator, which is the reference.
"""

import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

import rulecore

numbers = st.integers(2, 4)
simple = st.sampled_from(["ask", "add", "call", "break", "continue", "return"]).map(lambda w: (w,))
blocks = st.recursive(
    st.lists(simple, min_size=1, max_size=3),
    lambda inner: st.lists(
        st.one_of(
            simple,
            st.tuples(st.just("if"), numbers, inner, st.one_of(st.just([]), inner)),
            st.tuples(st.sampled_from(["for", "while"]), numbers, inner),
        ),
        min_size=1,
        max_size=4,
    ),
    max_leaves=12,
)


def translate(block, depth=1, in_loop=False):
    """Yields each line as (depth, in the language, in Python)."""
    mix = "x = (x * 7 + {}) mod 1009"
    for place, (word, *parts) in enumerate(block):
        name = f"v{depth}_{place}"
        if word == "ask":
            yield depth, f"ask players[0] for {name} from 1 to 3", f"{name} = yield"
            yield depth, mix.format(f"({name} otherwise 0)"), mix.format(name)
        elif word == "call":
            yield depth, "x = twice(x)", "x = x + (yield) * 10 + (yield)"
        elif word == "if":
            yield depth, f"if x mod {parts[0]} == 0", f"if x % {parts[0]} == 0:"
            yield from translate(parts[1], depth + 1, in_loop)
            if parts[2]:
                yield depth, "else", "else:"
                yield from translate(parts[2], depth + 1, in_loop)
        elif word == "for":
            yield (
                depth,
                f"for {name} in 1 to {parts[0]}",
                f"for {name} in range(1, {parts[0]} + 1):",
            )
            yield depth + 1, mix.format(name), mix.format(name)
            yield from translate(parts[1], depth + 1, True)
        elif word == "while":
            yield depth, f"let {name} = 0", f"{name} = 0"
            yield depth, f"while {name} < {parts[0]}", f"while {name} < {parts[0]}:"
            yield depth + 1, f"{name} += 1", f"{name} += 1"
            yield from translate(parts[1], depth + 1, True)
        elif word == "return" or (in_loop and word != "add"):
            jump = "return x" if word == "return" else word
            yield depth, "if x mod 3 == 0", "if x % 3 == 0:"
            yield depth + 1, jump, jump
        else:
            yield depth, mix.format(place), mix.format(place)


FRAME = """game "Nest"
  players 1
procedure twice(x: number) gives number
  ask players[0] for picks from 1 to 3
  ask players[0] for again from 1 to 3
  return x + (picks otherwise 0) * 10 + (again otherwise 0)
procedure main
  ask players[0] for first from 1 to 3
  let result = nest(first otherwise 0)
  end_game(nobody, [result], "")
procedure nest(x: number) gives number
"""


def reference(lines, choices):
    source = "def nest():\n  x = yield\n"
    source += "".join(f"{'  ' * d}{line.replace(' mod ', ' % ')}\n" for d, _, line in lines)
    namespace = {}
    exec(source + "  return x\n", namespace)
    running = namespace["nest"]()
    next(running)
    for number, choice in enumerate(choices, 1):
        try:
            running.send(choice)
        except StopIteration as stop:
            return stop.value, number
    raise AssertionError("the reference wanted more choices")


@settings(max_examples=120)
@given(blocks, st.integers(0, 1000))
def test_pausing_cloning_and_piloting_all_agree_with_plain_python(block, seed):
    lines = list(translate(block))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "nest.rules"
        body = "".join(f"{'  ' * depth}{line}\n" for depth, line, _ in lines)
        path.write_text(FRAME + body + "  return x\n")
        rules = rulecore.load(path)
    piloted = rules.new_game(1, seed=0)
    result = piloted.play_out(seed).scores[0]
    choices = [index + 1 for index in piloted._state.whole_history()]
    assert reference(lines, choices) == (result, len(choices))

    game = rules.new_game(1, seed=0)
    for choice in choices:
        game, original = game.clone(), game
        original.choose(0, "1")
        game.choose(0, str(choice))
    assert game.outcome.scores[0] == result
