"""Questions about a ruleset, for editors, `list`, `new` and the rulebook. It knows no protocol.

- What is declared: `outline`, `layers`, and for a rulebook `contents`, `changes` and
  `differences`.
- What its tables hold, as CSV: `exporting`.
- What is at this position: `meanings`.
- What fits here: `completion`.

`workspace` holds an editor's unsaved texts and their builds. Every answer is plain data, with no
symbol or syntax node in it.
"""
