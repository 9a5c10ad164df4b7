"""When a round is open."""

from datetime import date, datetime

from django.utils import timezone

from riskboard.accounts.models import User
from riskboard.challenges.audit import as_organiser, log_public_change
from riskboard.challenges.models import Round
from riskboard.support.errors import Conflict
from riskboard.support.tags import in_utc
from scoring.refusal import Refusal

LABELS = {
    "opens_at": "opens",
    "closes_at": "closes",
    "results_due_at": "results are due",
    "daily_limit": "daily limit",
    "total_limit": "total limit",
    "truth_is_public": "truth is public",
}


def schedule_round(round: Round, by: User | None, reason: str = "", **settings: datetime | int | None) -> bool:
    """`settings` are among the keys of LABELS. False if they change nothing."""
    for moment in settings.values():
        # At either end of the calendar, a moment does not exist in every time zone.
        if isinstance(moment, datetime) and not date(1900, 1, 1) < moment.date() < date(9999, 12, 29):
            raise Refusal(f"{moment.date()} is out of range. Check the year.")
    with as_organiser(round.challenge, by, round):
        changes = {name: value for name, value in settings.items() if getattr(round, name) != value}
        if not changes:
            return False
        if round.is_released:
            raise Conflict("The results are released, so the round can no longer be changed or reopened.")
        if round.has_opened and "opens_at" in changes:
            raise Conflict("The round has opened, so its opening time stays.")
        closes = changes.get("closes_at")
        if round.has_opened and isinstance(closes, datetime) and closes < timezone.now():
            raise Refusal("A new deadline cannot lie in the past. To end the round now, close it.")
        described = "; ".join(f"{LABELS[name]}: {_shown(name, value)}" for name, value in changes.items())
        log_public_change(round, by, f"Changed the {round} ({described}).", reason)
        for name, value in changes.items():
            setattr(round, name, value)
        if round.follows and round.version and "opens_at" in changes:  # released already, so empty means now
            round.opens_at = max(round.opens_at or timezone.now(), timezone.now())
        check_schedule(round)
        due = round.results_due_at
        if due and round.closes_at and due < round.closes_at and changes.keys() & {"closes_at", "results_due_at"}:
            raise Refusal("Results cannot be due before the round closes.")
        round.cancelled_deadline = None if "closes_at" in changes else round.cancelled_deadline
        round.save(update_fields=[*changes, "cancelled_deadline"])
    return True


def check_schedule(round: Round) -> None:
    if round.opens_at and round.closes_at and round.opens_at >= round.closes_at:
        raise Refusal("The round must open before it closes.")
    if round.closes_at and not (round.opens_at or round.follows):
        raise Refusal(f"The {round} has a deadline, and needs an opening time too.")
    if round.is_sealed and round.opens_at and not round.closes_at:
        raise Refusal(f"The {round} is sealed, so it needs a deadline.")
    if round.truth_is_public and (round.is_sealed or round.follows):
        raise Refusal("A sealed round’s truth is never public, not even in a round that follows it.")
    if round.truth_is_public and round.is_run_by_organisers:
        raise Refusal("Where the organisers upload, teams get no ids, so the truth cannot be public.")


def close_round(round: Round, by: User | None) -> None:
    with as_organiser(round.challenge, by, round):
        if not round.has_opened:
            raise Conflict(f"The {round} has not opened yet.")
        if round.phase == "open":
            why = (
                f"Closed before its deadline, {in_utc(round.closes_at)}." if round.closes_at else "It had no deadline."
            )
            log_public_change(round, by, f"Closed the {round}.", why)
            round.cancelled_deadline, round.closes_at = round.closes_at, timezone.now()
            round.save(update_fields=["closes_at", "cancelled_deadline"])


def _shown(name: str, value: datetime | int | None) -> str:
    if name == "total_limit" and not value:
        return "the default"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return in_utc(value) if isinstance(value, datetime) else str(value or "none")
