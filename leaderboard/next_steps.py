"""What a person should do next in each of their challenges."""

from typing import NamedTuple

from django.db.models import Q
from django.urls import reverse

from riskboard.accounts.models import User
from riskboard.challenges.models import Challenge
from riskboard.teams.membership import participant_of
from riskboard.teams.models import Participant, Team
from scoring.predictions import PRIMARY_TRACK
from scoring.reading.wording import pluralised


class Step(NamedTuple):
    text: str
    url: str
    is_due: bool = True  # False where they can only wait or read


def next_steps(user: User) -> list[tuple[Challenge, Step]]:
    """Those where something is due come first."""
    joined = Participant.objects.filter(user=user).exclude(state=Participant.State.LEFT).values("challenge")
    own = Challenge.objects.filter(Q(pk__in=joined) | Q(organisers__user=user, organisers__is_active=True))
    steps = [(challenge, next_step(challenge, user)) for challenge in own.distinct().order_by("-pk")]
    return sorted(steps, key=lambda pair: not pair[1].is_due)


def next_step(challenge: Challenge, user: User) -> Step:
    if challenge.lists_as_organiser(user):
        if user.lacks_required_two_factor:
            return Step("Set up two-factor sign-in", reverse("mfa_activate_totp"))
        return _of_organiser(challenge)
    participant, team_page = participant_of(challenge, user), reverse("team", args=[challenge.slug])
    if not participant or not participant.is_approved:
        is_waiting = participant and participant.state == Participant.State.WAITING
        return Step("Waiting for approval" if is_waiting else "Not approved", team_page, False)
    if not participant.team:
        return (
            Step("You are not in a team", team_page, False) if participant.tied_to else Step("Create a team", team_page)
        )
    if participant.team.disqualified_for:
        return Step("Your team is disqualified", team_page, False)
    return _of_team(challenge, participant.team)


def _of_organiser(challenge: Challenge) -> Step:
    checklist = reverse("organise", args=[challenge.slug])
    if not challenge.is_published:
        return Step("Finish the draft", checklist)
    if waiting := challenge.participants.filter(state=Participant.State.WAITING).count():
        return Step(f"Answer {pluralised(waiting, 'request')} to join", reverse("participants", args=[challenge.slug]))
    for round in challenge.rounds.all():
        if round.is_sealed and round.phase == "closed" and not challenge.destroyed_at:
            return Step(f"Release the {round}", reverse("release", args=round.url_args))
    return Step("Organise", checklist, False)


def _of_team(challenge: Challenge, team: Team) -> Step:
    rounds = list(challenge.rounds.all())
    entered = set(team.submissions.filter(track=PRIMARY_TRACK.key).counted().values_list("round", flat=True))
    outdated = set(team.submissions.to_send_again().values_list("round", flat=True))
    taking_uploads = [round for round in rounds if round.phase == "open" and not round.is_run_by_organisers]
    for round in taking_uploads:
        if round.pk in outdated:
            return Step(f"Upload again to the {round}", reverse("upload", args=round.url_args))
        if round.pk not in entered and not round.follows_id:  # a benchmark is never due
            return Step(f"Submit to the {round}", reverse("upload", args=round.url_args))
    if released := next((round for round in rounds if round.is_released), None):
        return Step("See the results", released.get_absolute_url(), False)
    if latest := next((round for round in reversed(rounds) if round.pk in entered), None):
        return Step("See your uploads", reverse("history", args=latest.url_args), False)
    return Step("See the dates", challenge.get_absolute_url(), False)
