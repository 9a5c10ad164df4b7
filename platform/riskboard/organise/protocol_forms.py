"""Forms made from the fields of a protocol or an analysis, so that a new field or kind needs no form."""

from collections.abc import Iterable
from typing import Any, Literal, get_args, get_origin

from django import forms
from pydantic.fields import FieldInfo

from riskboard.support.forms import reason_field, require_confirmation
from scoring.data import Truth
from scoring.declaration import Declaration
from scoring.kinds.base import Protocol
from scoring.reading.wording import counted

ROLES = [("outcome", "The outcome"), ("competing", "A competing event"), ("censoring", "Censoring")]
WHY = "Public, and needed if this changes a round that has opened."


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


class ProtocolForm(DeclarationForm):
    reason = reason_field(WHY, required=False)

    def __init__(
        self, *args: Any, protocol: Protocol, names: list[str] | None = None, uploads: int = 0, **kwargs: Any
    ) -> None:
        model = type(protocol)
        if names is None:
            general = list(Protocol.model_fields)
            names = [
                *(name for name in model.model_fields if name not in (*general, "event_names")),
                *general,
            ]
        super().__init__(*args, model=model, names=names, initial=protocol.model_dump(), **kwargs)
        self._protocol, self._uploads = protocol, uploads

    def protocol(self) -> Protocol:
        return self._protocol.checked(self._protocol.model_dump() | self.values())

    def clean(self) -> None:
        if self._uploads and "horizon" in self.changed_data:
            warning = (
                f"Uploads that count now: {self._uploads}. Each that has no risk for the new horizon leaves the "
                "leaderboard until its team uploads again."
            )
            require_confirmation(self, "confirmed", "Change the horizon all the same", warning)
            self.order_fields(["horizon", "confirmed"])


class MeaningForm(ProtocolForm):
    """How to read a truth file: its unit of time, and what each event code means."""

    accepts_probing = forms.BooleanField(label="Keep this truth private all the same", required=False)

    def __init__(self, *args: Any, protocol: Protocol, truth: Truth, **kwargs: Any) -> None:
        super().__init__(*args, protocol=protocol, names=list(protocol.truth_settings), **kwargs)
        self.codes = protocol.event_codes(truth)
        self.has_unclear_codes = protocol.has_unclear_codes(truth)
        roles = [("", "Choose…"), *ROLES] if self.has_unclear_codes else ROLES
        for code, subjects, name, role in self.codes:
            label = f"Code {code} ({counted(subjects, 'subject')}) means"
            self.fields[f"name_{code}"] = forms.CharField(label=label, max_length=60, required=False, initial=name)
            self.fields[f"role_{code}"] = forms.ChoiceField(
                label=f"Code {code} counts as", choices=roles, initial="" if self.has_unclear_codes else role
            )
        for name in ("accepts_probing", *(f"name_{each.code}" for each in self.codes)):
            self.fields[name].widget.attrs["required"] = True  # to confirm; see is_complete

    def rows(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"name_{each.code}"], self[f"role_{each.code}"]) for each in self.codes]

    def is_complete(self, can_be_probed: bool) -> bool:
        """Needed to confirm, so that nothing slips through unseen, but not to preview."""
        for each in self.codes:
            if not self.cleaned_data[f"name_{each.code}"]:
                self.add_error(f"name_{each.code}", "Say what this code means.")
        if can_be_probed and not self.cleaned_data["accepts_probing"]:
            self.add_error("accepts_probing", "Tick this, or make the truth public.")
        return not self.errors

    def settings(self) -> list[forms.BoundField]:
        return [self[name] for name in self.names]

    def stated_protocol(self) -> Protocol | None:
        """None while the form leaves open how to read the file."""
        if not self.is_bound:
            return None if self.has_unclear_codes else self._protocol
        return self.protocol() if self.is_valid() else None

    def protocol(self) -> Protocol:
        given = self.cleaned_data
        codes = [c._replace(name=given[f"name_{c.code}"], role=given[f"role_{c.code}"]) for c in self.codes]
        return super().protocol().with_event_codes(codes)
