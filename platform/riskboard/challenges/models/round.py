from datetime import datetime

from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import cached_property

from riskboard.challenges.models.challenge import Challenge
from scoring.kinds.base import AnyKind, load_kind
from scoring.kinds.settings import KindSettings
from scoring.reports.disclosure import UPLOAD_BUDGET
from scoring.reports.manifest import secret_seed

VALIDATION, FINAL = "validation", "final"


class Round(models.Model):
    challenge = models.ForeignKey(Challenge, models.CASCADE, related_name="rounds")
    name = models.CharField(max_length=10, choices=[(VALIDATION, "Validation"), (FINAL, "Final")])
    opens_at = models.DateTimeField(null=True)
    closes_at = models.DateTimeField(null=True)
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
        ordering = ["-name"]
        constraints = [
            models.UniqueConstraint(fields=["challenge", "name"], name="round_once"),
            models.CheckConstraint(condition=Q(opens_at__lt=F("closes_at")), name="opens_before_it_closes"),
            models.CheckConstraint(condition=Q(name=VALIDATION) | Q(truth_is_public=False), name="final_truth_private"),
        ]

    def __str__(self) -> str:
        return f"{self.name} round"

    def get_absolute_url(self) -> str:
        return reverse("leaderboard", args=self.address)

    @property
    def address(self) -> list[str]:
        return [self.challenge.slug, self.name]

    @property
    def is_final(self) -> bool:
        return self.name == FINAL

    @property
    def can_be_probed(self) -> bool:
        """Teams see their scores, and so learn about outcomes that are meant to stay private."""
        return not self.is_final and not self.truth_is_public

    @property
    def upload_budget(self) -> int | None:
        """How many scored uploads a team has."""
        return self.total_limit or (UPLOAD_BUDGET if self.can_be_probed else None)

    def phase_at(self, moment: datetime) -> str:
        if not (self.challenge.is_published and self.version_id and self.opens_at and self.closes_at):
            return "unscheduled"
        if self.is_released:
            return "released"
        return "upcoming" if moment < self.opens_at else "open" if moment < self.closes_at else "closed"

    @property
    def phase(self) -> str:
        return self.phase_at(timezone.now())

    @property
    def has_opened(self) -> bool:
        return self.phase not in ("unscheduled", "upcoming")

    def sibling(self) -> "Round":
        return self.challenge.rounds.select_related("truth").exclude(pk=self.pk).get()

    def unconfirmed_truth(self) -> "TruthFile | None":
        return self.truth_files.filter(confirmed_at=None).first()

    def bump_revision(self) -> None:
        Round.objects.filter(pk=self.pk).update(revision=F("revision") + 1)


class TruthFile(models.Model):
    round = models.ForeignKey(Round, models.CASCADE, related_name="truth_files")
    file = models.CharField(max_length=200)
    ids_file = models.CharField(max_length=200)  # the ids alone: all that checking an upload may see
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
