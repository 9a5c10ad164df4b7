"""What a scoring worker does."""

import logging
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.urls import reverse

from riskboard.accounts import mail
from riskboard.accounts.models import User
from riskboard.challenges import truths
from riskboard.challenges.audit import as_organiser, locked, log_change
from riskboard.challenges.models import Round, RoundVersion
from riskboard.jobs import leases
from riskboard.jobs.dispatch import wake
from riskboard.jobs.models import UNFINISHED, Job
from riskboard.jobs.queues import SCORING
from riskboard.submissions.models import Evaluation, Submission
from riskboard.submissions.moderation import tell_team
from riskboard.support import storage
from riskboard.support.memory import SubjectCache
from scoring.alignment import Incompatible, align_predictions
from scoring.kinds.scorer import Scorer
from scoring.predictions import PRIMARY_TRACK, Predictions
from scoring.reading.input_file import InputFile
from scoring.reports.disclosure import MOST_POOLS_LIVE, MOST_POOLS_SEALED
from scoring.reports.report import SCORING_VERSION

_scorers: SubjectCache[Scorer[Any, Any, Any]] = SubjectCache(most_subjects=400_000, most_items=2)
log = logging.getLogger(__name__)


def score_next() -> bool:
    """False if nothing was waiting."""
    for evaluation in leases.exhausted(Evaluation.objects.all()):
        _report_failure(evaluation)
    claimed = leases.claim(_in_fair_order())
    if claimed:
        leases.run(claimed, SCORING, _evaluate)
    return bool(claimed)


def _in_fair_order() -> QuerySet[Evaluation]:
    """Those that count come first. A team has one of these, and each new upload goes to the back of them."""
    counts = Exists(Submission.objects.counted().filter(pk=OuterRef("submission")))
    ours = Evaluation.objects.filter(version__scoring_version=SCORING_VERSION)
    return ours.order_by(counts.desc(), "attempts", "submission__received_at")


def predictions_of(submission: Submission, version: RoundVersion) -> Predictions:
    """Read as on the day of the upload, so that a bare `risk` column keeps its horizon."""
    then = submission.checked_against
    subject_index = truths.subject_index(then.kind, then.truth)
    predictions: Predictions = then.get_kind().read_predictions(
        InputFile("result.zip", storage.fetch(submission.result_file)), subject_index
    )
    if then.truth_id == version.truth_id:
        return predictions
    return align_predictions(predictions, subject_index.ids, truths.subject_index(version.kind, version.truth).ids)


def _scorer(version: RoundVersion) -> Scorer[Any, Any, Any]:
    kind, truth = version.get_seeded_kind().for_leaderboard(), version.truth
    # The file's name is in the key because a restored database gives out the same ids again.
    return _scorers.get((version.pk, truth.file), truth.subjects, lambda: kind.prepare(truths.load(truth, kind)))


def _evaluate(evaluation: Evaluation) -> None:
    version = evaluation.version
    try:
        predictions = predictions_of(evaluation.submission, version)
        if version.get_kind().track(predictions) != PRIMARY_TRACK:
            raise Incompatible(
                "The protocol has changed since this upload, which lacks the predictions that it now ranks."
            )
    except Incompatible as refusal:
        _conclude(evaluation, Job.State.UNFIT, problem=str(refusal))
        return
    # A released entry keeps its pools in a benchmark: two sets of bounds would set a few subjects apart.
    most_pools = MOST_POOLS_SEALED if evaluation.submission.round.is_sealed else MOST_POOLS_LIVE
    result = _scorer(version).score(predictions, most_pools)
    _conclude(
        evaluation,
        Job.State.DONE,
        summary={key: value for key, value in result.report.items() if key != "curves"},
        curves=result.report["curves"],
        resamples=Evaluation.pack({metric.key: result.draws[metric.key] for metric in version.get_kind().rankings}),
        problem="",
    )


def _conclude(evaluation: Evaluation, state: Job.State, **results: object) -> None:
    submission, round = evaluation.submission, evaluation.version.round
    with locked(round.challenge):
        if not leases.finish(evaluation, state, **results):
            return
        _finish_rescoring_if_done(round)
        if state == Job.State.UNFIT and round.submissions.to_send_again().contains(submission):
            tell_team(submission, f"{results['problem']} {what_to_do(submission)}")
    log.info("Finished %s, %s", evaluation, evaluation.version)


def what_to_do(outdated: Submission) -> str:
    if outdated.round.is_run_by_organisers:
        return "The organisers must upload again."
    return "Upload again or, if the round has closed, ask the organisers."


def _finish_rescoring_if_done(round: Round) -> None:
    """A leaderboard changes to a new version only once all that counts has been scored under it."""
    round.bump_revision()
    rescoring = Round.objects.filter(pk=round.pk, previous_version__isnull=False)
    waiting = Evaluation.objects.filter(version=OuterRef("version"), state__in=UNFINISHED)
    rescoring.exclude(Exists(waiting.among(round, round.submissions.counted()))).update(previous_version=None)


def _report_failure(evaluation: Evaluation) -> None:
    round = evaluation.version.round
    challenge = round.challenge
    with locked(challenge):
        if leases.give_up(evaluation):
            _finish_rescoring_if_done(round)
            text = f"Scoring {evaluation} failed {leases.MOST_ATTEMPTS} times."
            log_change(challenge, None, text)
            path = reverse("all_submissions", args=round.url_args)
            mail.notify(
                challenge.organiser_addresses(),
                f"A score failed in {challenge}",
                f"{text} Retry it or set it aside.",
                path,
            )


def retry_failed(round: Round, by: User) -> int:
    with as_organiser(round.challenge, by, round):
        failed = Evaluation.objects.filter(version=round.version, state=Job.State.FAILED)
        count = failed.update(state=Job.State.QUEUED, attempts=0, problem="")
        log_change(round.challenge, by, f"Retried the failed evaluations of the {round}: {count}.")
        wake(SCORING)
    return count
