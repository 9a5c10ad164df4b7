from django.db import models
from django.utils import timezone

from riskboard.accounts.models import User
from riskboard.challenges.models import Round, RoundVersion, TruthFile
from riskboard.jobs.models import Job
from riskboard.submissions.models import Evaluation


class Release(models.Model):
    """A frozen list of evaluations: the only way in which a sealed score reaches anyone but an organiser."""

    round = models.ForeignKey(Round, models.PROTECT, related_name="releases")
    number = models.PositiveIntegerField()
    version = models.ForeignKey(RoundVersion, models.PROTECT, related_name="+")
    evaluations = models.ManyToManyField(Evaluation, related_name="releases")
    manifest = models.JSONField()
    by = models.ForeignKey(User, models.PROTECT, null=True)
    at = models.DateTimeField()
    reason = models.TextField(blank=True)

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["round", "number"], name="release_once")]

    def __str__(self) -> str:
        return f"release {self.number}"


class AnalysisRun(models.Model):
    """One press of the button. A round keeps its latest."""

    round = models.OneToOneField(Round, models.CASCADE, related_name="analysis_run")
    version = models.ForeignKey(RoundVersion, models.PROTECT, related_name="+")
    truth = models.ForeignKey(TruthFile, models.PROTECT, related_name="+")
    entries = models.JSONField()  # pairs of a name and a submission's primary key
    participation = models.JSONField(null=True)  # when it started; empty for a run from before that was kept
    started_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"analyses of the {self.round}"


class AnalysisJob(Job):
    run = models.ForeignKey(AnalysisRun, models.CASCADE, related_name="jobs")
    settings = models.JSONField()
    is_post_hoc = models.BooleanField()
    result = models.JSONField(default=dict)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"analysis {self.pk}"
