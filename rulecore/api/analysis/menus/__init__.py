"""Changes a ruleset by menu, for authors who do not type its text. The text is the only source.

- `browsing` lists what the game has, and `editing` changes, removes and restores those things.
  `fields` and `amounts` are the values that a thing has.
- `triggers` and `vocabulary` are the menus for a new rule, card or entry, which `drafting` writes
  and `reopening` reads. The vocabulary is made of `terms`, `standings` and `deeds`.
- `values` reads what is typed or picked, `source` edits one file, and `verdicts` tries an edit.

`own_rules` is the author's ruleset, which all of them take. What they give is in `shapes`.
"""
