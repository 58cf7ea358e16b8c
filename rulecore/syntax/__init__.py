"""Text to a frozen tree with a span on every node."""
