"""What the keys at the prompt show in full, a screen at a time."""

from __future__ import annotations

from rich.text import Text

from rulecore.frontends.terminal import tracks
from rulecore.frontends.terminal.device import Device
from rulecore.frontends.terminal.rows import rows
from rulecore.frontends.terminal.scene import Scene
from rulecore.frontends.terminal.screen import middle
from rulecore.frontends.terminal.styled_text import Lines

_HELP = {
    "3": "pick option 3. If the options are numbers, type the number itself",
    "a name": "pick the option with that name, or list those that match",
    "Enter": "pick the only option",
    "0, pass": "pass, where you may",
    "? 3": "read all about option 3",
    "u": "take back a card whose target you have not chosen, or a pick of several",
    "m": "more options, when they do not all fit",
    "b": "the board, with every square's name and text",
    "p": "the players in full",
    "c": "your cards, the other piles, and the text of every card in the game",
    "l": "the log of all that you have seen happen",
    "w": "stop at every window where you could play something; w again goes back",
    "s": "save and play on",
    "q": "save and quit, as Ctrl-C and Ctrl-D do",
}


def help_page(scene: Scene) -> Lines:
    styler, about, lines = scene.styler, scene.about, []
    for layer in (about, *about["variants"]):
        line = styler(layer["title"], "bold") + styler(layer["text"] and f": {layer['text']}")
        lines += styler.wrap(line, scene.width)
    lines.append(Text())
    for key, does in _HELP.items():
        lines += styler.wrap(styler(f"{key:>8}  ", "bold") + styler(does), scene.width, 10)
    return lines


def board_page(scene: Scene) -> Lines:
    return tracks.in_full(scene) + rows(scene, {}) + middle(scene)


def leaf_through(device: Device, lines: Lines, *, from_end: bool = False) -> None:
    if not device.is_redrawn:
        device.write(lines)
        return
    size = device.height
    starts = range(len(lines) - size, -size, -size) if from_end else range(0, len(lines), size)
    for number, start in enumerate(starts, 1):
        device.show(lines[max(start, 0) : start + size])
        more = f"{number}/{len(starts)}  Enter for {'earlier' if from_end else 'more'}, q to close "
        hint = more if number < len(starts) else "Enter to go on "
        if device.ask(device.styler(hint, "dim") + device.styler("› ", "bold")):
            return
