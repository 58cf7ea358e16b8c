"""What each diagnostic code means, for frontends to show."""

from rulecore.lint.explanations import EXAMPLE_GAME, codes, headline, page

__all__ = ["EXAMPLE_GAME", "codes", "headline", "page"]
