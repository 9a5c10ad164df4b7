"""How views handle forms."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest

from scoring.reading.input_file import InputFile
from scoring.refusal import Refusal

AnyForm = TypeVar("AnyForm", bound=forms.BaseForm)


class Renderer(TemplatesSetting):
    form_template_name = "parts/form.html"
    field_template_name = "parts/field.html"


def bind_form(request: HttpRequest, form: type[AnyForm], **options: Any) -> AnyForm:
    """Holds what was posted. Otherwise it is blank, and so not valid."""
    return form(request.POST, request.FILES, **options) if request.method == "POST" else form(**options)


@contextmanager
def show_refusals(form: forms.BaseForm, field: str | None = None) -> Iterator[None]:
    """Shows a refusal in the form, so that nothing typed is lost."""
    try:
        yield
    except Refusal as refusal:
        add_refusal(form, refusal, field)


def add_refusal(form: forms.BaseForm, refusal: Refusal, field: str | None = None) -> None:
    """A cause that is about none of the form's fields goes to `field`, or to the form as a whole."""
    for name, causes in refusal.by_field.items():
        for cause in causes:
            if name in form.fields:
                form.add_error(name, cause)
            else:
                form.add_error(field, f"{name}: {cause}" if name else cause)


def reason_field(help_text: str, required: bool = True) -> forms.CharField:
    return forms.CharField(label="Reason", max_length=500, help_text=help_text, required=required)


def require_confirmation(form: forms.BaseForm, name: str, label: str, warning: str) -> None:
    """For a form's `clean`: what was entered has a consequence, so a box appears that must be ticked first."""
    form.fields[name] = forms.BooleanField(label=label)
    if not form[name].data:
        form.add_error(name, f"{warning} Nothing has been saved yet.")


def input_file(file: UploadedFile) -> InputFile:
    return InputFile(file.name or "", file.read())
