from typing import Any

from django import forms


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
