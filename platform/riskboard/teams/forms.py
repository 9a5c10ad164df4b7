from django import forms


class TermsForm(forms.Form):
    accept_terms = forms.BooleanField(label="I accept the terms")


class TeamForm(forms.Form):
    name = forms.CharField(label="Team name", max_length=80, help_text="It is public, and cannot be changed later.")


class InviteForm(forms.Form):
    email = forms.EmailField(required=False, help_text="Leave it empty for a link that anyone can use.")
