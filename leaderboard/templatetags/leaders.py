from typing import Any

from django import template
from django.contrib.auth.models import AnonymousUser

from leaderboard.standings import board_of, ranking_metric
from leaderboard.views.cells import figure
from leaderboard.visibility import sight_of
from riskboard.challenges.models import Round

register = template.Library()


@register.simple_tag
def public_leader(round: Round) -> dict[str, Any] | None:
    """Who is first in the official ranking, if a visitor can see it."""
    sight = sight_of(round, AnonymousUser())
    board = board_of(sight, ranking_metric(sight, None))
    first = board.firsts
    if not first:
        return None
    value = figure(board.metric, first[0].report["metrics"][board.metric.key])
    return {"names": [row.name for row in first], "figure": value}
