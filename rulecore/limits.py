"""The bounds that make a stranger's ruleset safe to load and run."""

FILE_BYTES = 1_000_000
FILES = 500
BLOCK_DEPTH = 16
TREE_DEPTH = 100
PLAYERS = 32
COPIES = 1_000
CARDS = 10_000
STATE_SLOTS = 200_000

# Below 2**53, so that every number survives JSON in any language.
NUMBER = 10**15
LIST_LENGTH = 10_000
TEXT_LENGTH = 10_000
STEPS = 1_000_000
SETUP_STEPS = 5_000_000
STACK_DEPTH = 150
