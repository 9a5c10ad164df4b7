"""A task's and a round's forms: what they are, and when a round is open."""

from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.html import escape

from riskboard.challenges.disclosure import columns_warning, probing_warning
from riskboard.challenges.models import Round, Task, TruthFile
from riskboard.challenges.schedule import LABELS
from riskboard.organise.forms import kind_choices
from riskboard.support.forms import reason_field, require_confirmation
from scoring.reports.disclosure import UPLOAD_BUDGET

FOR_ADDRESSES = "For addresses and commands: small letters, digits and hyphens. It cannot change."


class TaskTitleForm(forms.Form):
    title = forms.CharField(max_length=60, help_text="Such as “Response to treatment”.")


class NewTaskForm(TaskTitleForm):
    name = forms.CharField(label="Short name", max_length=30, help_text=FOR_ADDRESSES)
    kind = forms.ChoiceField(choices=kind_choices, widget=forms.RadioSelect)
    first_title = forms.CharField(label="Title of the task that the challenge has now", max_length=60)

    def __init__(self, *args: Any, first: Task, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial = {"first_title": str(first)}
        if first.title or not first.is_alone:
            del self.fields["first_title"]


class RoundForm(forms.Form):
    """For a new round of the task, or for a `round` that it has."""

    title = forms.CharField(max_length=60, required=False, help_text="Such as “External cohort”.")
    name = forms.CharField(label="Short name", max_length=50, help_text=FOR_ADDRESSES)
    scores = forms.ChoiceField(choices=Round.Scores, widget=forms.RadioSelect, help_text="Fixed once the round opens.")
    follows = forms.ModelChoiceField(
        Round.objects.none(),
        label="Truth",
        required=False,
        empty_label="Its own",
        to_field_name="name",
        help_text="A benchmark is a live round on a released truth. It opens with the release, and needs no deadline.",
    )
    uploads_by = forms.ChoiceField(label="Who uploads", choices=Round.UploadsBy, widget=forms.RadioSelect)
    before = forms.ChoiceField(label="Place", required=False)
    reason = reason_field("The round has opened, so a change other than its place is public.", required=False)

    def __init__(self, *args: Any, task: Task, round: Round | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._task, self._round = task, round
        rounds = list(task.rounds.all())
        self._others = [each for each in rounds if each != round]
        self.fields["before"].choices = [("", "Last"), *((each.name, f"Before {each.label}") for each in self._others)]  # type: ignore[attr-defined]
        follows: Any = self.fields["follows"]
        follows.queryset = task.rounds.filter(scores=Round.Scores.SEALED).exclude(pk=round.pk if round else 0)
        follows.label_from_instance = lambda each: f"That of the {each}, as a benchmark"
        self.initial = {"uploads_by": Round.UploadsBy.TEAMS}
        if round:
            later = rounds[rounds.index(round) + 1 :]
            self.initial = vars(round) | {"follows": round.follows, "before": later[0].name if later else ""}
        fixed = [] if not round else ["name", "scores", "follows"] if round.has_opened else ["name"]
        for name in fixed if round and round.has_opened else [*fixed, "reason"]:
            del self.fields[name]

    def clean(self) -> None:
        round, given = self._round, self.cleaned_data
        followed = given.get("follows")
        kept_ids = any(
            each and each.is_run_by_organisers
            for each in (round, followed if not round or followed != round.follows else None)
        )
        if kept_ids and given.get("uploads_by") == Round.UploadsBy.TEAMS:
            warning = "Teams get the ids of a round in which they upload, and so far these were kept from them."
            require_confirmation(self, "gives_ids", "Give teams the ids", warning)
        if given.get("scores") != Round.Scores.LIVE:
            return
        if followed and not (round and round.follows == followed):
            warning = _probing(self._task, followed.truth, UPLOAD_BUDGET)
        elif round and round.is_sealed and round.truth:
            warning = _probing(self._task, round.truth, round.total_limit or UPLOAD_BUDGET)
        else:
            return
        require_confirmation(self, "accepts_probing", "Show live scores on this private truth all the same", warning)

    def settings(self) -> dict[str, Any]:
        return {
            name: self.cleaned_data[name]
            for name in ("title", "scores", "follows", "uploads_by")
            if name in self.fields
        }

    def order(self, name: str) -> list[str]:
        """The names of the task's rounds, with this one's in its place."""
        names, before = [each.name for each in self._others], self.cleaned_data["before"]
        names.insert(names.index(before) if before else len(names), name)
        return names


def _probing(task: Task, truth: TruthFile | None, uploads: int) -> str:
    if truth:
        return probing_warning(task.get_kind(), truth, uploads)
    return f"The scores of each team’s {uploads} uploads will give outcomes away. Confirming the truth says how many."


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
        if round.is_sealed or round.follows or round.is_run_by_organisers:
            del self.fields["truth_is_public"]
        if not round.is_sealed:
            del self.fields["results_due_at"]
            self.fields["closes_at"].required = False
        if round.follows:
            self.fields["opens_at"].required = False
            self.fields["opens_at"].help_text = f"It never opens before the {round.follows} is released."
        del self.fields["opens_at" if round.has_opened else "reason"]
        self._round = round
        if not round.is_sealed:
            self.fields["total_limit"].help_text = (
                f"Scored uploads per team, in all. If it is empty: {UPLOAD_BUDGET} while the truth is private, "
                "since every score tells something of it, and otherwise no limit."
            )
            if round.truth and "truth_is_public" in self.fields:
                self.fields["truth_is_public"].help_text = escape(columns_warning(round.truth))

    def clean(self) -> None:
        round, budget = self._round, self.cleaned_data.get("total_limit") or UPLOAD_BUDGET
        opens_at = self.changes().get("opens_at")
        # In a draft, a moment earlier today is taken to mean “when I publish”.
        if (
            opens_at
            and not round.follows
            and opens_at < timezone.now() - timedelta(days=0 if round.challenge.is_published else 1)
        ):
            warning = (
                f"The opening time, {opens_at.day} {opens_at:%b %Y, %H:%M}, has passed. The round "
                "opens as soon as it is published with a truth, and cannot be unopened."
            )
            require_confirmation(self, "opens_at_once", "Open the round at once", warning)
        stays_private = not round.is_sealed and not self.cleaned_data.get("truth_is_public")
        truth = round.own_or_followed_truth
        if (
            (truth or round.follows)
            and stays_private
            and (round.truth_is_public or budget > (round.upload_budget or 0))
        ):
            warning = _probing(round.task, truth, budget)
            if round.truth_is_public and round.has_opened:
                warning = f"The truth and its seed have been public, so anyone may have both already. {warning}"
            require_confirmation(self, "accepts_probing", "Keep the truth private all the same", warning)

    def clean_closes_at(self) -> datetime | None:
        closes_at: datetime | None = self.cleaned_data["closes_at"]
        if "opens_at" in self.fields and closes_at and closes_at < timezone.now():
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
