from datetime import datetime

from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.text import capfirst

from riskboard.challenges.models.challenge import Challenge
from riskboard.challenges.models.task import Task
from scoring.kinds.base import AnyKind, load_kind
from scoring.kinds.settings import KindSettings
from scoring.reports.disclosure import UPLOAD_BUDGET
from scoring.reports.manifest import secret_seed

VALIDATION, FINAL = "validation", "final"  # the rounds that a challenge starts with

# Words that stand where a round's name does in some address.
RESERVED_NAMES = (
    *("analyses", "announcements", "cohorts", "content", "delete", "destroy", "details", "downloads"),
    *("evaluation", "how-to-submit", "images", "invitations", "join", "leave", "log", "organise", "organisers"),
    *("pages", "participants", "protocol", "publish", "rounds", "tasks", "team", "teams"),
)


class Round(models.Model):
    class Scores(models.TextChoices):
        LIVE = "live", "Live: public as soon as they are computed"
        SEALED = "sealed", "Sealed until you release them"

    class UploadsBy(models.TextChoices):
        TEAMS = "teams", "The teams"
        ORGANISERS = "organisers", "The organisers, who run each team’s algorithm. Teams get no ids and no file"

    challenge = models.ForeignKey(Challenge, models.CASCADE, related_name="rounds")
    task = models.ForeignKey(Task, models.CASCADE, related_name="rounds")
    name = models.CharField("short name", max_length=50)
    title = models.CharField(max_length=60, blank=True)
    position = models.IntegerField(default=0)  # among its task's rounds
    scores = models.CharField(max_length=10, choices=Scores)
    uploads_by = models.CharField(max_length=10, choices=UploadsBy, default=UploadsBy.TEAMS)
    # A benchmark: it scores on the truth of that round's latest release, and under that release's protocol.
    follows = models.ForeignKey("self", models.RESTRICT, null=True, blank=True, related_name="followers")
    opens_at = models.DateTimeField(null=True)
    closes_at = models.DateTimeField(null=True)  # a live round needs none
    cancelled_deadline = models.DateTimeField(null=True)  # if it was closed early
    results_due_at = models.DateTimeField(null=True)
    daily_limit = models.PositiveIntegerField(null=True)
    total_limit = models.PositiveIntegerField(null=True)  # empty: the default; see upload_budget
    budget_starts_at = models.DateTimeField(null=True)  # empty: every upload counts towards it
    truth_is_public = models.BooleanField(default=False)
    version = models.ForeignKey("RoundVersion", models.PROTECT, null=True, related_name="+")
    # While the uploads are scored again: the version that the leaderboard still shows.
    previous_version = models.ForeignKey("RoundVersion", models.PROTECT, null=True, related_name="+")
    # The version's truth, or a later file with the same outcomes and other covariates.
    truth = models.ForeignKey("TruthFile", models.PROTECT, null=True, related_name="+")
    is_released = models.BooleanField(default=False)
    revision = models.PositiveBigIntegerField(default=0)  # rises with whatever its pages show; keys the cache

    class Meta:
        ordering = ["task_id", "position", "pk"]
        constraints = [
            models.UniqueConstraint(fields=["challenge", "name"], name="round_once"),
            models.CheckConstraint(condition=Q(opens_at__lt=F("closes_at")), name="opens_before_it_closes"),
            models.CheckConstraint(
                condition=Q(scores="live", follows=None) | Q(truth_is_public=False), name="sealed_truth_private"
            ),
            models.CheckConstraint(condition=Q(scores="live") | Q(follows=None), name="benchmark_is_live"),
        ]

    def __str__(self) -> str:
        return f"round “{self.title}”" if self.title else f"{self.name.replace('-', ' ')} round"

    def get_absolute_url(self) -> str:
        return reverse("leaderboard", args=self.url_args)

    @property
    def url_args(self) -> list[str]:
        return [self.challenge.slug, self.name]

    @property
    def file_stem(self) -> str:
        """Starts the names of its downloads."""
        return f"{self.challenge.slug}-{self.name}"

    @property
    def heading(self) -> str:
        return self.title or capfirst(str(self))

    @property
    def label(self) -> str:
        """Among its task's rounds."""
        return self.title or capfirst(self.name.removeprefix(f"{self.task.name}-").replace("-", " "))

    @property
    def is_sealed(self) -> bool:
        """Its scores become public only in a release."""
        return self.scores == self.Scores.SEALED

    @property
    def is_run_by_organisers(self) -> bool:
        return self.uploads_by == self.UploadsBy.ORGANISERS

    def get_kind(self) -> AnyKind:
        """With the protocol that an upload is scored under now."""
        return (self.version if self.follows_id and self.version else self.task).get_kind()

    @property
    def own_or_followed_truth(self) -> "TruthFile | None":
        return self.truth or (self.follows.truth if self.follows else None)

    @property
    def can_be_probed(self) -> bool:
        """Teams see their scores, and so learn about outcomes that are meant to stay private."""
        return not self.is_sealed and not self.truth_is_public

    def probing_rounds(self) -> list["Round"]:
        """Those whose live scores rest on its private truth: itself, or its benchmarks."""
        return [self] if self.can_be_probed else list(self.followers.all())

    @property
    def upload_budget(self) -> int | None:
        """How many scored uploads a team has."""
        return self.total_limit or (UPLOAD_BUDGET if self.can_be_probed else None)

    def phase_at(self, moment: datetime) -> str:
        if not (self.challenge.is_published and self.version_id and self.opens_at):
            return "unscheduled"
        if self.is_released:
            return "released"
        if moment < self.opens_at:
            return "upcoming"
        return "closed" if self.closes_at and moment >= self.closes_at else "open"

    @property
    def phase(self) -> str:
        return self.phase_at(timezone.now())

    @property
    def has_opened(self) -> bool:
        return self.phase not in ("unscheduled", "upcoming")

    def unconfirmed_truth(self) -> "TruthFile | None":
        return self.truth_files.filter(confirmed_at=None).first()

    def bump_revision(self) -> None:
        Round.objects.filter(pk=self.pk).update(revision=F("revision") + 1)


