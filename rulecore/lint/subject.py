"""What a warning's check is given to look at."""

from __future__ import annotations

from collections.abc import Mapping

from rulecore.compile.assembly import Assembly
from rulecore.compile.compiler import Compiled
from rulecore.link.linker import Linked
from rulecore.lint.reachability import Reachability
from rulecore.lint.reporter import Reporter


class Subject:
    def __init__(
        self,
        linked: Linked,
        compiled: Compiled,
        assemblies: Mapping[int, Assembly],
        reporter: Reporter,
    ) -> None:
        self.linked = linked
        self.ruleset = compiled.ruleset
        self.effects = compiled.effects
        self.secrets = compiled.secrets
        # By the number of players.
        self.assemblies = assemblies
        self.programs = [assembly.constants for assembly in assemblies.values()]
        self.reporter = reporter
        self.reach = Reachability(compiled.ruleset, compiled.effects)
        self.flows = self.reach.flows
