import re
import time

import pytest
from allauth.mfa.totp.internal import auth as totp
from django.test import Client

from riskboard.accounts import mail
from riskboard.accounts.models import ApiToken, OutgoingMail, User
from riskboard.accounts.tokens import issue_token
from tests.cast import browser_of, person, sent_mail

pytestmark = pytest.mark.usefixtures("db", "empty_caches")

NEWCOMER = {"email": "new@example.org", "password1": "a long password", "name": "New"}


def is_signed_in(client):
    return client.get("/accounts/profile/").status_code == 200


def sign_in(client, password="a long password", email="member@example.org", **headers):
    return client.post("/accounts/login/", {"login": email, "password": password}, headers=headers)


def link_in(message):
    return re.search(r"/accounts/\S+", message.body)[0]


def test_without_a_mail_server_people_can_still_join(client):
    client.post("/accounts/signup/", NEWCOMER)
    assert is_signed_in(client)


def test_with_one_an_address_must_be_verified(client, settings):
    settings.ACCOUNT_EMAIL_VERIFICATION = "mandatory"
    client.post("/accounts/signup/", NEWCOMER)
    assert not is_signed_in(client)
    client.post(link_in(sent_mail()[0]))
    assert is_signed_in(client)


def test_password_reset(client, mailoutbox, settings):
    issue_token(user := person("member"), "made by a thief")
    settings.SITE_URL = "https://challenges.example.org"
    client.post("/accounts/password/reset/", {"email": user.email}, headers={"Host": "127.0.0.1"})
    assert not mailoutbox  # it goes through the outbox
    (message,) = sent_mail()
    assert "Hello from Riskboard" in message.body and "127.0.0.1" not in message.body
    assert f"{settings.SITE_URL}/accounts/password/reset/key/" in message.body and not OutgoingMail.objects.exists()
    form = client.get(link_in(message)).url
    client.post(form, {"password1": "another long one", "password2": "another long one"})
    sign_in(client, "another long one")
    assert is_signed_in(client) and not ApiToken.objects.exists()


def change_address(client, email, password="a long password"):
    return client.post("/accounts/email/", {"email": email, "password": password}, follow=True).content.decode()


def test_without_a_mail_server_an_address_changes_at_once_for_anyone_with_the_password():
    for number in (1, 2):
        client = Client()
        client.post("/accounts/signup/", NEWCOMER)
        assert "not your password" in change_address(client, f"moved{number}@example.org", "a guess")
        assert "You now sign in as" in change_address(client, f"Moved{number}@example.org")
        sign_in(other := Client(), email=f"moved{number}@example.org")
        assert is_signed_in(other)
    assert "Another account has this address" in change_address(client, "moved1@example.org")


def test_with_one_the_new_address_confirms_it_two_factor_or_not(settings):
    settings.HAS_MAIL, settings.MFA_ALLOW_UNVERIFIED_EMAIL = True, False
    totp.TOTP.activate(user := person("member"), totp.generate_totp_secret())
    client = browser_of(user)
    assert "A link is on its way" in change_address(client, "moved@example.org")
    link = link_in(sent_mail()[0])
    assert User.objects.get().email == "member@example.org"
    assert browser_of(person("rival")).post(link).status_code == 400
    client.post(link)
    assert (User.objects.get(pk=user.pk).email, user.emailaddress_set.get().verified) == ("moved@example.org", True)
    assert [message.to for message in sent_mail()] == [["moved@example.org"], ["member@example.org"]]
    assert client.get(link).status_code == 400


def test_an_account_that_the_operator_sets_up_keeps_no_earlier_second_factor():
    totp.TOTP.activate(person("member"), totp.generate_totp_secret())
    person("member")
    sign_in(client := Client())
    assert is_signed_in(client)


def test_a_page_that_refuses_a_visitor_offers_to_sign_in(cast):
    page = Client().get(cast.page("final/template.csv"))
    assert (
        page.status_code == 403 and 'class="button" href="/accounts/login/?next=/challenges/' in page.content.decode()
    )


def test_two_factor(client):
    def code(secret):
        return totp.format_hotp_value(totp.hotp_value(secret, int(time.time()) // 30))

    person("member")
    sign_in(client)
    client.post("/accounts/reauthenticate/", {"password": "a long password"})
    secret = client.get("/accounts/2fa/totp/activate/").context["form"].secret
    client.post("/accounts/2fa/totp/activate/", {"code": code(secret)})
    other = Client()
    sign_in(other)
    assert not is_signed_in(other)
    other.post("/accounts/2fa/authenticate/", {"code": code(secret)})
    assert is_signed_in(other)


def test_behind_a_proxy_sign_ins_are_limited_by_the_clients_own_address(settings):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = 1
    person("member")
    for attempt in range(10):  # what a client claims comes first, and what the proxy saw last
        sign_in(Client(), email=f"guess{attempt}@example.org", x_forwarded_for=f"198.51.100.{attempt}, 192.0.2.1")
    guesser, neighbour = Client(), Client()
    sign_in(guesser, x_forwarded_for="198.51.100.99, 192.0.2.1")
    sign_in(neighbour, x_forwarded_for="192.0.2.2")
    assert (is_signed_in(guesser), is_signed_in(neighbour)) == (False, True)


def test_a_token_is_stored_hashed_and_can_be_revoked():
    client = browser_of(person("member"))
    assert (
        "not your password" in client.post("/accounts/tokens/", {"name": "a", "password": "a guess"}).content.decode()
    )
    token = client.post("/accounts/tokens/", {"name": "laptop", "password": "a long password"}, follow=True).context[
        "token"
    ]
    assert token not in str(ApiToken.objects.values().get()) + client.get("/accounts/tokens/").content.decode()
    script = Client(headers={"Authorization": f"Bearer {token}"})
    assert script.get("/api/v1/challenges/").status_code == 200
    client.post(f"/accounts/tokens/{ApiToken.objects.get().pk}/revoke/")
    assert script.get("/api/v1/challenges/").status_code == 401


def test_the_administrator_decides_who_creates_challenges():
    user = person("member")
    assert browser_of(user).post(f"/people/{user.pk}/", {"allow": ""}).status_code == 403
    assert browser_of(user).get("/new-challenge/").status_code == 403
    browser_of(person("admin", is_admin=True)).post(f"/people/{user.pk}/", {"allow": ""})
    assert browser_of(user).get("/new-challenge/").status_code == 200


def test_mail_waits_while_the_server_is_down(monkeypatch):
    def refuse(*arguments):
        raise ConnectionRefusedError

    mail.notify(["a@example.org"], "Subject", "Body", "/")
    with monkeypatch.context() as patch:
        patch.setattr(mail, "send_mail", refuse)
        assert not sent_mail()
    OutgoingMail.objects.update(due_at="2020-01-01T00:00Z")
    assert len(sent_mail()) == 1 and not OutgoingMail.objects.exists()
