"""A real `rulecore studio`, and ways to use its page."""

import re
import subprocess
import sys

LUCKY = """\
extends pig

variant "Lucky sixes"
  text "A six is worth a cheer."

event cheer(player)
  effect
    log "The table cheers {player}."
"""


class Studio:
    def __init__(self, folder, *arguments):
        self.folder = folder
        self.process = subprocess.Popen(
            [sys.executable, "-m", "rulecore", "studio", "--port", "0", *map(str, arguments)],
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        said = ""
        while line := self.process.stdout.readline():
            said += line
            if found := re.search(r"ready at (http://127\.0\.0\.1:(\d+)/\S+)", line):
                self.url, self.port = found[1], int(found[2])
                return
        raise AssertionError(said)

    def kill(self):
        """Gives what it printed."""
        self.process.kill()
        return "" if self.process.stdout.closed else self.process.communicate()[0]


def text_of(page):
    """What the editor shows, which is all of a short file."""
    return "\n".join(page.locator(".cm-line").all_text_contents())


def append(page, text):
    page.locator(".cm-content").focus()
    page.keyboard.press("Control+End")
    page.keyboard.insert_text(text)


def rewrite(page, text):
    page.locator(".cm-content").focus()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(text)
