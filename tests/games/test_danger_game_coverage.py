"""Runs the scenarios under a variant that logs each card and square as it takes effect."""

from support import bundled

from rulecore.api.loading import build
from rulecore.playtest import scenarios

WITNESS = """
    extends danger-game

    rule witness_squares after land
      log "Took effect: square {event.square.kind}"

    rule witness_destiny after destiny
      log "Took effect: destiny {event.card}"

    rule witness_incidents after incident
      log "Took effect: incident {event.card}"
"""


def test_every_kind_of_square_and_every_card_takes_effect_in_some_scenario(write, monkeypatch):
    runners = []

    class KeptRunner(scenarios.Runner):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            runners.append(self)

    monkeypatch.setattr(scenarios, "Runner", KeptRunner)
    list(scenarios.run_scenarios(build("danger-game", [write(WITNESS)], scenarios="all")))

    described = bundled("danger-game").describe()
    wanted = {f"square {kind['name']}" for kind in described["types"]["square_kind"]} | {
        f"{deck['name']} {card['name']}" for deck in described["decks"] for card in deck["cards"]
    }
    seen = {line.removeprefix("Took effect: ") for runner in runners for line in runner.log()}
    assert wanted - seen == set()
