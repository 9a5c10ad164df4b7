"""The outbox. A mail server that is slow or down delays no request and loses no message."""

import logging
from collections.abc import Iterable
from datetime import timedelta

from django.conf import settings
from django.core.mail import send_mail
from django.utils import timezone

from riskboard.accounts.models import OutgoingMail
from riskboard.support.waking import BACKGROUND, wake

MOST_ATTEMPTS = 12  # the pauses double, so this is about three days
AT_ONCE = 50

log = logging.getLogger(__name__)


def post(addresses: Iterable[str], subject: str, body: str, path: str) -> None:
    """One message each, so that nobody learns the others' addresses. It ends in a link to `path`."""
    subject = f"{settings.ACCOUNT_EMAIL_SUBJECT_PREFIX}{' '.join(subject.split())}"  # a header is one line
    body = f"{body}\n\n{settings.SITE_URL}{path}\n"
    OutgoingMail.objects.bulk_create(OutgoingMail(to=to, subject=subject, body=body) for to in addresses)
    wake(BACKGROUND)


def deliver() -> None:
    for mail in OutgoingMail.objects.filter(due_at__lte=timezone.now()).order_by("pk")[:AT_ONCE]:
        retry = timezone.now() + timedelta(minutes=2**mail.attempts)
        unclaimed = OutgoingMail.objects.filter(pk=mail.pk, attempts=mail.attempts)
        if not unclaimed.update(attempts=mail.attempts + 1, due_at=retry):
            continue
        try:
            send_mail(mail.subject, mail.body, None, [mail.to])
        except (OSError, ValueError):
            log.exception("Mail %s was not sent", mail.pk)
            if mail.attempts + 1 < MOST_ATTEMPTS:
                return
        mail.delete()
