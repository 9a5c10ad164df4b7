"""How anything in a challenge is changed: under its lock, by someone who may, and on the record."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F

from riskboard.accounts.models import User, Viewer
from riskboard.challenges.models import Challenge, LogEntry, Round
from riskboard.support.errors import Destroyed, Forbidden
from scoring.refusal import Refusal

NEEDS_TWO_FACTOR = (
    "On this site organisers need two-factor sign-in, since they see patient data. "
    "Set it up under your name, Two-factor."
)


@contextmanager
def locked(challenge: Challenge, round: Round | None = None) -> Iterator[None]:
    """One lock per challenge orders uploads, scores, team changes and releases. Both objects are read afresh."""
    with transaction.atomic():
        challenge.refresh_from_db(from_queryset=Challenge.objects.select_for_update(no_key=True))
        if round:
            round.refresh_from_db()
            round.challenge = challenge
        yield


def require_organiser(challenge: Challenge, user: Viewer) -> None:
    if not challenge.is_organised_by(user):
        is_listed = challenge.lists_as_organiser(user)
        raise Forbidden(NEEDS_TWO_FACTOR if is_listed else "Only this challenge’s organisers can do this.")


def require_data(challenge: Challenge) -> None:
    if challenge.destroyed_at:
        raise Destroyed


@contextmanager
def as_organiser(challenge: Challenge, by: User | None, round: Round | None = None) -> Iterator[None]:
    """`by` is None on the server's own command line. A `round` changes no more once its data is destroyed."""
    with locked(challenge, round):
        if by:
            require_organiser(challenge, by)
        if round:
            require_data(challenge)
        yield
        challenge.rounds.update(revision=F("revision") + 1)


def log_change(challenge: Challenge, by: User | None, text: str, reason: str = "") -> None:
    LogEntry.objects.create(challenge=challenge, by=by, text=text, reason=reason)


def log_public_change(round: Round, by: User | None, text: str, reason: str) -> None:
    """Once a round has opened, each change to it needs a reason and is listed for everyone."""
    if round.has_opened and not reason.strip():
        raise Refusal(f"The {round} has opened, so this change needs a reason. It will be public.")
    public_in = round if round.has_opened else None
    LogEntry.objects.create(challenge=round.challenge, by=by, text=text, reason=reason, public_in=public_in)
