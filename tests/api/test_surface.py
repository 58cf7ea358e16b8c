"""Released names are kept for good. A change here may add, but never remove or rename."""

import inspect
import pickle
import tomllib
from importlib.resources import files

import attrs
import pytest
from support import ROOT
from support.api import DUEL, rules_of

import rulecore

PLAN = (
    "games=1000, players=None, bots=('random',), rotate=False, seed=0, limit=100000, "
    "progress=None, time_limit=None"
)
FUNCTIONS = {
    "load": "(ruleset, *, variants=(), settings=None, files=None, language=None)",
    "lint": "(ruleset, *, variants=(), settings=None, files=None, language=None)",
    "run_scenarios": "(ruleset, *, variants=(), settings=None, files=None, only='')",
    "simulate": f"(rules, *, {PLAN})",
    "compare": f"(base, variant, *, {PLAN})",
    "catalog": "(*, language=None)",
    "restore": "(text, *, language=None)",
    "bot": "(name, *, seed=None, budget=None)",
}
TYPES = (
    "Description",
    "LogEntry",
    "Option",
    "Seat",
    "View",
    "Comparison",
    "ScenarioResult",
    "Simulation",
)
# None marks an attribute.
CLASSES = {
    "Rules": {
        "describe": "(self, players=None)",
        "new_game": "(self, players, *, seed=None, chance='auto', windows='holders')",
    },
    "Game": {
        **dict.fromkeys(["history", "outcome", "pending", "players", "rules", "seed"]),
        "can_undo": "(self, seat)",
        "choose": "(self, seat, option, *, decision=None)",
        "clone": "(self)",
        "log": "(self, seat, *, since=0, limit=None)",
        "play_out": "(self, seed, *, limit=100000)",
        "resample": "(self, seat, seed)",
        "save": "(self)",
        "score": "(self, seat)",
        "undo": "(self)",
        "view": "(self, seat)",
    },
    "Decision": {
        **dict.fromkeys(["id", "kind", "options", "prompt", "seat", "stop", "weights"]),
        "describe": "(self, option)",
    },
    "Bot": {"pick": "(self, game, decision)"},
    "Outcome": dict.fromkeys(["reason", "scores", "winners"]),
}
ERRORS = ["IllegalChoice", "RuleError", "RulecoreError", "RulesetError", "SaveError", "UsageError"]


def spelling(member):
    if not inspect.isfunction(member):
        return None
    parameters = inspect.signature(member).parameters.values()
    return str(inspect.Signature([each.replace(annotation=each.empty) for each in parameters]))


def test_the_package_exports_just_these_names():
    others = "CHANCE", "Diagnostic", "__version__"
    assert set(rulecore.__all__) == {*FUNCTIONS, *CLASSES, *ERRORS, *TYPES, *others}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert rulecore.__version__ == project["version"]
    assert rulecore.CHANCE == "chance"
    assert files("rulecore").joinpath("py.typed").is_file()


def test_functions_keep_their_signatures():
    assert {name: spelling(getattr(rulecore, name)) for name in FUNCTIONS} == FUNCTIONS


@pytest.mark.parametrize("name", CLASSES)
def test_classes_have_just_these_members(name):
    members = inspect.getmembers(getattr(rulecore, name))
    assert {key: spelling(value) for key, value in members if key[0] != "_"} == CLASSES[name]


def test_a_diagnostic_keeps_its_fields():
    assert " ".join(attrs.fields_dict(rulecore.Diagnostic)) == (
        "code severity message file line column end_line end_column hint"
    )


@pytest.mark.parametrize("name", ERRORS)
def test_every_error_has_the_one_base(name):
    assert issubclass(getattr(rulecore, name), rulecore.RulecoreError)


def test_an_outcome_is_a_value_that_can_cross_processes():
    outcome = rules_of(DUEL).new_game(2, seed=1).play_out(1)
    again = rules_of(DUEL).new_game(2, seed=1).play_out(1)
    assert {outcome, again, pickle.loads(pickle.dumps(outcome))} == {outcome}
    assert repr(outcome).endswith("reason='The duel is over.')")
