#!/usr/bin/env python
"""Django's own commands, on the data folder in RISKBOARD_DATA_DIR.

The riskboard package lives in platform/, which must never hold an __init__.py: from this folder it
would shadow the standard library's platform module, and pandas would not import.
"""

import sys

from django.core.management import execute_from_command_line

from riskboard.startup import configure

if __name__ == "__main__":
    configure()
    execute_from_command_line(sys.argv)
