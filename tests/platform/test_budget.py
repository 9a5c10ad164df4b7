from riskboard.challenges.models import Challenge
from riskboard.challenges.schedule import schedule_round
from riskboard.jobs.models import Job
from riskboard.submissions.models import Evaluation, Submission
from scoring.reading.input_file import InputFile
from tests.cast import as_upload, browser_of, work
from tests.cohorts import with_horizons


def send(cast, noise=0, **options):
    return cast.post_files(cast.member, "validation", cast.result("validation", noise, **options))


def left(cast):
    return browser_of(cast.member).get(cast.page("validation/submit/")).context["left"]


def test_only_a_live_round_with_a_private_truth_has_a_budget_by_default(cast):
    def budgets():
        return [each["total_limit"] for each in browser_of(None).get(f"/api/v1{cast.page()}").json()["rounds"]]

    assert budgets() == [20, None]
    assert send(cast).json()["receipt"]["uploads_left"] == 19
    assert "19 of 20 uploads left" in browser_of(cast.member).get(cast.page("validation/submit/")).content.decode()
    schedule_round(cast.round("validation"), cast.organiser, "For practice", truth_is_public=True)
    schedule_round(cast.round(), cast.organiser, "Fairness", total_limit=3)
    assert budgets() == [None, 3]
    assert Challenge().needs_approval


def test_refusals_repeats_unscored_tracks_and_our_failures_use_none_of_it(cast):
    schedule_round(cast.round("validation"), cast.organiser, "Fairness", total_limit=2)
    frame = cast.frames["validation"]
    replies = [
        send(cast),
        send(cast),
        send(cast, table=frame[["id", "risk"]][1:]),
        send(cast, table=frame[["id"]].assign(score=1)),
    ]
    assert ([reply.status_code for reply in replies], left(cast)) == ([201, 201, 400, 201], 1)
    failed = send(cast, 1).json()["id"]
    assert "used all 2" in send(cast, 2).json()["errors"][0]
    Evaluation.objects.filter(submission__key=failed).update(state=Job.State.FAILED)
    assert [send(cast, noise).status_code for noise in (2, 3)] == [201, 400]
    assert cast.post_files(cast.rival, "validation").status_code == 201


def test_a_correction_never_shuts_a_team_out(cast):
    schedule_round(cast.round("validation"), cast.organiser, "Fairness", total_limit=1)
    send(cast)
    work()
    cast.change_protocol(horizon=3)
    work()
    table = with_horizons(cast.frames["validation"])[["id", "risk_3"]]
    assert (left(cast), send(cast, table=table).status_code, left(cast)) == (1, 201, 0)


def test_check_only_runs_the_checks_and_keeps_nothing(cast):
    client, result = browser_of(cast.member), cast.result("validation")

    def check(file, address=cast.api("validation", "check/"), **fields):  # noqa: B008
        return client.post(address, {"result": as_upload(file)} | fields)

    passed = check(result).json()
    assert passed["uploads_left"] == 20 and passed["notes"][0] == "Read 300 rows from risk.csv."
    assert "Nothing was uploaded" in check(result, cast.page("validation/submit/"), check="").content.decode()
    assert "other round" in " ".join(check(cast.result()).json()["errors"])
    assert "not a PDF" in check(result, description=as_upload(InputFile("a.pdf", b"text"))).json()["errors"][0]
    assert (Submission.objects.count(), Evaluation.objects.count(), left(cast)) == (0, 0, 20)
    assert (
        browser_of(cast.outsider).post(cast.api("validation", "check/"), {"result": as_upload(result)}).status_code
        == 403
    )
