"""What a scoring worker does."""

import logging
from functools import lru_cache

from django.db.models import Exists, OuterRef, QuerySet
from django.urls import reverse

from riskboard.accounts import mail
from riskboard.accounts.models import User
from riskboard.challenges import truths
from riskboard.challenges.changes import locked, organising, record
from riskboard.challenges.models import Round, RoundVersion
from riskboard.submissions import jobs
from riskboard.submissions.amending import tell_team
from riskboard.submissions.models import UNFINISHED, Evaluation, Job, Submission
from riskboard.support import storage
from riskboard.support.waking import SCORING, wake
from scoring.carrying import Unfit, carry_over
from scoring.data import Predictions, Track
from scoring.pooling import MOST_POOLS_LIVE, MOST_POOLS_SEALED
from scoring.reading.source import Source
from scoring.report import SCORING_VERSION
from scoring.scorer import Scorer

UPLOAD_AGAIN = "Upload again or, if the round has closed, ask the organisers."

log = logging.getLogger(__name__)


def score_next() -> bool:
    """False if nothing was waiting."""
    for evaluation in jobs.exhausted(Evaluation.objects.all()):
        _report_failure(evaluation)
    claimed = jobs.claim(_in_fair_order())
    if claimed:
        jobs.run(claimed, SCORING, _evaluate)
    return bool(claimed)


def _in_fair_order() -> QuerySet[Evaluation]:
    """Those that count come first. A team has one of these, and each new upload goes to the back of them."""
    counts = Exists(Submission.objects.counted().filter(pk=OuterRef("submission")))
    ours = Evaluation.objects.filter(version__scoring_version=SCORING_VERSION)
    return ours.order_by(counts.desc(), "attempts", "submission__received_at")


def predictions_of(submission: Submission, version: RoundVersion) -> Predictions:
    """Read as on the day of the upload, so that a bare `risk` column keeps its horizon."""
    then = submission.checked_against
    roster = truths.roster(then.kind, then.truth)
    predictions = then.protocol.read_predictions(Source("result.zip", storage.fetch(submission.result_file)), roster)
    if then.truth_id == version.truth_id:
        return predictions
    return carry_over(predictions, roster.ids, truths.roster(version.kind, version.truth).ids)


@lru_cache(maxsize=2)
def _scorer(version: RoundVersion, truth_file: str) -> Scorer:
    # The file's name is in the key because a restored database gives out the same ids again.
    return version.seeded_protocol.prepare(truths.load(version.truth))


def _evaluate(evaluation: Evaluation) -> None:
    version = evaluation.version
    try:
        predictions = predictions_of(evaluation.submission, version)
        if version.protocol.track(predictions) is not Track.PRIMARY:
            raise Unfit("The horizon has changed since this upload, which has no risks for the new one.")
    except Unfit as refusal:
        _conclude(evaluation, Job.State.UNFIT, problem=str(refusal))
        return
    most_pools = MOST_POOLS_SEALED if version.round.is_final else MOST_POOLS_LIVE
    result = _scorer(version, version.truth.file).score_to_publish(predictions, most_pools)
    _conclude(
        evaluation,
        Job.State.DONE,
        summary={key: value for key, value in result.report.items() if key != "curves"},
        curves=result.report["curves"],
        resamples=Evaluation.pack({metric.key: result.draws[metric.key] for metric in version.protocol.rankings()}),
        problem="",
    )


def _conclude(evaluation: Evaluation, state: Job.State, **results: object) -> None:
    submission = evaluation.submission
    round = submission.round
    with locked(round.challenge):
        if not jobs.finish(evaluation, state, **results):
            return
        _show_progress(round)
        if state == Job.State.UNFIT and round.submissions.counted().contains(submission):
            tell_team(submission, f"{results['problem']} {UPLOAD_AGAIN}")
    log.info("Finished %s, %s", evaluation, evaluation.version)


def _show_progress(round: Round) -> None:
    """A leaderboard changes to a new version only once all that counts has been scored under it."""
    round.touch()
    rescoring = Round.objects.filter(pk=round.pk, previous_version__isnull=False)
    waiting = Evaluation.objects.filter(version=OuterRef("version"), state__in=UNFINISHED)
    rescoring.exclude(Exists(waiting.filter(submission__in=round.submissions.counted()))).update(previous_version=None)


def _report_failure(evaluation: Evaluation) -> None:
    challenge = evaluation.submission.round.challenge
    with locked(challenge):
        if jobs.give_up(evaluation):
            _show_progress(evaluation.submission.round)
            text = f"Scoring {evaluation} failed {jobs.MOST_ATTEMPTS} times."
            record(challenge, None, text)
            path = reverse("all_submissions", args=evaluation.submission.round.address)
            mail.post(
                challenge.organiser_addresses(),
                f"A score failed in {challenge}",
                f"{text} Retry it or set it aside.",
                path,
            )


def retry_failed(round: Round, by: User) -> int:
    with organising(round.challenge, by, round):
        failed = Evaluation.objects.filter(version=round.version, state=Job.State.FAILED)
        count = failed.update(state=Job.State.QUEUED, attempts=0, problem="")
        record(round.challenge, by, f"Retried the failed evaluations of the {round}: {count}.")
        wake(SCORING)
    return count
