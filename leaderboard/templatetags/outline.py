"""A challenge's tasks and rounds, for navigation."""

from itertools import groupby
from typing import NamedTuple, cast

from django import template

from leaderboard.links import evaluation_query
from leaderboard.visibility import VisibleScores
from riskboard.challenges.models import Challenge, Round, Task

register = template.Library()


class TaskRounds(NamedTuple):
    task: Task
    rounds: list[Round]

    @property
    def has_cohorts(self) -> bool:
        return sum(round.is_released for round in self.rounds) > 1


@register.simple_tag(takes_context=True)
def outline_of(context: template.Context, challenge: Challenge) -> list[TaskRounds]:
    """Several blocks of a page ask, so it is kept for the page."""
    key = f"outline of {challenge.pk}"
    if key not in context.render_context:
        by_task = groupby(challenge.rounds.select_related("task", "follows"), lambda round: round.task)
        context.render_context[key] = [TaskRounds(task, list(rounds)) for task, rounds in by_task]
    return cast(list[TaskRounds], context.render_context[key])


@register.filter
def for_evaluation(visible: VisibleScores | str) -> str:
    return evaluation_query(visible.round, visible.release) if isinstance(visible, VisibleScores) else ""
