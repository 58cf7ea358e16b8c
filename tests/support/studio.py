"""A real `rulecore studio`, and ways to use its page."""

import re
import subprocess
import sys

# A whole game, small enough to check and play in no time.
RACE = """\
game "Race"
  players 2 to 3

setting goal = 30 from 1 to 1_000
state points "Points" per player = 0

event step(player, size: number)
  effect
    player.points += size
    log "{player} steps {size}."

procedure main
  while true
    for player in players
      ask player "Which way?"
        option walk "Walk"
          step(player, 1)
        option leap "Leap"
          let size = die(6)
          step(player, size)
      if player.points >= goal
        win([player], "Home.")

function score(player) = player.points
"""

CHEER = """\
extends race

variant "Cheer"

rule cheer after step when event.size == 6
  log "A cheer!"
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


def table_of(page):
    return page.frame_locator("iframe")


def choose(page, option):
    table_of(page).locator(f'#action [data-option="{option}"]').click()


def start_game(page, *names):
    """With the seating form in sight. A seat is a person's name, or None for a bot."""
    if (count := page.locator("form .stacked", has_text="Players").locator("select")).count():
        count.select_option(str(len(names)))
    for seat, name in enumerate(names, 1):
        page.get_by_label(f"Who plays seat {seat}").select_option("person" if name else "bot")
        if name:
            page.get_by_label(f"Name of player {seat}").fill(name)
    page.get_by_role("button", name="Start").click()
