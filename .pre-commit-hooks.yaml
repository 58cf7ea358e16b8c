- id: rulecore-lint
  name: rulecore lint
  description: Checks each changed rule file or table as part of its ruleset.
  entry: rulecore lint
  language: python
  files: \.(rules|toml|csv|tsv)$
  require_serial: true
