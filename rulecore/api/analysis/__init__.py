"""Questions about a ruleset, for editors, `list`, `new` and the rulebook. It knows no protocol.

- What is declared: `outline`, `layers`, and for a rulebook `contents`, `changes` and
  `differences`.
- What its tables hold, as CSV: `exporting`.
- What is at this position: `meanings`. Where else it is: `symbols` and `references`.
- What fits here: `completion`, and for a mistake `fixes`.
- How to change it without typing: `menus`.
- Which rulesets a folder has, and which of their files have changed: `discovery` and `watching`.

`workspace` holds an editor's unsaved texts and their builds. Every answer is plain data, with no
symbol or syntax node in it.
"""
