"""Leaving, a person's own data, the operator's notice, and two-factor for organisers."""

import io
import json
import zipfile

import pytest
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from django.apps import apps

from riskboard.accounts.addresses import change_address
from riskboard.accounts.tokens import issue_token
from riskboard.challenges.audit import log_change
from riskboard.privacy.erasure import delete_account
from riskboard.support.errors import Conflict
from riskboard.teams import invitations, membership, moderation
from tests.cast import body, browser_of, person, sent_mail, work
from tests.forms import Tab
from tests.leaderboard.walking import walk

PASSWORD = "a long password"


def whole_database():
    return repr([list(model._base_manager.values()) for model in apps.get_models()])


def test_the_last_member_can_leave_and_the_entry_stays_but_the_data_does_not(cast):
    key = str(cast.submit(cast.member, "validation").key)
    work()
    member = browser_of(cast.member)
    assert "no longer take part" in member.post(cast.page("leave/"), follow=True).text
    assert cast.listed("validation") == [key]
    assert member.get(cast.api("validation", "template/")).status_code == 403
    assert cast.post_files(cast.member, "validation").status_code == 403
    assert member.get(cast.page("team/")).url == cast.page("join/")
    page = browser_of(cast.organiser).get(cast.page("organise/participants/")).text
    assert "All have left" in page and "member@" not in page


def test_leaving_and_joining_again_undoes_no_tie_and_no_refusal(cast):
    cast.submit(cast.member)
    moderation.set_approval(membership.participant_of(cast.challenge, cast.rival), cast.organiser, False, "No")
    for user in (cast.member, cast.rival):
        membership.leave(cast.challenge, user)
    with pytest.raises(Conflict, match="competes"):
        invitations.become_organiser(cast.challenge, cast.member)
    assert membership.join(cast.challenge, cast.member).state == "approved"
    assert membership.join(cast.challenge, cast.rival).state == "declined"
    with pytest.raises(Conflict, match="cannot move"):
        membership.create_team(cast.challenge, cast.member, "A fresh budget")


def test_a_person_downloads_their_own_data_and_nobody_elses(cast):
    token, submission = issue_token(cast.member, "laptop"), cast.submit(cast.member)
    cast.submit(cast.rival)
    work()
    text = body(browser_of(cast.member).get("/accounts/data.json")).decode()
    data = json.loads(text)
    assert (data["account"]["email"], data["takes_part_in"][0]["accepted_terms"]) == ("member@example.org", "Be fair")
    assert [each["sha256"] for each in data["uploads"]] == [submission.sha256]
    assert data["api_tokens"][0]["name"] == "laptop" and len(data["audit_log"]) == 2
    assert "rival" not in text.lower() and token not in text and "tauc" not in text


def test_a_deleted_account_leaves_no_name_or_address_and_the_release_and_log_stay_whole(cast):
    user = person("wqz")
    user.name, user.affiliation = "Wilma Qz", "Qz Clinic"
    user.save()
    invitations.invite_organiser(cast.challenge, cast.organiser, "WQZ@example.org")
    cast.form_team(user, "Leavers")
    cast.submit(user)
    token = issue_token(user, "laptop")
    for approved in (False, True):
        moderation.set_approval(
            membership.participant_of(cast.challenge, user), cast.organiser, approved, "Ask Wilma Qz"
        )
    log_change(cast.challenge, cast.member, "Wilma Qz was removed from the team Members.")
    change_address(user, "qz2@example.org")
    cast.close_and_release()
    sent_mail()
    board, lines = cast.board(), set(cast.challenge.log.values_list("pk", "at"))
    user.refresh_from_db()
    elsewhere, tab = browser_of(user), Tab(browser_of(user), "/accounts/data/")
    assert "not your password" in tab.send(password="wrong")
    assert "is deleted" in tab.send(password=PASSWORD)
    assert [trace for trace in ("wqz@", "qz2@", "wilma qz", "qz clinic") if trace in whole_database().lower()] == []
    assert cast.board() == board and lines < set(cast.challenge.log.values_list("pk", "at"))
    assert elsewhere.get("/accounts/profile/").status_code == 302
    assert browser_of(None).get(cast.api(), headers={"Authorization": f"Bearer {token}"}).status_code == 401
    export = zipfile.ZipFile(io.BytesIO(body(browser_of(cast.organiser).get(cast.api("final", "export/")))))
    assert f"deleted-{user.pk}@example.invalid".encode() in export.read("submissions.csv")
    assert person("wqz").pk != user.pk


def test_a_chosen_name_or_a_similar_address_erases_nothing_else(cast):
    text = "Corrected a.member@example.org and member@example.org.uk"
    log_change(cast.challenge, cast.organiser, text, "Corrected")
    cast.member.name = "Corrected"
    delete_account(cast.member)
    assert cast.challenge.log.filter(text=text, reason="Corrected").exists()


def test_the_only_organiser_must_hand_over_first(cast):
    tab = Tab(browser_of(cast.organiser), "/accounts/data/")
    assert "only organiser of “Trial”" in tab.send(password=PASSWORD)
    invitations.become_organiser(cast.challenge, person("heir"))
    assert "is deleted" in tab.send(password=PASSWORD)
    assert cast.challenge.organiser_addresses() == ["heir@example.org"]


def test_the_operators_name_contact_and_notice(client, db, settings, tmp_path):
    assert "has not added a notice" in client.get("/privacy/").text
    settings.SITE_NAME, settings.SITE_CONTACT = "A <b> & C", "office@example.org"
    settings.PRIVACY_NOTICE = str(tmp_path / "notice.md")
    (tmp_path / "notice.md").write_text("We keep **little**.<script>x</script>")
    for page in (client.get(path).text for path in ("/", "/accounts/signup/", "/accounts/login/", "/nowhere/")):
        assert "A &lt;b&gt; &amp; C" in page and 'href="/privacy/"' in page and "mailto:office@example.org" in page
    assert "privacy notice</a>" in client.get("/accounts/signup/").text
    assert "We keep <strong>little</strong>.</p>" in client.get("/privacy/").text
    settings.PRIVACY_NOTICE = "https://example.org/privacy"
    assert client.get("/privacy/").url == "https://example.org/privacy"


def test_without_a_required_second_factor_an_organiser_gets_no_more_than_a_stranger(cast, settings):
    cast.submit(cast.member)
    work()
    settings.ORGANISERS_NEED_TWO_FACTOR = True
    statuses = [
        {route: reply[:3] for route, reply in walk(cast, user, "^(accounts|people|new)|/join|challenges/new").items()}
        for user in (cast.organiser, person("stranger"))
    ]
    assert statuses[0] == statuses[1]
    assert cast.listed(user=cast.organiser, preview=1) == []
    assert "set it up" in browser_of(cast.organiser).get(cast.page()).text
    headers = {"Authorization": f"Bearer {issue_token(cast.organiser, 'script')}"}
    assert "two-factor" in browser_of(None).get(cast.api("final", "export/"), headers=headers).json()["errors"][0]
    assert cast.post_files(cast.member, "validation").status_code == 201
    TOTP.activate(cast.organiser, generate_totp_secret())
    assert len(cast.listed(user=cast.organiser, preview=1)) == 1
