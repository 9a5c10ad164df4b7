"""What organisers write and offer: the overview and terms, pages, images, downloads and announcements."""

from copy import copy

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from riskboard.accounts.users import current_user
from riskboard.challenges import images, lifecycle
from riskboard.challenges.access import organisers_only, under_lock
from riskboard.challenges.content import offer_download, remove_content, save_content
from riskboard.challenges.models import Announcement, Challenge, Page
from riskboard.organise import forms
from riskboard.organise.pages import form_page, saved
from riskboard.support.forms import bind_form, input_file, show_refusals
from riskboard.support.stale_forms import reject_if_stale, require_not_stale
from riskboard.support.uploads import accepts_up_to
from riskboard.teams import moderation
from scoring.reading.limits import TRUTH_BYTES
from scoring.reading.wording import listed


@organisers_only
def content(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    return render(request, "organise/content.html", {"challenge": challenge})


@organisers_only
@under_lock
def details(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    form, user = bind_form(request, forms.DetailsForm, instance=copy(challenge)), current_user(request)
    reject_if_stale(form)
    if form.is_valid():
        with show_refusals(form):
            details = {name: form.cleaned_data[name] for name in form.Meta.fields}
            changed = lifecycle.edit_details(challenge, user, **details)
            if not details["needs_approval"] and (approved := moderation.approve_all_waiting(challenge, user)):
                messages.success(request, f"Those who were waiting are now approved: {approved}.")
            return saved(request, challenge, changed=changed)
    return form_page(request, challenge, form, "Overview and terms")


@organisers_only
@under_lock
def edit_page(request: HttpRequest, challenge: Challenge, pk: int = 0) -> HttpResponse:
    page = challenge.pages.filter(pk=pk).first()
    if pk and not page and request.method != "POST":
        raise Http404
    form = bind_form(request, forms.PageForm, instance=page or Page(challenge=challenge))
    reject_if_stale(form, bool(page), "Someone has removed this page. Save again to add yours as a new one.")
    if form.is_valid():
        if form.has_changed():
            save_content(form.instance, current_user(request))
        return saved(request, challenge, "content", form.has_changed())
    return form_page(request, challenge, form, "Edit the page" if pk else "Add a page")


@accepts_up_to(lambda **address: TRUTH_BYTES)
@organisers_only
def add_download(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    form = bind_form(request, forms.DownloadForm)
    if form.is_valid():
        title, file, url = (form.cleaned_data[name] for name in ("title", "file", "url"))
        with show_refusals(form):
            unopened = offer_download(challenge, current_user(request), title, url, input_file(file) if file else None)
            if unopened:
                messages.warning(request, f"Riskboard could not look inside {listed(unopened)} for sealed outcomes.")
            return saved(request, challenge, "content")
    return form_page(request, challenge, form, "Offer a download", "Only those who have joined can see it.")


@accepts_up_to(lambda **address: images.IMAGE_BYTES)
@organisers_only
def add_image(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    form = bind_form(request, forms.ImageForm)
    if form.is_valid():
        place, title, file = (form.cleaned_data[name] for name in ("place", "title", "file"))
        with show_refusals(form):
            images.add_image(challenge, current_user(request), place, title, file.read())
            return saved(request, challenge, "content")
    lead = "Once the challenge is published, anyone can see it. Check that it shows no patient’s details."
    return form_page(request, challenge, form, "Add an image", lead)


@organisers_only
def announce(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    form = bind_form(request, forms.AnnouncementForm, instance=Announcement(challenge=challenge))
    if form.is_valid():
        moderation.announce(form.instance, current_user(request))
        return saved(request, challenge, "content")
    return form_page(request, challenge, form, "Post an announcement", "It goes on the overview page.")


@organisers_only
@require_POST
@under_lock
def remove(request: HttpRequest, challenge: Challenge, pk: int, among: str) -> HttpResponse:
    if item := getattr(challenge, among).filter(pk=pk).first():
        require_not_stale(request, item)
        remove_content(item, current_user(request))
    else:
        messages.info(request, "It had already been removed.")
    return redirect("content", challenge.slug)
