"""Every Celery task. They call on all the apps, so nothing but the workers imports them."""

import threading
from typing import Any

import pandas as pd
from celery import shared_task
from celery.signals import worker_ready

from leaderboard.analyses import analyse_next
from riskboard.accounts import mail
from riskboard.accounts.repeated_posts import forget_old_posts
from riskboard.jobs import leases
from riskboard.jobs.dispatch import wake
from riskboard.jobs.queues import BACKGROUND, SCORING, TASKS
from riskboard.submissions.evaluations import score_next
from riskboard.support.memory import return_free_memory
from scoring.api import risk_round


@shared_task(name=TASKS[SCORING])
def score() -> None:
    leases.record_heartbeat(SCORING)
    if score_next():
        wake(SCORING)  # there may be more


@worker_ready.connect
def warm_up(sender: Any, **details: Any) -> None:
    """Loads or compiles the inner loops, so that the first upload does not wait for them."""
    if SCORING in sender.app.amqp.queues.consume_from:
        risks = pd.DataFrame({"id": range(4), "risk_2": 0.1, "risk_5": [0.2, 0.1, 0.3, 0.1]})
        risk_round({"time": [1, 2, 6, 7], "event": [1, 2, 0, 0]}, replicates=0).score(risks)
        wake(SCORING)


@shared_task(name=TASKS[BACKGROUND])
def background() -> None:
    leases.record_heartbeat(BACKGROUND)
    forget_old_posts()
    if analyse_next():
        return_free_memory()
        wake(BACKGROUND)  # there may be more


@worker_ready.connect
def start_mail(sender: Any, **details: Any) -> None:
    if BACKGROUND in sender.app.amqp.queues.consume_from:
        threading.Thread(target=mail.deliver_forever, daemon=True).start()
