"""Creating a challenge, changing its details and publishing it."""

from typing import Any

from django.db import transaction

from riskboard.accounts.models import User
from riskboard.challenges.audit import as_organiser, log_change
from riskboard.challenges.models import (
    Challenge,
)
from riskboard.support.errors import Conflict, Forbidden
from riskboard.support.tags import has_text
from scoring.refusal import FieldRefusal


@transaction.atomic
def create_challenge(challenge: Challenge, organisers: list[User], by: User | None) -> Challenge:
    """Give it a task next."""
    if by and not by.may_create_challenges:
        raise Forbidden("The site’s administrator decides who may create challenges.")
    challenge.save()
    for user in organisers:
        challenge.organisers.create(user=user)
    log_change(challenge, by, "Created the challenge.")
    return challenge


def edit_details(challenge: Challenge, by: User | None, **details: Any) -> bool:
    """False if nothing changes."""
    with as_organiser(challenge, by):
        changes = {name: value for name, value in details.items() if getattr(challenge, name) != value}
        if not changes:
            return False
        for name in ("overview", "terms"):
            if challenge.is_published and name in changes and not has_text(changes[name]):
                raise FieldRefusal({name: ["A published challenge needs this."]})
        Challenge.objects.filter(pk=challenge.pk).update(**changes)
        log_change(challenge, by, f"Changed: {', '.join(changes).replace('_', ' ')}.")
    return True


def missing_to_publish(challenge: Challenge) -> list[str]:
    missing = []
    if not has_text(challenge.overview):
        missing.append("Write the overview.")
    if not has_text(challenge.terms):
        missing.append("Write the terms that participants accept.")
    if not challenge.rounds.filter(version__isnull=False, opens_at__isnull=False).exists():
        missing.append("Give at least one round its dates and its truth.")
    return missing


def publish_challenge(challenge: Challenge, by: User | None) -> None:
    with as_organiser(challenge, by):
        if missing := missing_to_publish(challenge):
            raise Conflict(*missing)
        if not challenge.is_published:
            challenge.is_published = True
            challenge.save(update_fields=["is_published"])
            log_change(challenge, by, "Published the challenge.")
