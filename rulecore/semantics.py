"""The ways in which play has changed between releases.

A save records the number that its game was played by, and is replayed by that number for good.
To change how the same rules and choices play, raise `LATEST` (once a release), add a property
here, and keep the earlier behaviour where the property is false.
"""

from typing import Final, NamedTuple


class Semantics(NamedTuple):
    number: int

    @property
    def limits_every_sum(self) -> bool:
        """Before 2, a sum with a literal was held to the number limit only if stored at once."""
        return self.number >= 2

    @property
    def charges_every_pass(self) -> bool:
        """Before 2, `show`, `-` on lists and scans of wide records were charged next to nothing."""
        return self.number >= 2

    @property
    def bounds_the_log(self) -> bool:
        """Before 2, a save's log was held only to the budget for replaying it."""
        return self.number >= 2


LATEST: Final = Semantics(2)
