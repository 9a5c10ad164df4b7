"""Each team's official metric in each released round of a task."""

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse

from leaderboard.cells import figure
from leaderboard.charts import chart_response
from leaderboard.cohorts import AcrossCohorts, across_cohorts, forest_plots
from riskboard.challenges.access import find_task, in_challenge
from riskboard.challenges.models import Challenge, Task


def _asked(request: HttpRequest, challenge: Challenge) -> tuple[Task, AcrossCohorts]:
    task = find_task(request, challenge)
    across = across_cohorts(task, request.user)
    if len(across.cohorts) < 2:
        raise Http404("This page comes once two rounds are released.")
    return task, across


@in_challenge
def cohorts(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    task, across = _asked(request, challenge)
    metrics = [cohort.board.metric for cohort in across.cohorts]
    lines = [
        (
            line.first,
            [(row, row and figure(m, row.report["metrics"][m.key])) for row, m in zip(line.rows, metrics, strict=True)],
        )
        for line in across.lines
    ]
    context = {"challenge": challenge, "cohorts_of": task, "cohorts": across.cohorts, "lines": lines}
    context["charts_url"] = f"{reverse('cohort_charts', args=[challenge.slug])}?task={task.name}"
    return render(request, "leaderboard/cohorts.html", context)


@in_challenge
def chart_data(request: HttpRequest, challenge: Challenge) -> HttpResponseBase:
    task, across = _asked(request, challenge)
    return chart_response(request, forest_plots(across), f"{challenge.slug}-{task.name}-cohorts")
