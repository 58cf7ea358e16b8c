"""How frontends turn a file's bytes into text: as rules and tables are."""

from rulecore.syntax.decoding import plain_text

__all__ = ["plain_text"]
