"""The upload form, which the page and the API share."""

from typing import Any

from django import forms
from django.db.models.functions import Lower
from django.http import HttpRequest

from riskboard.accounts.users import current_user
from riskboard.challenges import truths
from riskboard.challenges.models import Round
from riskboard.submissions.models import Submission
from riskboard.submissions.uploads import check_only, submit
from riskboard.support.forms import input_file
from riskboard.support.uploads import accepts_up_to, received_at
from scoring.reading.limits import PDF_BYTES

accepts_submission_files = accepts_up_to(lambda slug, name: truths.result_limit(slug) + PDF_BYTES)


class UploadForm(forms.Form):
    """The API takes the same fields."""

    result = forms.FileField(label="result.zip", allow_empty_file=True, widget=forms.FileInput({"accept": ".zip"}))
    description = forms.FileField(
        label="Description (PDF)",
        allow_empty_file=True,
        widget=forms.FileInput({"accept": ".pdf"}),
        help_text="Cover the method, the training data, any imaging vendors and a contact. For a commercial "
        "system, add the company and the product’s version.",
    )
    description_is_public = forms.BooleanField(
        label="Let anyone download the PDF, contact details included, once this entry is public",
        required=False,
    )
    algorithm = forms.CharField(label="Algorithm’s name", max_length=80, required=False)
    algorithm_version = forms.CharField(label="Version", max_length=40, required=False)
    company = forms.CharField(max_length=80, required=False)
    team = forms.CharField(max_length=200, required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, round: Round, only_checks: bool = False, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._round = round
        self.fields["description"].required = not (only_checks or round.is_run_by_organisers)

    def offer_teams(self) -> None:
        teams = self._round.challenge.teams.filter(disqualified_for="").order_by(Lower("name"))
        self.fields["team"].widget = forms.Select(
            {"required": True}, [("", "Choose…"), *((t.name, t.name) for t in teams)]
        )

    def submit(self, request: HttpRequest) -> Submission:
        given = self.cleaned_data | self._files()
        return submit(self._round, current_user(request), received_at=received_at(request), **given)

    def check(self, request: HttpRequest) -> list[str]:
        return check_only(self._round, current_user(request), team=self.cleaned_data["team"], **self._files())

    def _files(self) -> dict[str, Any]:
        files = {name: self.cleaned_data[name] for name in ("result", "description")}
        return {name: None if file is None else input_file(file) for name, file in files.items()}
