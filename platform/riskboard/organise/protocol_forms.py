"""Forms made from the fields of a protocol or an analysis, so that a new field or kind needs no form."""

import json
from collections.abc import Iterable
from functools import cached_property
from typing import Any, Literal, get_args, get_origin

from django import forms
from pydantic.fields import FieldInfo

from riskboard.support.forms import reason_field, require_confirmation
from scoring.kinds.base import AnyKind
from scoring.kinds.settings import DESIGN
from scoring.reading.table import heading_key
from scoring.reading.wording import counted
from scoring.schema import Schema
from scoring.truth import Truth

ROLES = [("outcome", "The outcome"), ("competing", "A competing event"), ("censoring", "Censoring")]
WHY = "Public, and needed if this changes a round that has opened."

DESIGN_QUESTIONS = {
    "weight_column": (
        "How was the cohort sampled?",
        "Everyone, or a simple random sample",
        "With unequal chances: weights in “{}”",
        "A case-cohort or enriched sample needs a column with 1 over each subject’s chance of being sampled. Without "
        "it, risks look too low.",
    ),
    "cluster_column": (
        "Can a person have several rows?",
        "No, or count each row by itself",
        "Yes: “{}” names the person",
        "Such as several exams, or two breasts. People are then resampled. Otherwise intervals come out too narrow.",
    ),
}


class ListField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, list | tuple):
            return ", ".join(str(item).removesuffix(".0") for item in value)
        return value

    def clean(self, value: Any) -> list[str]:
        return [item.strip() for item in super().clean(value).split(",") if item.strip()]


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
            names = [name for name in settings.field_names() if name not in settings.not_in_form]
        super().__init__(*args, model=type(settings), names=names, initial=settings.model_dump(), **kwargs)
        self._kind, self._uploads = kind, uploads
        if "rank_by" in names:
            choices = [(each.key, f"{each.label}, {each.best.value}") for each in kind.rankings if each.best]
            self.fields["rank_by"] = forms.ChoiceField(label="Official ranking", choices=choices)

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


class ConfirmTruthForm(ProtocolForm):
    """How to read a truth file: its unit of time, what each event code means, and the study's design."""

    accepts_probing = forms.BooleanField(label="Keep this truth private all the same", required=False)

    def __init__(self, *args: Any, kind: AnyKind, truth: Truth, **kwargs: Any) -> None:
        super().__init__(*args, kind=kind, names=[*kind.settings.asked_with_truth, *DESIGN], **kwargs)
        self._ask_design(truth)
        self.codes = kind.event_codes(truth)
        self.has_unclear_codes = any(not each.role for each in self.codes)
        roles = [("", "Choose…"), *ROLES] if self.has_unclear_codes else ROLES
        for code, subjects, name, role in self.codes:
            label = f"Code {code} ({counted(subjects, 'subject')}) means"
            self.fields[f"name_{code}"] = forms.CharField(label=label, max_length=60, required=False, initial=name)
            self.fields[f"role_{code}"] = forms.ChoiceField(label=f"Code {code} counts as", choices=roles, initial=role)
        for name in ("accepts_probing", *(f"name_{each.code}" for each in self.codes)):
            self.fields[name].widget.attrs["required"] = True  # to confirm; see is_complete

    def _ask_design(self, truth: Truth) -> None:
        """Nothing is proposed: a heading does not tell what a column holds."""
        people = [*truth.ids.columns[:-1], *truth.covariates]  # a part of an id, such as the exam, may be the person
        for name, columns in zip(DESIGN, (list(truth.covariates), people), strict=True):
            question, plain, by_column, help_text = DESIGN_QUESTIONS[name]
            stated = self.initial[name]
            columns = [stated if heading_key(stated) == each else each for each in columns]  # as the protocol spells it
            choices = [
                ("", plain),
                *((each, by_column.format(each)) for each in dict.fromkeys([*columns, stated]) if each),
            ]
            self.fields[name] = forms.ChoiceField(label=question, choices=choices, required=False, help_text=help_text)

    def rows(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"name_{each.code}"], self[f"role_{each.code}"]) for each in self.codes]

    def is_complete(self, can_be_probed: bool) -> bool:
        """Needed to confirm, so that nothing slips through unseen, but not to preview."""
        for each in self.codes:
            if not self.cleaned_data[f"name_{each.code}"]:
                self.add_error(f"name_{each.code}", "Say what this code means.")
        if can_be_probed and not self.cleaned_data["accepts_probing"]:
            self.add_error("accepts_probing", "Tick this to confirm the truth.")
        return not self.errors

    def settings(self) -> list[forms.BoundField]:
        return [self[name] for name in self.names if name not in DESIGN]

    def design(self) -> list[forms.BoundField]:
        return [self[name] for name in DESIGN]

    @cached_property
    def _is_stated(self) -> bool:
        """As first validated: what `is_complete` finds missing does not take the preview away."""
        return self.is_valid()

    def stated_kind(self) -> AnyKind | None:
        """None while the form leaves open how to read the file."""
        if not self.is_bound:
            return None if self.has_unclear_codes else self._kind
        return self.get_kind() if self._is_stated else None

    def preview_key(self, kind: AnyKind) -> str:
        """Stands for the summary that a preview shows. Names change no count, and so are left out."""
        return json.dumps(kind.settings.model_dump(mode="json", exclude=set(kind.settings.descriptive)))

    def was_previewed(self, kind: AnyKind) -> bool:
        return bool(self.data.get("seen") == self.preview_key(kind))

    def get_kind(self) -> AnyKind:
        given = self.cleaned_data
        codes = [c._replace(name=given.get(f"name_{c.code}", ""), role=given[f"role_{c.code}"]) for c in self.codes]
        return super().get_kind().with_event_codes(codes)
