"""A benchmark after the release, and a task's released rounds side by side."""

import csv
import io

import pytest

from riskboard.challenges.schedule import schedule_round
from riskboard.organise.structure import add_round
from riskboard.submissions.uploads import add_reference
from riskboard.teams.moderation import set_disqualified
from scoring.refusal import Refusal
from tests.cast import body, browser_of, work
from tests.forms import Tab
from tests.shapes import Shaped


@pytest.fixture
def released(shaped):
    add_reference(shaped.round(), shaped.organiser, "Baseline", shaped.result(noise=3))
    shaped.replaced = shaped.submit(shaped.member, noise=0.1)
    shaped.submit(shaped.member, noise=1)
    shaped.submit(shaped.rival, noise=0.5)
    assert shaped.post_files(shaped.member, "benchmark").json()["errors"] == ["The benchmark round is not open yet."]
    shaped.close_and_release()
    work()
    return shaped


def standing(cast, name="benchmark"):
    return [(row["team"], row["released"]) for row in cast.board(name)["results"]]


def test_the_released_entries_stand_beside_the_new_ones_and_the_release_stays(released):
    final, manifest = released.board(), body(browser_of(None).get(released.api("final", "manifest/")))
    assert [row["metrics"] for row in released.board("benchmark")["results"]] == [
        row["metrics"] for row in final["results"]
    ]
    reply = released.post_files(released.member, "benchmark").json()
    work()
    assert reply["receipt"]["uploads_left"] == 19 and released.round("benchmark").closes_at is None
    assert standing(released) == [("Members", False), ("Rivals", True), ("Members", True)]
    assert [row["team"] for row in released.board("benchmark")["references"]] == ["Baseline"]
    assert released.board() == final and body(browser_of(None).get(released.api("final", "manifest/"))) == manifest

    visitor, winner = browser_of(None), final["results"][0]["submission"]
    assert (
        visitor.get(released.api("benchmark", "compare/"), {"a": reply["id"], "b": winner}).json()["comparisons"][0][
            "estimate"
        ]
        > 0
    )
    assert (
        visitor.get(released.api("benchmark", "compare/"), {"a": reply["id"], "b": released.replaced.key}).status_code
        == 404
    )
    assert visitor.get(f"/api/v1/submissions/{reply['id']}/report/").json()["curves"]["roc"]["pools"] <= 20
    in_both = [
        visitor.get(released.page(f"{name}/charts/"), {"show": winner, "csv": "roc"}) for name in ("final", "benchmark")
    ]
    assert body(in_both[0]) == body(in_both[1]).replace(b" (released)", b"")
    assert f'href="/submissions/{winner}/?release=1"' in visitor.get(released.page("benchmark/")).content.decode()


def test_a_benchmark_moves_only_with_a_release(released):
    released.submit(released.member, "benchmark")
    work()
    before = released.board("benchmark")
    released.supply_truth("final", released.frames["final"][40:], "Consent withdrawn")
    released.change_protocol(rank_by="brier")
    set_disqualified(released.rival_team, released.organiser, True, "Cheating")
    work()
    assert released.board("benchmark") == before
    released.close_and_release("Corrected")
    assert released.board("benchmark")["rescoring"]
    work()
    after = released.board("benchmark")
    assert (after["rank_by"], after["rescoring"], standing(released)) == (
        "brier",
        False,
        [("Members", False), ("Members", True)],
    )
    assert "it follows release 2" in browser_of(None).get(released.page("benchmark/record/")).content.decode()


def test_a_benchmark_waits_for_every_sealed_round_with_its_patients(db, empty_caches):
    cast = Shaped(response_ids="f")
    for name in ("final", "response-final"):
        cast.submit(cast.member, name)
    cast.close_and_release()
    assert cast.round("benchmark").phase == "unscheduled"
    assert "and all others with its subjects" in browser_of(None).get(cast.page("benchmark/")).content.decode()
    cast.close_and_release(name="response-final")
    assert cast.round("benchmark").phase == "open"
    add_round(cast.task, cast.organiser, "again", scores="sealed")
    with pytest.raises(Refusal, match="The benchmark round and the again round share"):
        cast.supply_truth("again", cast.frames["final"])


def test_a_benchmark_needs_the_confirmation_of_any_private_live_truth(cast):
    tab = Tab(browser_of(cast.organiser), cast.page("organise/rounds/new/"))
    assert "20 uploads, one determined team could learn all 400" in tab.send(
        name="open", scores="live", follows="final"
    )
    assert cast.challenge.rounds.count() == 2
    tab.send(accepts_probing="on")
    dates = Tab(browser_of(cast.organiser), cast.page("organise/open/dates/"))
    assert "its 50 uploads" in dates.send(total_limit="50") and cast.round("open").upload_budget == 20
    with pytest.raises(Refusal, match="never public"):
        schedule_round(cast.round("open"), cast.organiser, truth_is_public=True)
    with pytest.raises(Refusal, match="takes none of its own"):
        cast.supply_truth("open", cast.frames["final"])
    for settings in (
        {"scores": "sealed", "follows": cast.round()},
        {"scores": "live", "follows": cast.round("validation")},
    ):
        with pytest.raises(Refusal, match="benchmark"):
            add_round(cast.task, cast.organiser, "wrong", **settings)


def test_across_cohorts_shows_what_each_release_shows(released):
    visitor, page = browser_of(None), released.page("cohorts/")
    released.submit_for(released.team, noise=0.3)
    work()
    assert [client.get(page).status_code for client in (visitor, browser_of(released.organiser))] == [404, 404]
    released.close_and_release(name="external")
    lines = visitor.get(page).context["lines"]
    assert [(first.name, [row and row.rank for row, _ in cells]) for first, cells in lines] == [
        ("Rivals", [1, None]),
        ("Members", [2, 1]),
        ("Baseline", [None, None]),
    ]
    plotted = csv.DictReader(io.StringIO(body(visitor.get(f"{page}charts/?csv=forest-1")).decode("utf-8-sig")))
    members = {row["group"]: float(row["estimate"]) for row in plotted if row["entry"] == "Members"}
    on_boards = (released.board(name)["results"][-1]["metrics"]["tauc"]["estimate"] for name in ("final", "external"))
    assert members == dict(zip(("Final", "External cohort"), on_boards, strict=True))
