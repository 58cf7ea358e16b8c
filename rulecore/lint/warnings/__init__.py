"""One module for each warning, named for its code, with its explanation beside it."""
