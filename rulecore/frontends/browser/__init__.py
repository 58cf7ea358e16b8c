"""The table in the browser: a small server on the public API, and the pages in static/.

`table.py` and what it imports use no web framework, thread or file, so they can also run inside a
page. They reach the outside world through a `Host`.
"""
