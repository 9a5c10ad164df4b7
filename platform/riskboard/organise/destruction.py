"""Destroying a finished challenge's patient data, when the agreement to hold it ends. Published results stay."""

from itertools import chain

from django.db.models import F, Value
from django.db.models.functions import Concat
from django.utils import timezone

from leaderboard.models import AnalysisJob, AnalysisRun
from riskboard.accounts import mail
from riskboard.accounts.models import User
from riskboard.challenges.audit import as_organiser, log_public_change, require_data
from riskboard.challenges.models import Challenge, TruthFile
from riskboard.jobs.models import UNFINISHED
from riskboard.submissions.models import Evaluation, Submission
from riskboard.submissions.uploads import is_checking
from riskboard.support import storage
from riskboard.support.errors import Conflict
from scoring.reports.published import with_pooled_curves_only

RECORD = "Destroyed the truths, the predictions and the participants’ downloads. Published results stay."
NOT_ALL = "The storage failed to delete {} of those files at once. They were left for the site to try again."


def obstacles(challenge: Challenge) -> list[str]:
    if not challenge.is_published:
        return ["The challenge is a draft. Deleting it deletes its files."]
    rounds = list(challenge.rounds.all())
    found = [f"Close the {round} first." for round in rounds if round.phase == "open"]
    found += [f"Remove the {round} first: it has not opened." for round in rounds if not round.has_opened]
    is_busy = (
        any(map(is_checking, rounds))
        or Evaluation.objects.filter(version__round__in=rounds, state__in=UNFINISHED).exists()
        or AnalysisJob.objects.filter(run__round__in=rounds, state__in=UNFINISHED).exists()
    )
    return found + ["Wait until the uploads are scored and the analyses have ended."] * is_busy


def destroy_data(challenge: Challenge, by: User, reason: str) -> int:
    """Gives the number of files that the storage has not yet let go. The sweep deletes those as soon as it can."""
    if not storage.probe():  # the record must not speak of a destruction that cannot even begin
        raise Conflict("The file storage refuses to delete, so nothing was destroyed. Tell whoever runs this site.")
    with as_organiser(challenge, by):
        require_data(challenge)
        if found := obstacles(challenge):
            raise Conflict(*found)
        truths = TruthFile.objects.filter(round__challenge=challenge)
        submissions = Submission.objects.filter(round__challenge=challenge)
        downloads = challenge.downloads.exclude(file="")
        names = {
            *chain(*truths.values_list("file", "ids_file")),
            *submissions.values_list("result_file", flat=True),
            *downloads.values_list("file", flat=True),
        }
        storage.delete_on_commit(names)
        truths.filter(confirmed_at=None).delete()
        truths.update(file=_destroyed("file"), ids_file=_destroyed("ids_file"), digests={})
        submissions.update(result_file=_destroyed("result_file"))
        downloads.delete()
        _forget_single_subjects(challenge)
        for round in challenge.rounds.all():
            log_public_change(round, by, RECORD, reason)
        challenge.destroyed_at = timezone.now()
        challenge.save(update_fields=["destroyed_at"])
        told = f"{by} destroyed its truths and predictions: {reason}"
        mail.notify(challenge.organiser_addresses(), f"The data of {challenge}", told, challenge.get_absolute_url())
    if left := len(names & storage.pending().keys()):
        with as_organiser(challenge, None):
            for round in challenge.rounds.all():
                log_public_change(round, by, NOT_ALL.format(left), reason)
    return left


def _destroyed(column: str) -> Concat:
    return Concat(Value(storage.DESTROYED), F(column))


def _forget_single_subjects(challenge: Challenge) -> None:
    """The organisers' curves can step at each subject, and a receipt can quote ids."""
    AnalysisRun.objects.filter(round__challenge=challenge).delete()
    private = Evaluation.objects.filter(version__round__challenge=challenge, version__round__truth_is_public=False)
    for evaluation in private.only("curves").iterator(chunk_size=20):
        evaluation.curves = with_pooled_curves_only(evaluation.curves)
        evaluation.save(update_fields=["curves"])
    for submission in Submission.objects.filter(round__challenge=challenge).only("notes"):
        submission.notes = submission.notes_without_quotes
        submission.save(update_fields=["notes"])
