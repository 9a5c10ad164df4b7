from django import template

from riskboard.submissions.models import Submission, Submissions
from riskboard.teams.models import Team

register = template.Library()


@register.filter
def to_send_again(team: Team) -> Submissions:
    """A site may have no mail server, so every page of the challenge tells the team."""
    return Submission.objects.filter(team=team, round__is_released=False).counted().outdated().select_related("round")
