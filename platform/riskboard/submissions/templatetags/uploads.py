from django import template

from riskboard.challenges.models import Round
from riskboard.submissions.models import NEWEST_FIRST, Submission, SubmissionQuerySet
from riskboard.teams.models import Team

register = template.Library()


@register.filter
def to_send_again(team: Team) -> SubmissionQuerySet:
    """A site may have no mail server, so every page of the challenge tells the team."""
    return team.submissions.to_send_again().select_related("round")


@register.filter
def uploaded_for_them_in(team: Team | None, round: Round) -> Submission | None:
    return round.submissions.filter(team=team, by_organisers=True).order_by(*NEWEST_FIRST).first() if team else None
