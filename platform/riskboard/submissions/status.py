"""Whether an upload counts and, if not, why. Every page that says so asks here."""

from collections.abc import Sequence
from enum import Enum

from django.db.models import Q

from riskboard.submissions.models import Submission
from scoring.predictions import PRIMARY_TRACK


class CountingStatus(Enum):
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
        return self in (CountingStatus.COUNTS, CountingStatus.SECONDARY)


def with_counting_status(submissions: Sequence[Submission]) -> list[tuple[Submission, CountingStatus]]:
    """Fetch the submissions with `select_related("team")`, or each costs a query."""
    of_their_teams = Q(team__in={each.team_id for each in submissions}) | Q(team=None)
    related = Submission.objects.filter(of_their_teams, round__in={each.round_id for each in submissions})
    counted, outdated = (set(found.values_list("pk", flat=True)) for found in (related.counted(), related.outdated()))

    def counting(each: Submission) -> CountingStatus:
        if each.set_aside_for:
            return CountingStatus.SET_ASIDE
        if each.team and each.team.disqualified_for:
            return CountingStatus.DISQUALIFIED
        if each.pk not in counted:
            return CountingStatus.REPLACED
        if each.pk in outdated:
            return CountingStatus.OUTDATED
        return CountingStatus.COUNTS if each.track == PRIMARY_TRACK.key else CountingStatus.SECONDARY

    return [(each, counting(each)) for each in submissions]
