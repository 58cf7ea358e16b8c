"""Other languages, from gettext catalogs. A language changes how a game reads, never its play."""
