"""One submission, as one person may see it."""

from dataclasses import dataclass
from uuid import UUID

from django.http import Http404
from django.shortcuts import get_object_or_404

from leaderboard.visibility import Sight, sight_of
from riskboard.accounts.models import Viewer
from riskboard.challenges.access import require_visible
from riskboard.challenges.models import Round
from riskboard.submissions.evaluating import UPLOAD_AGAIN
from riskboard.submissions.models import Evaluation, Job, Submission
from riskboard.submissions.standing import Standing, with_standings
from riskboard.teams.membership import participant_of
from scoring.data import Track

ABSENT = "No Submission matches the given query."
WHILE_UNSCORED = {
    Job.State.QUEUED.value: ("queued", "It is in the queue."),
    Job.State.RUNNING.value: ("scoring", "It is being scored."),
    Job.State.FAILED.value: (
        "failed",
        "Scoring failed on our side. The upload is safe, and the organisers know.",
    ),
}


@dataclass(frozen=True)
class Entry:
    submission: Submission
    sight: Sight
    evaluation: Evaluation | None  # if this person may see it
    is_own: bool
    standing: Standing
    state: str | None  # of its evaluation in the round's present version
    problem: str

    @property
    def has_access(self) -> bool:
        """To the receipt and the files."""
        return self.is_own or self.sight.is_organiser

    @property
    def offers_description(self) -> bool:
        public = self.submission.description_is_public and self.evaluation is not None
        return bool(self.submission.description_file) and (self.has_access or public)

    @property
    def status(self) -> tuple[str, str]:
        """A word and a sentence. In a final round neither tells a team how scoring went."""
        if self.evaluation:
            return "scored", "It is scored."
        if self.submission.set_aside_for:
            return "set_aside", f"The organisers set it aside: {self.submission.set_aside_for}"
        if self.standing is Standing.DISQUALIFIED:
            return "accepted", "The team is disqualified, so it is not on the leaderboard."
        if self.submission.track != Track.PRIMARY:
            return "accepted", Track(self.submission.track).meaning
        if self.state == Job.State.UNFIT:
            return "outdated", f"{self.problem} {UPLOAD_AGAIN}"
        if self.sight.round.is_final and not self.sight.is_organiser:
            after = "Only the upload that counted at the release shows its scores."
            return (
                "accepted",
                "Its scores are sealed until the organisers release them." if self.sight.is_sealed else after,
            )
        if self.sight.is_rescoring and self.state == Job.State.DONE:
            return "scoring", "Its score shows once the other entries have been scored again."
        return WHILE_UNSCORED.get(self.state or "", ("accepted", "It is not on the leaderboard."))


def entries_of(sight: Sight, user: Viewer, submissions: list[Submission]) -> list[Entry]:
    participant = participant_of(sight.round.challenge, user)
    own_team = participant.team_id if participant and participant.is_approved else None
    # The states first: one that finishes between the two queries is then found scored, and never missed.
    present = Evaluation.objects.filter(version=sight.round.version_id, submission__in=submissions)
    states = {pk: (state, problem) for pk, state, problem in present.values_list("submission", "state", "problem")}
    shown = {
        e.submission_id: e for e in sight.evaluations().filter(submission__in=submissions).defer("curves", "resamples")
    }
    return [
        Entry(
            each,
            sight,
            shown.get(each.pk),
            bool(own_team) and each.team_id == own_team,
            standing,
            *states.get(each.pk, (None, "")),
        )
        for each, standing in with_standings(submissions)
    ]


def find_entry(user: Viewer, key: UUID, release: str = "") -> Entry:
    submission = get_object_or_404(Submission.objects.select_related("round__challenge", "team"), key=key)
    require_visible(submission.round.challenge, user)
    round = submission.round
    while True:
        revision = round.revision
        (entry,) = entries_of(sight_of(round, user, release, preview=True), user, [submission])
        # If a score landed meanwhile, what is cached under the older revision would not agree with the entry.
        if Round.objects.filter(pk=round.pk, revision=revision).exists():
            break
        round.refresh_from_db()
    if not (entry.evaluation or entry.has_access):
        raise Http404(ABSENT)
    return entry
