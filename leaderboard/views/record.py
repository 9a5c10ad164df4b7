"""What was fixed in advance: the protocol, the commitment to the truth, and each release's manifest."""

import shlex

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render

from leaderboard.archives import manifest_bytes
from leaderboard.citations import citation_of
from leaderboard.links import evaluation_query, requested_scores
from riskboard.challenges.access import find_task, in_challenge
from riskboard.challenges.models import Challenge, Round
from riskboard.support.responses import attachment
from scoring.kinds.settings import KindSettings
from scoring.reports.report import SCORING_VERSION


@in_challenge
def record(request: HttpRequest, round: Round) -> HttpResponse:
    """Of the release on view or, with `current`, of the round as it now stands."""
    visible = requested_scores(request, round)
    release = None if "current" in request.GET else visible.release
    context = {
        "challenge": round.challenge,
        "round": round,
        "visible": visible,
        "release": release,
        "citation": release and citation_of(release),
        "version": release.version if release else round.version,
        "evaluation_query": evaluation_query(round, release, current=not release),
        "releases": round.releases.defer("manifest"),
    }
    return render(request, "leaderboard/record.html", context)


@in_challenge
def evaluation(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    """Once there are results it describes how those were computed, unless `current` is asked for."""
    task = find_task(request, challenge)
    released = task.rounds.filter(is_released=True)
    round = released.filter(name=request.GET.get("round")).first() or released.first()
    release = requested_scores(request, round).release if round else None
    shown = release.version if release and "current" not in request.GET else None
    kind = (shown or task).get_kind().with_settings(seed=None)
    context = {
        "challenge": challenge,
        "task": task,
        "released_round": round,
        "kind": kind,
        "ranking": kind.ranking,
        "command": shlex.join(kind.command()),
        "release": release,
        "shows_release": bool(shown),
        "has_changed": release and _without_seed(release.version.protocol) != _without_seed(task.protocol),
        "scoring_version": shown.scoring_version if shown else SCORING_VERSION,
        "present_scoring_version": SCORING_VERSION,
    }
    return render(request, "challenges/evaluation.html", context)


def _without_seed(settings: KindSettings) -> dict[str, object]:
    return settings.model_dump(exclude={"seed", *settings.headings})


@in_challenge
def manifest(request: HttpRequest, round: Round) -> HttpResponseBase:
    visible = requested_scores(request, round)
    if not visible.release:
        raise Http404("Nothing has been released.")
    return attachment(f"{visible.file_stem}-manifest.json", manifest_bytes(visible.release.manifest))
