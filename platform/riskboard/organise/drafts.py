"""Deleting a challenge that was never published."""

from functools import partial

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet

from leaderboard.models import AnalysisRun
from riskboard.accounts.models import User
from riskboard.challenges.audit import locked, require_organiser
from riskboard.challenges.models import Challenge, LogEntry, RoundVersion, TruthFile
from riskboard.submissions.models import Evaluation, Submission
from riskboard.support.errors import Conflict


def delete_draft(challenge: Challenge, by: User) -> None:
    """With its truths and its log: nobody but its organisers has seen it."""
    with locked(challenge):
        require_organiser(challenge, by)
        if challenge.is_published:
            raise Conflict("The challenge has been published, so it stays on record.")
        rounds = challenge.rounds.all()
        references = Submission.objects.filter(round__in=rounds)
        files = [
            *(
                name
                for pair in TruthFile.objects.filter(round__in=rounds).values_list("file", "ids_file")
                for name in pair
            ),
            *references.values_list("result_file", flat=True),
            *challenge.downloads.exclude(file="").values_list("file", flat=True),
        ]
        rounds.update(version=None, previous_version=None, truth=None)
        AnalysisRun.objects.filter(round__in=rounds).delete()
        Evaluation.objects.filter(submission__in=references).delete()
        references.delete()
        RoundVersion.objects.filter(round__in=rounds).delete()
        QuerySet(LogEntry).filter(challenge=challenge).delete()  # its own manager is append-only
        challenge.delete()
        for name in files:
            transaction.on_commit(partial(default_storage.delete, name))
