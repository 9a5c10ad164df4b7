"""What the organisers' views have in common."""

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from riskboard.challenges.models import Challenge, Task


def form_page(
    request: HttpRequest,
    challenge: Challenge,
    form: BaseForm,
    title: str,
    lead: str = "",
    action: str = "Save",
    task: Task | None = None,
) -> HttpResponse:
    """With a `task`, the page offers the same form for the others."""
    context = {"challenge": challenge, "task": task, "form": form, "title": title, "lead": lead, "action": action}
    return render(request, "organise/form.html", context)


def saved(request: HttpRequest, challenge: Challenge, page: str = "organise", changed: bool = True) -> HttpResponse:
    if changed:
        messages.success(request, "Saved.")
    else:
        messages.info(request, "Nothing was changed.")
    return redirect(page, challenge.slug)
