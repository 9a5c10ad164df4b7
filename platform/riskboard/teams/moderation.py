"""What organisers decide about people, and tell them."""

from django.urls import reverse

from riskboard.accounts import mail
from riskboard.accounts.models import User
from riskboard.challenges.audit import as_organiser, log_change, log_public_change
from riskboard.challenges.content import save_content
from riskboard.challenges.models import Announcement, Challenge, Organiser
from riskboard.support.errors import Conflict
from riskboard.teams.models import Participant, Team


def set_approval(participant: Participant, by: User | None, approved: bool, reason: str = "") -> None:
    """Someone whose access is withdrawn stays on their team's list, and can do nothing in it."""
    challenge, had_access = participant.challenge, participant.is_approved
    with as_organiser(challenge, by):
        if participant.state == Participant.State.LEFT:
            raise Conflict(f"{participant} has left the challenge.")
        participant.state = Participant.State.APPROVED if approved else Participant.State.DECLINED
        decision = (
            "withdrawn your access" if had_access and not approved else f"{participant.state} your request to join"
        )
        told = f"The organisers have {decision}{f': {reason}' if reason else '.'}"
        participant.notice = "" if approved else told
        participant.save(update_fields=["state", "notice"])
        if had_access and not approved and participant.team:
            participant.team.invitations.all().delete()  # they may have kept a link
        log_change(challenge, by, f"{participant.state.capitalize()} {participant.user.email}.", reason)
        mail.notify(
            [participant.user.email], f"Your place in {challenge}", told, reverse("team", args=[challenge.slug])
        )


def approve_all_waiting(challenge: Challenge, by: User | None) -> int:
    """For when approval is switched off."""
    with as_organiser(challenge, by):
        waiting = list(challenge.participants.filter(state=Participant.State.WAITING).select_related("user"))
        for participant in waiting:
            set_approval(participant, by, approved=True)
    return len(waiting)


def set_disqualified(team: Team, by: User, disqualified: bool, reason: str) -> None:
    """A disqualified team cannot upload, and leaves every leaderboard but those already released."""
    challenge, text = team.challenge, f"{'Disqualified' if disqualified else 'Reinstated'} the team {team}."
    with as_organiser(challenge, by):
        team.disqualified_for = reason if disqualified else ""
        team.save(update_fields=["disqualified_for"])
        ranked_in = [round for round in challenge.rounds.all() if round.has_opened and team.has_submitted]
        for round in ranked_in:
            log_public_change(round, by, text, reason)
        if not ranked_in:
            log_change(challenge, by, text, reason)
        mail.notify(
            team.addresses(),
            f"Your team in {challenge}",
            f"{text} {reason}",
            reverse("team", args=[challenge.slug]),
        )


def announce(announcement: Announcement, by: User) -> None:
    challenge = announcement.challenge
    with as_organiser(challenge, by):
        save_content(announcement, by)
        readers = challenge.participants.filter(state=Participant.State.APPROVED).values_list("user__email", flat=True)
        mail.notify(readers, f"{challenge}: {announcement}", announcement.body, challenge.get_absolute_url())


def remove_organiser(organiser: Organiser, by: User) -> list[str]:
    """Gives the addresses whose invitations to organise end with it: they saw the links, and could come back by one."""
    challenge = organiser.challenge
    with as_organiser(challenge, by):
        if not challenge.organisers.filter(is_active=True).exclude(pk=organiser.pk).exists():
            raise Conflict("A challenge needs at least one organiser.")
        organiser.is_active = False
        organiser.save()
        invited = list(challenge.invitations.filter(team=None).values_list("email", flat=True))
        challenge.invitations.filter(team=None).delete()
        ended = f" The invitations to {', '.join(invited)} ended with it." if invited else ""
        log_change(challenge, by, f"Removed the organiser {organiser.user.email}.{ended}")
    return invited
