"""The outbox. A mail server that is slow or down delays no request and loses no message."""

import logging
import time
from collections.abc import Iterable
from datetime import timedelta

from django.conf import settings
from django.core.mail import send_mail
from django.db import connection
from django.utils import timezone

from riskboard.accounts.models import OutgoingMail

FIRST_PAUSE, LONGEST_PAUSE = timedelta(seconds=5), timedelta(minutes=10)
MOST_ATTEMPTS = timedelta(days=3) // LONGEST_PAUSE + 7  # seven pauses are shorter
LONGEST_SEND = timedelta(minutes=2)  # no other worker tries it meanwhile
AT_ONCE = 50
POLL_SECONDS = 0.5

log = logging.getLogger(__name__)


def notify(addresses: Iterable[str], subject: str, body: str, path: str) -> None:
    """One message each, so that nobody learns the others' addresses. It ends in a link to `path`."""
    enqueue(addresses, f"{settings.ACCOUNT_EMAIL_SUBJECT_PREFIX}{subject}", f"{body}\n\n{settings.SITE_URL}{path}\n")


def enqueue(addresses: Iterable[str], subject: str, body: str) -> None:
    subject = " ".join(subject.split())  # a header is one line
    OutgoingMail.objects.bulk_create(OutgoingMail(to=to, subject=subject, body=body) for to in addresses)


def deliver() -> None:
    """New mail first: someone is waiting for it, and the retries may be to an address that never works."""
    for mail in OutgoingMail.objects.filter(due_at__lte=timezone.now()).order_by("attempts", "pk")[:AT_ONCE]:
        unclaimed = OutgoingMail.objects.filter(pk=mail.pk, attempts=mail.attempts)
        if not unclaimed.update(attempts=mail.attempts + 1, due_at=timezone.now() + LONGEST_SEND):
            continue
        try:
            send_mail(mail.subject, mail.body, None, [mail.to])
        except (OSError, ValueError):
            log.exception("Mail %s was not sent", mail.pk)
            if mail.attempts + 1 < MOST_ATTEMPTS:
                pause = min(FIRST_PAUSE * 2 ** min(mail.attempts, 10), LONGEST_PAUSE)
                OutgoingMail.objects.filter(pk=mail.pk).update(due_at=timezone.now() + pause)
                return
        mail.delete()  # and with it any link that resets a password


def deliver_forever() -> None:
    """On a thread of its own, so that mail and analyses never wait for each other."""
    while True:
        try:
            deliver()
        except Exception:
            log.exception("The outbox could not be read")
            connection.close()
            time.sleep(FIRST_PAUSE.total_seconds())
        time.sleep(POLL_SECONDS)
