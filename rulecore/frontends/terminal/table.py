"""Plays one game at a terminal: asks the people, lets the bots move, and shows the end."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Callable
from itertools import islice
from random import Random

from rich.text import Text

from rulecore import CHANCE
from rulecore.api import types as v
from rulecore.api.decision import Decision
from rulecore.api.game import Game
from rulecore.api.inspection import log_length, sentences
from rulecore.api.languages import Language
from rulecore.api.types import Seat
from rulecore.errors import RulecoreError, SaveError
from rulecore.frontends.shared.pacing import PASS, passes_unasked
from rulecore.frontends.terminal import pages, standings, story, zones
from rulecore.frontends.terminal.device import Device
from rulecore.frontends.terminal.option_list import OptionList
from rulecore.frontends.terminal.saving import SaveKeeper
from rulecore.frontends.terminal.scene import Scene
from rulecore.frontends.terminal.screen import catching_up, ending, screen
from rulecore.frontends.terminal.styled_text import Lines
from rulecore.playtest.bots import bot

MOST_UNATTENDED_DECISIONS = 100_000
_SECONDS_BETWEEN_FRAMES = 0.3
# When bots play alone, saving each of their moves would only slow them.
_SECONDS_BETWEEN_SAVES = 1
_ENTRIES_RETOLD = 2
# A log may be vast, so only so much of its end is read: for the story, and behind any news.
_MOST_ENTRIES = 5_000
_ENTRIES_BEHIND = 200
_ENTRIES_ON_RESUMING = 6
_WORDS_FOR_KEYS = {"quit": "q", "exit": "q", "save": "s", "help": "?", "h": "?"}


class QuitError(Exception):
    """Someone asked to leave the table."""


class TerminalTable:
    """`game` is replaced after each choice and never changed, so it can be saved at any instant."""

    def __init__(self, game: Game, device: Device, keeper: SaveKeeper, seed: int | None) -> None:
        self.game = game
        self._device = device
        self._styler = device.styler
        self._say = device.styler.language.say
        self._keeper = keeper
        self._humans, bot_name = keeper.seating
        self._about = game.rules.describe(game.players)
        seeds = Random(seed)
        seats: list[Seat] = [*range(game.players)]
        self._bots = {seat: bot(bot_name, seed=seeds.getrandbits(64)) for seat in seats}
        self._bots[CHANCE] = bot("random", seed=seeds.getrandbits(64))
        # Whose eyes the table is for between decisions. With several people it is everyone's.
        self._onlooker = 0 if self._humans == 1 else None
        # Who has been given the keyboard with the others looking away.
        self._in_private: Seat | None = self._onlooker
        self._stops_everywhere: set[Seat] = set()
        # How many entries of the log each seat has read.
        self._read: dict[int | None, int] = defaultdict(int)
        self._drawn_at = self._saved_at = time.monotonic()
        self._is_saved = True
        self._notices: list[str] = []
        # The game before each part of the choice that is being made, such as a card and its target.
        self._retreats: list[Game] = []

    def skip_old_news(self) -> None:
        """Someone who comes back to a game needs its last moments, not its whole story."""
        for seat in (None, *range(self._humans)):
            self._read[seat] = max(log_length(self.game, seat) - _ENTRIES_ON_RESUMING, 0)

    def play(self) -> None:
        """Returns at the end of the game. Raises QuitError, EOFError or KeyboardInterrupt."""
        unattended = 0
        while pending := self.game.pending:
            decision = min(pending, key=self._urgency)
            every_window = decision.seat in self._stops_everywhere
            unattended += 1
            option: str | None
            is_move = True
            if not self._is_human(decision.seat):
                self._show_progress()
                option = self._bots[decision.seat].pick(self.game.clone(), decision)
            elif passes_unasked(decision, every_window=every_window):
                option, is_move = PASS, False
            else:
                self._keep_up()
                option, unattended = self._ask(decision), 0
            if option is None:
                self.game, self._is_saved = self._retreats.pop(), False
                continue
            self._retreats = [] if unattended else [*self._retreats, self.game]
            if unattended > MOST_UNATTENDED_DECISIONS:
                raise RulecoreError(
                    f"the game has not ended after {MOST_UNATTENDED_DECISIONS:,} decisions"
                )
            following = self.game.clone()
            following.choose(decision.seat, option)
            self.game, self._is_saved = following, False
            is_due = self._humans or time.monotonic() - self._saved_at > _SECONDS_BETWEEN_SAVES
            if is_move and is_due:
                self._keep_up()

    def _keep_up(self) -> None:
        if not self._is_saved:
            troubles = self._keeper.after_move(self.game)
            self._notices += [self._say("Warning: {trouble}.", trouble=each) for each in troubles]
            self._is_saved, self._saved_at = True, time.monotonic()

    def show_end(self) -> None:
        if not self._humans:
            self._show_progress()
        scene = self._scene(self._onlooker)
        self._draw(scene, None, ending(scene))

    def _is_human(self, seat: Seat) -> bool:
        """A game saved with its dice rolled by hand goes on that way, if anyone is there."""
        return seat < self._humans if isinstance(seat, int) else self._humans > 0

    def _urgency(self, decision: Decision) -> tuple[bool, bool]:
        """In a sealed choice, whoever has the keyboard finishes before it is passed on."""
        return decision.seat != self._in_private, not self._is_human(decision.seat)

    # ---- Drawing

    def _scene(self, seat: Seat | None) -> Scene:
        view = self.game.view(seat)
        public = view if seat is None else self.game.view(None)
        return Scene(self._styler, self._about, view, public, self._device.width)

    def _log(self, seat: int | None, since: int) -> list[v.LogEntry]:
        oldest = max(log_length(self.game, seat) - _MOST_ENTRIES, 0)
        return self.game.log(seat, since=max(since, oldest))

    def _draw(self, scene: Scene, menu: OptionList | None, foot: Lines) -> None:
        device, length = self._device, log_length(self.game, scene.seat)
        if device.is_redrawn:
            log = self._log(scene.seat, self._read[scene.seat] - _ENTRIES_BEHIND)
            unread = max(min(length - self._read[scene.seat], len(log)), 0)
            drawn = screen(scene, log, unread, device.height, menu, foot)
            if menu and not foot and not drawn.has_all_news and unread > _ENTRIES_RETOLD:
                pages.leaf_through(device, catching_up(scene, log[-unread:], device.height))
                self._read[scene.seat] = length - _ENTRIES_RETOLD
                drawn = screen(scene, log, _ENTRIES_RETOLD, device.height, menu, foot)
            device.show(drawn.lines)
        else:
            self._tell_news(scene)
            device.write([Text(), *screen(scene, [], 0, device.height, menu, foot).lines])
        self._drawn_at = time.monotonic()

    def _tell_news(self, scene: Scene) -> None:
        self._device.write(story.told(scene, self._log(scene.seat, self._read[scene.seat])))
        self._read[scene.seat] = log_length(self.game, scene.seat)

    def _show_progress(self) -> None:
        """Bots that think for long must not leave a dead screen."""
        if not self._humans:
            news = sentences(self.game, None, self._read[None])
            while page := [self._styler(text) for text in islice(news, _ENTRIES_BEHIND)]:
                self._device.write(page)
            self._read[None] = log_length(self.game, None)
        elif (
            self._device.is_redrawn and time.monotonic() - self._drawn_at > _SECONDS_BETWEEN_FRAMES
        ):
            thinking = self._styler(self._say("The bots are thinking."), "dim")
            self._draw(self._scene(self._onlooker), None, [thinking])

    # ---- Asking

    def _ask(self, decision: Decision) -> str | None:
        """The option picked, or None to take back the last part of a half-made choice."""
        scene = self._scene(decision.seat)
        self._hand_over(scene)
        assert scene.view["decision"] is not None
        menu = OptionList(scene.view["decision"])
        if not menu.is_half_made:
            self._retreats.clear()
        notice, must_draw, self._notices = " ".join(self._notices), True, []
        while True:
            foot = (
                self._styler.wrap(self._styler(notice, "italic"), self._device.width)
                if notice
                else []
            )
            if must_draw or self._device.is_redrawn:
                scene.width = self._device.width
                self._draw(scene, menu, foot)
            else:
                self._device.write(foot)
            typed = self._device.ask(self._prompt(scene, menu))
            key = _WORDS_FOR_KEYS.get(typed.lower(), typed.lower())
            if key == "u" and self._retreats:
                return None
            found = menu.matches(typed)
            # An option called "Quit" is picked by that word, but a key always does its own job.
            if len(typed) == 1 or not found:
                answer = self._obey(key, scene, menu)
                if answer is not None:
                    notice, must_draw = answer, key == "m"
                    continue
            if len(found) == 1:
                for reader in (scene.seat, None):
                    self._read[reader] = log_length(self.game, reader)
                return str(next(iter(found.values()))["id"])
            menu.narrow(found)
            notice, must_draw = _refusal(self._styler.language, typed, len(found)), bool(found)

    def _prompt(self, scene: Scene, menu: OptionList) -> Text:
        styler, say = self._styler, self._say
        who = (
            scene.player(scene.seat) + styler(": ")
            if self._humans > 1 and scene.seat is not None
            else Text()
        )
        keys = [say("b board")] * bool(scene.displays("track")) + [say("c cards")] * bool(
            scene.zones
        )
        keys += [say("p players"), say("l log")]
        if self._retreats:
            keys.insert(0, say("u back"))
        if scene.seat in self._stops_everywhere:
            keys.insert(0, say("w fewer stops"))
        lead = who + styler(menu.hint(scene))
        while True:
            hints = styler(f"  ({', '.join([*keys, say('? help'), say('q quit')])})", "dim")
            if not keys or lead.cell_len + hints.cell_len <= scene.width - 9:
                return lead + hints + styler(" › ", "bold")
            keys.pop()

    def _obey(self, key: str, scene: Scene, menu: OptionList) -> str | None:
        """Does what a key says and gives a notice, perhaps empty. None if it is not a key."""
        shown: dict[str, Callable[[Scene], Lines]] = {
            "?": pages.help_page,
            "b": pages.board_page,
            "c": zones.in_full,
            "p": standings.in_full,
            "l": lambda scene: story.told(scene, self._log(scene.seat, 0)),
        }
        if key in shown:
            lines = shown[key](scene)
            pages.leaf_through(self._device, lines, from_end=key == "l")
            return "" if lines else self._say("There is nothing of that kind to show.")
        if key.startswith("?"):
            options = list(menu.matches(key[1:].strip()).values())
            if len(options) != 1:
                return self._say("After ? comes the number of one option.")
            text = options[0]["text"] or self._say("there is no more to say.")
            return f"{options[0]['label']}: {text}"
        if key == "q":
            raise QuitError
        if key == "m":
            menu.turn_page()
            return ""
        if key == "u":
            return self._say("There is no half-made choice to take back.")
        if key == "w":
            return self._toggle_stops(menu.decision["seat"])
        return self._save() if key == "s" else None

    def _toggle_stops(self, seat: Seat) -> str:
        self._stops_everywhere ^= {seat}
        if seat in self._stops_everywhere:
            return self._say("You will be asked at every window where you could play something.")
        return self._say(
            "You will be asked only for direct answers, and where the game stops for you."
        )

    def _save(self) -> str:
        try:
            troubles = self._keeper.save(self.game)
        except SaveError as error:
            return self._say("The game is not saved: {trouble}.", trouble=str(error))
        errors = [self._say("Error: {trouble}.", trouble=each) for each in troubles]
        return " ".join([*errors, self._say("Saved to {file}.", file=str(self._keeper.path))])

    def _hand_over(self, scene: Scene) -> None:
        """Covers the table until the next person is alone with it, if they have secrets."""
        seat = scene.seat
        if self._humans == 1 or (seat is not None and seat == self._in_private):
            return
        was_private, self._in_private = self._in_private is not None, None
        if was_private:
            self._device.hide_what_was_shown()
        public = self._scene(None)
        has_secrets = seat is not None and (
            scene.view["waiting_for"] != [seat]
            or any(scene.view[part] != public.view[part] for part in ("zones", "displays", "stack"))
            or self._log(seat, self._read[seat]) != self._log(None, self._read[seat])
        )
        if seat is not None and has_secrets:
            styler = self._styler
            call = styler.sentence(
                "The next screen is for {player} alone.", player=public.player(seat)
            )
            call.stylize("bold")
            self._draw(public, None, [call])
            typed = self._device.ask(
                styler(self._say("Enter when the others look away")) + styler(" › ", "bold")
            )
            if _WORDS_FOR_KEYS.get(typed.lower(), typed.lower()) == "q":
                raise QuitError
            self._in_private = seat


def _refusal(language: Language, typed: str, matches: int) -> str:
    if matches:
        return language.say(
            "{count} options match. Type a number, or Enter to list them all.", count=matches
        )
    if not typed:
        return language.say("Type the number of an option, or ? for help.")
    return language.say('"{typed}" is not one of the options. Type ? for help.', typed=typed[:20])
