"""What anyone can read about a challenge."""

import io

from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render

from riskboard.challenges.access import in_challenge
from riskboard.challenges.models import Challenge, Round
from riskboard.support import storage
from riskboard.support.responses import attachment


@in_challenge
def image(request: HttpRequest, challenge: Challenge, pk: int) -> HttpResponseBase:
    found = get_object_or_404(challenge.images, pk=pk)
    kept_for_a_day = {"Cache-Control": "private, max-age=86400"}  # a new image gets a new address
    return FileResponse(io.BytesIO(storage.fetch(found.file)), content_type=found.content_type, headers=kept_for_a_day)


@in_challenge
def page(request: HttpRequest, challenge: Challenge, pk: int) -> HttpResponse:
    context = {"challenge": challenge, "page": get_object_or_404(challenge.pages, pk=pk)}
    return render(request, "challenges/page.html", context)


@in_challenge
def public_truth(request: HttpRequest, round: Round) -> HttpResponseBase:
    if not (round.truth_is_public and round.has_opened and round.truth):
        raise Http404
    return attachment("truth.csv", storage.fetch(round.truth.file))
