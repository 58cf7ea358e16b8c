"""What the keys at the prompt show in full, a screen at a time."""

from __future__ import annotations

from collections.abc import Callable

from rich.text import Text

from rulecore.frontends.terminal import tracks
from rulecore.frontends.terminal.device import Device
from rulecore.frontends.terminal.rows import rows
from rulecore.frontends.terminal.scene import Scene
from rulecore.frontends.terminal.screen import middle
from rulecore.frontends.terminal.styled_text import Lines


def _keys(say: Callable[[str], str]) -> dict[str, str]:
    return {
        "3": say("pick option 3. If the options are numbers, type the number itself"),
        say("a name"): say("pick the option with that name, or list those that match"),
        "Enter": say("pick the only option"),
        "0, pass": say("pass, where you may"),
        "? 3": say("read all about option 3"),
        "u": say("take back a card whose target you have not chosen, or a pick of several"),
        "m": say("more options, when they do not all fit"),
        "b": say("the board, with every square's name and text"),
        "p": say("the players in full"),
        "c": say("your cards, the other piles, and the text of every card in the game"),
        "l": say("the log of all that you have seen happen"),
        "w": say("stop at every window where you could play something; w again goes back"),
        "s": say("save and play on"),
        "q": say("save and quit, as Ctrl-C and Ctrl-D do"),
    }


def help_page(scene: Scene) -> Lines:
    styler, about, lines = scene.styler, scene.about, []
    for layer in (about, *about["variants"]):
        line = styler(layer["title"], "bold") + styler(layer["text"] and f": {layer['text']}")
        lines += styler.wrap(line, scene.width)
    lines.append(Text())
    for key, does in _keys(scene.say).items():
        lines += styler.wrap(styler(f"{key:>8}  ", "bold") + styler(does), scene.width, 10)
    return lines


def board_page(scene: Scene) -> Lines:
    return tracks.in_full(scene) + rows(scene, {}) + middle(scene)


def leaf_through(device: Device, lines: Lines, *, from_end: bool = False) -> None:
    if not device.is_redrawn:
        device.write(lines)
        return
    size, say = device.height, device.styler.language.say
    more = say("Enter for earlier, q to close") if from_end else say("Enter for more, q to close")
    starts = range(len(lines) - size, -size, -size) if from_end else range(0, len(lines), size)
    for number, start in enumerate(starts, 1):
        device.show(lines[max(start, 0) : start + size])
        hint = f"{number}/{len(starts)}  {more}" if number < len(starts) else say("Enter to go on")
        if device.ask(device.styler(f"{hint} ", "dim") + device.styler("› ", "bold")):
            return
