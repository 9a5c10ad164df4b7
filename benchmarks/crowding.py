"""Run as a program on a site's environment: gives every team twenty scored uploads."""

from datetime import timedelta
from uuid import uuid4

import numpy as np

from riskboard.startup import start_django

UPLOADS_EACH = 20


def crowd() -> None:
    """They are copies of the one real upload, with each team's ranking metrics moved and given noise of their own."""
    from riskboard.submissions.models import Evaluation, Submission
    from scoring.reports.report import summarise

    real, random = Evaluation.objects.get(), np.random.default_rng(0)
    upload = Submission.objects.values().get()
    for team in real.submission.round.challenge.teams.all():
        draws = {
            key: v * (random.normal(0.95, 0.02) + np.append(0, random.normal(0, 0.01, len(v) - 1)))
            for key, v in real.draws().items()
        }
        metrics = real.summary["metrics"] | {key: summarise(values, "") for key, values in draws.items()}
        own = {"id": None, "team_id": team.pk, "algorithm": "A made-up network with a long name"}
        times = (upload["received_at"] + timedelta(microseconds=step) for step in range(1, UPLOADS_EACH + 1))
        copies = [Submission(**upload | own | {"key": uuid4(), "received_at": t, "last_received_at": t}) for t in times]
        stored = {
            "summary": real.summary | {"metrics": metrics},
            "curves": real.curves,
            "resamples": Evaluation.pack(draws),
        }
        Evaluation.objects.bulk_create(
            Evaluation(submission=copy, version=real.version, state=real.state, finished_at=real.finished_at, **stored)
            for copy in Submission.objects.bulk_create(copies)
        )
    real.submission.round.bump_revision()


if __name__ == "__main__":
    start_django()
    crowd()
