import threading
from typing import Any

from celery import shared_task
from celery.signals import worker_ready

from leaderboard.analysing import analyse_next
from riskboard.accounts import mail
from riskboard.accounts.repeats import forget_old_posts
from riskboard.submissions import jobs
from riskboard.support.waking import BACKGROUND, TASKS, wake


@shared_task(name=TASKS[BACKGROUND])
def background() -> None:
    jobs.beat(BACKGROUND)
    forget_old_posts()
    if analyse_next():
        wake(BACKGROUND)  # there may be more


@worker_ready.connect
def start_mail(sender: Any, **details: Any) -> None:
    if BACKGROUND in sender.app.amqp.queues.consume_from:
        threading.Thread(target=mail.deliver_forever, daemon=True).start()
