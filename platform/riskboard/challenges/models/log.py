from typing import Any, NoReturn

from django.db import models
from django.utils import timezone

from riskboard.accounts.models import User
from riskboard.challenges.models.challenge import Challenge
from riskboard.challenges.models.round import Round


def _refuse(*args: Any, **kwargs: Any) -> NoReturn:
    raise TypeError("The audit log is append-only.")


class AppendOnly(models.QuerySet["LogEntry"]):
    update = delete = _update = _refuse


class LogEntry(models.Model):
    challenge = models.ForeignKey(Challenge, models.PROTECT, related_name="log")
    by = models.ForeignKey(User, models.PROTECT, null=True)  # empty for the command line and the workers
    at = models.DateTimeField(default=timezone.now)
    text = models.TextField()
    reason = models.TextField(blank=True)
    public_in = models.ForeignKey(Round, models.PROTECT, null=True, related_name="public_changes")

    objects = AppendOnly.as_manager()

    class Meta:
        ordering = ["-pk"]
        base_manager_name = "objects"  # which save() updates through

    def __str__(self) -> str:
        return self.text

    delete = _refuse
