"""What a learner is asked, how it is marked, and what is remembered."""

# For worksheets. They are here so that `--help` needs no NumPy.
MAX_SEED = 2**32 - 1
MAX_COUNT = 1000
FIRST_SEED = 1
