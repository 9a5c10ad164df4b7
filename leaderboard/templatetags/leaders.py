from typing import Any

from django import template
from django.contrib.auth.models import AnonymousUser

from leaderboard.boards import board_of, ranking_metric
from leaderboard.cells import figure
from leaderboard.visibility import visible_scores
from riskboard.challenges.models import Round

register = template.Library()


@register.simple_tag
def public_leader(round: Round) -> dict[str, Any] | None:
    """Who is first in the official ranking, if a visitor can see it."""
    visible = visible_scores(round, AnonymousUser())
    board = board_of(visible, ranking_metric(visible, None))
    first = board.firsts
    if not first:
        return None
    value = figure(board.metric, first[0].report["metrics"][board.metric.key])
    return {"names": [row.label for row in first], "figure": value}
