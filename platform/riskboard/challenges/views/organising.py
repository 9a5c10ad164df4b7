"""Organisers' pages for a challenge's content and dates."""

from copy import copy

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from riskboard.accounts.people import signed_in
from riskboard.challenges import forms, schedule, setup
from riskboard.challenges.access import organisers_only
from riskboard.challenges.declarations import DeclarationForm
from riskboard.challenges.models import Challenge, Page, Round
from riskboard.support.errors import Forbidden
from riskboard.support.forms import bound, contents, refusals_on
from riskboard.support.middleware import accepts_up_to
from scoring.analyses.declaration import Analysis
from scoring.reading.limits import TRUTH_BYTES
from scoring.reading.wording import listed


@login_required
def create(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if not user.may_create_challenges:
        raise Forbidden("Ask the site’s administrator to let you create challenges.")
    form = bound(request, forms.NewChallengeForm)
    if form.is_valid():
        return redirect("organise", setup.create_challenge(form.instance, [user], user).slug)
    return render(request, "challenges/create.html", {"form": form})


def form_page(request: HttpRequest, challenge: Challenge, form: object, title: str, lead: str = "") -> HttpResponse:
    return render(request, "organise/form.html", {"challenge": challenge, "form": form, "title": title, "lead": lead})


def saved(request: HttpRequest, challenge: Challenge, page: str = "organise") -> HttpResponse:
    messages.success(request, "Saved.")
    return redirect(page, challenge.slug)


@organisers_only
def details(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    form = bound(request, forms.DetailsForm, instance=copy(challenge))
    if form.is_valid():
        setup.edit_details(challenge, signed_in(request), **form.cleaned_data)
        return saved(request, challenge)
    return form_page(request, challenge, form, "Overview and terms")


@organisers_only
@require_POST
def publish(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    setup.publish_challenge(challenge, signed_in(request))
    messages.success(request, "The challenge is public.")
    return redirect("organise", challenge.slug)


@organisers_only
def content(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    return render(request, "organise/content.html", {"challenge": challenge})


@organisers_only
def edit_page(request: HttpRequest, challenge: Challenge, pk: int | None = None) -> HttpResponse:
    page = get_object_or_404(challenge.pages, pk=pk) if pk else Page(challenge=challenge)
    form = bound(request, forms.PageForm, instance=page)
    if form.is_valid():
        setup.save_content(page, signed_in(request))
        return saved(request, challenge, "content")
    return form_page(request, challenge, form, "Edit the page" if pk else "Add a page")


@accepts_up_to(lambda **address: TRUTH_BYTES)
@organisers_only
def add_download(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    form = bound(request, forms.DownloadForm)
    if form.is_valid():
        title, file, url = (form.cleaned_data[name] for name in ("title", "file", "url"))
        with refusals_on(form):
            unopened = setup.offer_download(challenge, signed_in(request), title, url, contents(file) if file else None)
            if unopened:
                messages.warning(request, f"Riskboard could not look inside {listed(unopened)} for the final outcomes.")
            return saved(request, challenge, "content")
    return form_page(request, challenge, form, "Offer a download", "Only those who have joined can see it.")


@organisers_only
def add_analysis(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    form = bound(request, DeclarationForm, model=Analysis, names=Analysis.fields_for(challenge.protocol))
    if form.is_valid():
        with refusals_on(form):
            setup.declare_analysis(challenge, signed_in(request), Analysis.checked(form.values()))
            return saved(request, challenge, "analyses")
    columns = sorted({name for r in challenge.rounds.all() if r.truth for name in r.truth.digests if name})
    known = f" The truth has these columns: {', '.join(columns)}." if columns else ""
    return form_page(
        request,
        challenge,
        form,
        "Declare an analysis",
        f"Fill in what differs from the primary analysis.{known}",
    )


@organisers_only
@require_POST
def remove(request: HttpRequest, challenge: Challenge, pk: int, among: str) -> HttpResponse:
    setup.remove_content(get_object_or_404(getattr(challenge, among), pk=pk), signed_in(request))
    return redirect("analyses" if among == "analyses" else "content", challenge.slug)


@organisers_only
def dates(request: HttpRequest, round: Round) -> HttpResponse:
    challenge = round.challenge
    with timezone.override(challenge.time_zone):
        form = bound(request, forms.ScheduleForm, round=round)
        if form.is_valid():
            with refusals_on(form):
                schedule.schedule_round(round, signed_in(request), **form.changes())
                return saved(request, challenge)
        return form_page(
            request, challenge, form, f"Dates and limits of the {round}", f"Times are in {challenge.time_zone}."
        )


@organisers_only
@require_POST
def close(request: HttpRequest, round: Round) -> HttpResponse:
    schedule.close_round(round, signed_in(request))
    messages.success(request, f"The {round} is closed.")
    return redirect("organise", round.challenge.slug)


@organisers_only
def audit_log(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    page = Paginator(challenge.log.select_related("by", "public_in"), 100).get_page(request.GET.get("page"))
    return render(request, "organise/log.html", {"challenge": challenge, "page": page})
