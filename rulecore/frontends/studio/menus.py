"""The methods behind the Change tab. Those that give a `Rewrite` change nothing themselves."""

from __future__ import annotations

from typing import Any

from rulecore import RuleError, Rules
from rulecore.api.analysis.menus import browsing, drafting, editing, forms, reopening
from rulecore.api.analysis.menus.own_rules import OwnRules
from rulecore.api.analysis.menus.shapes import Details, Draft, Form, Menus, Origin, Preview, Rewrite
from rulecore.frontends.studio.project import Project


class MenuMethods:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._latest: OwnRules | None = None

    def _own(self) -> OwnRules:
        if self._latest is None or self._latest.built is not self._project.build():
            self._latest = OwnRules(self._project.workspace, self._project.entry)
        return self._latest

    def _named(self, rewrite: Rewrite) -> Rewrite:
        return {"file": self._project.name(rewrite["file"]), "text": rewrite["text"]}

    # ---- Browsing

    def contents(self) -> dict[str, Any]:
        """There are no `contents` while the text has a mistake."""
        found = browsing.contents(self._own()) if self._project.build().stages else None
        for thing in (x for each in (found["sections"] if found else ()) for x in each["things"]):
            if place := thing.get("place"):
                place["file"] = self._project.name(place["file"])
        return {"file": self._project.name(self._project.entry), "contents": found}

    def details(self, name: str) -> Details:
        found = browsing.details(self._own(), name)
        if place := found["place"]:
            place["file"] = self._project.name(place["file"])
        return found

    def board(self) -> dict[str, Any]:
        """What the table draws the board from. Rules that fault as the game begins have none."""
        rules = Rules(self._own().built)
        described = rules.describe()
        try:
            displays = rules.new_game(described["players"][0], seed=0).view(None)["displays"]
        except RuleError:
            displays = []
        tracks = [each for each in displays if each["role"] in ("track", "anchor")]
        return {"described": described, "displays": tracks}

    # ---- Editing

    def describe(self, field: str, value: str) -> Rewrite:
        return self._named(editing.describe(self._own(), field, value))

    def change(self, name: str, value: object, field: str = "") -> Rewrite:
        return self._named(editing.change(self._own(), name, field, value))

    def put_back(self, name: str, field: str = "") -> Rewrite:
        return self._named(editing.put_back(self._own(), name, field))

    def removed_with(self, name: str) -> list[str]:
        return editing.removal(self._own(), name)[1]

    def remove(self, name: str) -> Rewrite:
        return self._named(editing.removal(self._own(), name)[0])

    def unwrap(self, origin: Origin) -> Rewrite:
        return self._named(editing.unwrap(self._own(), origin))

    # ---- Building

    def form(self, owner: str = "", after: str = "") -> Form:
        return forms.form(self._own(), owner, after)

    def reopen(self, origin: Origin) -> Draft:
        return reopening.reopen(self._own(), origin)

    def reword(self, origin: Origin) -> Rewrite:
        return self.add(self.reopen(origin))

    def menus(self, draft: Draft) -> Menus:
        return forms.menus(self._own(), draft)

    def preview(self, draft: Draft) -> Preview:
        return drafting.preview(self._own(), draft)

    def add(self, draft: Draft) -> Rewrite:
        return self._named(drafting.add(self._own(), draft))
