"""Work that the database keeps until a worker has done it. The tasks themselves are in riskboard/tasks.py."""
