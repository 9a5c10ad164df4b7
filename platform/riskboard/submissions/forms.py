"""The upload form, which the page and the API share."""

from typing import Any

from django import forms
from django.http import HttpRequest

from riskboard.accounts.models import User
from riskboard.accounts.users import current_user
from riskboard.challenges import truths
from riskboard.challenges.models import Round
from riskboard.submissions.models import Submission
from riskboard.submissions.uploads import check_only, submit
from riskboard.support.forms import contents
from riskboard.support.uploads import accepts_up_to, received_at
from scoring.reading.input_file import InputFile
from scoring.reading.limits import PDF_BYTES

accepts_submission_files = accepts_up_to(lambda slug, name: truths.result_limit(slug) + PDF_BYTES)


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


def submit_form(request: HttpRequest, round: Round, fields: dict[str, Any]) -> Submission:
    files = {name: InputFile(*contents(fields[name])) for name in ("result", "description")}
    return submit(round, current_user(request), received_at=received_at(request), **(fields | files))


def check_form(round: Round, user: User, fields: dict[str, Any]) -> list[str]:
    description = InputFile(*contents(fields["description"])) if fields["description"] else None
    return check_only(round, user, InputFile(*contents(fields["result"])), description)
