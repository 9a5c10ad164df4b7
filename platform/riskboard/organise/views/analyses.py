"""The organisers' analyses. No other page reads their results."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_POST

from leaderboard.analyses import is_outdated, is_post_hoc, start_analyses, styles_of
from leaderboard.documents.analyses import analyses_document, analysis_section, participation_section
from leaderboard.documents.spreadsheet import csv_bytes
from leaderboard.models import AnalysisRun
from riskboard.accounts.users import current_user
from riskboard.challenges import truths
from riskboard.challenges.access import find_task, organisers_only, under_lock
from riskboard.challenges.content import declare_analysis, remove_content
from riskboard.challenges.models import Challenge, DeclaredAnalysis, Round, Task
from riskboard.jobs.models import UNFINISHED, Job
from riskboard.organise.pages import form_page
from riskboard.organise.protocol_forms import SchemaForm
from riskboard.support.errors import Conflict
from riskboard.support.forms import bind_form, show_refusals
from riskboard.support.responses import attachment
from riskboard.support.stale_forms import require_not_stale
from riskboard.support.tags import in_utc
from scoring.analyses.diagnostics import diagnose
from scoring.analyses.records import AnalysisResult
from scoring.analyses.tidy import curve_rows, tidy_rows


@organisers_only
def analyses(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    task = find_task(request, challenge)
    runs = {run.round_id: _progress(run) for run in AnalysisRun.objects.filter(round__task=task)}
    context = {
        "challenge": challenge,
        "task": task,
        "declared": [(each, is_post_hoc(each)) for each in task.analyses.all()],
        "rounds": [(round, runs.get(round.pk)) for round in task.rounds.order_by("-scores", "position")],
    }
    return render(request, "organise/analyses.html", context)


def _progress(run: AnalysisRun) -> dict[str, object]:
    jobs = list(run.jobs.defer("result"))
    return {
        "started_at": run.started_at,
        "jobs": jobs,
        "done": sum(job.state == Job.State.DONE for job in jobs),
        "is_running": any(job.state in UNFINISHED for job in jobs),
        "is_outdated": is_outdated(run),
    }


@organisers_only
def declare(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    task = find_task(request, challenge)
    kind = task.get_kind()
    form = bind_form(request, SchemaForm, model=kind.analysis_class, names=kind.analysis_class.model_fields)
    if form.is_valid():
        with show_refusals(form):
            declare_analysis(task, current_user(request), kind.analysis(form.values()))
            messages.success(request, "Saved.")
            return _to_analyses(task)
    columns = sorted({name for round in task.rounds.all() if round.truth for name in round.truth.digests if name})
    known = f" The truth has these columns: {', '.join(columns)}." if columns else ""
    lead = f"Fill in what differs from the primary analysis.{known}"
    return form_page(request, challenge, form, f"Declare an analysis{task.qualifier}", lead)


@organisers_only
@require_POST
def start(request: HttpRequest, round: Round) -> HttpResponse:
    start_analyses(round, current_user(request))
    return _to_analyses(round.task)


@organisers_only
@require_POST
@under_lock
def remove(request: HttpRequest, challenge: Challenge, pk: int) -> HttpResponse:
    if declared := DeclaredAnalysis.objects.filter(task__challenge=challenge, pk=pk).first():
        require_not_stale(request, declared)
        remove_content(declared, current_user(request))
    else:
        messages.info(request, "It had already been removed.")
    return _to_analyses(declared.task if declared else challenge.tasks.all()[0])


def _to_analyses(task: Task) -> HttpResponse:
    return redirect(reverse("analyses", args=[task.challenge.slug]) + task.query)


@organisers_only
def analysis(request: HttpRequest, round: Round, pk: int) -> HttpResponse:
    run = get_object_or_404(AnalysisRun, round=round)
    result = get_object_or_404(run.jobs, pk=pk, state=Job.State.DONE).result
    section = mark_safe(analysis_section(run.version.get_seeded_kind(), result, styles_of(run)))
    if run.participation and pk == run.jobs.values_list("pk", flat=True).first():
        section += mark_safe(participation_section(run.participation))
    context = {"challenge": round.challenge, "round": round, "section": section, "is_outdated": is_outdated(run)}
    return render(request, "organise/analysis.html", context)


def _finished(round: Round) -> tuple[AnalysisRun, list[AnalysisResult]]:
    run = AnalysisRun.objects.filter(round=round).first()
    if not run:
        raise Http404("The analyses have not been run.")
    if run.jobs.exclude(state=Job.State.DONE).exists():
        raise Conflict("Not every analysis has finished, so there is no report yet.")
    if is_outdated(run):  # a file outlives any warning on a page
        raise Conflict("The entries, the truth or the analyses have changed since this run. Run the analyses again.")
    return run, list(run.jobs.values_list("result", flat=True))


@organisers_only
def report(request: HttpRequest, round: Round) -> HttpResponseBase:
    run, results = _finished(round)
    kind = run.version.get_kind().with_settings(seed=None)  # the report is passed on, and the seed is secret
    title = f"{round.challenge}: {round}"
    note = f"Run on {in_utc(run.started_at)}, with {run.version} of the round."
    document = analyses_document(
        title, note, kind, diagnose(kind, truths.load(run.truth, kind)), results, styles_of(run), run.participation
    )
    return attachment(f"{round.file_stem}-report.html", document.encode())


@organisers_only
def tidy(request: HttpRequest, round: Round) -> HttpResponseBase:
    run, results = _finished(round)
    return attachment(f"{round.file_stem}-analyses.csv", csv_bytes(tidy_rows(results, run.participation)))


@organisers_only
def curves(request: HttpRequest, round: Round) -> HttpResponseBase:
    return attachment(f"{round.file_stem}-curves.csv", csv_bytes(curve_rows(_finished(round)[1])))
