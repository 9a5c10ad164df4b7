"""Creates or updates a challenge from a TOML file, through the same functions as the organisers' pages.

Whatever the file names becomes as the file says. What it does not name is never removed.
"""

from collections.abc import Callable
from copy import copy
from pathlib import Path
from typing import NamedTuple

from django.db import transaction
from django.forms import BaseForm

from riskboard.accounts.models import User
from riskboard.challenges import lifecycle
from riskboard.challenges.audit import locked
from riskboard.challenges.content import declare_analysis, offer_download, remove_content, save_content
from riskboard.challenges.models import Challenge, Page, Task
from riskboard.organise import forms, structure
from riskboard.organise.round_forms import TaskTitleForm
from riskboard.organise.toml_rounds import RoundLoader, say_kept
from riskboard.organise.toml_schema import ChallengeFile, Details
from riskboard.support.storage import sha256_of
from riskboard.teams.invitations import become_organiser
from riskboard.teams.moderation import approve_all_waiting
from scoring.analyses.plan import Plan, read_plan
from scoring.reading.input_file import InputFile
from scoring.reading.wording import listed
from scoring.refusal import Refusal
from scoring.reports.manifest import sha256

TEXTS = {"summary", "organised_by", "overview", "terms"}  # leaving one out erases nothing

Say = Callable[[str], None]


class Loaded(NamedTuple):
    challenge: Challenge
    is_new: bool
    changes: list[str]  # as in the audit log


@transaction.atomic
def load_challenge(path: Path, say: Say = print, reason: str = "") -> Loaded:
    """All or nothing. `say` gets what the pages would ask the organisers to confirm, and what was left alone."""
    plan = read_plan(path)
    given = ChallengeFile.checked(plan.rest)
    stored = Challenge.objects.filter(slug=given.slug).first()
    challenge = stored or _create(given)
    with locked(challenge):
        logged = challenge.log.count()
        if stored:
            _update(challenge, given, say)
        tasks = _load_tasks(challenge, plan, say)
        rounds = RoundLoader(challenge, plan, given, path.parent, reason, say)
        rounds.load(tasks)
        for name, task in tasks.items():  # before any score exists, or they would be post hoc
            _load_analyses(task, plan, name, say)
        rounds.load_references()
        _load_content(challenge, given, path.parent, say)
        if given.published:
            lifecycle.publish_challenge(challenge, None)
        elif challenge.is_published and "published" in given.model_fields_set:
            say("The challenge has been published, and stays so.")
        changes = list(challenge.log.order_by("pk").values_list("text", flat=True)[logged:])
    return Loaded(challenge, not stored, changes)


def _create(given: ChallengeFile) -> Challenge:
    challenge = Challenge()
    naming = forms.NewChallengeForm(given.model_dump(), instance=challenge)
    del naming.fields["kind"]
    _require_valid(naming)
    _require_valid(forms.DetailsForm(given.model_dump(), instance=challenge))
    return lifecycle.create_challenge(challenge, list(_accounts(given)), None)


def _update(challenge: Challenge, given: ChallengeFile, say: Say) -> None:
    named, present = _accounts(given), {each.user for each in challenge.organisers.filter(is_active=True)}
    if not named & present:
        raise Refusal(f"slug: The challenge “{challenge.slug}” already exists, and has other organisers.")
    for user in named - present:
        become_organiser(challenge, user)
    say_kept(say, "organiser", (user.email for user in present - named))
    details = given.model_dump(include=set(Details.model_fields))
    details |= {name: getattr(challenge, name) for name in TEXTS - given.model_fields_set}
    form = forms.DetailsForm(details, instance=copy(challenge))
    _require_valid(form)
    changed = {
        name: value for name, value in form.cleaned_data.items() if not _is_same(getattr(challenge, name), value)
    }
    lifecycle.edit_details(challenge, None, **changed)
    if not given.needs_approval:
        approve_all_waiting(challenge, None)


def _load_tasks(challenge: Challenge, plan: Plan, say: Say) -> dict[str, Task]:
    """Their protocols come later, with the truths that these must fit."""
    tasks = {task.name: task for task in challenge.tasks.all()}
    say_kept(say, "task", tasks.keys() - plan.tasks.keys())
    for name, wanted in plan.tasks.items():
        _require_valid(TaskTitleForm({"title": wanted.title or name}))
        if name not in tasks:
            tasks[name] = structure.add_task(challenge, None, wanted.kind, name, wanted.title)
        elif tasks[name].kind != wanted.kind.name:
            raise Refusal(f"kind: It is {tasks[name].kind}{tasks[name].qualifier}, and cannot change.")
        structure.rename_task(tasks[name], None, wanted.title)
    return {name: tasks[name] for name in plan.tasks}


def _load_analyses(task: Task, plan: Plan, name: str, say: Say) -> None:
    """One that changes is declared anew, as on the page."""
    wanted, declared = plan.tasks[name].analyses, list(task.analyses.all())
    unmatched = [each for each in declared if each.analysis not in wanted]
    for analysis in wanted:
        if all(each.analysis != analysis for each in declared):
            replaced = next((each for each in unmatched if each.analysis.name == analysis.name), None)
            unmatched = [each for each in unmatched if each != replaced]
            declare_analysis(task, None, analysis, replaced)
    say_kept(say, "analysis", map(str, unmatched))


def _load_content(challenge: Challenge, given: ChallengeFile, folder: Path, say: Say) -> None:
    pages = list(challenge.pages.all())
    for content in given.pages:
        stored = next((page for page in pages if page.title == content.title.strip()), None)
        pages = [page for page in pages if page != stored]
        if not (stored and _is_same(stored.body, content.body)):
            form = forms.PageForm(content.model_dump(), instance=stored or Page(challenge=challenge))
            _require_valid(form)
            save_content(form.instance, None)
    say_kept(say, "page", map(str, pages))

    downloads = list(challenge.downloads.all())
    for offered in given.downloads:
        _require_valid(forms.DownloadForm(offered.model_dump(exclude={"file"})))
        file = InputFile.from_path(folder / offered.file) if offered.file else None
        earlier = next((each for each in downloads if each.title == offered.title), None)
        downloads = [each for each in downloads if each != earlier]
        if earlier:
            if (earlier.url, earlier.file and sha256_of(earlier.file)) == (
                offered.url,
                sha256(file.data) if file else "",
            ):
                continue
            remove_content(earlier, None)
        if unopened := offer_download(challenge, None, offered.title, offered.url, file):
            say(f"Riskboard could not look inside {listed(unopened)} for sealed outcomes.")
    say_kept(say, "download", (each.title for each in downloads if each.url))


def _is_same(stored: object, given: object) -> bool:
    """A browser ends lines otherwise than TOML does."""
    if isinstance(stored, str) and isinstance(given, str):
        return stored.strip().splitlines() == given.strip().splitlines()
    return stored == given


def _require_valid(form: BaseForm) -> None:
    if not form.is_valid():
        raise Refusal(*(f"{field}: {error}" for field, errors in form.errors.items() for error in errors))


def _accounts(given: ChallengeFile) -> set[User]:
    users = {email: User.objects.filter(email=email.lower()).first() for email in given.organisers}
    if unknown := [email for email, user in users.items() if not user]:
        raise Refusal(f"The organiser {unknown[0]} has no account. They must sign up first.")
    return set(filter(None, users.values()))
