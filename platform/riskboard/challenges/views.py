"""What anyone can read about a challenge."""

from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render

from riskboard.challenges.access import in_challenge
from riskboard.challenges.models import Challenge, Round
from riskboard.support import storage
from riskboard.support.responses import attachment


def home(request: HttpRequest) -> HttpResponse:
    own = Q(organisers__user=request.user.pk or 0, organisers__is_active=True)
    challenges = Challenge.objects.filter(Q(is_published=True) | own).distinct().order_by("pk")
    return render(request, "challenges/home.html", {"challenges": challenges.prefetch_related("rounds")})


@in_challenge
def overview(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    return render(request, "challenges/overview.html", {"challenge": challenge})


@in_challenge
def page(request: HttpRequest, challenge: Challenge, pk: int) -> HttpResponse:
    context = {"challenge": challenge, "page": get_object_or_404(challenge.pages, pk=pk)}
    return render(request, "challenges/page.html", context)


@in_challenge
def public_truth(request: HttpRequest, round: Round) -> HttpResponseBase:
    if not (round.truth_is_public and round.has_opened and round.truth):
        raise Http404
    return attachment("truth.csv", storage.fetch(round.truth.file))
