import json
from pathlib import Path

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.core.serializers.json import DjangoJSONEncoder
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from riskboard.accounts.forms import WithPasswordForm
from riskboard.accounts.users import current_user
from riskboard.privacy.erasure import delete_account
from riskboard.privacy.export import personal_data
from riskboard.support.forms import bind_form, show_refusals
from riskboard.support.responses import attachment


def notice(request: HttpRequest) -> HttpResponse:
    """The operator's own, beside what the software stores on every site."""
    if settings.PRIVACY_NOTICE.startswith(("https://", "http://")):
        return redirect(settings.PRIVACY_NOTICE)
    file = Path(settings.PRIVACY_NOTICE)
    return render(request, "privacy/notice.html", {"notice": file.is_file() and file.read_text("utf-8-sig", "replace")})


@login_required
def your_data(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    form = bind_form(request, WithPasswordForm, user=user)
    if form.is_valid():
        with show_refusals(form):
            delete_account(user)
            auth.logout(request)
            messages.success(request, "Your account is deleted.")
            return redirect("home")
    return render(request, "privacy/your_data.html", {"form": form})


@login_required
def download(request: HttpRequest) -> HttpResponseBase:
    text = json.dumps(personal_data(current_user(request)), cls=DjangoJSONEncoder, ensure_ascii=False, indent=2)
    return attachment("my-data.json", text.encode())
