"""What sign-up asks beside allauth's own fields."""

from django import forms
from django.http import HttpRequest

from riskboard.accounts.models import User


class SignupForm(forms.Form):
    name = forms.CharField(max_length=100, widget=forms.TextInput({"autocomplete": "name"}))
    affiliation = forms.CharField(max_length=150, required=False)

    def signup(self, request: HttpRequest, user: User) -> None:
        user.name, user.affiliation = self.cleaned_data["name"], self.cleaned_data["affiliation"]
        user.save()
