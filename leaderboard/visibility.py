"""Who sees which scores. Every table, chart, export, download and API reply starts here."""

from dataclasses import dataclass

from django.db.models import Count, Q
from django.http import Http404

from leaderboard.models import Release
from riskboard.accounts.models import Viewer
from riskboard.challenges.models import Round, RoundVersion
from riskboard.jobs.models import UNFINISHED, Job
from riskboard.submissions.models import Evaluation, EvaluationQuerySet, Submission
from scoring.kinds.base import AnyKind
from scoring.reports.published import without_seed
from scoring.reports.report import Report, exact


@dataclass(frozen=True)
class VisibleScores:
    """A round as one audience sees it: a release, the scores as they stand, or nothing."""

    round: Round
    release: Release | None
    is_organiser: bool

    @property
    def is_sealed(self) -> bool:
        """These scores are not public, whether or not this audience sees them."""
        return self.round.is_sealed and not self.release

    @property
    def is_hidden(self) -> bool:
        return not self.is_organiser and (self.is_sealed or not self.round.has_opened)

    @property
    def version(self) -> RoundVersion | None:
        return self.release.version if self.release else self.round.previous_version or self.round.version

    @property
    def kind(self) -> AnyKind:
        """With the protocol of these scores."""
        return (self.version or self.round.task).get_kind()

    @property
    def is_rescoring(self) -> bool:
        """It shows the last complete scores, while those of a new version are being computed."""
        return not (self.release or self.is_hidden) and self.round.previous_version_id is not None

    def rescoring_progress(self) -> dict[str, int]:
        """How many of the entries that count are `done`, of their `total`."""
        again = Evaluation.objects.filter(version=self.round.version if self.is_rescoring else None)
        counted = again.among(self.round, self.round.submissions.counted())
        return counted.aggregate(done=Count("pk", filter=~Q(state__in=UNFINISHED)), total=Count("pk"))

    @property
    def in_full(self) -> bool:
        return self.is_organiser or self.round.truth_is_public

    @property
    def shows_seed(self) -> bool:
        """A seed that the organisers chose serves the sealed rounds too, so a public truth does not make it public."""
        is_its_own = self.version is not None and self.version.protocol.seed is None
        return self.is_organiser or (self.round.truth_is_public and is_its_own)

    @property
    def cache_key(self) -> str:
        release = self.release.pk if self.release else "live"
        return f"{self.round.pk}:{self.round.revision}:{release}:{self.is_hidden}:{self.is_organiser}"

    @property
    def query(self) -> dict[str, str]:
        """What an address needs in order to show the same."""
        if self.release:
            return {"release": str(self.release.number)}
        return {"preview": "1"} if self.is_sealed and self.is_organiser else {}

    @property
    def file_stem(self) -> str:
        """Starts the name of each download, so that it cannot be taken for another release's."""
        which = [f"release-{self.release.number}"] if self.release else ["preview"] * self.is_sealed
        return "-".join([self.round.file_stem, *which])

    def latest_release_number(self) -> int:
        return self.round.releases.count()

    def has_unreleased_changes(self) -> bool:
        """Whether a new release would differ from the latest. Only organisers may know."""
        if not (self.is_organiser and (latest := self.round.releases.defer("manifest").first())):
            return False
        now, then = VisibleScores(self.round, None, True).entries(), latest.evaluations.all()
        return set(now.values_list("pk")) != set(then.values_list("pk"))

    def evaluations(self) -> EvaluationQuerySet:
        """All that may be shown."""
        if self.is_hidden:
            return Evaluation.objects.none()
        if self.release:
            return Evaluation.objects.filter(releases=self.release)
        scored = Evaluation.objects.filter(version=self.version, state=Job.State.DONE)
        return scored if self.is_organiser else scored.among(self.round, self.round.submissions.eligible())

    def entries(self) -> EvaluationQuerySet:
        """Those on the leaderboard, earliest upload first."""
        shown, uploads = self.evaluations(), self.round.submissions.all()
        if not self.round.is_sealed or self.is_rescoring:  # a team's entry stays until its next is scored
            settled = (Job.State.DONE, Job.State.UNFIT)
            uploads = uploads.filter(evaluations__version=self.version, evaluations__state__in=settled)
        if not self.release:
            shown = shown.among(self.round, uploads.counted())
        return shown.order_by("submission__received_at", "submission_id")

    def is_released_entry(self, submission: Submission) -> bool:
        """In a benchmark: whether it is one of the release's, which stand beside the new ones."""
        return submission.round_id != self.round.pk

    def report(self, evaluation: Evaluation, with_curves: bool = True) -> Report:
        report = evaluation.report(with_curves)
        if not self.in_full:
            return self.kind.publish(report)
        return exact(report if self.shows_seed else without_seed(report))


def visible_scores(round: Round, user: Viewer, release: str = "", preview: bool = False) -> VisibleScores:
    """The latest release unless another is named. Organisers may preview what the next would hold."""
    is_organiser = round.challenge.is_organised_by(user)
    if not round.is_released or (preview and is_organiser and not release):
        return VisibleScores(round, None, is_organiser)
    releases = round.releases.defer("manifest").select_related("version")
    if release:
        releases = releases.filter(number=release if release.isdecimal() and len(release) < 9 else 0)
    if found := releases.first():
        return VisibleScores(round, found, is_organiser)
    raise Http404("There is no such release.")
