import csv
import io
import zipfile
from datetime import timedelta
from pathlib import Path

import pytest
from django.core.files.storage import default_storage
from django.utils import timezone
from django.utils.html import strip_tags
from typer.testing import CliRunner

from leaderboard.models import Release
from riskboard.challenges.schedule import close_round, schedule_round
from riskboard.cli import app
from riskboard.jobs.models import Job
from riskboard.submissions import evaluations, versions
from riskboard.submissions.models import Evaluation
from riskboard.submissions.moderation import set_aside
from riskboard.submissions.uploads import add_reference
from riskboard.support.errors import Conflict
from riskboard.teams.moderation import set_disqualified
from scoring.refusal import Refusal
from scoring.reports.manifest import commitment
from scoring.reports.report import SCORING_VERSION
from tests.cast import body, browser_of, sent_mail, work
from tests.cohorts import cohort, predictions_of, with_horizons


def release(cast, **fields):
    return browser_of(cast.organiser).post(cast.api("final", "release/"), fields)


def corrected(frame):
    return frame.assign(event=frame["event"].where(frame.index >= 30, 1))


def test_release_waits_for_the_close_and_for_every_counted_score(each_kind):
    cast = each_kind
    superseded, counted = cast.submit(cast.member, noise=1), cast.submit(cast.member)
    assert "not closed" in release(cast).json()["errors"][0]
    assert browser_of(cast.organiser).post(cast.api("final", "close/")).json()["phase"] == "closed"
    assert (release(cast).status_code, release(cast).json()["errors"]) == (
        409,
        ["Counted submissions still to be scored: 1."],
    )
    evaluations.score_next()
    assert (cast.board()["sealed"], cast.listed(), cast.listed(user=cast.organiser)) == (True, [], [str(counted.key)])
    assert not sent_mail()

    assert release(cast).status_code == 200
    work()
    assert (cast.board()["sealed"], cast.listed()) == (False, [str(counted.key)])
    assert browser_of(cast.member).get(f"/api/v1/submissions/{superseded.key}/").json()["metrics"] is None
    assert [message.to for message in sent_mail()] == [[cast.member.email]]
    assert cast.challenge.log.first().by == cast.organiser
    assert release(cast, reason="Again").status_code == 409


def test_a_failed_score_blocks_the_release_until_it_is_dealt_with(cast):
    earlier, latest = cast.submit(cast.member, noise=1), cast.submit(cast.member)
    Evaluation.objects.filter(submission=latest).update(state=Job.State.FAILED)
    with pytest.raises(Conflict, match="scoring failed"):
        cast.close_and_release()
    set_aside(latest, cast.organiser, "It cannot be scored")
    cast.close_and_release()
    assert cast.listed() == [str(earlier.key)]


def test_an_upload_that_no_longer_fits_blocks_the_release_and_no_earlier_one_slips_in(cast):
    by_year = predictions_of(with_horizons(cast.frames["final"]))
    earlier, other = (cast.submit(user, table=by_year) for user in (cast.member, cast.rival))
    bare = [cast.submit(cast.member, noise=noise) for noise in (0, 1)]
    cast.change_protocol(horizon=3)
    with pytest.raises(Conflict, match="no longer fit the corrected round: Members"):
        cast.close_and_release()
    assert cast.listed(user=cast.organiser) == [str(other.key)]
    set_aside(bare[-1], cast.organiser, "It has no three-year risk")
    assert "With it went 1 earlier upload" in cast.challenge.log.first().text
    cast.close_and_release()
    assert cast.listed() == [str(earlier.key), str(other.key)]
    with pytest.raises(Refusal, match="cannot gain subjects"):
        cast.supply_truth("final", cohort(401, 2, "f"), "One more")


def test_everyone_is_told_that_an_upload_no_longer_fits(cast):
    frame, member = with_horizons(cast.frames["validation"]), browser_of(cast.member)
    cast.submit(cast.member, "validation")
    cast.change_protocol(horizon=3)
    latest = cast.submit(cast.member, "validation", table=frame[["id", "risk_3"]])
    cast.change_protocol(horizon=5)
    work()
    assert cast.listed("validation") == []  # and not the upload that it replaced
    assert member.get(f"/api/v1/submissions/{latest.key}/").json()["receipt"]["counts"] is False
    for page in (latest.get_absolute_url(), *map(cast.page, ("", "team/", "validation/submit/", "final/"))):
        text = member.get(page).content.decode()
        assert "no longer fits it" in text and 'tag good">Counts' not in text and "This upload counts" not in text
    assert "set aside</a>: Members" in browser_of(cast.organiser).get(cast.page("organise/")).content.decode()
    assert "no longer fits" not in browser_of(cast.rival).get(cast.page()).content.decode()
    cast.submit(cast.member, "validation", noise=1)
    assert "no longer fits" not in member.get(cast.page()).content.decode()


