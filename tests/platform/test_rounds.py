"""Further rounds and tasks, and rounds that the organisers run."""

import re

import pytest
from django.utils.html import strip_tags

from riskboard.challenges.content import offer_download
from riskboard.challenges.models import Challenge
from riskboard.challenges.models.round import RESERVED_NAMES
from riskboard.challenges.schedule import close_round, schedule_round
from riskboard.organise.deletion import remove_round, remove_task
from riskboard.organise.structure import add_round, edit_round
from riskboard.submissions.uploads import add_reference
from riskboard.teams.moderation import set_disqualified
from scoring.reading.input_file import InputFile
from scoring.refusal import Refusal
from tests.cast import as_upload, browser_of, sent_mail, work
from tests.cohorts import cohort, responses, truth_of
from tests.forms import Tab
from tests.leaderboard.walking import routes


def further(cast, name="second", scores="live", **settings):
    return add_round(cast.task, cast.organiser, name, scores=scores, **settings)


def upload_as(cast, user, name="external", rest="submissions/", **fields):
    return browser_of(user).post(cast.api(name, rest), {"result": as_upload(cast.result(name)), **fields})


def test_a_challenge_with_one_task_never_shows_the_word(cast):
    client = browser_of(cast.organiser)
    pages = ["", "evaluation/", "how-to-submit/", "final/", "final/record/", "organise/"]
    pages += [
        f"organise/{rest}/" for rest in ("protocol", "analyses", "analyses/new", "rounds/new", "final/settings", "log")
    ]
    for page in pages:
        assert "task" not in strip_tags(client.get(cast.page(page)).content.decode()).lower(), page


def test_a_task_and_a_round_are_added_on_the_pages(cast):
    client = browser_of(cast.organiser)
    Tab(client, cast.page("organise/tasks/new/")).send(
        title="Response", name="response", kind="binary", first_title="Risk"
    )
    tab = Tab(client, cast.page("organise/rounds/new/") + "?task=response", cast.page("organise/rounds/new/"))
    tab.action += "?task=response"
    tab.send(title="Sanity check", name="sanity", scores="live", before="response-validation")
    rounds = browser_of(None).get(f"/api/v1{cast.page()}").json()["rounds"]
    assert [(each["name"], each["task"], each["scores"]) for each in rounds] == [
        ("validation", "main", "live"),
        ("final", "main", "sealed"),
        ("sanity", "response", "live"),
        ("response-validation", "response", "live"),
        ("response-final", "response", "sealed"),
    ]
    assert "Average precision" in client.get(cast.page("evaluation/?task=response")).content.decode()
    assert "Average precision" not in client.get(cast.page("evaluation/")).content.decode()
    remove_task(cast.round("sanity").task, cast.organiser)
    assert cast.challenge.rounds.count() == 2


def test_each_task_has_its_own_protocol_and_a_team_joins_once(shaped):
    shaped.submit(shaped.member, "response-final")
    shaped.change_protocol(horizon=4)
    work()
    assert [shaped.round(name).version.number for name in ("final", "external", "response-final")] == [2, 2, 1]
    assert "auc" in shaped.board("response-final", shaped.organiser)["results"][0]["metrics"]


def test_no_round_can_take_a_word_of_an_address(cast):
    literal = re.compile(r"^challenges/<slug:slug>/(?:organise/)?([-a-z]+)/")
    assert {found[1] for route in routes() if (found := literal.match(route))} <= set(RESERVED_NAMES)
    for name, cause in (("join", "addresses use that word"), ("Phase 2", "small letters"), ("final", "Another round")):
        with pytest.raises(Refusal, match=cause):
            further(cast, name)
    assert browser_of(None).get(further(cast, "teams-2").get_absolute_url()).status_code == 200


