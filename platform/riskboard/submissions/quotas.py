"""Limits on a team's uploads: by the day, and in all."""

from datetime import datetime
from zoneinfo import ZoneInfo

from django.db.models import Exists, OuterRef

from riskboard.challenges.models import Round
from riskboard.jobs.models import Job
from riskboard.submissions.models import Evaluation
from riskboard.teams.models import Team
from scoring.predictions import PRIMARY_TRACK, Track
from scoring.refusal import Refusal


def uploads_left(round: Round, team: Team) -> int | None:
    """Of the round's budget, if it has one. Only an upload that has a score, or will get one, uses it."""
    if not round.upload_budget:
        return None
    own = round.submissions.filter(team=team, track=PRIMARY_TRACK.key)
    evaluations = Evaluation.objects.filter(submission=OuterRef("pk"), version__round=round)
    used = own.filter(Exists(evaluations.exclude(state__in=(Job.State.FAILED, Job.State.UNFIT))))
    if round.budget_starts_at:
        used = used.filter(received_at__gte=round.budget_starts_at)
    if (left := round.upload_budget - used.count()) > 0:
        return left
    return int(own.counted().outdated().exists())  # a correction never shuts a team out


def require_quota(round: Round, team: Team, track: Track, moment: datetime) -> None:
    who = f"The team {team}" if round.is_run_by_organisers else "Your team"
    if track == PRIMARY_TRACK and uploads_left(round, team) == 0:
        raise Refusal(
            f"{who} has used all {round.upload_budget} of its scored uploads in the {round}. The latest counts."
        )
    zone = round.challenge.time_zone
    midnight = moment.astimezone(ZoneInfo(zone)).replace(hour=0, minute=0, second=0, microsecond=0)
    today = round.submissions.filter(team=team, received_at__gte=midnight)
    if round.daily_limit and today.count() >= round.daily_limit:
        raise Refusal(f"{who} has reached the daily limit of {round.daily_limit}. It starts again at midnight, {zone}.")
