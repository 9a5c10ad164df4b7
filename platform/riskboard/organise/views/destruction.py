"""The page on which an organiser destroys a finished challenge's data."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from riskboard.accounts.users import current_user
from riskboard.challenges.access import organisers_only
from riskboard.challenges.models import Challenge
from riskboard.organise.destruction import destroy_data, obstacles
from riskboard.organise.forms import DestroyForm
from riskboard.support.forms import bind_form, show_refusals


@organisers_only
def destroy(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    if challenge.destroyed_at:
        return redirect("organise", challenge.slug)
    form = bind_form(request, DestroyForm, user=current_user(request))
    if form.is_valid():
        with show_refusals(form):
            if left := destroy_data(challenge, current_user(request), form.cleaned_data["reason"]):
                messages.warning(request, f"Some files are not yet deleted ({left}). The site keeps trying.")
            return redirect("organise", challenge.slug)
    context = {
        "challenge": challenge,
        "form": form,
        "obstacles": obstacles(challenge),
        "unreleased": challenge.rounds.filter(scores="sealed", is_released=False),
    }
    return render(request, "organise/destroy.html", context)
