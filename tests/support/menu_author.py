"""An author who works by menu, on one file."""

from rulecore.api.analysis.menus import editing
from rulecore.api.analysis.menus.own_rules import OwnRules
from rulecore.api.analysis.workspace import Workspace


class Author:
    def __init__(self, folder, text):
        self.path = folder.resolve() / "mine.rules"
        self.write(text)

    def write(self, text):
        self.text, self._own = text, None
        self.path.write_bytes(text.encode())

    @property
    def own(self):
        self._own = self._own or OwnRules(Workspace(), self.path)
        return self._own

    def do(self, edit, *arguments):
        self.write(edit(self.own, *arguments)["text"])

    def remove(self, name):
        """Gives what went with it."""
        rewrite, along = editing.removal(self.own, name)
        self.write(rewrite["text"])
        return along
