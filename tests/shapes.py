"""A challenge of every shape: a second task, a round that the organisers run, and a benchmark."""

from datetime import timedelta

from django.utils import timezone

from riskboard.challenges.schedule import schedule_round
from riskboard.organise.structure import add_round, add_task
from riskboard.submissions.uploads import submit
from scoring.kinds.base import load_kind
from tests.cast import Cast
from tests.cohorts import cohort, responses


class Shaped(Cast):
    """The two tasks' final rounds have other patients, unless `response_ids` is the prefix of the first's."""

    def __init__(self, response_ids="r", **options):
        super().__init__("risk", **options)
        response = add_task(
            self.challenge, self.organiser, load_kind("binary", {"replicates": 100}), "response", "Response"
        )
        self.open(
            self.task,
            "external",
            cohort(200, 3, "qzxid"),
            title="External cohort",
            scores="sealed",
            uploads_by="organisers",
        )
        self.open(response, "response-final", responses(200, 4, response_ids), scores="sealed")
        add_round(self.task, self.organiser, "benchmark", scores="live", follows=self.round())
        self.frames["benchmark"] = self.frames["final"]

    def open(self, task, name, frame, **settings):
        round, now = add_round(task, self.organiser, name, **settings), timezone.now()
        self.frames[name] = frame
        self.supply_truth(name, frame)
        schedule_round(round, self.organiser, opens_at=now - timedelta(1), closes_at=now + timedelta(9))

    def submit_for(self, team, noise=0.0, table=None):
        return submit(
            self.round("external"), self.organiser, self.result("external", noise, table), None, team=team.name
        )
