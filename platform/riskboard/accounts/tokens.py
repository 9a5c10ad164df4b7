"""Personal API tokens."""

import hashlib
import secrets
from typing import Any

from django.contrib import messages
from django.http import HttpRequest
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import authentication, exceptions

from riskboard.accounts.models import ApiToken, User


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()  # random and long, so a slow hash adds nothing


def issue_token(user: User, name: str) -> str:
    token = f"rb_{secrets.token_urlsafe(32)}"
    ApiToken.objects.create(user=user, name=name, digest=_digest(token))
    return token


class TokenAuthentication(authentication.TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        user = User.objects.filter(tokens__digest=_digest(key), is_active=True).first()
        if not user:
            raise exceptions.AuthenticationFailed("The token is unknown or revoked. Make one on your account page.")
        return user, None


class TokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = TokenAuthentication
    name = "token"
    priority = 1

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


def revoke_tokens(request: HttpRequest, user: User, **details: Any) -> None:
    """After a password reset: whoever had the old password could have made one."""
    if user.tokens.all().delete()[0]:
        messages.warning(request, "Your API tokens no longer work. Make new ones where you need them.")
