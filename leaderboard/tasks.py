from celery import shared_task

from leaderboard.analysing import analyse_next
from riskboard.accounts import mail
from riskboard.submissions import jobs
from riskboard.support.waking import BACKGROUND, TASKS, wake


@shared_task(name=TASKS[BACKGROUND])
def background() -> None:
    jobs.beat(BACKGROUND)
    mail.deliver()
    if analyse_next():
        wake(BACKGROUND)  # there may be more
