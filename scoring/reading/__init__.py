"""Readers of truth, predictions and templates. Each gives checked data or raises a Refusal.

A file goes source → archive → text → grid → table; `risk` and `detection` then give its columns a meaning.
"""

import pyarrow

# Arrow's own allocator keeps a file's memory from the estimators: a tenth more time and memory per entry.
pyarrow.set_memory_pool(pyarrow.system_memory_pool())
