"""What one worker may use."""

MB = 2**20

# Of an exercise's budget, for the visible part of a test cell and again for the hidden part. It is
# more than half, since passing arguments costs the worker time that a notebook saves.
CPU_SHARE = 0.75
IDLE_SECONDS = 10.0
MEMORY_BYTES = 1024 * MB  # For an answer, beyond the libraries and the notebook's variables.
VARIABLE_BYTES = 512 * MB
REPLY_BYTES = 8 * MB
SCRATCH_BYTES = 16 * MB
SCRATCH_ENTRIES = 200
OPEN_FILES = 64
THREADS = 64
