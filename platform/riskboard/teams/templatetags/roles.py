from typing import Any, cast

from django import template

from riskboard.accounts.models import Viewer
from riskboard.challenges.models import Challenge
from riskboard.teams.membership import participant_of

register = template.Library()


@register.simple_tag(takes_context=True)
def role_in(context: template.Context, challenge: Challenge, user: Viewer) -> dict[str, Any]:
    """For navigation only. Views decide what may be seen. Several blocks of a page ask, so it is kept for the page."""
    key = f"role in {challenge.pk} of {user.pk}"
    if key not in context.render_context:
        role = {"organiser": challenge.is_organised_by(user), "participant": participant_of(challenge, user)}
        role["needs_two_factor"] = not any(role.values()) and challenge.lists_as_organiser(user)
        context.render_context[key] = role
    return cast(dict[str, Any], context.render_context[key])
