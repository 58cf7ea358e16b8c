"""Tries an edit before it is made, and says in a gamer's words why it would spoil the rules."""

from __future__ import annotations

import re

from rulecore.api.analysis.menus.own_rules import OwnRules, Reading
from rulecore.api.analysis.menus.shapes import Rewrite
from rulecore.api.analysis.workspace import real
from rulecore.api.loading import Build, build
from rulecore.diagnostics import Diagnostic
from rulecore.errors import UsageError
from rulecore.ir import symbols as s
from rulecore.link.merging import sort_of
from rulecore.syntax import nodes as n
from rulecore.wording import capitalised, humanised


def trial(own: OwnRules, file: str, text: str) -> Build:
    """The editor's own check of that text will find this build remembered."""
    return build(own.entry, scenarios="unaltered", unsaved=own.workspace.texts | {real(file): text})


def errors(built: Build) -> list[Diagnostic]:
    return [each for each in built.report.diagnostics if each.severity == "error"]


def accepted(own: OwnRules, file: str, text: str) -> Rewrite:
    if found := errors(trial(own, file, text)):
        raise UsageError(plainly(own, found[0]))
    return {"file": file, "text": text}


def plainly(rules: Reading, found: Diagnostic) -> str:
    """The message as a sentence, with things called what they are called at the table."""

    def named(quoted: re.Match[str]) -> str:
        symbol = rules.values.get(quoted[1])
        return f"“{title(rules, symbol) if symbol else quoted[1]}”"

    if found.code == "removed-name" and (name := re.search("`([^`]+)`", found.message)):
        return f"That needs {named(name)}, which has been removed. Put that back first."
    return capitalised(re.sub("`([^`]+)`", named, found.message)).removesuffix(".") + "."


def title(rules: Reading, symbol: s.Symbol) -> str:
    if isinstance(symbol, s.Entry):
        return str(rules.look(symbol, "name"))
    return getattr(symbol, "label", None) or capitalised(humanised(symbol.name))


def user_of(built: Build, found: Diagnostic) -> n.Node | None:
    """The declaration that a diagnostic lies in."""
    layers = built.linked.layers if built.linked else []
    above = (
        node
        for layer in layers
        for node in layer.declarations
        if node.span.file == found.file and node.span.line <= found.line
    )
    user = max(above, key=lambda node: node.span.line, default=None)
    return user.definition if isinstance(user, n.Replace) else user


def described(rules: Reading, node: n.Node | None) -> str:
    """Such as: the card “Brazen”."""
    if isinstance(node, n.Scenario):
        return f"the scenario “{'…'.join(node.title.pieces)}”"
    if not isinstance(node, n.Definition | n.Change | n.Set):
        return "their own workings"
    symbol = rules.values.get(node.name.text) or rules.types.get(node.name.text)
    name = title(rules, symbol) if symbol else capitalised(humanised(node.name.text))
    declared = rules.nodes.get(symbol) if symbol else node
    if isinstance(symbol, s.Entry) and symbol.play:
        return f"the card “{name}”"
    if isinstance(declared, n.Composite) and declared.word == "entry" and declared.of:
        return f"the {humanised(declared.of.text)} “{name}”"
    if isinstance(declared, n.Definition) and sort_of(declared) in ("rule", "setting"):
        return f"the {sort_of(declared)} “{name}”"
    return f"“{name}”"
