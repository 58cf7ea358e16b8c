"""When a table passes for a person, so that cards playable at any time do not nag."""

from __future__ import annotations

from rulecore.api.decision import Decision

PASS = "pass"  # noqa: S105


def is_window(decision: Decision) -> bool:
    """A card's targets are reactions too, but their options have no timing."""
    return (
        decision.kind == "reaction"
        and PASS in decision.options
        and all(each == PASS or decision.describe(each)["timing"] for each in decision.options)
    )


def passes_unasked(decision: Decision, *, every_window: bool = False) -> bool:
    """Whether to choose `PASS` for this seat without showing it the decision.

    A window is worth a stop if something answers this very event, or if the ruleset asks for one
    with `stop`. A card's targets are reactions too, but have no timing, so they are always asked.
    """
    if every_window or decision.kind != "reaction" or decision.stop:
        return False
    others = [option for option in decision.options if option != PASS]
    return PASS in decision.options and all(
        decision.describe(option)["timing"] == "anytime" for option in others
    )
