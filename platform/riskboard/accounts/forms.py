from typing import Any

from django import forms

from riskboard.accounts.models import User
from riskboard.accounts.rate_limits import count_attempt

PASSWORDS_A_MINUTE = 10


class ProfileForm(forms.ModelForm[User]):
    class Meta:
        model = User
        fields = ["name", "affiliation"]


class WithPasswordForm(forms.Form):
    """For what would let someone at an unlocked screen keep the account."""

    password = forms.CharField(
        label="Your password", strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user

    def clean_password(self) -> None:
        count_attempt("passwords", self.user, PASSWORDS_A_MINUTE, 60)
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError("That is not your password.")


class TokenForm(WithPasswordForm):
    name = forms.CharField(label="What it is for", max_length=60, help_text="Such as “laptop” or “cluster”.")
    field_order = ["name"]


class AddressForm(WithPasswordForm):
    email = forms.EmailField(label="New address", max_length=254)
    field_order = ["email"]

    def clean_email(self) -> str:
        email: str = self.cleaned_data["email"].lower()
        if email == self.user.email:
            raise forms.ValidationError("That is your address already.")
        return email
