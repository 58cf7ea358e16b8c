"""Finds what is legal but cannot be what the author meant. It needs a ruleset with no errors."""

from __future__ import annotations

from collections.abc import Sequence

from rulecore.check.warnings import cards, circles, endings, entries, secrets, slips, unused
from rulecore.check.warnings.reach import Reach
from rulecore.check.warnings.reporting import Warner
from rulecore.check.world import World
from rulecore.engine.program import Program


def find_warnings(world: World, programs: Sequence[Program], warner: Warner) -> None:
    reach = Reach(world)
    cards.warn_of_missing_copies(reach, programs, warner)
    cards.warn_of_shuffled_order(reach, warner)
    unplayable = cards.warn_of_unplayable(reach, warner)
    unused.warn_of_unraised_events(reach, unplayable, warner)
    unused.warn_of_unread_state(reach, warner)
    unused.warn_of_unreachable_code(reach, warner)
    entries.warn_of_unreachable_entries(reach, programs, warner)
    circles.warn_of_circles(reach, warner)
    endings.warn_of_no_ending(reach, warner)
    hands = frozenset(
        zone.name for program in programs for zone in program.zones if zone and zone.is_held
    )
    secrets.warn_of_leaks(reach, programs, warner)
    slips.warn_of_slips(reach, hands, warner)
