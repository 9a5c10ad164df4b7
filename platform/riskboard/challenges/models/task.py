from django.db import models
from django.utils import timezone

from riskboard.challenges.models.challenge import Challenge
from scoring.kinds.analysis import Analysis
from scoring.kinds.base import AnyKind, load_kind
from scoring.kinds.registry import settings_class
from scoring.kinds.settings import KindSettings


class Task(models.Model):
    """One thing to predict. Where a challenge has only one, no page speaks of it."""

    challenge = models.ForeignKey(Challenge, models.CASCADE, related_name="tasks")
    name = models.SlugField("short name", max_length=30, db_index=False)
    title = models.CharField(max_length=60, blank=True)
    kind = models.CharField(max_length=20)
    settings = models.JSONField(default=dict)  # the protocol; round versions keep the copy that they scored with

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["challenge", "name"], name="task_once")]

    def __str__(self) -> str:
        return self.title or self.kind.capitalize()

    @property
    def protocol(self) -> KindSettings:
        return settings_class(self.kind).checked(self.settings)

    def get_kind(self) -> AnyKind:
        return load_kind(self.kind, self.settings)

    @property
    def is_alone(self) -> bool:
        return self.challenge.tasks.count() == 1

    @property
    def qualifier(self) -> str:
        """Follows a word such as “the protocol”, to tell whose."""
        return "" if self.is_alone else f" of “{self}”"

    @property
    def query(self) -> str:
        """What the address of a page about a task needs."""
        return "" if self.is_alone else f"?task={self.name}"


class DeclaredAnalysis(models.Model):
    task = models.ForeignKey(Task, models.CASCADE, related_name="analyses")
    settings = models.JSONField()
    declared_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.analysis.name

    @property
    def challenge(self) -> Challenge:
        return self.task.challenge

    @property
    def analysis(self) -> Analysis:
        return self.task.get_kind().analysis(self.settings)
