import io
import uuid
from functools import cache
from typing import Any, Self, cast

import numpy as np
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.urls import reverse

from riskboard.accounts.models import User
from riskboard.challenges.models import Round, RoundVersion
from riskboard.jobs.models import Job
from riskboard.support.storage import sha256_of
from riskboard.teams.models import Team
from scoring.predictions import Track
from scoring.reports.comparison import Draws
from scoring.reports.report import Report

NEWEST_FIRST = ("-last_received_at", "-pk")


class SubmissionQuerySet(models.QuerySet["Submission"]):
    def eligible(self) -> Self:
        return self.filter(set_aside_for="").filter(Q(team=None) | Q(team__disqualified_for=""))

    def latest_of_each(self) -> Self:
        """Per round, team and track, by the time received. Each reference entry stands by itself."""
        newer = self.filter(round=OuterRef("round"), team=OuterRef("team"), track=OuterRef("track")).filter(
            Q(last_received_at__gt=OuterRef("last_received_at")) | Q(pk__gt=OuterRef("pk")),
            last_received_at__gte=OuterRef("last_received_at"),
        )
        return self.filter(~Exists(newer))

    def counted(self) -> Self:
        return self.eligible().latest_of_each()

    def outdated(self) -> Self:
        """Those that lack what their round has needed since it was corrected."""
        present = Evaluation.objects.filter(submission=OuterRef("pk"), version=OuterRef("round__version"))
        return self.filter(Exists(present.filter(state=Job.State.UNFIT)))

    def to_send_again(self) -> Self:
        return self.filter(round__is_released=False).counted().outdated()


class Submission(models.Model):
    """An accepted upload. Its files, sender and time never change."""

    key = models.UUIDField(default=uuid.uuid4, unique=True)  # its public id, which tells nothing of the others
    round = models.ForeignKey(Round, models.PROTECT, related_name="submissions")
    team = models.ForeignKey(Team, models.PROTECT, null=True, related_name="submissions")  # empty: a reference entry
    sender = models.ForeignKey(User, models.PROTECT, null=True)
    received_at = models.DateTimeField()
    last_received_at = models.DateTimeField()  # later if the same upload came again; decides which counts
    checked_against = models.ForeignKey(RoundVersion, models.PROTECT, related_name="+")
    track = models.CharField(max_length=10)  # the key of one of its kind's tracks
    result_file = models.CharField(max_length=200)
    description_file = models.CharField(max_length=200, blank=True)
    notes = models.JSONField(default=list)  # the receipt's sentences
    algorithm = models.CharField(max_length=80, blank=True)
    algorithm_version = models.CharField(max_length=40, blank=True)
    company = models.CharField(max_length=80, blank=True)
    description_is_public = models.BooleanField(default=False)
    is_post_hoc = models.BooleanField(default=False)  # a reference entry, added once a team had a score
    by_organisers = models.BooleanField(default=False)  # for a team, which then gets neither the ids nor the file
    set_aside_for = models.TextField(blank=True)

    objects = SubmissionQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["round", "team", "track", "last_received_at"])]

    def __str__(self) -> str:
        return self.team.name if self.team else self.algorithm

    def get_absolute_url(self) -> str:
        return reverse("submission", args=[self.key])

    def get_track(self) -> Track:
        return next(track for track in self.checked_against.get_kind().tracks if track.key == self.track)

    @property
    def sha256(self) -> str:
        return sha256_of(self.result_file)

    @property
    def notes_without_quotes(self) -> list[str]:
        """Those that show nothing of the file, such as an id."""
        return [note for note in self.notes if '"' not in note]

    @property
    def uploaded_by(self) -> str:
        return "organisers" if self.by_organisers or not self.team_id else "team"

    @property
    def product(self) -> str:
        name = f"{self.algorithm} {self.algorithm_version}".strip() if self.team_id else ""
        return ", ".join(filter(None, [name, self.company]))


class Arrival(models.Model):
    """An upload that is being checked. A release waits for it."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="arrivals")
    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"arrival {self.pk}"


class EvaluationQuerySet(models.QuerySet["Evaluation"]):
    def of_teams_in(self, round: Round) -> Self:
        """Finished ones. Whatever is added after the first of them is post hoc."""
        return self.filter(version__round=round, state=Job.State.DONE).exclude(submission__team=None)

    def among(self, round: Round, uploads: SubmissionQuerySet) -> Self:
        """Those of these uploads to the round and, in a benchmark, those of the released entries beside them."""
        released = Q(submission__round=round.follows_id) if round.follows_id else Q(pk__in=[])
        return self.filter(Q(submission__in=uploads) | released)


@cache
def _record_type(header: bytes) -> np.dtype[Any]:
    """Of a .npy file. Reading it is most of the time of `np.load`, and a round's entries all have the same."""
    return np.lib.format.read_array_header_1_0(io.BytesIO(header[np.lib.format.MAGIC_LEN :]))[2]


class Evaluation(Job):
    submission = models.ForeignKey(Submission, models.PROTECT, related_name="evaluations")
    version = models.ForeignKey(RoundVersion, models.PROTECT, related_name="evaluations")
    summary = models.JSONField(default=dict)  # the report without its curves, which tables do not need
    curves = models.JSONField(default=dict)
    resamples = models.BinaryField(default=b"")  # a .npy file of the ranking metrics in each resample

    objects = EvaluationQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["submission", "version"], name="scored_once")]

    def __str__(self) -> str:
        return f"submission {self.submission.key}"

    def report(self, with_curves: bool = True) -> Report:
        return cast(Report, self.summary | {"curves": self.curves if with_curves else {}})

    def draws(self) -> Draws:
        file = bytes(self.resamples)
        start = file.index(b"\n", np.lib.format.MAGIC_LEN + 2) + 1  # the header's end, past the bytes of its length
        table = np.frombuffer(file, _record_type(file[:start]), offset=start)
        return {name: table[name] for name in table.dtype.names or ()}

    @staticmethod
    def pack(draws: Draws) -> bytes:
        file = io.BytesIO()
        np.save(file, np.rec.fromarrays(list(draws.values()), [(name, float) for name in draws]), allow_pickle=False)
        return file.getvalue()
