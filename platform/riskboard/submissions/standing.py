"""Whether an upload counts and, if not, why. Every page that says so asks here."""

from collections.abc import Sequence
from enum import Enum

from django.db.models import Q

from riskboard.submissions.models import Submission
from scoring.data import Track


class Standing(Enum):
    COUNTS = "Counts", "good"
    SECONDARY = "Secondary analyses only", "warn"
    OUTDATED = "No longer fits", "bad"
    REPLACED = "Replaced", ""
    SET_ASIDE = "Set aside", "warn"
    DISQUALIFIED = "Disqualified", "bad"

    def __init__(self, label: str, tone: str) -> None:
        self.label, self.tone = label, tone

    @property
    def counts(self) -> bool:
        return self in (Standing.COUNTS, Standing.SECONDARY)


def with_standings(submissions: Sequence[Submission]) -> list[tuple[Submission, Standing]]:
    """Fetch the submissions with `select_related("team")`, or each costs a query."""
    of_their_teams = Q(team__in={each.team_id for each in submissions}) | Q(team=None)
    related = Submission.objects.filter(of_their_teams, round__in={each.round_id for each in submissions})
    counted, outdated = (set(found.values_list("pk", flat=True)) for found in (related.counted(), related.outdated()))

    def standing(each: Submission) -> Standing:
        if each.set_aside_for:
            return Standing.SET_ASIDE
        if each.team and each.team.disqualified_for:
            return Standing.DISQUALIFIED
        if each.pk not in counted:
            return Standing.REPLACED
        if each.pk in outdated:
            return Standing.OUTDATED
        return Standing.COUNTS if each.track == Track.PRIMARY else Standing.SECONDARY

    return [(each, standing(each)) for each in submissions]
