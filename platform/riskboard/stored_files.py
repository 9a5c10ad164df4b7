"""Which stored files are in use, and removing those that a failure left behind.

Only files that this machine marked as pending are ever removed. A sweep of all that the database does not name would
empty the bucket of a site that was started on the wrong database, or on an old backup.
"""

import logging
import shutil
import time
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db import connection

from riskboard.challenges.models import Download, Image, TruthFile
from riskboard.submissions.models import Submission
from riskboard.support import storage

LONGEST_SAVE = timedelta(hours=1)  # between storing a file and committing the row that names it
LONGEST_TEMPORARY = timedelta(days=1)
SWEEP_SECONDS = 60

log = logging.getLogger(__name__)


def named_files() -> set[str]:
    columns = (
        TruthFile.objects.values_list("file", "ids_file"),
        Download.objects.values_list("file"),
        Image.objects.values_list("file"),
        Submission.objects.values_list("result_file", "description_file"),
    )
    return {name for rows in columns for row in rows for name in row if storage.is_kept(name)}


def sweep() -> None:
    if pending := storage.pending():
        in_use = named_files()
        for name, marked_at in pending.items():
            if name in in_use:
                storage.unmark(name)
            elif time.time() - marked_at > LONGEST_SAVE.total_seconds():
                storage.delete(name)
    for path in Path(settings.DATA_DIR, "tmp").iterdir():
        if time.time() - path.stat().st_mtime > LONGEST_TEMPORARY.total_seconds():
            shutil.rmtree(path) if path.is_dir() else path.unlink()


def sweep_forever() -> None:
    while True:
        try:
            sweep()
        except Exception as error:
            log.warning("Leftover files were not swept this time (%s)", type(error).__name__)
        connection.close()
        time.sleep(SWEEP_SECONDS)
