import re
import time

import pytest
from allauth.mfa.totp.internal import auth as totp
from django.test import Client

from riskboard.accounts import mail
from riskboard.accounts.models import ApiToken, OutgoingMail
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


def test_with_one_an_address_must_be_verified(client, settings, mailoutbox):
    settings.ACCOUNT_EMAIL_VERIFICATION = "mandatory"
    client.post("/accounts/signup/", NEWCOMER)
    assert not is_signed_in(client)
    client.post(link_in(mailoutbox[0]))
    assert is_signed_in(client)


def test_password_reset(client, mailoutbox):
    client.post("/accounts/password/reset/", {"email": person("member").email})
    form = client.get(link_in(mailoutbox[0])).url
    client.post(form, {"password1": "another long one", "password2": "another long one"})
    sign_in(client, "another long one")
    assert is_signed_in(client)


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
    token = client.post("/accounts/tokens/", {"name": "laptop"}).context["token"]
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

    mail.post(["a@example.org"], "Subject", "Body", "/")
    with monkeypatch.context() as patch:
        patch.setattr(mail, "send_mail", refuse)
        assert not sent_mail()
    OutgoingMail.objects.update(due_at="2020-01-01T00:00Z")
    assert len(sent_mail()) == 1 and not OutgoingMail.objects.exists()
