import re
from datetime import timedelta

import pytest
import time_machine
from django.db import IntegrityError
from django.utils import timezone

from riskboard.challenges.lifecycle import edit_details
from riskboard.teams import invitations, membership, moderation
from riskboard.teams.models import Participant
from scoring.refusal import Refusal
from tests.cast import PDF, as_upload, browser_of, person, sent_mail
from tests.forms import Tab


def leave(cast, user, by=None):
    membership.remove_member(cast.challenge, by or user, membership.participant_of(cast.challenge, user).pk)


def recruit(cast, user, by):
    invitations.accept(invitations.invite_to_team(cast.challenge, by).key, user, True)
    return user


def test_a_team_forms_through_the_api(cast):
    first, second, api = browser_of(person("first")), browser_of(person("second")), f"/api/v1{cast.page()}"
    assert [first.post(f"{api}join/", fields).status_code for fields in ({}, {"accept_terms": True})] == [400, 200]
    assert [first.post(f"{api}team/", {"name": name}).status_code for name in ("MEMBERS", "New", "Another")] == [
        400,
        201,
        409,
    ]
    key = first.post(f"{api}team/invitations/", {"email": "Second@example.org"}).json()["key"]
    assert f"/invitations/{key}/" in sent_mail()[0].body
    accept = f"/api/v1/invitations/{key}/accept/"
    assert browser_of(person("third")).post(accept, {"accept_terms": True}).status_code == 403
    assert [second.post(accept, {"accept_terms": given}).status_code for given in (False, True, True)] == [
        409,
        204,
        404,
    ]
    captain, other = second.get(f"{api}team/").json()["members"]
    assert second.delete(f"{api}team/members/{captain['id']}/").status_code == 403
    assert first.delete(f"{api}team/members/{other['id']}/").status_code == 204
    assert Participant.objects.get(pk=other["id"]).accepted_terms == "Be fair"


def test_nobody_moves_once_their_team_has_submitted(cast):
    early, late = (recruit(cast, person(name), cast.member) for name in ("early", "late"))
    leave(cast, early)
    key = cast.submit(cast.member).key
    invitations.invite_to_team(cast.challenge, late, late.email)
    leave(cast, late, by=cast.member)
    assert not cast.team.invitations.exists()
    with pytest.raises(Refusal, match="must keep a member"):
        leave(cast, cast.member)
    assert browser_of(late).get(f"/api/v1/submissions/{key}/").status_code == 404
    recruit(cast, early, cast.rival)
    for move in (
        lambda: recruit(cast, late, cast.rival),
        lambda: membership.create_team(cast.challenge, late, "Fresh"),
    ):
        with pytest.raises(Refusal, match="cannot move"):
            move()
    assert membership.team_of(cast.challenge, recruit(cast, late, cast.member)) == cast.team


def test_the_database_holds_one_team_per_person(cast):
    with pytest.raises(IntegrityError):
        Participant.objects.create(challenge=cast.challenge, user=cast.member, team=cast.rival_team)


def test_a_link_ends_with_time_and_when_someone_leaves(cast):
    client, link = (
        browser_of(person("third")),
        invitations.invite_to_team(cast.challenge, cast.member).get_absolute_url(),
    )
    assert client.get(link).status_code == 200
    with time_machine.travel(timezone.now() + timedelta(15)):
        assert browser_of(cast.rival).get(link).status_code == 404
    leave(cast, recruit(cast, person("fourth"), cast.member))
    assert client.get(link).status_code == 404


def test_approval_gates_the_data_even_for_the_invited(cast):
    edit_details(cast.challenge, cast.organiser, needs_approval=True)
    user = recruit(cast, person("third"), cast.member)

    def allowed():
        return browser_of(user).get(cast.page("final/template.csv")).status_code, cast.post_files(user).status_code

    assert allowed() == (403, 403)
    pk = membership.participant_of(cast.challenge, user).pk
    browser_of(cast.organiser).post(cast.page(f"organise/participants/{pk}/approve/"))
    assert allowed() == (200, 201)
    assert [message.to for message in sent_mail()] == [[cast.organiser.email], [user.email]]


def test_organisers_never_compete_and_competitors_never_organise(cast):
    helper = person("helper")
    for user in (helper, cast.member):
        browser_of(cast.organiser).post(cast.page("organise/organisers/"), {"email": user.email})
    first, second = (re.search(r"/invitations/\S+", message.body)[0] for message in sent_mail())
    assert "cannot organise" in browser_of(cast.member).post(second, {"x": 1}).content.decode()
    browser_of(helper).post(first, {"x": 1})
    assert cast.challenge.is_organised_by(helper)
    moderation.remove_organiser(cast.challenge.organisers.get(user=helper), cast.organiser)
    assert browser_of(helper).get(cast.page("organise/")).status_code == 403
    for user in (helper, cast.organiser):
        with pytest.raises(Refusal, match="cannot compete"):
            recruit(cast, user, cast.member)
    with pytest.raises(Refusal, match="at least one organiser"):
        moderation.remove_organiser(cast.challenge.organisers.get(user=cast.organiser), cast.organiser)


