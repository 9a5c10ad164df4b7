"""Forms made from the fields of a protocol or an analysis, so that a new field or kind needs no form."""

from collections.abc import Iterable
from typing import Any, Literal, get_args, get_origin

from django import forms
from pydantic.fields import FieldInfo

from riskboard.support.forms import reason_field, require_confirmation
from scoring.kinds.base import AnyKind
from scoring.schema import Schema, join_list, split_list

WHY = "Public, and needed if this changes a round that has opened."


class ListField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, list | tuple):
            return join_list(value, ", ")
        return value

    def clean(self, value: Any) -> list[str]:
        return split_list(super().clean(value))


class SchemaForm(forms.Form):
    def __init__(self, *args: Any, model: type[Schema], names: Iterable[str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.names = list(names)
        self.fields = {name: _field(model.model_fields[name]) for name in self.names} | self.fields

    def values(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.names}


def _field(info: FieldInfo) -> forms.Field:
    annotation, options = info.annotation, {"label": info.title, "help_text": info.description or ""}
    field: forms.Field
    if get_origin(annotation) is Literal:
        field = forms.ChoiceField(choices=[(choice, choice) for choice in get_args(annotation)])
    elif get_origin(annotation) is tuple:
        field = ListField(required=any(getattr(rule, "min_length", 0) for rule in info.metadata))
        options["help_text"] = options["help_text"] or "Separate several with commas."
    elif annotation is bool:
        field = forms.BooleanField(required=False)
    elif annotation is str:
        field = forms.CharField(required=info.is_required())
    else:
        field = (forms.IntegerField if annotation in (int, int | None) else forms.FloatField)(
            required=info.default is not None
        )
    vars(field).update(options)
    return field


class ProtocolForm(SchemaForm):
    reason = reason_field(WHY, required=False)

    def __init__(
        self, *args: Any, kind: AnyKind, names: list[str] | None = None, uploads: int = 0, **kwargs: Any
    ) -> None:
        settings = kind.settings
        if names is None:
            names = [name for name in settings.field_names() if name not in (*settings.not_in_form, *settings.headings)]
        super().__init__(*args, model=type(settings), names=names, initial=settings.model_dump(), **kwargs)
        self._kind, self._uploads = kind, uploads
        if "rank_by" in names:
            choices = [(each.key, f"{each.label}, {each.best.value}") for each in kind.rankings if each.best]
            self.fields["rank_by"] = forms.ChoiceField(label="Official ranking", choices=choices)
            self.order_fields(["rank_by"])

    def get_kind(self) -> AnyKind:
        return self._kind.with_settings(**self.values())

    def clean(self) -> None:
        changed = [name for name in self._kind.settings.outdating if name in self.changed_data]
        if self._uploads and changed:
            setting = changed[0].replace("_", " ")
            warning = (
                f"Uploads that count now: {self._uploads}. Each that does not fit the new {setting} leaves the "
                "leaderboard until its team uploads again."
            )
            require_confirmation(self, "confirmed", f"Change the {setting} all the same", warning)
            self.order_fields([*changed, "confirmed"])
