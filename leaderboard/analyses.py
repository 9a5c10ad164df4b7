"""Running a round's analyses on the workers."""

from functools import partial
from itertools import count

from django.db.models import Min

from leaderboard.boards import board_of
from leaderboard.models import AnalysisJob, AnalysisRun
from leaderboard.participation import participation_in
from leaderboard.visibility import VisibleScores
from riskboard.accounts.models import User
from riskboard.challenges import truths
from riskboard.challenges.audit import as_organiser, log_change
from riskboard.challenges.models import DeclaredAnalysis, Round, RoundVersion
from riskboard.jobs import leases
from riskboard.jobs.dispatch import wake
from riskboard.jobs.models import Job
from riskboard.jobs.queues import BACKGROUND
from riskboard.submissions.evaluations import predictions_of
from riskboard.submissions.models import Evaluation, Submission
from riskboard.support.errors import Conflict, MissingFile
from scoring.alignment import Incompatible
from scoring.analyses.entries import Entry
from scoring.analyses.results import run_analysis
from scoring.kinds.analysis import PRIMARY
from scoring.predictions import Predictions
from scoring.reading.table import snake_case


def counted_entries(round: Round) -> list[list[str | int]]:
    counted = round.submissions.counted().select_related("team", "checked_against")
    return [[_entry_name(each), each.pk] for each in counted.order_by("team__name", "track", "pk")]


def _entry_name(submission: Submission) -> str:
    label = submission.get_track().label if submission.team else "reference"
    return f"{submission} ({label})" if label else str(submission)


def start_analyses(round: Round, by: User | None) -> None:
    with as_organiser(round.challenge, by, round):
        entries = counted_entries(round)
        if not (entries and round.version and round.truth):
            raise Conflict(f"The {round} has no upload of its own to analyse.")
        AnalysisRun.objects.filter(round=round).delete()
        run = AnalysisRun.objects.create(
            round=round,
            version=round.version,
            truth=round.truth,
            entries=entries,
            participation=participation_in(round),
        )
        run.jobs.create(settings=PRIMARY, is_post_hoc=False)
        for declared in round.task.analyses.all():
            run.jobs.create(settings=declared.settings, is_post_hoc=is_post_hoc(declared, round))
        log_change(round.challenge, by, f"Started the analyses of the {round}.")
        wake(BACKGROUND)


def is_post_hoc(declared: DeclaredAnalysis, round: Round | None = None) -> bool:
    """It was declared, or one of its columns was supplied or changed, after a team's first sealed score.

    A sealed round goes by its own scores. Otherwise any of the task's count.
    """
    if not (round and round.is_sealed):
        return any(is_post_hoc(declared, each) for each in declared.task.rounds.filter(scores=Round.Scores.SEALED))
    first = Evaluation.objects.of_teams_in(round).aggregate(first=Min("finished_at"))["first"]
    if not first or not round.truth:
        return False
    then = round.truth_files.filter(confirmed_at__lte=first).latest("confirmed_at").digests
    columns = map(snake_case, filter(None, declared.analysis.columns()))
    return declared.declared_at > first or any(then.get(name) != round.truth.digests.get(name) for name in columns)


def is_outdated(run: AnalysisRun) -> bool:
    round = run.round
    declared = [each.settings for each in round.task.analyses.all()]
    then = run.version_id, run.truth_id, run.entries, list(run.jobs.values_list("settings", flat=True))[1:]
    return then != (round.version_id, round.truth_id, counted_entries(round), declared)


def styles_of(run: AnalysisRun) -> dict[str, int]:
    """By each entry's name: as on the leaderboard, and for those that are not on it the next ones."""
    visible = VisibleScores(run.round, None, is_organiser=True)
    on_board = {row.submission: row.style for row in board_of(visible, visible.kind.ranking).rows}
    keys = dict(run.round.submissions.values_list("pk", "key"))
    further = count(max([-1, *on_board.values()]) + 1)
    return {name: on_board[str(keys[pk])] if str(keys[pk]) in on_board else next(further) for name, pk in run.entries}


def analyse_next() -> bool:
    """False if nothing was waiting."""
    for job in leases.exhausted(AnalysisJob.objects.all()):
        leases.give_up(job)
    claimed = leases.claim(AnalysisJob.objects.all())
    if claimed:
        leases.run(claimed, BACKGROUND, _analyse)
    return bool(claimed)


def _analyse(job: AnalysisJob) -> None:
    run = job.run
    submissions = Submission.objects.in_bulk(pk for _, pk in run.entries)
    entries = [
        Entry(
            name,
            partial(_predictions, each, run.version),
            each.is_post_hoc,
            not each.team_id,
            "" if each.team_id else each.algorithm,
        )
        for name, each in ((name, submissions[pk]) for name, pk in run.entries)
    ]
    kind = run.version.get_seeded_kind()
    result = run_analysis(kind.analysis(job.settings), kind, truths.load(run.truth, kind), entries, job.is_post_hoc)
    leases.finish(job, Job.State.DONE, result=result)


def _predictions(submission: Submission, version: RoundVersion) -> Predictions:
    """One entry's lost file leaves it out. An outage is no fault of its own, and stops the job."""
    try:
        return predictions_of(submission, version)
    except MissingFile:
        raise Incompatible("Its stored file is missing or damaged.") from None
