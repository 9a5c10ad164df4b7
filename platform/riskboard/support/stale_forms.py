"""A page left open must not act on what has changed since. Each form carries fingerprints of what it showed."""

import hashlib
import json
from typing import Any

from django import forms
from django.db.models import Model
from django.http import HttpRequest

from riskboard.support.errors import Conflict

SHOWN = "shown"  # the hidden field
ABOUT = ""  # among a form's fingerprints: of what it is about, beside those of its fields
CHANGED = "This has changed since your page was shown, so nothing was done. Look at it again."


def fingerprint(value: object) -> str:
    return hashlib.sha256(json.dumps(value, default=_plain, sort_keys=True).encode()).hexdigest()[:16]


def _plain(value: object) -> object:
    if isinstance(value, Model):  # a revision rises with every score, which changes nothing that a form edits
        return [getattr(value, field.attname) for field in value._meta.concrete_fields if field.name != "revision"]
    return str(value)


def require_not_stale(request: HttpRequest, about: object) -> None:
    """For a `post_button` that says what it is `about`."""
    if request.POST.get(SHOWN) not in (None, fingerprint(about)):
        raise Conflict(CHANGED)


def reject_if_stale(form: forms.BaseForm, about: object = None, message: str = CHANGED) -> None:
    """Makes a posted form invalid if what it is `about` or its initial values are not those that it showed.

    It then holds the present values in the fields that were left alone, and what was typed in the others.
    """
    present = {name: _as_text(form[name], form[name].field.prepare_value(form[name].initial)) for name in form.fields}
    now = {name: fingerprint(text) for name, text in present.items()} | {ABOUT: fingerprint(about)}
    form.fields[SHOWN] = forms.CharField(widget=forms.HiddenInput, required=False, initial=json.dumps(now))
    if not form.data.get(SHOWN):
        return
    try:
        then = dict(json.loads(form.data[SHOWN]))
    except (ValueError, TypeError):
        then = {}
    is_about_the_same = then.get(ABOUT) == now[ABOUT]
    edited = [name for name in present if is_about_the_same and then.get(name, now[name]) != now[name]]
    if is_about_the_same and not edited:
        return
    contested = [name for name in edited if fingerprint(_as_text(form[name], form[name].data)) != then[name]]
    boxes = [name for name, field in form.fields.items() if isinstance(field, forms.BooleanField) and field.required]
    form.data = {
        **dict(form.data.items()),
        **{name: present[name] for name in edited if name not in contested},
        **dict.fromkeys(boxes, ""),  # what was confirmed is no longer so
        SHOWN: json.dumps(now),
    }
    labels = ", ".join(f"“{form[name].label}”" for name in edited)
    merged = f"Someone changed {labels} since your page was shown, so nothing was saved. Check it, and save again."
    form.add_error(None, merged if edited else message)
    for name in contested:
        form.add_error(name, f"You changed this too. It is now: {present[name] or 'empty'}")


def _as_text(field: forms.BoundField, value: Any) -> str:
    """As a browser would send it back."""
    if isinstance(field.field, forms.BooleanField):
        return "on" if value else ""
    shown = field.field.widget.format_value(value) or ""
    return "".join(shown).replace("\r\n", "\n").strip()
