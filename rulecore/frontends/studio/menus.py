"""The methods behind the Change tab."""

from __future__ import annotations

from rulecore.frontends.studio.project import Project


class MenuMethods:
    def __init__(self, project: Project) -> None:
        self._project = project
