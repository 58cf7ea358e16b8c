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

    @property
    def tells_twins_apart(self) -> bool:
        """Before 2, alike cards shared an option even if state or an event pointed at one."""
        return self.number >= 2

    @property
    def follows_turned_targets(self) -> bool:
        """Before 2, a target that a rule or a cost had touched was hit even after it had gone."""
        return self.number >= 2

    @property
    def has_blind_hands(self) -> bool:
        """Before 2, a hand that only others see was mixed for each of its holder's picks."""
        return self.number >= 2

    @property
    def skips_barred_seats(self) -> bool:
        """Before 2, windows="everyone" asked even a seat that everyone knew could play nothing."""
        return self.number >= 2

    @property
    def notes_secret_draws(self) -> bool:
        """Before 2, no steps went on noting what a secret was drawn from."""
        return self.number >= 2

    @property
    def says_whose_play(self) -> bool:
        """Before 2, the log did not say whose card was cancelled or had no effect."""
        return self.number >= 2


LATEST: Final = Semantics(2)
