"""The Celery app. The database says what is to be done; a message only wakes a worker to look."""

from celery import Celery

from riskboard.jobs.queues import BACKGROUND, SCORING, TASKS

SWEEP_SECONDS = 5

app = Celery("riskboard", include=["riskboard.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.conf.update(
    accept_content=["json"],
    task_ignore_result=True,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    task_default_queue=SCORING,
    # The sweep: whatever lost its message, or its worker, is found by the next of these.
    beat_scheduler="celery.beat:Scheduler",
    beat_schedule={
        queue: {"task": TASKS[queue], "schedule": SWEEP_SECONDS, "options": {"queue": queue, "expires": 60}}
        for queue in (SCORING, BACKGROUND)
    },
)
