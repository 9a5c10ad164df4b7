"""Changing an account's email address. With a mail server, a link to the new one must confirm it first."""

from datetime import timedelta

from allauth.account.models import EmailAddress
from django.conf import settings
from django.core import signing
from django.db import IntegrityError, transaction
from django.urls import reverse

from riskboard.accounts import mail
from riskboard.accounts.models import User
from scoring.refusal import Refusal

LINK_LIFE = timedelta(days=3)
TAKEN = "Another account has this address."


def send_confirmation(user: User, email: str) -> None:
    """Nothing is stored until the link is used, so nobody can hold on to another's address."""
    key = signing.dumps(email, salt=_salt(user))
    body = f"{user} asks to use this address for their account. If that is you, confirm it within three days."
    mail.notify([email], "Confirm your new address", body, reverse("confirm_address", args=[key]))


def confirmed_address(user: User, key: str) -> str:
    try:
        return str(signing.loads(key, salt=_salt(user), max_age=LINK_LIFE))
    except signing.BadSignature:
        raise Refusal("This link has been used, has expired, or is for another account.") from None


def change_address(user: User, email: str) -> None:
    before = user.email
    try:
        with transaction.atomic():
            User.objects.filter(pk=user.pk).update(email=email, former_addresses=[*user.former_addresses, before])
            EmailAddress.objects.filter(user=user).delete()
            EmailAddress.objects.create(user=user, email=email, primary=True, verified=settings.HAS_MAIL)
            body = f"Your account now uses {email}. If you did not ask for this, tell the site’s administrator."
            mail.notify([before], "Your address was changed", body, reverse("account_email"))
    except IntegrityError:
        raise Refusal(TAKEN) from None


def _salt(user: User) -> str:
    """A link ends with the next change of address or password."""
    return f"address {user.pk} {user.email} {user.password}"
