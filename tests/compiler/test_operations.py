"""The table of operations agrees with the code that carries it out."""

import inspect
import runpy

import pytest
from support import ROOT

import rulecore
from rulecore.compile import inline, runtime
from rulecore.engine import primitives
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import types as t
from rulecore.ir.signatures import PAUSES, Form, Operation, Takes
from rulecore.playtest.scenario_runner import Runner

# Those that do not simply work out all their operands.
CONTROLLING = {ops.AND, ops.OR, ops.NOT, ops.HAS_ITEMS, ops.IF, ops.OTHERWISE}
# Those that a class of node stands for, which the compiler matches on.
WITH_A_NODE = {ops.CALL, ops.RUN, ops.NEW_EVENT, ops.HAPPENS, ops.IS_EVENT} | {
    field.default for node in ir.Apply.__subclasses__() for field in node.__attrs_attrs__
}


@pytest.mark.parametrize("operation", ops.ALL, ids=lambda operation: operation.name)
def test_an_operation_is_carried_out_in_one_way_and_has_help(operation):
    assert operation.help
    if operation.in_scenarios_only:
        assert callable(getattr(Runner, operation.runtime))
    else:
        ways = runtime.FUNCTIONS, inline.EMITTERS, CONTROLLING, WITH_A_NODE
        assert sum(operation in way for way in ways) == 1


@pytest.mark.parametrize("operation", runtime.FUNCTIONS, ids=lambda operation: operation.name)
def test_the_table_says_that_it_pauses_just_when_its_function_can(operation):
    """mypy holds a function to its annotation, as long as that is not `Any`."""
    function = runtime.FUNCTIONS[operation]
    if not function.takes_state:
        assert not operation.is_action
        return
    gives = str(inspect.get_annotations(function.code, eval_str=True)["return"])
    assert gives != "typing.Any"
    assert ("Pause" in gives) == (PAUSES in operation.effects)


def test_a_new_builtin_is_one_entry_and_its_runtime_function(monkeypatch, write):
    monkeypatch.setattr(primitives, "repeats", lambda xs, x: xs.count(x), raising=False)
    takes = {"list": Takes.LIST, "item": Takes.ITEM}
    entry = Operation(
        Form.BUILTIN, "repeats", takes, t.NUMBER, frozenset(), "primitives.repeats", ""
    )
    monkeypatch.setitem(ops.BUILTINS, entry.name, entry)
    monkeypatch.setitem(runtime.FUNCTIONS, entry, runtime._resolve(entry.runtime))
    text = 'game "T"\n  players 2\nprocedure main\n  tie("{repeats([1, 2, 1], %s)}")\n'
    assert rulecore.load(write(text % 1)).new_game(2).outcome.reason == "2"
    assert [each.code for each in rulecore.lint(write(text % "true"))] == ["type-mismatch"]


def test_the_reference_lists_the_table():
    tool = runpy.run_path(str(ROOT / "tools" / "builtins_tables.py"))
    for page, text in tool["render"]().items():
        assert page.read_text(encoding="utf-8") == text, "run: python tools/builtins_tables.py"
