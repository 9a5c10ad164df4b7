"""What was fixed in advance: the protocol, the commitment to the truth, and each release's manifest."""

import shlex

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render

from leaderboard.exporting import manifest_bytes
from leaderboard.views.addresses import sight_for
from riskboard.challenges.access import in_challenge
from riskboard.challenges.models import FINAL, Challenge, Round
from riskboard.support.responses import attachment
from scoring.metrics import METRICS
from scoring.report import SCORING_VERSION


@in_challenge
def record(request: HttpRequest, round: Round) -> HttpResponse:
    """Of the release on view or, with `current`, of the round as it now stands."""
    sight = sight_for(request, round)
    release = None if "current" in request.GET else sight.release
    context = {
        "challenge": round.challenge,
        "round": round,
        "sight": sight,
        "release": release,
        "version": release.version if release else round.version,
        "releases": round.releases.defer("manifest"),
    }
    return render(request, "leaderboard/record.html", context)


@in_challenge
def evaluation(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    """Once there are results it describes how those were computed, unless `current` is asked for."""
    release = sight_for(request, challenge.rounds.get(name=FINAL)).release
    shown = release.version if release and "current" not in request.GET else None
    protocol = (shown or challenge).protocol.with_seed(None)
    context = {
        "challenge": challenge,
        "protocol": protocol,
        "ranking": METRICS[protocol.rank_by],
        "command": shlex.join(protocol.command()),
        "release": release,
        "shows_release": bool(shown),
        "has_changed": release and release.version.protocol.with_seed(None) != challenge.protocol.with_seed(None),
        "scoring_version": shown.scoring_version if shown else SCORING_VERSION,
        "present_scoring_version": SCORING_VERSION,
    }
    return render(request, "challenges/evaluation.html", context)


@in_challenge
def manifest(request: HttpRequest, round: Round) -> HttpResponseBase:
    sight = sight_for(request, round)
    if not sight.release:
        raise Http404("Nothing has been released.")
    return attachment(f"{sight.file_stem}-manifest.json", manifest_bytes(sight.release.manifest))
