from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from riskboard.accounts import addresses
from riskboard.accounts.forms import AddressForm, ProfileForm, TokenForm
from riskboard.accounts.models import User
from riskboard.accounts.tokens import issue_token
from riskboard.accounts.users import current_user
from riskboard.support.errors import Forbidden
from riskboard.support.forms import bind_form, show_refusals

NEW_TOKEN = "new_token"  # in the session, from making it to showing it


@login_required
def profile(request: HttpRequest) -> HttpResponse:
    form = bind_form(request, ProfileForm, instance=current_user(request))
    if form.is_valid():
        form.save()
        messages.success(request, "Saved.")
        return redirect("profile")
    return render(request, "accounts/profile.html", {"form": form})


@login_required
def address(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    form = bind_form(request, AddressForm, user=user)
    if form.is_valid():
        email = form.cleaned_data["email"]
        with show_refusals(form, "email"):
            if settings.HAS_MAIL:
                addresses.send_confirmation(user, email)
                messages.info(request, f"A link is on its way to {email}. Your address changes when you use it.")
            else:
                addresses.change_address(user, email)
                messages.success(request, f"You now sign in as {email}.")
            return redirect("account_email")
    return render(request, "accounts/address.html", {"form": form})


@login_required
def confirm_address(request: HttpRequest, key: str) -> HttpResponse:
    email = addresses.confirmed_address(current_user(request), key)
    if request.method == "POST":
        addresses.change_address(current_user(request), email)
        messages.success(request, f"You now sign in as {email}.")
        return redirect("account_email")
    return render(request, "accounts/confirm_address.html", {"email": email})


@login_required
@never_cache
def tokens(request: HttpRequest) -> HttpResponse:
    form = bind_form(request, TokenForm, user=current_user(request))
    if form.is_valid():
        request.session[NEW_TOKEN] = issue_token(current_user(request), form.cleaned_data["name"])
        return redirect("tokens")
    return render(request, "accounts/tokens.html", {"form": form, "token": request.session.pop(NEW_TOKEN, None)})


@login_required
@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    if current_user(request).tokens.filter(pk=pk).delete()[0]:
        messages.success(request, "The token no longer works.")
    return redirect("tokens")


def _require_admin(request: HttpRequest) -> None:
    if not current_user(request).is_admin:
        raise Forbidden("Only the site’s administrator can do this.")


@login_required
def people(request: HttpRequest) -> HttpResponse:
    _require_admin(request)
    wanted = request.GET.get("q", "")
    found = User.objects.filter(Q(email__icontains=wanted) | Q(name__icontains=wanted), is_active=True)
    page = Paginator(found.order_by("-may_create_challenges", "email"), 100).get_page(request.GET.get("page"))
    return render(request, "accounts/people.html", {"page": page, "wanted": wanted})


@login_required
@require_POST
def allow_creating(request: HttpRequest, pk: int) -> HttpResponse:
    _require_admin(request)
    User.objects.filter(pk=pk).update(may_create_challenges="allow" in request.POST)
    return redirect("people")
