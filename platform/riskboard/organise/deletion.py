"""Deleting what the public never saw: a draft, or a task or round that has not opened."""

from itertools import chain

from django.db.models import QuerySet

from leaderboard.models import AnalysisRun
from riskboard.accounts.models import User
from riskboard.challenges.audit import as_organiser, locked, log_change, require_organiser
from riskboard.challenges.models import Challenge, LogEntry, Round, RoundVersion, Task, TruthFile
from riskboard.submissions.models import Evaluation, Submission
from riskboard.submissions.versions import follow_releases
from riskboard.support import storage
from riskboard.support.errors import Conflict


def delete_draft(challenge: Challenge, by: User) -> None:
    """With its truths and its log: nobody but its organisers has seen it."""
    with locked(challenge):
        require_organiser(challenge, by)
        if challenge.is_published:
            raise Conflict("The challenge has been published, so it stays on record.")
        _delete_rounds(challenge.rounds.all())
        storage.delete_on_commit(challenge.downloads.exclude(file="").values_list("file", flat=True))
        storage.delete_on_commit(challenge.images.values_list("file", flat=True))
        QuerySet(LogEntry).filter(challenge=challenge).delete()  # its own manager is append-only
        challenge.delete()


def remove_round(round: Round, by: User | None) -> None:
    challenge = round.challenge
    with as_organiser(challenge, by, round):
        if follower := round.followers.first():
            raise Conflict(f"The {follower} follows this round. Remove that first.")
        if round.task.rounds.count() == 1:
            raise Conflict("This is the only round, so it stays. Add another first.")
        log_change(challenge, by, f"Removed the {round}.")
        _delete_rounds(challenge.rounds.filter(pk=round.pk))
        follow_releases(challenge, by)


def remove_task(task: Task, by: User | None) -> None:
    challenge = task.challenge
    with as_organiser(challenge, by):
        if task.is_alone:
            raise Conflict("The challenge has nothing else to predict, so this stays.")
        log_change(challenge, by, f"Removed the task “{task}”.")
        _delete_rounds(task.rounds.all())
        task.delete()
        follow_releases(challenge, by)


def _delete_rounds(rounds: QuerySet[Round]) -> None:
    """Before a round opens it has only reference entries, and nothing of it is on the public record."""
    if opened := next((round for round in rounds if round.has_opened), None):
        raise Conflict(f"The {opened} has opened, so it stays on record.")
    references, versions = Submission.objects.filter(round__in=rounds), RoundVersion.objects.filter(round__in=rounds)
    storage.delete_on_commit(chain(*TruthFile.objects.filter(round__in=rounds).values_list("file", "ids_file")))
    storage.delete_on_commit(references.values_list("result_file", flat=True))
    rounds.update(version=None, previous_version=None, truth=None)
    AnalysisRun.objects.filter(round__in=rounds).delete()
    Evaluation.objects.filter(version__in=versions).delete()
    references.delete()
    versions.delete()
    rounds.delete()
