from typing import Any

from django import forms

from riskboard.challenges.declarations import DeclarationForm
from riskboard.support.forms import reason_field
from scoring.data import Truth
from scoring.kinds.base import Protocol
from scoring.reading.wording import counted

ROLES = [("outcome", "The outcome"), ("competing", "A competing event"), ("censoring", "Censoring")]
WHY = "Public, and needed if this changes a round that has opened."


class UploadForm(forms.Form):
    """The API takes the same fields."""

    result = forms.FileField(label="result.zip", allow_empty_file=True, widget=forms.FileInput({"accept": ".zip"}))
    description = forms.FileField(
        label="Description (PDF)",
        allow_empty_file=True,
        widget=forms.FileInput({"accept": ".pdf"}),
        help_text="Cover the method, the training data, the imaging vendors and a contact. For a commercial "
        "system, add the company and the product’s version.",
    )
    description_is_public = forms.BooleanField(
        label="Let anyone download the PDF, contact details included, once this entry is public",
        required=False,
    )
    algorithm = forms.CharField(label="Algorithm’s name", max_length=80, required=False)
    algorithm_version = forms.CharField(label="Version", max_length=40, required=False)
    company = forms.CharField(max_length=80, required=False)


class CheckForm(UploadForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["description"].required = False


class ReferenceForm(forms.Form):
    name = forms.CharField(max_length=80, help_text="Such as “Age only”.")
    result = forms.FileField(label="Predictions", help_text="A result.zip or a bare CSV.")


class SetAsideForm(forms.Form):
    reason = reason_field("It is public, and sent to the team.")


class TruthForm(forms.Form):
    truth = forms.FileField(label="Truth file (CSV)")


class ProtocolForm(DeclarationForm):
    reason = reason_field(WHY, required=False)

    def __init__(self, *args: Any, protocol: Protocol, names: list[str] | None = None, **kwargs: Any) -> None:
        model = type(protocol)
        if names is None:
            general = list(Protocol.model_fields)
            names = [
                *(name for name in model.model_fields if name not in (*general, "event_names")),
                *general,
            ]
        super().__init__(*args, model=model, names=names, initial=protocol.model_dump(), **kwargs)
        self._protocol = protocol

    def protocol(self) -> Protocol:
        return self._protocol.checked(self._protocol.model_dump() | self.values())

    def ask_before_outdating(self, uploads: int) -> None:
        if uploads and self.is_bound and "horizon" in self.changed_data:
            warning = (
                f"Uploads that count now: {uploads}. Each that has no risk for the new horizon leaves the "
                "leaderboard until its team uploads again. Nothing has been saved yet."
            )
            self.fields["confirmed"] = forms.BooleanField(
                label="Change the horizon all the same", error_messages={"required": warning}
            )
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