def test_secrecy_changes_only_before_a_round_opens(cast):
    for name, scores in (("final", "live"), ("validation", "sealed")):
        with pytest.raises(Refusal, match="has opened, so its scores stay"):
            edit_round(cast.round(name), cast.organiser, "A reason", scores=scores)
        with pytest.raises(Refusal, match="has opened, so it stays"):
            remove_round(cast.round(name), cast.organiser)
    further(cast, scores="sealed")
    cast.frames["second"] = cohort(2000, 5, "n")
    cast.supply_truth("second", cast.frames["second"])
    reference = add_reference(cast.round("second"), cast.organiser, "Baseline", cast.result("second"))
    work()
    tab = Tab(browser_of(cast.organiser), cast.page("organise/second/settings/"))
    assert "one determined team could learn" in tab.send(scores="live") and cast.round("second").is_sealed
    tab.send(accepts_probing="on")
    work()
    assert reference.evaluations.get(version=cast.round("second").version).curves["roc:pooled"]["pools"] == 20


def test_a_live_round_needs_no_deadline_and_a_sealed_one_does(cast):
    schedule_round(cast.round("validation"), cast.organiser, "It stays open", closes_at=None)
    assert cast.post_files(cast.member, "validation").status_code == 201
    assert "no closing date" in browser_of(None).get(cast.page()).content.decode()
    close_round(cast.round("validation"), cast.organiser)
    assert cast.post_files(cast.rival, "validation").status_code == 400
    with pytest.raises(Refusal, match="sealed, so it needs a deadline"):
        schedule_round(cast.round(), cast.organiser, "No", closes_at=None)


def test_every_live_round_is_kept_apart_from_every_sealed_one(shaped):
    further(shaped)
    shaped.supply_truth("second", shaped.frames["validation"][:150])  # two live rounds may share
    for sealed in ("final", "external"):
        with pytest.raises(Refusal, match=f"The second round and the {shaped.round(sealed)} share subjects"):
            shaped.supply_truth("second", shaped.frames[sealed])
    with pytest.raises(Refusal, match="response final round share subjects: 200 ids or people"):
        shaped.supply_truth("second", cohort(250, 8, "r"))
    with pytest.raises(Refusal, match="validation round and the response final round share"):
        shaped.supply_truth("response-final", responses(100, 9, "v"), "Other patients")
    further(shaped, "third", "sealed")
    shaped.supply_truth("third", shaped.frames["final"])
    with pytest.raises(Refusal, match="share subjects"):
        edit_round(shaped.round("third"), shaped.organiser, scores="live")


def test_tasks_that_each_count_their_patients_from_one_are_told_apart_by_their_columns(shaped):
    def numbered(frame):
        return frame.assign(id=frame.index + 1)

    shaped.supply_truth("validation", numbered(cohort(300, 1)), "Numbers")
    shaped.supply_truth("response-final", numbered(responses(300, 7)), "Other patients")
    with pytest.raises(Refusal, match="share subjects"):
        shaped.supply_truth("response-final", numbered(responses(300, 7)).assign(age=cohort(300, 1)["age"]), "The same")


def test_no_download_holds_the_outcomes_of_any_sealed_round(shaped):
    for name in ("external", "response-final"):
        file = InputFile.from_frame(truth_of(shaped.frames[name]), "labels.csv")
        with pytest.raises(Refusal, match=f"holds the outcomes of the {shaped.round(name)}"):
            offer_download(shaped.challenge, shaped.organiser, "Labels", "", InputFile(file.name, file.data))


