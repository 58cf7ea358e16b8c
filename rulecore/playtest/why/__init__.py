"""Finds out why a rule, card, action or event does or does not apply.

Games are played by a private copy of the program, into which `watcher` puts listeners. Each chance
that the thing had goes through a `funnel`: a row of gates, such as the parts of a `when`. The
answer says how many chances passed each gate.

| Module | Job |
|---|---|
| `explaining` | the public function: finds the name, plays, and gathers the answer |
| `playing` | trial games, scenarios and saved games |
| `watcher` | the observer, which learns what became of each event |
| `rules`, `offers`, `fates`, `adjustments` | the questions, such as whether a rule fires |
| `chances`, `conditions`, `obstacles` | what the questions share |
"""
