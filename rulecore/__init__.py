"""Board and card games whose rules are files. The names here are the whole public Python API."""

from rulecore.api.decision import Decision, Outcome
from rulecore.api.describing import catalog
from rulecore.api.game import Game, restore
from rulecore.api.linting import lint
from rulecore.api.rules import Rules, load
from rulecore.api.types import Description, LogEntry, Option, Seat, View
from rulecore.diagnostics import Diagnostic
from rulecore.engine.state import CHANCE
from rulecore.errors import (
    IllegalChoice,
    RulecoreError,
    RuleError,
    RulesetError,
    SaveError,
    UsageError,
)
from rulecore.playtest.bots import Bot, bot
from rulecore.playtest.public import compare, run_scenarios, simulate
from rulecore.playtest.types import Comparison, ScenarioResult, Simulation

__version__ = "0.2.0"

__all__ = [
    "CHANCE",
    "Bot",
    "Comparison",
    "Decision",
    "Description",
    "Diagnostic",
    "Game",
    "IllegalChoice",
    "LogEntry",
    "Option",
    "Outcome",
    "RuleError",
    "RulecoreError",
    "Rules",
    "RulesetError",
    "SaveError",
    "ScenarioResult",
    "Seat",
    "Simulation",
    "UsageError",
    "View",
    "__version__",
    "bot",
    "catalog",
    "compare",
    "lint",
    "load",
    "restore",
    "run_scenarios",
    "simulate",
]
