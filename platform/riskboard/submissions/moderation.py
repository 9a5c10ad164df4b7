"""Setting an upload aside, and telling its team."""

from riskboard.accounts import mail
from riskboard.accounts.models import User
from riskboard.challenges.audit import as_organiser, log_public_change
from riskboard.submissions.models import Submission
from riskboard.support.tags import in_utc
from scoring.reading.wording import pluralised


def set_aside(submission: Submission, by: User, reason: str) -> None:
    """It no longer counts, and the team's upload before it does. Its files are kept."""
    round, text = submission.round, f"Set aside an upload of {submission}, from {in_utc(submission.received_at)}."
    with as_organiser(round.challenge, by, round):
        own = round.submissions.filter(team=submission.team, track=submission.track)
        if submission.team and own.counted().contains(submission):
            # An earlier upload that no longer fits the round cannot take its place.
            unfit = own.eligible().outdated().exclude(pk=submission.pk).update(set_aside_for=reason)
            text += f" With it went {pluralised(unfit, 'earlier upload')} that no longer fitted." if unfit else ""
        log_public_change(round, by, text, reason)
        submission.set_aside_for = reason
        submission.save(update_fields=["set_aside_for"])
        tell_team(submission, f"The organisers have set aside one of your uploads: {reason}")


def tell_team(submission: Submission, news: str) -> None:
    if submission.team:
        subject = f"Your entry in {submission.round.challenge}"
        mail.notify(submission.team.addresses(), subject, news, submission.get_absolute_url())
