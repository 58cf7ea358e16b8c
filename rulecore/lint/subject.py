"""What a warning's check is given to look at."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

from rulecore.compile.assembly import Assembly
from rulecore.ir.effects import Effects
from rulecore.ir.ruleset import CheckedRuleset
from rulecore.ir.secrets import Secrets
from rulecore.link.linker import Linked
from rulecore.lint.flow import trace
from rulecore.lint.reachability import Reachability
from rulecore.lint.reporter import Reporter


class Subject:
    """A ruleset with errors has no assemblies, and its code has gaps where the errors are."""

    def __init__(
        self,
        linked: Linked,
        ruleset: CheckedRuleset,
        assemblies: Mapping[int, Assembly],
        reporter: Reporter,
    ) -> None:
        self.linked = linked
        self.ruleset = ruleset
        # By the number of players.
        self.assemblies = assemblies
        self.programs = [assembly.constants for assembly in assemblies.values()]
        self.reporter = reporter
        self._compiled = next((each.instance.compiled for each in assemblies.values()), None)
        self.effects = self._compiled.effects if self._compiled else Effects(ruleset)
        self.flows = trace(self.effects)

    @property
    def secrets(self) -> Secrets:
        assert self._compiled is not None
        return self._compiled.secrets

    @cached_property
    def reach(self) -> Reachability:
        return Reachability(self.ruleset, self.flows)
