from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from riskboard.accounts.models import User
from riskboard.accounts.people import signed_in
from riskboard.accounts.tokens import issue_token
from riskboard.support.errors import Forbidden
from riskboard.support.forms import bound


class ProfileForm(forms.ModelForm[User]):
    class Meta:
        model = User
        fields = ["name", "affiliation"]


class TokenForm(forms.Form):
    name = forms.CharField(label="What it is for", max_length=60, help_text="Such as “laptop” or “cluster”.")


@login_required
def profile(request: HttpRequest) -> HttpResponse:
    form = bound(request, ProfileForm, instance=signed_in(request))
    if form.is_valid():
        form.save()
        messages.success(request, "Saved.")
        return redirect("profile")
    return render(request, "accounts/profile.html", {"form": form})


@login_required
@never_cache
def tokens(request: HttpRequest) -> HttpResponse:
    form, token = bound(request, TokenForm), None
    if form.is_valid():
        form, token = TokenForm(), issue_token(signed_in(request), form.cleaned_data["name"])
    return render(request, "accounts/tokens.html", {"form": form, "token": token})


@login_required
@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    get_object_or_404(signed_in(request).tokens, pk=pk).delete()
    messages.success(request, "The token no longer works.")
    return redirect("tokens")


def _require_admin(request: HttpRequest) -> None:
    if not signed_in(request).is_admin:
        raise Forbidden("Only the site’s administrator can do this.")


@login_required
def people(request: HttpRequest) -> HttpResponse:
    _require_admin(request)
    wanted = request.GET.get("q", "").replace("\0", "")
    found = User.objects.filter(Q(email__icontains=wanted) | Q(name__icontains=wanted))
    page = Paginator(found.order_by("-may_create_challenges", "email"), 100).get_page(request.GET.get("page"))
    return render(request, "accounts/people.html", {"page": page, "wanted": wanted})


@login_required
@require_POST
def allow_creating(request: HttpRequest, pk: int) -> HttpResponse:
    _require_admin(request)
    User.objects.filter(pk=pk).update(may_create_challenges="allow" in request.POST)
    return redirect("people")