def test_a_new_horizon_is_confirmed_first_if_uploads_may_not_fit(cast):
    cast.submit(cast.member)
    client, page = browser_of(cast.organiser), cast.page("organise/protocol/")
    fields = {field.name: field.value() for field in client.get(page).context["form"] if field.value() is not None}
    fields |= {"horizon": 3, "reason": "A correction"}
    assert "Uploads that count now: 1" in client.post(page, fields).content.decode()
    assert cast.round().version.protocol.horizon == 5
    client.post(page, fields | {"confirmed": "on"})
    assert cast.round().version.protocol.horizon == 3


def test_a_disqualification_after_the_release_asks_for_a_new_one(cast):
    def asks(user, page):
        return "Preview a new release" in browser_of(user).get(cast.page(page)).content.decode()

    for user in (cast.member, cast.rival):
        cast.submit(user)
    cast.close_and_release()
    assert not asks(cast.organiser, "organise/") and not asks(cast.organiser, "final/")
    set_disqualified(cast.team, cast.organiser, True, "They broke the terms")
    assert asks(cast.organiser, "organise/") and asks(cast.organiser, "final/") and not asks(cast.rival, "final/")
    history = browser_of(cast.member).get(cast.page("final/history/")).content.decode()
    assert "Disqualified" in history and "Replaced" not in history
    assert browser_of(cast.member).get(cast.page("validation/submit/")).url == cast.page("team/")


def test_a_round_reopens_before_its_release_and_never_after(cast):
    later = timezone.now() + timedelta(30)
    close_round(cast.round(), cast.organiser)
    with pytest.raises(Refusal, match="needs a reason"):
        schedule_round(cast.round(), cast.organiser, closes_at=later)
    schedule_round(cast.round(), cast.organiser, "A power cut", closes_at=later)
    cast.submit(cast.member)
    assert "A power cut" in browser_of(None).get(cast.page("final/record/")).content.decode()
    cast.close_and_release()
    with pytest.raises(Conflict, match="no longer"):
        schedule_round(cast.round(), cast.organiser, "More time", closes_at=later)


def test_a_correction_shows_only_with_a_new_release_and_the_old_one_stays(cast):
    key = cast.submit(cast.member).key
    cast.close_and_release()
    first = cast.board()
    cast.supply_truth("final", corrected(cast.frames["final"]), "Late registry returns")
    work()
    assert cast.board() == first
    assert (
        browser_of(cast.member).get(f"/api/v1/submissions/{key}/").json()["metrics"] == first["results"][0]["metrics"]
    )
    assert release(cast).status_code == 400
    assert release(cast, reason="Corrected truth").json()["release"] == 2
    assert cast.board()["results"][0]["metrics"] != first["results"][0]["metrics"]
    assert cast.board(release=1) == first | {"latest_release": 2, "official": False}
    assert "has been replaced" in browser_of(None).get(cast.page("final/?release=1")).content.decode()


def test_the_last_complete_leaderboard_stays_until_the_new_one_is_complete(cast):
    def shown():
        board, page = cast.board("validation"), browser_of(None).get(cast.page("validation/")).content.decode()
        assert board["rescoring"] == ("being scored again" in page) != board["official"]
        return board["rescoring"], board["results"]

    for user, noise in ((cast.member, 0), (cast.rival, 1)):
        cast.submit(user, "validation", noise)
    work()
    _, before = shown()
    cast.change_protocol(seed=5)
    cast.change_protocol(seed=6)
    assert shown() == (True, before)
    newer = cast.submit(cast.rival, "validation", 2)
    Evaluation.objects.filter(submission__team=cast.team, state="queued").update(attempts=1)  # it goes last
    evaluations.score_next()
    assert shown() == (True, before)
    assert "1 of 2 so far" in browser_of(None).get(cast.page("validation/")).text
    assert browser_of(cast.rival).get(f"/api/v1/submissions/{newer.key}/").json()["status"] == "scoring"
    evaluations.score_next()
    is_rescoring, after = shown()
    assert not is_rescoring and [row["submission"] for row in after] == [before[0]["submission"], str(newer.key)]
    assert after[0]["metrics"] != before[0]["metrics"]
    assert (
        "“Seed” from drawn at random to chosen"
        in browser_of(None).get(cast.page("validation/record/")).content.decode()
    )


