import logging
from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.http import HttpRequest

from riskboard.accounts import mail

log = logging.getLogger(__name__)


class Adapter(DefaultAccountAdapter):  # type: ignore[misc]
    def add_message(
        self, request: HttpRequest, level: int, message_template: str = "", *args: Any, **kwargs: Any
    ) -> None:
        # The header already shows who is signed in, and the next page says what becomes of the email.
        if not message_template.endswith(("logged_in.txt", "logged_out.txt", "email_confirmation_sent.txt")):
            super().add_message(request, level, message_template, *args, **kwargs)

    def get_client_ip(self, request: HttpRequest) -> str:
        try:
            address: str = super().get_client_ip(request)
        except ImproperlyConfigured:
            log.warning("A request passed fewer proxies than RISKBOARD_PROXIES says")
            address = request.headers["X-Forwarded-For"].partition(",")[0].strip()
        return address

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """Through the outbox, and with links to the site's own address, whatever Host the request named."""
        links = {key: settings.SITE_URL + urlsplit(url).path for key, url in context.items() if key.endswith("_url")}
        site = {"name": settings.SITE_NAME, "domain": settings.SITE_URL}
        message = self.render_mail(template_prefix, email, context | links | {"email": email, "current_site": site})
        mail.enqueue([email], message.subject, message.body)
