"""Fills a site with the examples, through the functions that its pages use."""

import json
import secrets
import time
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.db import transaction
from django.utils import timezone

from leaderboard.analyses import start_analyses
from leaderboard.models import AnalysisRun
from leaderboard.releases import release_round
from riskboard.accounts.models import User
from riskboard.accounts.tokens import issue_token
from riskboard.accounts.users import set_up_account
from riskboard.challenges import lifecycle, schedule
from riskboard.challenges.images import add_image
from riskboard.challenges.models import FINAL, VALIDATION, Challenge, Round
from riskboard.challenges.truths import stage_truth
from riskboard.demo import detection, gbsg, screening, trial
from riskboard.demo.files import Example, csv_file, description_pdf, result_zip
from riskboard.demo.pictures import roc_fan
from riskboard.jobs.models import UNFINISHED
from riskboard.organise.toml_import import load_challenge
from riskboard.submissions.models import Evaluation
from riskboard.submissions.uploads import add_reference, submit
from riskboard.submissions.versions import update_versions
from riskboard.teams import membership
from scoring.refusal import Refusal

EXAMPLES: dict[str, Callable[[], dict[str, Example]]] = {  # by challenge, and then by round
    "risk": lambda: {VALIDATION: screening.example("V", seed=1), FINAL: screening.example("F", seed=2)},
    "detection": lambda: {
        VALIDATION: detection.example(1, 40, digits=3, seed=3),
        FINAL: detection.example(5, 60, digits=6, seed=4),
    },
    "gbsg": lambda: dict(zip((VALIDATION, FINAL), gbsg.examples(), strict=True)),
    "trial": trial.examples,
}
RELEASED = ("gbsg", "trial")
# The first two teams' members are the two that can sign in.
MEMBERS = dict(zip(screening.TEAMS, ["participant", "rival", *(f"member{n}" for n in range(3, 9))], strict=True))
SIGN_INS = ("organiser", "participant", "rival")


def seed(folder: Path, say: Callable[[str], None]) -> None:
    """Each step is skipped if it is done, so a start that was interrupted goes on where it was."""
    state_file = folder / "demo-state.json"
    if not state_file.exists():
        _write(state_file, _create_people() | {"seeded": []})
    state = json.loads(state_file.read_text())
    for role in SIGN_INS:
        say(f"  {role:<12} {state[role]['email']:<28} password {state[role]['password']}")
    for slug, make in EXAMPLES.items():
        if slug not in state["seeded"]:
            say(f"Making the {slug} challenge…")
            _seed_challenge(slug, make(), folder / "samples")
            state["seeded"].append(slug)
            _write(state_file, state)
    _finish(folder / "samples")
    samples = {
        f"{slug}/{name}": {
            "result": str(folder / "samples" / slug / name / "result.zip"),
            "description": str(folder / "samples" / "description.pdf"),
        }
        for slug in ("risk", "detection")
        for name in (VALIDATION, FINAL)
    }
    _write(folder / "demo.json", {role: state[role] for role in SIGN_INS} | {"samples": samples})
    paths = [sample["result"] for sample in samples.values()]
    say("\n  ".join(["Ready. Files to upload:", *paths, samples["risk/final"]["description"]]))


def _write(path: Path, values: dict[str, Any]) -> None:
    draft = path.with_suffix(".tmp")
    draft.touch(mode=0o600)
    draft.write_text(json.dumps(values, indent=2))
    draft.rename(path)


def _email(role: str) -> str:
    return f"{role}@example.org"


@transaction.atomic
def _create_people() -> dict[str, Any]:
    if Challenge.objects.exists():
        raise Refusal("This data folder holds a real site. Give the demo a folder of its own.")
    sign_ins = {}
    for role in ("organiser", *MEMBERS.values()):
        password, leads = secrets.token_urlsafe(12) if role in SIGN_INS else None, role == "organiser"
        user = set_up_account(_email(role), password, name=f"Demo {role}", is_admin=leads, may_create_challenges=leads)
        if password:
            sign_ins[role] = {"email": user.email, "password": password, "token": issue_token(user, "demo")}
    return sign_ins


@transaction.atomic
def _create_challenge(slug: str, examples: dict[str, Example]) -> Challenge:
    challenge = load_challenge(Path(__file__).with_name(f"{slug}.toml"), say=lambda _: None).challenge
    organiser = User.objects.get(email=_email("organiser"))
    add_image(challenge, organiser, "logo", "Three ROC curves", roc_fan(slug, 128, 128, 3))
    add_image(challenge, organiser, "banner", "A fan of ROC curves", roc_fan(slug, 1400, 280, 9))
    today = timezone.now().replace(minute=0, second=0, microsecond=0)
    for round in challenge.rounds.filter(follows=None):
        staged = stage_truth(round, organiser, csv_file(examples[round.name].truth))
        update_versions(round.task, organiser, round.get_kind(), [staged])
        schedule.schedule_round(
            round,
            organiser,
            opens_at=today - timedelta(days=7),
            closes_at=today + timedelta(days=90),
            results_due_at=today + timedelta(days=104) if round.is_sealed else None,
            truth_is_public=slug != "risk" and not round.is_sealed,
        )
    lifecycle.publish_challenge(challenge, organiser)
    for team in dict(examples[FINAL].uploads):
        member = User.objects.get(email=_email(MEMBERS[team]))
        membership.join(challenge, member)
        membership.create_team(challenge, member, team)
    return challenge


def _seed_challenge(slug: str, examples: dict[str, Example], samples: Path) -> None:
    challenge = Challenge.objects.filter(slug=slug).first() or _create_challenge(slug, examples)
    for round in challenge.rounds.filter(follows=None):
        _seed_round(round, examples[round.name], samples / slug / round.name)


def _seed_round(round: Round, example: Example, samples: Path) -> None:
    member, pdf = round.get_kind().prediction_file, description_pdf()
    for name, table in example.references.items():  # first, or they would be post hoc
        if not round.submissions.filter(team=None, algorithm=name).exists():
            add_reference(round, None, name, result_zip(table, member))
    for team, table in example.uploads:
        sender = User.objects.get(email=_email("organiser" if round.is_run_by_organisers else MEMBERS[team]))
        submit(round, sender, result_zip(table, member), pdf, team=team)
    if example.sample is not None:
        samples.mkdir(parents=True, exist_ok=True)
        (samples / "result.zip").write_bytes(result_zip(example.sample, member).data)
        (samples.parent.parent / "description.pdf").write_bytes(pdf.data)


def _finish(samples: Path) -> None:
    _wait_for_scores()
    for round in Round.objects.filter(challenge__slug__in=RELEASED, scores=Round.Scores.SEALED, is_released=False):
        schedule.close_round(round, None)
        release_round(round, None)
    benchmark = Round.objects.get(challenge__slug="trial", name="benchmark")
    if not benchmark.submissions.exists():
        with transaction.atomic():
            _seed_round(benchmark, trial.examples()[benchmark.name], samples)
    _wait_for_scores()
    if not AnalysisRun.objects.exists():
        start_analyses(Round.objects.get(challenge__slug="gbsg", name=FINAL), None)


def _wait_for_scores() -> None:
    while Evaluation.objects.filter(state__in=UNFINISHED).exists():
        time.sleep(0.1)
