"""A riskboard command that ends when its parent does, even if that is killed. See processes.py."""

import os
import sys
import threading

from riskboard.cli import app


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)  # the parent writes nothing, so this returns when its end of the pipe closes
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    app(prog_name="riskboard")
