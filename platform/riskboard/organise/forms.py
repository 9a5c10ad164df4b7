from datetime import datetime, timedelta
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.core.validators import URLValidator
from django.utils import timezone
from django.utils.html import escape

from riskboard.challenges.disclosure import columns_warning, probing_warning
from riskboard.challenges.models import Announcement, Challenge, Page, Round
from riskboard.challenges.schedule import LABELS
from riskboard.support.forms import reason_field, require_confirmation
from scoring.kinds.registry import installed_kinds
from scoring.reports.disclosure import UPLOAD_BUDGET


def _zones() -> list[tuple[str, str]]:
    places = sorted(zone for zone in available_timezones() if "/" in zone and not zone.startswith("Etc/"))
    return [(zone, zone.replace("_", " ")) for zone in ("UTC", *places)]


def _kinds() -> list[tuple[str, str]]:
    return [(name, settings.summary) for name, settings in installed_kinds().items()]


class NewChallengeForm(forms.ModelForm[Challenge]):
    kind = forms.ChoiceField(choices=_kinds, widget=forms.RadioSelect)
    time_zone = forms.ChoiceField(
        choices=_zones,
        initial="UTC",
        widget=forms.Select({"data-own-zone": True}),
        help_text="In which you will type deadlines.",
    )

    class Meta:
        model = Challenge
        fields = ["title", "slug", "kind", "time_zone"]
        error_messages = {"slug": {"invalid": "Use only letters, digits and hyphens."}}


class DetailsForm(forms.ModelForm[Challenge]):
    time_zone = forms.ChoiceField(choices=_zones, help_text="In which you type deadlines. Readers see their own.")

    class Meta:
        model = Challenge
        fields = ["title", "summary", "overview", "terms", "needs_approval", "time_zone"]


class PageForm(forms.ModelForm[Page]):
    class Meta:
        model = Page
        fields = ["title", "body"]


class DownloadForm(forms.Form):
    title = forms.CharField(max_length=120)
    file = forms.FileField(required=False, help_text="Up to 300 MB.")
    url = forms.URLField(
        label="Or a link",
        max_length=1000,
        required=False,
        assume_scheme="https",
        validators=[URLValidator(["http", "https"])],
    )


def _moment(label: str, **options: Any) -> forms.DateTimeField:
    widget = forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")
    return forms.DateTimeField(label=label, widget=widget, **options)


class ScheduleForm(forms.Form):
    """Use it with the challenge's time zone active."""

    opens_at = _moment("Opens")
    closes_at = _moment("Closes")
    results_due_at = _moment("Results are due", required=False, help_text="Shown while the round is sealed.")
    daily_limit = forms.IntegerField(
        min_value=1,
        max_value=10_000,
        required=False,
        help_text="Accepted uploads per team and day. Empty for no limit.",
    )
    total_limit = forms.IntegerField(
        min_value=1, max_value=10_000, required=False, help_text="Scored uploads per team, in all. Empty for no limit."
    )
    truth_is_public = forms.BooleanField(
        label="Let anyone download this round’s truth file, covariates included", required=False
    )
    reason = reason_field("The round has opened, so the change and its reason are public.")

    def __init__(self, *args: Any, round: Round, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial = vars(round).copy()
        del self.fields["truth_is_public" if round.is_final else "results_due_at"]
        del self.fields["opens_at" if round.has_opened else "reason"]
        self._round = round
        if not round.is_final:
            self.fields["total_limit"].help_text = (
                f"Scored uploads per team, in all. If it is empty: {UPLOAD_BUDGET} while the truth is private, "
                "since every score tells something of it, and otherwise no limit."
            )
            if round.truth:
                self.fields["truth_is_public"].help_text = escape(columns_warning(round.truth))

    def clean(self) -> None:
        round, budget = self._round, self.cleaned_data.get("total_limit") or UPLOAD_BUDGET
        opens_at = self.changes().get("opens_at")
        # In a draft, a moment earlier today is taken to mean “when I publish”.
        if opens_at and opens_at < timezone.now() - timedelta(days=0 if round.challenge.is_published else 1):
            warning = (
                f"The opening time, {opens_at.day} {opens_at:%b %Y, %H:%M}, has passed. The round "
                "opens as soon as it is published with a truth, and cannot be unopened."
            )
            require_confirmation(self, "opens_at_once", "Open the round at once", warning)
        stays_private = not round.is_final and not self.cleaned_data.get("truth_is_public")
        if round.truth and stays_private and (round.truth_is_public or budget > (round.upload_budget or 0)):
            warning = probing_warning(round.challenge.get_kind(), round.truth, budget)
            if round.truth_is_public and round.has_opened:
                warning = f"The truth and its seed have been public, so anyone may have both already. {warning}"
            require_confirmation(self, "accepts_probing", "Keep the truth private all the same", warning)

    def clean_closes_at(self) -> datetime:
        closes_at: datetime = self.cleaned_data["closes_at"]
        if "opens_at" in self.fields and closes_at < timezone.now():
            raise forms.ValidationError("This has passed. Check the year.")
        return closes_at

    def changes(self) -> dict[str, Any]:
        """The form shows minutes, so a time with seconds that comes back without them has not changed."""
        shown = {
            name: value.replace(second=0, microsecond=0) if isinstance(value, datetime) else value
            for name, value in self.initial.items()
        }
        given = {name: value for name, value in self.cleaned_data.items() if name in LABELS}
        return {name: value for name, value in given.items() if value != shown[name]}


class AnnouncementForm(forms.ModelForm[Announcement]):
    class Meta:
        model = Announcement
        fields = ["title", "body"]


class TruthForm(forms.Form):
    truth = forms.FileField(label="Truth file (CSV)")


class ReferenceForm(forms.Form):
    name = forms.CharField(max_length=80, help_text="Such as “Age only”.")
    result = forms.FileField(label="Predictions", help_text="A result.zip or a bare CSV.")


class OrganiserForm(forms.Form):
    email = forms.EmailField(help_text="They will see the truth and the sealed scores, and can never compete.")


class ReasonForm(forms.Form):
    def __init__(self, *args: Any, who_reads_it: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["reason"] = reason_field(who_reads_it)


class ReleaseForm(forms.Form):
    reason = reason_field("Why there is a new release. It is public, and the earlier one stays readable.")
    confirmed = forms.BooleanField(label="I have checked this ranking. A release cannot be taken back.")
