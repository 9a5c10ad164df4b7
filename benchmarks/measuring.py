import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence

# A child starts with its parent's peak memory, so a small process stands between.
METER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def median_seconds(action: Callable[[], object], repeats: int = 5) -> float:
    return statistics.median(seconds(action) for _ in range(repeats))


def whole_process(command: Sequence[object], repeats: int = 3) -> tuple[float, float]:
    """Median seconds, and peak megabytes."""
    runs = [subprocess.check_output([sys.executable, "-c", METER, *map(str, command)]).split() for _ in range(repeats)]
    return statistics.median(float(run[0]) for run in runs), max(float(run[1]) for run in runs)


def heading(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
