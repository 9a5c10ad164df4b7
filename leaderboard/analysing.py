"""Running a round's analyses on the workers."""

from functools import partial

from django.db.models import Min

from leaderboard.models import AnalysisJob, AnalysisRun
from riskboard.accounts.models import User
from riskboard.challenges import truths
from riskboard.challenges.changes import organising, record
from riskboard.challenges.models import FINAL, DeclaredAnalysis, Round, RoundVersion
from riskboard.submissions import jobs
from riskboard.submissions.evaluating import predictions_of
from riskboard.submissions.models import Evaluation, Job, Submission
from riskboard.support.errors import Conflict
from riskboard.support.storage import Damaged
from riskboard.support.waking import BACKGROUND, wake
from scoring.analyses.declaration import PRIMARY, Analysis
from scoring.analyses.running import Entry, run_analysis
from scoring.carrying import Unfit
from scoring.data import Predictions, Track
from scoring.reading.table import snake_case

TRACK_NAMES = {Track.PRIMARY: "", Track.SHORTER: " (shorter horizons)", Track.SCORE: " (score)"}


def counted_entries(round: Round) -> list[list[str | int]]:
    counted = round.submissions.counted().select_related("team").order_by("team__name", "track", "pk")
    return [[f"{each}{TRACK_NAMES[Track(each.track)] if each.team else ' (reference)'}", each.pk] for each in counted]


def start_analyses(round: Round, by: User | None) -> None:
    with organising(round.challenge, by, round):
        entries = counted_entries(round)
        if not (entries and round.version and round.truth):
            raise Conflict(f"The {round} has no submission to analyse.")
        AnalysisRun.objects.filter(round=round).delete()
        run = AnalysisRun.objects.create(round=round, version=round.version, truth=round.truth, entries=entries)
        run.jobs.create(settings=PRIMARY.model_dump(mode="json", exclude_defaults=True), is_post_hoc=False)
        for declared in round.challenge.analyses.all():
            run.jobs.create(settings=declared.settings, is_post_hoc=is_post_hoc(declared))
        record(round.challenge, by, f"Started the analyses of the {round}.")
        wake(BACKGROUND)


def is_post_hoc(declared: DeclaredAnalysis) -> bool:
    """It was declared, or one of its columns was supplied or changed, after a team's first final score."""
    final = declared.challenge.rounds.get(name=FINAL)
    scored = Evaluation.objects.filter(version__round=final, state=Job.State.DONE).exclude(submission__team=None)
    first = scored.aggregate(first=Min("finished_at"))["first"]
    if not first or not final.truth:
        return False
    then = final.truth_files.filter(confirmed_at__lte=first).latest("confirmed_at").digests
    columns = map(snake_case, declared.analysis.columns)
    return declared.declared_at > first or any(then.get(name) != final.truth.digests.get(name) for name in columns)


def is_outdated(run: AnalysisRun) -> bool:
    round = run.round
    declared = [each.settings for each in round.challenge.analyses.all()]
    then = run.version_id, run.truth_id, run.entries, list(run.jobs.values_list("settings", flat=True))[1:]
    return then != (round.version_id, round.truth_id, counted_entries(round), declared)


def analyse_next() -> bool:
    """False if nothing was waiting."""
    for job in jobs.exhausted(AnalysisJob.objects.all()):
        jobs.give_up(job)
    claimed = jobs.claim(AnalysisJob.objects.all())
    if claimed:
        jobs.run(claimed, BACKGROUND, _analyse)
    return bool(claimed)


def _analyse(job: AnalysisJob) -> None:
    run = job.run
    submissions = Submission.objects.in_bulk(pk for _, pk in run.entries)
    entries = [
        Entry(name, partial(_predictions, submissions[pk], run.version), submissions[pk].is_post_hoc)
        for name, pk in run.entries
    ]
    analysis = Analysis.checked(job.settings)
    result = run_analysis(analysis, run.version.seeded_protocol, truths.load(run.truth), entries, job.is_post_hoc)
    jobs.finish(job, Job.State.DONE, result=result)


def _predictions(submission: Submission, version: RoundVersion) -> Predictions:
    """One entry's lost file leaves it out. An outage is no fault of its own, and stops the job."""
    try:
        return predictions_of(submission, version)
    except (FileNotFoundError, Damaged):
        raise Unfit("Its stored file is missing or damaged.") from None