def test_an_organiser_uploads_for_a_team(shaped):
    reply = upload_as(shaped, shaped.organiser, team="members", description_is_public="true")
    assert (reply.status_code, reply.json()["team"], reply.json()["receipt"]["uploads_left"]) == (201, "Members", None)
    key, member = reply.json()["id"], browser_of(shaped.member)
    assert upload_as(shaped, shaped.organiser, team="Members").json()["id"] == key  # a repeat
    assert [(message.to, key in message.body) for message in sent_mail()] == [([shaped.member.email], True)]
    receipt = member.get(f"/api/v1/submissions/{key}/").json()["receipt"]
    assert (receipt["uploaded_by"], receipt["sender"], receipt["counts"]) == ("organisers", "Organiser", True)
    assert (
        key in member.get(shaped.page()).content.decode()
        and key in member.get(shaped.page("external/history/")).content.decode()
    )
    assert [
        member.get(address).status_code
        for address in (f"/submissions/{key}/result.zip", shaped.api("external", "template/"))
    ] == [404, 403]
    assert browser_of(shaped.rival).get(f"/submissions/{key}/").status_code == 404
    logged = shaped.challenge.log.first()
    assert logged.by == shaped.organiser and logged.text.startswith("Uploaded for Members")
    manifest = shaped.close_and_release(name="external").manifest
    assert [(each["team"], each["rank"], each["uploaded_by"]) for each in manifest["entries"]] == [
        ("Members", 1, "organisers")
    ]


def test_who_may_upload_for_whom(shaped):
    def refusal(user, name="external", **fields):
        replies = [upload_as(shaped, user, name, rest, **fields) for rest in ("submissions/", "check/")]
        assert replies[0].json() == replies[1].json()
        return f"{replies[0].status_code} {replies[0].json()['errors'][0]}"

    assert refusal(shaped.member).startswith("403 In the round “External cohort” the organisers run each algorithm")
    assert refusal(shaped.outsider, team="Members").startswith("403")
    assert refusal(shaped.organiser) == "400 team: Name the team that this is for."
    assert refusal(shaped.organiser, team="Nobody") == '400 team: No team is called "Nobody".'
    assert "organisers cannot upload for one" in refusal(shaped.organiser, "final", team="Members")
    assert refusal(shaped.member, "final", team="Rivals") == "403 You can upload only for your own team."
    set_disqualified(shaped.rival_team, shaped.organiser, True, "Cheating")
    assert refusal(shaped.organiser, team="Rivals") == "403 The team Rivals is disqualified: Cheating"
    schedule_round(shaped.round("external"), shaped.organiser, "One run each", total_limit=1)
    shaped.submit_for(shaped.team, noise=1)
    assert "The team Members has used all 1" in refusal(shaped.organiser, team="Members")


def test_an_upload_for_a_team_leaves_its_descriptions_alone(shaped):
    own = shaped.submit(shaped.member, description_is_public=True)
    shaped.submit_for(shaped.team)
    own.refresh_from_db()
    assert own.description_is_public


def test_a_refusal_never_tells_the_ids_of_a_round_that_the_organisers_run(shaped):
    guessed = shaped.post_files(shaped.member, result=shaped.result("external")).json()["errors"]
    assert not any("another round" in cause for cause in guessed)


def test_teams_get_the_ids_only_if_the_organisers_say_so(shaped):
    tab = Tab(browser_of(shaped.organiser), shaped.page("organise/external/settings/"))
    assert (
        "kept from them" in tab.send(uploads_by="teams", reason="Open")
        and shaped.round("external").is_run_by_organisers
    )
    tab.send(gives_ids="on")
    assert browser_of(shaped.member).get(shaped.api("external", "template/")).status_code == 200
    edit_round(shaped.round("validation"), shaped.organiser, "We run them", uploads_by="organisers")
    with pytest.raises(Refusal, match="the truth cannot be public"):
        schedule_round(shaped.round("validation"), shaped.organiser, "Public", truth_is_public=True)


def test_a_draft_of_any_shape_can_be_deleted(cast):
    draft = Challenge.objects.get(slug="trial-other")
    add_round(draft.tasks.get(), cast.outsider, "benchmark", scores="live", follows=draft.rounds.get(name="final"))
    browser_of(cast.outsider).post("/challenges/trial-other/organise/delete/")
    assert list(Challenge.objects.all()) == [cast.challenge]
