"""Scripts use the commands' flags and the RPC methods' parameters, so none may disappear.

After adding some, record them:  python tests/public_names/test_commands.py
"""

import json
from pathlib import Path

import click
import pytest

from rulecore.frontends.cli import main

FOLDER = Path(__file__).parent / "interfaces"
SCHEMA = Path(__file__).parents[2] / "docs/rpc.schema.json"


def commands():
    context = click.Context(main)
    for name in main.list_commands(context):
        yield name
        for parameter in main.get_command(context, name).params:
            if isinstance(parameter, click.Option):
                yield from (f"{name} {flag}" for flag in parameter.opts + parameter.secondary_opts)
                choices = getattr(parameter.type, "choices", ())
                yield from (f"{name} {parameter.opts[0]} {choice}" for choice in choices)


def rpc():
    for key, shape in json.loads(SCHEMA.read_text(encoding="utf-8"))["$defs"].items():
        if key.endswith(".params"):
            yield (method := key.removesuffix(".params"))
            yield from (f"{method} {parameter}" for parameter in shape.get("properties", ()))


def record_of(names):
    return FOLDER / f"{names.__name__}.txt"


def recorded(names):
    return set(record_of(names).read_text(encoding="utf-8").splitlines())


@pytest.mark.parametrize("names", [commands, rpc])
def test_all_are_recorded_and_none_has_disappeared(names):
    assert set(names()) == recorded(names), __doc__


if __name__ == "__main__":
    for names in (commands, rpc):
        lines = sorted({*recorded(names), *names()})
        record_of(names).write_text("\n".join(lines) + "\n", encoding="utf-8")
