"""The sizes above which input is refused. docs/limits.md lists them for users."""

TABLE_BYTES = 200 * 1024 * 1024
TABLE_ROWS = 1_000_000
TABLE_COLUMNS = 1_000
# Rows times columns of an xlsx sheet's filled rectangle, or of an SPSS or Stata file.
BINARY_FILE_CELLS = 20_000_000
RANKS = 50
PAIRS = 20_000_000
KERNEL_OBJECTS = 10_000
DENSE_DUAL_VARIABLES = 4_000
# Squares of features times C must stay far inside the range of a float.
MAGNITUDE = 1e100
RANKING_PAIRS = 2_000_000
# Classes or code columns, whichever are fewer, times features: the side of the matrix that each step factorises.
JOINT_WEIGHTS = 4_000
SENTENCE_TOKENS = 1_000
