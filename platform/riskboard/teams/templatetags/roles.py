from typing import Any

from django import template

from riskboard.accounts.models import Viewer
from riskboard.challenges.models import Challenge
from riskboard.teams.membership import participant_of

register = template.Library()


@register.simple_tag
def role_in(challenge: Challenge, user: Viewer) -> dict[str, Any]:
    """For navigation only. Views decide what may be seen."""
    return {"organiser": challenge.is_organised_by(user), "participant": participant_of(challenge, user)}
