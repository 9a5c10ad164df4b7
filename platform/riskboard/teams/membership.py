"""Joining a challenge, and forming and leaving teams."""

from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from riskboard.accounts import mail
from riskboard.accounts.models import User, Viewer
from riskboard.challenges.audit import locked, log_change
from riskboard.challenges.models import Challenge
from riskboard.support.errors import Conflict, Forbidden
from riskboard.teams.models import Participant, Team
from riskboard.teams.names import cleaned_name, normalised_name
from scoring.refusal import Refusal

NEW_TERMS = "The terms have changed since you opened them. Read them again."


def participant_of(challenge: Challenge, user: Viewer) -> Participant | None:
    if not isinstance(user, User):
        return None
    return challenge.participants.select_related("team").filter(user=user).exclude(state=Participant.State.LEFT).first()


def approved_participant(challenge: Challenge, user: Viewer) -> Participant:
    participant = participant_of(challenge, user)
    if not participant:
        raise Forbidden("Join the challenge first. Its organisers cannot.")
    if not participant.is_approved:
        raise Forbidden(participant.notice or "The organisers have not approved your request to join.")
    return participant


def team_of(challenge: Challenge, user: Viewer) -> Team:
    participant = approved_participant(challenge, user)
    if not participant.team and (participant.notice or participant.tied_to):
        raise Forbidden(participant.notice or f"You have left the team {participant.tied_to}.")
    if not participant.team:
        raise Forbidden("Create or join a team first. A team of one is fine.")
    return participant.team


def require_good_standing(team: Team) -> None:
    if team.disqualified_for:
        raise Forbidden(f"Your team is disqualified: {team.disqualified_for}")


def require_data_access(challenge: Challenge, user: Viewer) -> None:
    """For the data and the templates. Leaving a disqualified team does not bring them back."""
    if not challenge.is_organised_by(user):
        participant = approved_participant(challenge, user)
        if team := participant.team or participant.tied_to:
            require_good_standing(team)


def join(challenge: Challenge, user: User, terms: str | None = None) -> Participant:
    """Records that they accept the terms as these now stand, which must be the `terms` that they read, if given."""
    with locked(challenge):
        if terms not in (None, challenge.terms):
            raise Conflict(NEW_TERMS)
        if challenge.organisers.filter(user=user).exists():
            raise Forbidden("Those who organise a challenge, or once did, cannot compete in it.")
        state = Participant.State.WAITING if challenge.needs_approval else Participant.State.APPROVED
        if participant := participant_of(challenge, user):
            return participant
        if challenge.participants.filter(user=user).exclude(notice="").exists():  # they were declined, and then left
            state = Participant.State.DECLINED
        participant, _ = challenge.participants.update_or_create(
            user=user, defaults={"accepted_terms": challenge.terms, "state": state, "joined_at": timezone.now()}
        )
        log_change(challenge, user, "Joined and accepted the terms.")
        if state == Participant.State.WAITING:
            subject = f"Someone asks to join {challenge}"
            path = reverse("participants", args=[challenge.slug])
            mail.notify(challenge.organiser_addresses(), subject, f"{user} waits for your approval.", path)
        return participant


def create_team(challenge: Challenge, user: User, name: str) -> Team:
    name = cleaned_name(name)
    with locked(challenge):
        participant = approved_participant(challenge, user)
        if normalised_name(name) in map(normalised_name, challenge.teams.values_list("name", flat=True)):
            raise Refusal("Another team has that name.")
        team = challenge.teams.create(name=name)
        enter(team, participant)
        return team


def enter(team: Team, participant: Participant) -> None:
    """Call it under the challenge's lock."""
    if participant.team:
        raise Conflict(f"You are already in the team {participant.team}.")
    if participant.tied_to and participant.tied_to != team:
        raise Conflict(f"You were in {participant.tied_to} when it had submitted, so you cannot move to another team.")
    participant.team, participant.in_team_since = team, timezone.now()
    participant.notice = "" if participant.is_approved else participant.notice
    participant.save()
    log_change(team.challenge, participant.user, f"Entered the team {team}.")


def remove_member(challenge: Challenge, by: User, member_id: int) -> None:
    """Anyone may leave. Only the captain may remove another."""
    with locked(challenge):
        own = participant_of(challenge, by)
        if not own or not own.team:
            raise Forbidden("You are not in a team.")
        team = own.team
        roll = team.ordered_members()
        member = next((each for each in roll if each.pk == member_id), None)
        if not member or not (own == member or (own == roll[0] and own.is_approved)):
            raise Forbidden("Only a team’s captain can remove its members.")
        if team.has_submitted and [each for each in roll if each.is_approved] == [member]:
            raise Conflict(
                "A team that has submitted must keep a member who is approved, and answers for its entries. "
                "To go all the same, choose Leave the challenge."
            )
        if member != own:
            told = f"The captain removed you from the team {team}."
            member.notice = told if member.is_approved else member.notice
            mail.notify([member.user.email], f"Your team in {challenge}", told, reverse("team", args=[challenge.slug]))
        _take_out(member, team, by)


def leave(challenge: Challenge, user: User) -> None:
    """Anyone may, even a team's last member. Its entries stay."""
    with locked(challenge):
        if not (participant := participant_of(challenge, user)):
            return
        if participant.team:
            _take_out(participant, participant.team, user)
        was_declined = participant.state == Participant.State.DECLINED
        participant.notice = (
            (participant.notice or "The organisers have declined your request.") if was_declined else ""
        )
        participant.state = Participant.State.LEFT
        participant.save()
        log_change(challenge, user, "Left the challenge.")


def _take_out(member: Participant, team: Team, by: User) -> None:
    member.team, member.tied_to = None, team if team.has_submitted or team.disqualified_for else None
    member.save()
    team.invitations.all().delete()  # they may have kept a link
    how = "left" if member.user == by else "was removed from"
    log_change(team.challenge, by, f"{member.user.email} {how} the team {team}.")
    if not Participant.objects.filter(Q(team=team) | Q(tied_to=team)).exists():
        team.delete()
