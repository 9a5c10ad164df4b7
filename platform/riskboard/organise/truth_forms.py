"""The form on which an organiser says how to read a truth file."""

import json
from contextlib import suppress
from functools import cached_property
from typing import Any

from django import forms

from riskboard.challenges import truths
from riskboard.challenges.models import TruthFile
from riskboard.organise.protocol_forms import ProtocolForm
from scoring.kinds.base import AnyKind, EventCode
from scoring.kinds.settings import DESIGN
from scoring.reading.table import heading_key
from scoring.reading.wording import pluralised
from scoring.refusal import Refusal

DESIGN_QUESTIONS = {
    "weight_column": (
        "How was the cohort sampled?",
        "Everyone, or a simple random sample",
        "With unequal chances: weights in “{}”",
        "A case-cohort or enriched sample needs a column with 1 over each subject’s chance of being sampled. Without "
        "it, risks look too low.",
    ),
    "cluster_column": (
        "Can a person have several rows?",
        "No, or count each row by itself",
        "Yes: “{}” names the person",
        "Such as several exams, or two breasts. People are then resampled. Otherwise intervals come out too narrow.",
    ),
}


class ConfirmTruthForm(ProtocolForm):
    """Which column is which, what each event means, and the study's design. It sets the `staged` file's columns."""

    accepts_probing = forms.BooleanField(label="Keep this truth private all the same", required=False)

    def __init__(self, *args: Any, staged: TruthFile, **kwargs: Any) -> None:
        kind = staged.round.get_kind()
        super().__init__(*args, kind=kind, names=[*kind.settings.asked_with_truth, *DESIGN], **kwargs)
        self._staged, self._headings = staged, [each for each in dict.fromkeys(truths.headings_of(staged)) if each]
        self._has_other_truths = staged.round.task.rounds.exclude(pk=staged.round_id).exclude(truth=None).exists()
        self._ask_columns()
        self._kind = truths.with_columns(kind, staged.columns)
        self._ask_design()
        self.codes: list[EventCode] = []
        with suppress(Refusal):  # the preview tells why
            self.codes = self._kind.event_codes(truths.load(staged, self._kind.without_design()))
        self._ask_events()
        self.fields["accepts_probing"].widget.attrs["required"] = True  # to confirm; see is_complete

    def _ask_columns(self) -> None:
        settings, staged = self._kind.settings, self._staged
        for name, usual in settings.headings.items():
            proposed = self.initial[name] = staged.columns.get(name, usual)
            choices = [("", "Choose…")] * (not proposed) + [(heading, heading) for heading in self._headings]
            self.fields[name] = forms.ChoiceField(label=type(settings).model_fields[name].title, choices=choices)
            self._assume(name)
        chosen = {name: self[name].value() for name in settings.headings}
        self.has_all_columns = all(heading in self._headings for heading in chosen.values())
        if self.has_all_columns:
            staged.columns = {name: heading for name, heading in chosen.items() if heading != settings.headings[name]}
        time_heading = self.initial.get("time_column", "")
        units = [f"{unit}s" for unit in ("day", "month", "year") if unit in time_heading]
        if units and not self._has_other_truths:
            self.initial["time_unit"] = units[0]

    def _ask_design(self) -> None:
        """Nothing is proposed: a heading does not tell what such a column holds."""
        settings = self._kind.settings
        taken = [self[name].value() for name in settings.headings]
        others = [heading for heading in self._headings if heading not in (*taken, "primary")]
        shared_id = taken[:1] if settings.headings["id_column"] != "id" else []  # such as the exam of two breasts
        for name, columns in zip(DESIGN, (others, shared_id + others), strict=True):
            question, plain, by_column, help_text = DESIGN_QUESTIONS[name]
            stated = self.initial[name]
            columns = [stated if heading_key(stated) == each else each for each in columns]  # as the protocol spells it
            choices = [
                ("", plain),
                *((each, by_column.format(each)) for each in dict.fromkeys([*columns, stated]) if each),
            ]
            self.fields[name] = forms.ChoiceField(label=question, choices=choices, required=False, help_text=help_text)

    def _ask_events(self) -> None:
        self.has_unclear_codes = any(not each.role for each in self.codes)
        roles = [("", "Choose…")] * self.has_unclear_codes + list(self._kind.event_roles.items())
        for code, label, subjects, name, role in self.codes:
            called, rows = f"Code {code}" if label == code else f"“{label}”", pluralised(subjects, "subject")
            if name is not None:
                self.fields[f"name_{code}"] = forms.CharField(
                    label=f"{called} ({rows}) means", max_length=60, required=False, initial=name
                )
                self.fields[f"name_{code}"].widget.attrs["required"] = True  # to confirm; see is_complete
            question = f"{called} ({rows}) means" if name is None else f"{called} counts as"
            self.fields[f"role_{code}"] = forms.ChoiceField(label=question, choices=roles, initial=role)
            if self.is_bound and f"role_{code}" not in self.data and label != code:  # another column was just chosen
                self._assume(f"role_{code}", f"name_{code}")

    def _assume(self, *names: str) -> None:
        """Fields that the page did not have yet get their proposals."""
        if self.is_bound:
            proposals = {name: self[name].initial for name in names if name in self.fields}
            self.data = proposals | dict(self.data.items())

    def columns(self) -> list[forms.BoundField]:
        return [self[name] for name in self._kind.settings.headings]

    def rows(self) -> list[list[forms.BoundField]]:
        return [
            [self[name] for name in (f"name_{each.code}", f"role_{each.code}") if name in self.fields]
            for each in self.codes
        ]

    def settings(self) -> list[forms.BoundField]:
        return [self[name] for name in self.names if name not in DESIGN]

    def design(self) -> list[forms.BoundField]:
        return [self[name] for name in DESIGN]

    def is_complete(self, can_be_probed: bool) -> bool:
        """Needed to confirm, so that nothing slips through unseen, but not to preview."""
        for each in self.codes:
            if each.name is not None and not self.cleaned_data[f"name_{each.code}"]:
                self.add_error(f"name_{each.code}", "Say what this code means.")
        if can_be_probed and not self.cleaned_data["accepts_probing"]:
            self.add_error("accepts_probing", "Tick this to confirm the truth.")
        return not self.errors

    @cached_property
    def _is_stated(self) -> bool:
        """As first validated: what `is_complete` finds missing does not take the preview away."""
        return self.is_valid()

    def stated_kind(self) -> AnyKind | None:
        """None while the form leaves open how to read the file."""
        if self.is_bound:
            return self._with(self.cleaned_data) if self._is_stated else None
        proposed = {name: self[name].initial for name in self.fields}
        return self._with(proposed) if self.has_all_columns and not self.has_unclear_codes else None

    def _with(self, given: dict[str, Any]) -> AnyKind:
        kind = self._kind.with_settings(**{name: given[name] for name in self.names})
        codes = [c._replace(name=given.get(f"name_{c.code}", ""), role=given[f"role_{c.code}"]) for c in self.codes]
        return kind.with_event_codes(codes, self._has_other_truths) if codes else kind

    def preview_key(self, kind: AnyKind) -> str:
        """Stands for the summary that a preview shows. Names change no count, and so are left out."""
        return json.dumps(kind.settings.model_dump(mode="json", exclude=set(kind.settings.descriptive)))

    def was_previewed(self, kind: AnyKind) -> bool:
        return bool(self.data.get("seen") == self.preview_key(kind))
