"""The table in the browser: a small server on the public API, and the pages in static/."""
