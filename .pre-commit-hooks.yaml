# A change to one file can break a ruleset in another, and pre-commit passes no deleted file. So the
# hooks run on every commit, and look at every ruleset.
- id: rulecore-lint
  name: rulecore lint
  description: Checks every game and variant, with its CSV and TOML tables.
  entry: rulecore lint --all
  language: python
  always_run: true
  pass_filenames: false
- id: rulecore-test
  name: rulecore test
  description: Runs the scenarios of every game and variant.
  entry: rulecore test --all
  language: python
  always_run: true
  pass_filenames: false