def test_a_release_waits_for_the_scores_of_a_correction(cast):
    cast.submit(cast.member)
    work()
    cast.change_protocol(seed=5)
    close_round(cast.round(), cast.organiser)
    assert release(cast).status_code == 409
    assert cast.close_and_release().evaluations.get().version == cast.round().version


def test_a_new_scoring_version_scores_everything_again(cast, monkeypatch):
    cast.submit(cast.member, "validation")
    work()
    monkeypatch.setattr(versions, "SCORING_VERSION", "99")
    versions.adopt_scoring_version()
    work()  # a worker that was not upgraded leaves it alone
    assert cast.board("validation")["scoring_version"] == SCORING_VERSION
    monkeypatch.setattr(evaluations, "SCORING_VERSION", "99")
    work()
    assert (cast.board("validation")["scoring_version"], len(cast.listed("validation"))) == ("99", 1)


def test_the_record_and_the_evaluation_are_those_of_the_release_on_view(cast):
    def page(address):
        return browser_of(None).get(cast.page(address)).content.decode()

    cast.submit(cast.member)
    then = cast.close_and_release().version.truth.commitment
    cast.change_protocol(rank_by="brier")
    cast.supply_truth("final", corrected(cast.frames["final"]), "Late registry returns")
    now = cast.round().version.truth.commitment
    for query in ("", "?release=1"):
        assert f">{then}<" in page(f"final/record/{query}") and "ranking is by tAUC" in page(f"evaluation/{query}")
        assert f">{now}<" in page("final/record/?current") and "ranking is by Brier" in page("evaluation/?current")
        if not query:
            cast.close_and_release("Corrected")
    assert f">{now}<" in page("final/record/") and "ranking is by Brier" in page("evaluation/")
    assert "/final/record/?release=1" in page("final/?release=1")


def test_a_file_says_which_release_and_ranking_it_is(cast):
    def table(data):
        return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))

    def download(address):
        response = browser_of(cast.organiser).get(cast.page(address))
        return response["Content-Disposition"].split('"')[1], body(response)

    earlier, counted = cast.submit(cast.member, noise=1), cast.submit(cast.member)
    cast.close_and_release()
    set_aside(counted, cast.organiser, "It broke the terms")
    cast.close_and_release("An upload was set aside")
    for query, name, stated in (
        ("", "release-2", ["tauc", "True", "2", "2"]),
        ("?rank_by=oe_ratio", "release-2-by-oe_ratio", ["oe_ratio", "False", "2", "2"]),
        ("?release=1", "release-1", ["tauc", "False", "1", "2"]),
    ):
        file_name, data = download(f"final/leaderboard.csv{query}")
        assert file_name == f"trial-final-{name}.csv"
        assert [table(data)[0][key] for key in ("rank_by", "official", "release", "latest_release")] == stated
    name, data = download("organise/final/export.zip?release=1")
    rows = table(zipfile.ZipFile(io.BytesIO(data)).read("submissions.csv"))
    assert (name, download("final/manifest.json")[0]) == (
        "trial-final-release-1-export.zip",
        "trial-final-release-2-manifest.json",
    )
    assert [(row["submission"], row["counts"]) for row in rows] == [
        (str(earlier.key), "False"),
        (str(counted.key), "True"),
    ]


def test_an_export_never_lacks_a_file_silently(cast):
    lost, damaged = cast.submit(cast.member), cast.submit(cast.rival)
    default_storage.delete(lost.result_file)
    Path(default_storage.path(damaged.description_file)).write_bytes(b"Something else")
    client, address = browser_of(cast.organiser), cast.page("organise/final/export.zip")
    assert (client.get(address).status_code, str(lost.key) in client.get(address).content.decode()) == (409, True)
    listed = zipfile.ZipFile(io.BytesIO(body(client.get(f"{address}?incomplete")))).read("INCOMPLETE.txt").decode()
    assert f"{lost.key}/result.zip" in listed and f"{damaged.key}/description.pdf" in listed


