from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from django.db import transaction
from django.http import HttpRequest
from rest_framework.request import Request

from riskboard.accounts.models import User
from riskboard.support.errors import Forbidden


def current_user(request: HttpRequest | Request) -> User:
    if not isinstance(request.user, User):
        raise Forbidden("Sign in, or send a token, to do this.")
    return request.user


@transaction.atomic
def set_up_account(email: str, password: str | None, **details: object) -> User:
    """Creates or resets an account on the operator's word, which also stands for verifying the address."""
    user, _ = User.objects.update_or_create(email=email.lower(), defaults=details)
    user.set_password(password)
    user.save()
    user.tokens.all().delete()  # someone else may have signed up under the address
    remove_second_factor(user)
    EmailAddress.objects.filter(user=user).exclude(email=user.email).delete()
    EmailAddress.objects.update_or_create(user=user, email=user.email, defaults={"verified": True, "primary": True})
    return user


def remove_second_factor(user: User) -> bool:
    """False if there was none."""
    return bool(Authenticator.objects.filter(user=user).delete()[0])
