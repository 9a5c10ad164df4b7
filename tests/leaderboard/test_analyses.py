import csv
import io

import pytest
from django.core.files.storage import default_storage

from leaderboard.analyses import is_post_hoc, start_analyses
from riskboard.challenges.content import declare_analysis
from riskboard.submissions.evaluations import score_next
from riskboard.submissions.models import Evaluation
from riskboard.submissions.uploads import add_reference
from scoring.kinds.risk.analysis import RiskAnalysis
from scoring.reading.input_file import InputFile
from scoring.upload_checks import kind_of_template
from tests.cast import body, browser_of, work
from tests.cohorts import with_horizons


def declare(cast, **fields):
    return browser_of(cast.organiser).post(cast.page("organise/analyses/new/"), fields)


def test_one_button_gives_pages_a_table_and_a_report(cast):
    frame, client = with_horizons(cast.frames["final"]), browser_of(cast.organiser)
    declare(cast, name="By <age>", group_by="Age", cuts="60")
    declare(cast, name="Two years", horizon="2")
    main = cast.submit(cast.member, table=frame[["id", "risk_2", "risk_5"]])
    cast.submit(cast.rival, table=frame[["id", "risk_2"]])
    work()
    declare(cast, name="Added", added_covariate="age")
    client.post(cast.page("organise/final/analyses/start/"))
    assert not score_next()  # the scoring queue has no part in it
    assert "0 of 4" in client.get(cast.page("organise/analyses/")).content.decode()
    assert client.get(cast.page("organise/final/analyses/report.html")).status_code == 409
    work()

    rows = list(
        csv.DictReader(
            io.StringIO(body(client.get(cast.page("organise/final/analyses/results.csv"))).decode("utf-8-sig"))
        )
    )
    found = {
        (r["analysis"], r["post_hoc"], r["group"], r["entry"]): r["estimate"] for r in rows if r["quantity"] == "tauc"
    }
    assert (
        float(found.pop(("Primary analysis", "False", "", "Members")))
        == main.evaluations.get().summary["metrics"]["tauc"]["estimate"]
    )
    assert set(found) == {
        ("By <age>", "False", "under 60", "Members"),
        ("By <age>", "False", "60 and over", "Members"),
        ("Two years", "False", "", "Members"),
        ("Two years", "False", "", "Rivals (shorter horizons)"),
        ("Added", "True", "", "Members"),
    }
    report = body(client.get(cast.page("organise/final/analyses/report.html"))).decode()
    assert all(
        text in report
        for text in ("By &lt;age&gt;", "These were post hoc: Added", "Hazard ratio per SD", "Effective sample size")
    )
    cast.submit(cast.rival)
    assert client.get(cast.page("organise/final/analyses/results.csv")).status_code == 409  # it is out of date
    assert b"id,risk_2,risk_5" in body(browser_of(cast.member).get(cast.page("final/template.csv")))


def test_a_later_column_leaves_the_release_alone_and_makes_its_analyses_post_hoc(cast):
    for column in ("site", "age"):
        declare_analysis(
            cast.task,
            cast.organiser,
            RiskAnalysis(name=column, group_by=column, cuts=(60,) if column == "age" else ()),
        )
    cast.submit(cast.member)
    cast.close_and_release()
    before, frame = (cast.board(), cast.round().version), cast.frames["final"]
    cast.supply_truth(
        "final", frame.assign(density=frame["age"] / 7, age=frame["age"] + 1).sample(frac=1, random_state=0)
    )
    assert declare(cast, name="Density", added_covariate="density").status_code == 302
    assert (cast.board(), cast.round().version, Evaluation.objects.count()) == (*before, 1)
    assert [is_post_hoc(each) for each in cast.task.analyses.all()] == [False, True, True]


def test_a_reference_entry_makes_nothing_post_hoc(cast):
    add_reference(cast.round(), cast.organiser, "Baseline", cast.result())
    work()
    declare(cast, name="By site", group_by="site")
    assert not is_post_hoc(cast.task.analyses.get())


@pytest.mark.parametrize(
    ("fields", "cause"),
    [({"group_by": "height"}, "no column"), ({"cuts": "1, x"}, "valid number"), ({"causes": "1, 9"}, "the event 9")],
)
def test_a_mistake_shows_in_the_form(cast, fields, cause):
    assert cause in declare(cast, name="A", **fields).content.decode()
    assert not cast.task.analyses.exists()


def test_a_reference_added_after_the_scores_is_post_hoc_everywhere(cast):
    add_reference(cast.round(), cast.organiser, "Early", cast.result(noise=3))
    cast.submit(cast.member, noise=1)
    work()
    add_reference(cast.round(), cast.organiser, "Late", cast.result())
    release = cast.close_and_release()
    assert [(row["team"], row["post_hoc"]) for row in cast.board()["references"]] == [("Early", False), ("Late", True)]
    assert [entry["post_hoc"] for entry in release.manifest["entries"]] == [False, False, True]
    assert browser_of(None).get(cast.page("final/")).content.decode().count(">Post hoc<") == 1
    start_analyses(cast.round(), cast.organiser)
    work()
    report = body(browser_of(cast.organiser).get(cast.page("organise/final/analyses/report.html"))).decode()
    assert str(cast.round().version.seed) not in report
    assert "Paired differences from Members" in report and "and so post hoc: Late (reference)" in report


def test_a_lost_file_leaves_out_its_own_entry_alone(cast):
    default_storage.delete(cast.submit(cast.member).result_file)
    cast.submit(cast.rival)
    start_analyses(cast.round(), cast.organiser)
    work()
    result = cast.round().analysis_run.jobs.get().result
    assert (list(result["left_out"]), result["groups"][0]["entries"][0]["name"]) == (["Members"], "Rivals")


def test_the_template_asks_for_both_risks_of_a_landmark_and_still_tells_the_horizon(cast):
    declare(cast, name="Later", landmark="0.5")
    template = body(browser_of(cast.member).get(cast.page("final/template.csv")))
    assert template.startswith(b"id,risk_0.5,risk_5.5,risk_5\n")
    assert kind_of_template(InputFile("template.csv", template)).settings.horizon == 5
