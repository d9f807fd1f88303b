"""The limits on a submission, as docs/safety.md states them."""

MB = 1024 * 1024

MEMORY = 1024 * MB
EXPERIMENT_MEMORY = 32 * MB  # for one run of the diagnosis
PRINTED = 32 * MB
PRINTED_KEPT = 128 * 1024  # at each end of one run's output
FILE_SIZE = 16 * MB
FILES_SIZE = 64 * MB
FILE_COUNT = 1000
DATA_FILE_SIZE = 1024 * MB  # for what a lesson gives, where the three above are for what a student writes or adds
DATA_FILES_SIZE = 2048 * MB
OPEN_FILES = 64
THREADS = 64
SOURCE_SIZE = 1 * MB
NOTEBOOK_SIZE = 50 * MB
NOTEBOOK_TIME = 12  # all of a notebook's cells in one run, as a multiple of the time that a check may take
GROWTH_TIME = 3  # all sizes of a growth check and their repeats, as such a multiple too
EXCUSED_TIME = 12  # a script's sleep in earlier runs, or loading a file for each size, as such a multiple too
SUITE_TIME = 3  # after which no further test of a suite starts, as such a multiple too
NOTEBOOK_RETRIES = 20  # statements that may hit a limit, each at the cost of a new run
REPLIES = 16 * MB  # for one check, beyond four times what the solution sends
REFERENCE_REPLIES = 1024 * MB
