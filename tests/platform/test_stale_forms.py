"""One organiser leaves a page open while another changes what it is about."""

from datetime import timedelta

import pytest
from django.utils import timezone

from riskboard.challenges import lifecycle, schedule
from riskboard.challenges.content import remove_content, save_content
from riskboard.challenges.models import Page
from riskboard.teams import invitations, membership, moderation
from tests.cast import browser_of, person, work
from tests.forms import Tab


def tab(cast, page, action=None):
    return Tab(browser_of(cast.organiser), cast.page(f"organise/{page}"), action and cast.page(f"organise/{action}"))


def test_a_ranking_that_nobody_saw_is_not_released(cast):
    for user, noise in ((cast.member, 0), (cast.rival, 1)):
        cast.submit(user, noise=noise)
    work()
    schedule.close_round(cast.round(), cast.organiser)
    preview = tab(cast, "final/release/")
    moderation.set_disqualified(cast.team, cast.organiser, True, "Two accounts")
    page = preview.send(confirmed="on")
    assert "changed since your preview" in page and ">Members<" not in page
    assert not cast.round().is_released and "confirmed" not in preview.fields
    assert "The results are public" in preview.send(confirmed="on")


def test_an_open_dates_form_does_not_reopen_a_closed_round(cast):
    dates = tab(cast, "final/dates/")
    schedule.close_round(cast.round(), cast.organiser)
    assert "Someone changed “Closes”" in dates.send(daily_limit="3", reason="Fairness")
    assert (cast.round().phase, cast.round().daily_limit) == ("closed", None)
    assert "stays closed" in dates.send()
    assert (cast.round().phase, cast.round().daily_limit) == ("closed", 3)


def test_both_organisers_changes_to_the_protocol_survive(cast):
    protocol = tab(cast, "protocol/")
    cast.change_protocol(rank_by="brier", brier_grid=(1.0, 2.5))
    assert "so nothing was saved" in protocol.send(replicates="200", reason="More")
    protocol.send()
    now = cast.task.protocol
    assert (now.rank_by, now.brier_grid, now.replicates) == ("brier", (1, 2.5), 200)


def test_where_both_changed_a_field_the_others_text_is_shown_and_ones_own_is_kept(cast):
    details = tab(cast, "details/")
    lifecycle.edit_details(
        cast.challenge, cast.organiser, terms="Theirs\r\n\r\nIn two parts", overview="Their overview"
    )
    assert "It is now: Their overview" in details.send(overview="Mine")
    details.send()
    assert (cast.round().challenge.overview, cast.round().challenge.terms) == ("Mine", "Theirs\r\n\r\nIn two parts")


def test_a_page_that_was_removed_meanwhile_loses_no_text(cast):
    save_content(page := Page(challenge=cast.challenge, title="Data", body="Text"), cast.organiser)
    editing = tab(cast, f"pages/{page.pk}/")
    remove_content(page, cast.organiser)
    assert "Someone has removed this page" in editing.send(body="An hour’s work")
    editing.send()
    assert cast.challenge.pages.get().body == "An hour’s work"


def test_buttons_notice_too(cast):
    save_content(page := Page(challenge=cast.challenge, title="Data", body="Text"), cast.organiser)
    lifecycle.edit_details(cast.challenge, cast.organiser, needs_approval=True)
    waiting = membership.join(cast.challenge, person("third"))
    buttons = [
        tab(cast, "", "final/close/"),
        tab(cast, "content/", f"pages/{page.pk}/remove/"),
        tab(cast, "participants/", f"participants/{waiting.pk}/approve/"),
    ]
    schedule.schedule_round(cast.round(), cast.organiser, "More time", closes_at=timezone.now() + timedelta(30))
    Page.objects.update(body="Rewritten")
    moderation.set_approval(waiting, cast.organiser, False, "No data agreement")
    lines = cast.challenge.log.count()
    assert all("so nothing was done" in button.send() for button in buttons)
    assert cast.challenge.log.count() == lines


def test_set_aside_names_the_upload_and_what_then_counts(cast):
    first, second = (cast.submit(cast.member, noise=noise) for noise in (0, 1))
    page = f"final/submissions/{second.key}/set-aside/"
    text = browser_of(cast.organiser).get(cast.page(f"organise/{page}")).content.decode()
    assert text.index(second.sha256[:8]) < text.index(first.sha256[:8]) < text.index("will count")
    setting_aside = tab(cast, page)
    cast.submit(cast.member, noise=2)
    assert "so nothing was done" in setting_aside.send(reason="Wrong file")


@pytest.mark.parametrize("invited", [False, True])
def test_the_terms_recorded_are_those_that_were_shown(cast, invited):
    user = person("third")
    address = (
        invitations.invite_to_team(cast.challenge, cast.member).get_absolute_url() if invited else cast.page("join/")
    )
    joining = Tab(browser_of(user), address)
    lifecycle.edit_details(cast.challenge, cast.organiser, terms="Give us your firstborn")
    page = joining.send(accept_terms="on")
    assert "The terms have changed" in page and "firstborn" in page and "accept_terms" not in joining.fields
    assert not membership.participant_of(cast.challenge, user)
    api = browser_of(user).post(f"/api/v1{cast.page()}join/", {"accept_terms": True, "terms": "Be fair"})
    assert api.status_code == 409
    joining.send(accept_terms="on")
    assert membership.participant_of(cast.challenge, user).accepted_terms == "Give us your firstborn"


@pytest.mark.parametrize("page", ["details/", "protocol/", "final/dates/"])
def test_a_form_that_changes_nothing_does_not_say_saved(cast, page):
    text = tab(cast, page).send(reason="None")
    assert "Nothing was changed." in text and "Saved." not in text


def test_an_open_dates_form_publishes_no_column_that_it_did_not_list(cast):
    dates = tab(cast, "validation/dates/")
    cast.supply_truth("validation", cast.frames["validation"].assign(surname="Synthetic"), "More covariates")
    page = dates.send(truth_is_public="on", reason="Openness")
    assert "truth has changed" in page and "surname" in page
    assert not cast.round("validation").truth_is_public
