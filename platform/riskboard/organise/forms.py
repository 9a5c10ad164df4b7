from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.core.validators import URLValidator

from riskboard.accounts.forms import WithPasswordForm
from riskboard.challenges.models import Announcement, Challenge, Image, Page
from riskboard.support.forms import reason_field
from scoring.kinds.registry import installed_kinds


def _zones() -> list[tuple[str, str]]:
    places = sorted(zone for zone in available_timezones() if "/" in zone and not zone.startswith("Etc/"))
    return [(zone, zone.replace("_", " ")) for zone in ("UTC", *places)]


def kind_choices() -> list[tuple[str, str]]:
    return [(name, settings.summary) for name, settings in installed_kinds().items()]


class NewChallengeForm(forms.ModelForm[Challenge]):
    kind = forms.ChoiceField(choices=kind_choices, widget=forms.RadioSelect)
    time_zone = forms.ChoiceField(
        choices=_zones,
        initial="UTC",
        widget=forms.Select({"data-own-zone": True}),
        help_text="In which you will type deadlines.",
    )

    field_order = ["title", "slug", "kind"]

    class Meta:
        model = Challenge
        fields = ["title", "slug", "time_zone"]
        error_messages = {"slug": {"invalid": "Use only letters, digits and hyphens."}}


class DetailsForm(forms.ModelForm[Challenge]):
    time_zone = forms.ChoiceField(choices=_zones, help_text="In which you type deadlines. Readers see their own.")

    class Meta:
        model = Challenge
        fields = ["title", "summary", "organised_by", "overview", "terms", "needs_approval", "time_zone"]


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


class ImageForm(forms.Form):
    file = forms.FileField(
        label="Image", help_text="PNG, JPEG, WebP or GIF, up to 10 MB. A banner shows at about 5 to 1."
    )
    title = forms.CharField(label="What it shows", max_length=200, help_text="For those who cannot see it.")
    place = forms.ChoiceField(label="Use it", choices=Image.Place, initial=Image.Place.PAGES, widget=forms.RadioSelect)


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


class DestroyForm(WithPasswordForm):
    reason = forms.CharField(max_length=500, help_text="It is public, such as “The data agreement has ended.”")
    understood = forms.BooleanField(label="I understand that this cannot be undone")
    field_order = ["reason", "understood"]
