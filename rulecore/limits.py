"""The bounds that make a stranger's ruleset safe to load and run."""

FILE_BYTES = 1_000_000
RULESET_BYTES = 2_000_000
TOKENS = 300_000
# Of tables that are named more than once, and so parsed again.
REREAD_BYTES = 4_000_000
FILES = 500
FILE_DEPTH = 32
DECLARATIONS = 20_000
NAME_LENGTH = 100
CATALOG_LINES = 50_000
# Of all the translations that one run of the linter checks.
LINTED_LANGUAGES = 30
LINTED_CATALOG_BYTES = 4_000_000
ERRORS = 500
BLOCK_DEPTH = 16
TREE_DEPTH = 100
INFERENCE_DEPTH = 30
PARTS = 100
EVENTS = 2_000
EXPRESSIONS = 300_000
# Summed over every number of players, since each has a program of its own.
SETUP_VALUES = 2_000_000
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
# Shared by a ruleset's checks, or by the readouts that are tested at one moment of a game.
READOUT_STEPS = 5_000_000
# Shared by all the scenarios of one run.
SCENARIO_STEPS = 8_000_000
# For a game of semantics 1: the work that was free then, and is charged now.
WAIVED_STEPS = 5_000_000
STACK_DEPTH = 150
# A line counts as ten items, and each value that it keeps as one more.
LOG_ITEMS = 5_000_000
# The entries, with their parts and fields, that one reading of the log gives.
LOG_PARTS = 1_000_000
