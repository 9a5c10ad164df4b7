"""Invitations to a team, and to organise."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from riskboard.accounts import mail
from riskboard.accounts.models import User
from riskboard.accounts.rate_limits import count_attempt
from riskboard.challenges.audit import as_organiser, locked, log_change
from riskboard.challenges.models import Challenge
from riskboard.support.errors import Conflict, Forbidden
from riskboard.teams import membership
from riskboard.teams.models import Invitation

MOST_AN_HOUR = 30


def current() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now()).order_by("pk")


def invite_to_team(challenge: Challenge, by: User, email: str = "") -> Invitation:
    count_attempt("invitations", by, MOST_AN_HOUR, 3600)
    with locked(challenge):
        team = membership.team_of(challenge, by)
        return _send(Invitation(challenge=challenge, team=team, email=email.lower()), by, f"join the team {team} in")


def invite_organiser(challenge: Challenge, by: User, email: str) -> Invitation:
    """By a link and not by address alone: with no mail server, anyone can sign up under any address."""
    with as_organiser(challenge, by):
        log_change(challenge, by, f"Invited {email} to organise.")
        return _send(Invitation(challenge=challenge, email=email.lower()), by, "help organise")


def _send(invitation: Invitation, by: User, purpose: str) -> Invitation:
    invitation.save()
    if invitation.email:
        body = f"{by} invites you to {purpose} {invitation.challenge}. The link works for two weeks."
        mail.notify(
            [invitation.email],
            f"An invitation to {invitation.challenge}",
            body,
            invitation.get_absolute_url(),
        )
    return invitation


def withdraw(challenge: Challenge, by: User, pk: int) -> None:
    with locked(challenge):
        team = None if challenge.is_organised_by(by) else membership.team_of(challenge, by)
        invitation = get_object_or_404(challenge.invitations, pk=pk, team=team)
        invitation.delete()
        if not team:
            log_change(challenge, by, f"Withdrew the invitation to {invitation.email} to organise.")


def accept(key: str, user: User, accepts_terms: bool, terms: str | None = None) -> Invitation:
    challenge = get_object_or_404(current(), key=key).challenge
    with locked(challenge):
        invitation = get_object_or_404(current(), key=key)
        if invitation.email and invitation.email != user.email.lower():
            raise Forbidden("This invitation is for another email address. Sign in with that one.")
        if invitation.team:
            participant = membership.participant_of(challenge, user)
            if not participant and not accepts_terms:
                raise Conflict("Accept the challenge’s terms to join.")
            membership.enter(invitation.team, participant or membership.join(challenge, user, terms))
        else:
            become_organiser(challenge, user)
        if invitation.email:
            invitation.delete()
    return invitation


def become_organiser(challenge: Challenge, user: User) -> None:
    """Call it under the challenge's lock."""
    participant = challenge.participants.filter(user=user).first()  # even one who has left
    if participant and (participant.team or participant.tied_to):
        raise Conflict("Someone who competes in this challenge cannot organise it.")
    challenge.participants.filter(user=user).delete()
    challenge.organisers.update_or_create(user=user, defaults={"is_active": True})
    log_change(challenge, user, "Became an organiser.")
