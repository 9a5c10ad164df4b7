"""One submission, as one person may see it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from uuid import UUID

from django.http import Http404
from django.shortcuts import get_object_or_404

from leaderboard.visibility import VisibleScores, visible_scores
from riskboard.accounts.models import Viewer
from riskboard.challenges.access import require_visible
from riskboard.challenges.models import Round
from riskboard.jobs.models import Job
from riskboard.submissions.evaluations import what_to_do
from riskboard.submissions.models import Evaluation, Submission
from riskboard.submissions.status import CountingStatus, with_counting_status
from riskboard.teams.membership import participant_of
from scoring.predictions import PRIMARY_TRACK
from scoring.reports.report import Estimate

ABSENT = "No Submission matches the given query."


class Status(NamedTuple):
    word: str
    explanation: str

    @property
    def is_pending(self) -> bool:
        return self.word in ("queued", "scoring")


WHILE_UNSCORED = {
    Job.State.QUEUED.value: ("queued", "It is in the queue."),
    Job.State.RUNNING.value: ("scoring", "It is being scored."),
    Job.State.FAILED.value: (
        "failed",
        "Scoring failed on our side. The upload is safe, and the organisers know.",
    ),
}


@dataclass(frozen=True)
class VisibleSubmission:
    submission: Submission
    visible: VisibleScores
    evaluation: Evaluation | None  # if this person may see it
    is_own: bool
    counting: CountingStatus
    state: str | None  # of its evaluation in the round's present version
    problem: str

    @property
    def has_access(self) -> bool:
        """To the receipt."""
        return self.is_own or self.visible.is_organiser

    @property
    def offers_result(self) -> bool:
        """The file holds the ids, which a team never gets where the organisers ran its algorithm."""
        return self.visible.is_organiser or (self.is_own and not self.submission.by_organisers)

    @property
    def notes(self) -> list[str]:
        """Without the file, nothing that is quoted from it either."""
        return self.submission.notes if self.offers_result else self.submission.notes_without_quotes

    @property
    def offers_description(self) -> bool:
        public = self.submission.description_is_public and self.evaluation is not None
        return bool(self.submission.description_file) and (self.has_access or public)

    @cached_property
    def metrics(self) -> dict[str, Estimate] | None:
        return self.visible.report(self.evaluation, with_curves=False)["metrics"] if self.evaluation else None

    @property
    def status(self) -> Status:
        """In a sealed round it does not tell a team how scoring went."""
        return Status(*self._status())

    def _status(self) -> tuple[str, str]:
        if self.evaluation:
            return "scored", "It is scored."
        if self.submission.set_aside_for:
            return "set_aside", f"The organisers set it aside: {self.submission.set_aside_for}"
        if self.counting is CountingStatus.DISQUALIFIED:
            return "accepted", "The team is disqualified, so it is not on the leaderboard."
        if self.submission.track != PRIMARY_TRACK.key:
            return "accepted", self.submission.get_track().meaning
        if self.state == Job.State.UNFIT:
            is_due = self.counting is CountingStatus.OUTDATED and not self.visible.round.is_released
            return "outdated", f"{self.problem} {what_to_do(self.submission)}" if is_due else self.problem
        if self.visible.round.is_sealed and not self.visible.is_organiser:
            after = "Only the upload that counted at the release shows its scores."
            return (
                "accepted",
                "Its scores are sealed until the organisers release them." if self.visible.is_sealed else after,
            )
        if self.visible.is_rescoring and self.state == Job.State.DONE:
            return "scoring", "Its score shows once the other entries have been scored again."
        return WHILE_UNSCORED.get(self.state or "", ("accepted", "It is not on the leaderboard."))


def entries_of(visible: VisibleScores, user: Viewer, submissions: list[Submission]) -> list[VisibleSubmission]:
    participant = participant_of(visible.round.challenge, user)
    own_team = participant.team_id if participant and participant.is_approved else None
    # The states first: one that finishes between the two queries is then found scored, and never missed.
    present = Evaluation.objects.filter(version=visible.round.version_id, submission__in=submissions)
    states = {pk: (state, problem) for pk, state, problem in present.values_list("submission", "state", "problem")}
    shown = {
        e.submission_id: e
        for e in visible.evaluations().filter(submission__in=submissions).defer("curves", "resamples")
    }
    return [
        VisibleSubmission(
            each,
            visible,
            shown.get(each.pk),
            bool(own_team) and each.team_id == own_team,
            counting,
            *states.get(each.pk, (None, "")),
        )
        for each, counting in with_counting_status(submissions)
    ]


def find_entry(user: Viewer, key: UUID, release: str = "") -> VisibleSubmission:
    submission = get_object_or_404(Submission.objects.select_related("round__challenge", "team"), key=key)
    require_visible(submission.round.challenge, user)
    round = submission.round
    while True:
        revision = round.revision
        (entry,) = entries_of(visible_scores(round, user, release, preview=True), user, [submission])
        # If a score landed meanwhile, what is cached under the older revision would not agree with the entry.
        if Round.objects.filter(pk=round.pk, revision=revision).exists():
            break
        round.refresh_from_db()
    if not (entry.evaluation or entry.has_access):
        raise Http404(ABSENT)
    return entry
