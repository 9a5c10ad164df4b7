from django.db import models
from django.utils import timezone


class Job(models.Model):
    """Work that the database keeps until it is done. See leases.py."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        UNFIT = "unfit"  # the upload does not fit a corrected round; it says nothing of outcomes
        FAILED = "failed"

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    attempts = models.PositiveIntegerField(default=0)
    lease = models.UUIDField(null=True)
    free_at = models.DateTimeField(default=timezone.now)  # when the lease, or the pause after an error, ends
    problem = models.TextField(blank=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True


UNFINISHED = (Job.State.QUEUED, Job.State.RUNNING)


class Heartbeat(models.Model):
    """When a worker of this queue was last awake."""

    queue = models.CharField(max_length=20, primary_key=True)
    at = models.DateTimeField()

    class Meta:
        app_label = "submissions"  # where stored databases and backups have it

    def __str__(self) -> str:
        return self.queue