class TruthFile(models.Model):
    round = models.ForeignKey(Round, models.CASCADE, related_name="truth_files")
    file = models.CharField(max_length=200)
    ids_file = models.CharField(max_length=200)  # once confirmed, the ids alone: all that checking an upload may see
    columns = models.JSONField(default=dict)  # the settings that name its headings, which are each file's own
    subjects = models.PositiveIntegerField()
    digests = models.JSONField()  # of each covariate, by its name
    salt = models.CharField(max_length=64)
    commitment = models.CharField(max_length=64)
    confirmed_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.commitment


class RoundVersion(models.Model):
    """All that a score depends on. It never changes; a correction makes the next one."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    truth = models.ForeignKey(TruthFile, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=20)
    settings = models.JSONField()
    scoring_version = models.CharField(max_length=20)
    followed_release = models.PositiveIntegerField(
        null=True
    )  # of a benchmark: the number of the release that it rests on
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "number"], name="version_once")]

    def __str__(self) -> str:
        return f"version {self.number}"

    @cached_property
    def _kind(self) -> AnyKind:
        return load_kind(self.kind, self.settings, self.scoring_version)

    def get_kind(self) -> AnyKind:
        return self._kind

    @property
    def protocol(self) -> KindSettings:
        protocol: KindSettings = self._kind.settings
        return protocol

    @property
    def seed(self) -> int:
        return secret_seed(self.truth.salt) if self.protocol.seed is None else self.protocol.seed

    def get_seeded_kind(self) -> AnyKind:
        """What its scores are computed with."""
        return self._kind.with_settings(seed=self.seed)
