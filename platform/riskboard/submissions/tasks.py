from typing import Any

from celery import shared_task
from celery.signals import worker_ready

from riskboard.submissions import jobs
from riskboard.submissions.evaluating import score_next
from riskboard.support.waking import SCORING, TASKS, wake
from scoring.api import risk_round


@shared_task(name=TASKS[SCORING])
def score() -> None:
    jobs.beat(SCORING)
    if score_next():
        wake(SCORING)  # there may be more


@worker_ready.connect
def warm_up(sender: Any, **details: Any) -> None:
    """Loads or compiles the inner loops, so that the first upload does not wait for them."""
    if SCORING in sender.app.amqp.queues.consume_from:
        risk_round({"time": [1, 2, 6, 7], "event": [1, 2, 0, 0]}, replicates=0).score([0.2, 0.1, 0.3, 0.1])
        wake(SCORING)
