"""Who may read the PDF that describes an entry."""

from django.db.models import Q

from riskboard.accounts.models import User
from riskboard.submissions.models import Submission
from riskboard.support.errors import Forbidden
from riskboard.support.storage import sha256_of
from riskboard.teams.membership import team_of
from scoring.reading.wording import pluralised
from scoring.refusal import Refusal


def share_description(submission: Submission, by: User, public: bool) -> None:
    """The PDF holds contact details, so the choice is the team's alone. Making it private covers its copies too."""
    if team_of(submission.round.challenge, by) != submission.team:
        raise Forbidden("Only the team decides who sees its description.")
    if not submission.description_file:
        raise Refusal("This upload has no description.")
    changed = Q(pk=submission.pk) if public else _same_description(submission)
    Submission.objects.filter(changed, team=submission.team).update(description_is_public=public)
    submission.description_is_public = public


def withdraw_earlier_descriptions(submission: Submission) -> list[str]:
    """A team that sends a private PDF would not expect a copy, or the one that it replaces, to stay public."""
    if submission.description_is_public or submission.by_organisers:
        return []
    replaced = Q(round=submission.round_id, track=submission.track)
    earlier = Submission.objects.filter(replaced | _same_description(submission), team=submission.team)
    count = earlier.filter(description_is_public=True).update(description_is_public=False)
    return [f"The PDF is private, and so now is that of {pluralised(count, 'earlier upload')}."] if count else []


def _same_description(submission: Submission) -> Q:
    return Q(description_file__endswith=sha256_of(submission.description_file))
