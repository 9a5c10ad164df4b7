import secrets
from datetime import datetime, timedelta

from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils import timezone

from riskboard.accounts.models import User
from riskboard.challenges.models import Challenge


class Team(models.Model):
    challenge = models.ForeignKey(Challenge, models.CASCADE, related_name="teams")
    name = models.CharField(max_length=80)
    has_submitted = models.BooleanField(default=False)
    disqualified_for = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("challenge", Lower("name"), name="team_name_once")]

    def __str__(self) -> str:
        return self.name

    def ordered_members(self) -> list["Participant"]:
        """The longest-standing approved member comes first, and is the captain."""
        members = self.members.select_related("user").order_by("in_team_since", "pk")
        return sorted(members, key=lambda member: not member.is_approved)

    def addresses(self) -> list[str]:
        return [member.user.email for member in self.ordered_members() if member.is_approved]


class Participant(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        APPROVED = "approved"
        DECLINED = "declined"
        LEFT = "left"  # the row stays, so that joining again undoes no tie to a team and no refusal

    challenge = models.ForeignKey(Challenge, models.CASCADE, related_name="participants")
    user = models.ForeignKey(User, models.PROTECT)
    accepted_terms = models.TextField()  # as they then stood
    joined_at = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=10, choices=State)
    notice = models.TextField(blank=True)  # why they were declined or lost their team; a site may send no mail
    team = models.ForeignKey(Team, models.SET_NULL, null=True, related_name="members")
    in_team_since = models.DateTimeField(null=True)
    # A team that had submitted when they left it: the only one that they may enter again.
    tied_to = models.ForeignKey(Team, models.PROTECT, null=True, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["challenge", "user"], name="one_team_per_person"),
            models.CheckConstraint(condition=Q(team=None) | Q(tied_to=None) | Q(team=F("tied_to")), name="no_moving"),
        ]

    def __str__(self) -> str:
        return str(self.user)

    @property
    def is_approved(self) -> bool:
        return self.state == self.State.APPROVED


def _new_key() -> str:
    return secrets.token_urlsafe(24)


def _in_two_weeks() -> datetime:
    return timezone.now() + timedelta(days=14)


class Invitation(models.Model):
    """A secret link. One with an address works once, for that account; one without, until it expires."""

    challenge = models.ForeignKey(Challenge, models.CASCADE, related_name="invitations")
    team = models.ForeignKey(Team, models.CASCADE, null=True, related_name="invitations")  # empty: to organise
    email = models.EmailField(blank=True)
    key = models.CharField(max_length=40, unique=True, default=_new_key)
    expires_at = models.DateTimeField(default=_in_two_weeks)

    def __str__(self) -> str:
        return self.email or "anyone with the link"

    def get_absolute_url(self) -> str:
        return reverse("invitation", args=[self.key])

    @property
    def link(self) -> str:
        return settings.SITE_URL + self.get_absolute_url()