def test_the_commitment_shows_from_the_opening_and_the_salt_never(cast):
    truth = cast.round().truth
    page = browser_of(None).get(cast.page("final/record/")).content.decode()
    assert truth.commitment in page and truth.salt not in page
    files = zipfile.ZipFile(io.BytesIO(body(browser_of(cast.organiser).get(cast.api("final", "export/")))))
    assert commitment(files.read("salt.txt").decode(), files.read("truth.csv")) == truth.commitment


@pytest.fixture
def export(each_kind, tmp_path):
    """Of a release whose truth lost subjects after the uploads."""
    cast = each_kind
    cast.submit(cast.member)
    cast.submit(cast.rival, noise=1)
    add_reference(cast.round(), cast.organiser, "Baseline", cast.result(noise=2))
    cast.supply_truth("final", cast.frames["final"][4:], "Consent withdrawn")
    cast.close_and_release()
    (tmp_path / "export.zip").write_bytes(body(browser_of(cast.organiser).get(cast.page("organise/final/export.zip"))))
    (tmp_path / "public.json").write_bytes(body(browser_of(None).get(cast.page("final/manifest.json"))))
    zipfile.ZipFile(tmp_path / "export.zip").extractall(tmp_path / "export")
    return tmp_path


def verify(export, name="export"):
    return CliRunner().invoke(app, ["verify", str(export / name), "--manifest", str(export / "public.json")])


def test_verify_passes_and_then_names_each_difference(export):
    assert "all 3 entries" in verify(export, "export.zip").stdout
    leader = Release.objects.get().manifest["entries"][0]
    tampered = [
        (export / "export/truth.csv", lambda data: data + b"\n", "published commitment"),
        (
            export / f"export/submissions/{leader['submission']}/result.zip",
            lambda data: data[:10] + b"\1" + data[11:],
            "SHA-256",
        ),
        (export / "public.json", lambda data: data.replace(b'"rank": 2', b'"rank": 1'), "the rank is 2"),
        (export / "export/seed.txt", lambda data: b"1", "lower is"),
    ]
    for path, change, named in tampered:
        original = path.read_bytes()
        path.write_bytes(change(original))
        assert (verify(export).exit_code, named in verify(export).stderr) == (1, True), named
        path.write_bytes(original)
    assert verify(export).exit_code == 0


def test_an_earlier_release_is_verified_with_its_own_export(each_kind, export):
    cast, client = each_kind, browser_of(each_kind.organiser)
    cast.supply_truth("final", cast.frames["final"][6:], "More consent withdrawn")
    cast.close_and_release("A corrected truth")
    link = cast.page("organise/final/export.zip")
    assert f"{link}?release=1" in client.get(cast.page("final/record/")).content.decode()
    (export / "second.zip").write_bytes(body(client.get(link)))
    (export / "first.zip").write_bytes(body(client.get(f"{link}?release=1")))
    assert "export is of release 2" in verify(export, "second.zip").stderr
    assert verify(export, "first.zip").exit_code == 0


def test_setting_aside_a_replaced_upload_leaves_the_one_that_must_be_sent_again(cast):
    first, latest = (cast.submit(cast.member, noise=noise) for noise in (0, 1))
    cast.change_protocol(horizon=3)
    work()
    set_aside(first, cast.organiser, "The wrong file")
    assert list(cast.team.submissions.to_send_again()) == [latest]
    assert "Upload again" in browser_of(cast.member).get(latest.get_absolute_url()).text
    cast.submit(cast.member, noise=2)
    assert "Upload again" not in browser_of(cast.member).get(latest.get_absolute_url()).text


def test_nobody_is_told_to_upload_again_to_a_released_round(cast):
    entry = cast.submit(cast.member)
    cast.close_and_release()
    cast.change_protocol(horizon=3)
    work()
    assert entry.evaluations.filter(state="unfit").exists()
    assert not [each for each in sent_mail() if "Upload again" in each.body]


def test_the_record_says_what_competes_and_what_is_censoring_though_neither_is_stated(cast):
    cast.submit(cast.member)
    cast.close_and_release()
    text = " ".join(strip_tags(browser_of(None).get(cast.page("final/record/")).text.replace("><", "> <")).split())
    assert "Events that count as censoring 0 Events that compete all others" in text
    assert "Sealed until" not in text
