"""python -m benchmarks [PART…]. With no part it runs them all, which takes about half an hour."""

import importlib
import os
import platform
import sys

PARTS = ("offline", "online", "study", "crowd", "rush", "designs", "coverage", "probing")

if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"Unknown: {', '.join(unknown)}. The parts are {', '.join(PARTS)}.")
print(f"{os.cpu_count()} cores, {platform.platform()}, Python {platform.python_version()}")
for part in sys.argv[1:] or PARTS:
    importlib.import_module(f"benchmarks.{part}").run()