def test_an_announcement_reaches_each_participant_alone(cast):
    browser_of(cast.organiser).post(
        cast.page("organise/announcements/new/"), {"title": "News\r\nBcc: x@example.org", "body": "**Hi**"}
    )
    assert sorted(message.recipients() for message in sent_mail()) == [[cast.member.email], [cast.rival.email]]
    assert sent_mail()[0].message()["Subject"] == "[Riskboard] Trial: News Bcc: x@example.org"
    assert "<strong>Hi</strong>" in browser_of(None).get(cast.page()).content.decode()


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("می\u200cخواهیم", None),
        ("ශ්\u200dරී ලංකා", None),
        ("\U0001f469\u200d\u2695\ufe0f Team", None),
        ("\u3164", "invisible"),
        ("Riv\u200bals", "invisible"),
        ("\u200d", "invisible"),
        ("Cafe\u0301", "Another team"),
        ("Riv\u200cals", "Another team"),
        ("ＲＩＶＡＬＳ", "Another team"),
    ],
)
def test_team_names_in_any_script_are_visible_and_distinct(cast, name, cause):
    cast.form_team(person("third"), "Caf\u00e9")
    if cause:
        with pytest.raises(Refusal, match=cause):
            cast.form_team(person("fourth"), name)
    else:
        assert cast.form_team(person("fourth"), name).name == name


def test_a_member_who_still_waits_does_not_answer_for_a_team(cast):
    cast.submit(cast.member)
    edit_details(cast.challenge, cast.organiser, needs_approval=True)
    waiting = recruit(cast, person("third"), cast.member)
    with pytest.raises(Refusal, match="must keep a member"):
        leave(cast, cast.member)
    details = Tab(browser_of(cast.organiser), cast.page("organise/details/"))
    del details.fields["needs_approval"]
    assert "are now approved: 1" in details.send()
    leave(cast, cast.member)
    assert membership.team_of(cast.challenge, waiting) == cast.team


def test_the_data_close_to_a_disqualified_team_and_to_a_member_whose_access_is_withdrawn(cast):
    def template(user):
        return browser_of(user).get(cast.page("final/template.csv")).status_code

    mate = recruit(cast, person("third"), cast.member)
    page = cast.page(f"organise/participants/{membership.participant_of(cast.challenge, cast.member).pk}/decline/")
    assert page in browser_of(cast.organiser).get(cast.page("organise/participants/")).content.decode()
    Tab(browser_of(cast.organiser), page).send(reason="Your data agreement has ended")
    assert "data agreement has ended" in browser_of(cast.member).get(cast.page("team/")).content.decode()
    assert (template(cast.member), template(mate), cast.team.addresses()) == (403, 200, [mate.email])
    with pytest.raises(Refusal, match="captain"):
        leave(cast, mate, by=cast.member)
    moderation.set_disqualified(cast.rival_team, cast.organiser, True, "Two accounts")
    assert template(cast.rival) == 403
    leave(cast, cast.rival)
    assert template(cast.rival) == 403


def test_a_removed_member_is_told_and_is_offered_nothing_that_would_be_refused(cast):
    mate = recruit(cast, person("third"), cast.member)
    cast.submit(cast.member)
    leave(cast, mate, by=cast.member)
    page = browser_of(mate).get(cast.page("team/")).content.decode()
    assert "The captain removed you from the team Members" in page and "Create a team" not in page
    assert sent_mail()[0].to == [mate.email]
    files = {"result": as_upload(cast.result()), "description": as_upload(PDF)}
    for user, cause in ((mate, "removed you"), (None, "no longer signed in")):
        reply = browser_of(user).post(cast.page("final/submit/"), files)
        assert reply.status_code == 403 and all(t in reply.content.decode() for t in ("Nothing was uploaded", cause))


def test_removing_an_organiser_says_which_invitations_end(cast):
    helper = person("helper")
    invitations.accept(invitations.invite_organiser(cast.challenge, cast.organiser, helper.email).key, helper, False)
    invitations.invite_organiser(cast.challenge, cast.organiser, "next@example.org")
    address = cast.page(f"organise/organisers/{cast.challenge.organisers.get(user=helper).pk}/remove/")
    assert "have ended too: next@example.org" in browser_of(cast.organiser).post(address, follow=True).content.decode()
