"""What can still be decided about an upload once it is accepted."""

from riskboard.accounts import mail
from riskboard.accounts.models import User
from riskboard.challenges.changes import organising, record_publicly
from riskboard.submissions.models import Submission
from riskboard.support.errors import Forbidden
from riskboard.support.tags import in_utc
from riskboard.teams.membership import team_of


def set_aside(submission: Submission, by: User, reason: str) -> None:
    """It no longer counts, and the team's upload before it does. Its files are kept."""
    round, text = submission.round, f"Set aside an upload of {submission}, from {in_utc(submission.received_at)}."
    with organising(round.challenge, by, round):
        record_publicly(round, by, text, reason)
        submission.set_aside_for = reason
        submission.save(update_fields=["set_aside_for"])
        if submission.team:  # an earlier upload that no longer fits the round cannot take its place
            round.submissions.filter(team=submission.team, set_aside_for="").outdated().update(set_aside_for=reason)
        tell_team(submission, f"The organisers have set aside one of your uploads: {reason}")


def share_description(submission: Submission, by: User, public: bool) -> None:
    """The PDF holds contact details, so the choice is the team's alone."""
    if team_of(submission.round.challenge, by) != submission.team:
        raise Forbidden("Only the team decides who sees its description.")
    submission.description_is_public = public
    submission.save(update_fields=["description_is_public"])


def tell_team(submission: Submission, news: str) -> None:
    if submission.team:
        subject = f"Your entry in {submission.round.challenge}"
        mail.post(submission.team.addresses(), subject, news, submission.get_absolute_url())
