"""The studio: one page that writes, checks, plays and shares a house rule.

The page (`web/`) holds the texts and talks to *workers*, each a Python that answers JSON requests.
A published file runs them under Pyodide, and `rulecore studio` as local processes.

| Module | Job |
|---|---|
| `worker` | takes requests, and hands them to the groups of methods below |
| `project` | a worker's copy of the page's files |
| `editor`, `menus`, `playtests`, `table` | the methods, grouped as the page's tabs are |
| `one_screen` | the browser's table, for people who hand one screen round |
| `replaying` | makes a game's choices again after an edit |
| `server`, `folder` | the local host, and the real files that it edits |
| `publishing`, `pages`, `gallery` | what goes into a published file, and the page's HTML |
| `building`, `packing` | the bundled scripts and the Python runtime, made on first use |
"""
