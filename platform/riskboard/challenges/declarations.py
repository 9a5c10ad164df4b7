"""Forms made from the fields of a protocol or an analysis, so that a new field or kind needs no form."""

from collections.abc import Iterable
from typing import Any, Literal, get_args, get_origin

from django import forms
from pydantic.fields import FieldInfo

from scoring.declaration import Declaration
from scoring.kinds.base import Protocol


class ListField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, list | tuple):
            return ", ".join(str(item).removesuffix(".0") for item in value)
        return value

    def clean(self, value: Any) -> list[str]:
        return [item.strip() for item in super().clean(value).split(",") if item.strip()]


class DeclarationForm(forms.Form):
    def __init__(self, *args: Any, model: type[Declaration], names: Iterable[str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.names = list(names)
        self.fields = {name: _field(model, name, model.model_fields[name]) for name in self.names} | self.fields

    def values(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.names}


def _field(model: type[Declaration], name: str, info: FieldInfo) -> forms.Field:
    kind, options = info.annotation, {"label": info.title, "help_text": info.description or ""}
    field: forms.Field
    if name == "rank_by" and issubclass(model, Protocol):
        field = forms.ChoiceField(choices=[(m.key, f"{m.label}, {m.best.value}") for m in model.rankings() if m.best])
    elif get_origin(kind) is Literal:
        field = forms.ChoiceField(choices=[(choice, choice) for choice in get_args(kind)])
    elif get_origin(kind) is tuple:
        field = ListField(required=any(getattr(rule, "min_length", 0) for rule in info.metadata))
        options["help_text"] = options["help_text"] or "Separate several with commas."
    elif kind is bool:
        field = forms.BooleanField(required=False)
    elif kind is str:
        field = forms.CharField(required=info.is_required())
    else:
        field = (forms.IntegerField if kind is int else forms.FloatField)(required=info.default is not None)
    vars(field).update(options)
    return field
