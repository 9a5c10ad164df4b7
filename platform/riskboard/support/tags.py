"""Filters and tags that every template has."""

from datetime import UTC, datetime
from typing import Any

import nh3
from django import template
from django.conf import settings
from django.urls import reverse
from django.utils.html import format_html, strip_tags
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from riskboard.support.stale_forms import SHOWN, fingerprint

register = template.Library()
_markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@register.filter
def markdown(text: str) -> SafeString:
    return mark_safe(nh3.clean(_markdown.render(text)))


def has_text(source: str) -> bool:
    """Whether Markdown gives a reader any words."""
    return bool(strip_tags(markdown(source)).strip())


@register.filter
def in_utc(when: datetime) -> str:
    when = when.astimezone(UTC)
    return f"{when.day} {when:%b %Y, %H:%M} UTC"


@register.filter
def moment(when: datetime, style: str = "") -> SafeString:
    """site.js rewrites it in the reader's zone. The styles "seconds" and "countdown" add to it."""
    return format_html('<time datetime="{}" data-style="{}">{}</time>', when.isoformat(), style, in_utc(when))


@register.filter
def thousands(number: int) -> str:
    return f"{number:,}"


@register.simple_tag(takes_context=True)
def nav_link(
    context: template.Context,
    label: str,
    page: str,
    *args: object,
    within: bool = False,
    release: int | None = None,
    query: str = "",
) -> SafeString:
    """Marked as current on its own page or, with `within`, on any page below it. It stays with a release on view."""
    url, here = reverse(page, args=args), context["request"].path
    current = ' aria-current="page"' if here == url or (within and here.startswith(url)) else ""
    return format_html(
        '<a href="{}"{}>{}</a>', f"{url}?release={release}" if release else url + query, mark_safe(current), label
    )


@register.simple_tag(takes_context=True)
def post_button(context: template.Context, label: str, page: str, *args: object, **options: Any) -> SafeString:
    """A form of one button. Options: style, query, the button's name, a question to confirm, and what it is `about`."""
    return format_html(
        '<form method="post" action="{}" class="inline" data-confirm="{}">'
        '<input type="hidden" name="csrfmiddlewaretoken" value="{}"><input type="hidden" name="{}" value="{}">'
        '<button class="{}" name="{}">{}</button></form>',
        reverse(page, args=args) + options.get("query", ""),
        options.get("confirm", ""),
        context["csrf_token"],
        SHOWN,
        fingerprint(options["about"]) if "about" in options else "",
        options.get("style", "plain"),
        options.get("name", "button"),
        label,
    )


@register.simple_tag
def operator() -> dict[str, str]:
    """A tag and no context processor, since error pages are rendered without a request."""
    contact = settings.SITE_CONTACT
    is_email = contact and not contact.startswith(("https://", "http://"))
    return {
        "name": settings.SITE_NAME,
        "url": settings.SITE_URL,
        "contact_url": f"mailto:{contact}" if is_email else contact,
    }


@register.simple_tag
def has_mail() -> bool:
    return bool(settings.HAS_MAIL)


@register.filter
def megabytes(size: int) -> str:
    return f"{size // 1_000_000} MB"


@register.filter
def sentence_case(text: str) -> str:
    """For allauth's headings and buttons, which are in Title Case."""
    return text.strip().capitalize()
