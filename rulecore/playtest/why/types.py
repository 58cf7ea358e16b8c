"""The shape of an answer."""

from typing_extensions import TypedDict


class Step(TypedDict):
    """One sentence. `count` is the number in it, if it has one."""

    text: str
    count: int | None
    example: str | None


class Section(TypedDict):
    """One question, such as whether a rule fires. `successes` is how often the answer was yes."""

    title: str
    file: str
    line: int
    successes: int
    steps: list[Step]


class Moment(TypedDict):
    """A saved game, and the choice in it that leads to the moment.

    If `applies` is false, the thing never applied and this is the nearest that it came. There is no
    choice if the moment is before the game's first.
    """

    save: str
    applies: bool
    seat: int | str | None
    option: str | None


class Explanation(TypedDict):
    name: str
    # What was played, like "100 trial games".
    played: str
    sections: list[Section]
    # What cut play short, or otherwise bears on the counts.
    notes: list[str]
    moment: Moment | None
