"""Deleting an account. Its row stays without a name or an address, so that results and the log stay whole."""

import re

from allauth.account.models import EmailAddress
from django.db import transaction
from django.db.models import Q, QuerySet

from riskboard.accounts.models import OutgoingMail, User
from riskboard.accounts.users import remove_second_factor
from riskboard.challenges.audit import locked, log_change
from riskboard.challenges.models import Challenge, LogEntry
from riskboard.support.errors import Conflict
from riskboard.teams.membership import leave
from riskboard.teams.models import Invitation, Participant


@transaction.atomic
def delete_account(user: User) -> None:
    challenges = Challenge.objects.filter(Q(participants__user=user) | Q(organisers__user=user)).distinct()
    for challenge in challenges.order_by("pk"):  # in one order, so that two deletions never wait for each other
        with locked(challenge):
            leave(challenge, user)
            _stop_organising(challenge, user)
    taken_since = User.objects.filter(email__in=user.former_addresses).values_list("email", flat=True)
    addresses, name = [user.email, *set(user.former_addresses) - set(taken_since)], user.name
    user.name, user.email = f"Deleted account {user.pk}", f"deleted-{user.pk}@example.invalid"
    user.affiliation, user.former_addresses, user.last_login = "", [], None
    user.is_active = user.is_admin = user.may_create_challenges = False
    user.set_unusable_password()
    user.save()
    user.tokens.all().delete()
    remove_second_factor(user)
    EmailAddress.objects.filter(user=user).delete()
    OutgoingMail.objects.filter(to__in=addresses).delete()
    Invitation.objects.filter(email__in=addresses).delete()
    Participant.objects.filter(user=user).update(notice="")
    _rename_in_log(user, name, addresses, challenges)


def _stop_organising(challenge: Challenge, user: User) -> None:
    if not challenge.lists_as_organiser(user):
        return
    if challenge.organisers.filter(is_active=True).count() == 1 and not challenge.destroyed_at:
        other_way = "destroy its data" if challenge.is_published else "delete the draft"
        raise Conflict(f"You are the only organiser of “{challenge}”. First invite another, or {other_way}.")
    challenge.organisers.filter(user=user).update(is_active=False)
    challenge.invitations.filter(team=None).delete()  # they saw the links
    log_change(challenge, user, "Stopped organising, by deleting their account.")


def _rename_in_log(user: User, name: str, addresses: list[str], challenges: QuerySet[Challenge]) -> None:
    """The one way in which a line of the log can change.

    People choose their names, so a name is replaced only in lines about its owner, or anyone could erase any words.
    """
    any_address = "|".join(map(re.escape, addresses))
    address = re.compile(rf"(?<![\w.+-])(?:{any_address})(?![\w-]|\.\w)", re.IGNORECASE)
    whole_name = re.compile(rf"(?<!\w){re.escape(name or addresses[0])}(?!\w)")
    leaving = re.compile(rf"^{whole_name.pattern}(?= (left|was removed from) the team )")  # as format 1 has it
    log: QuerySet[LogEntry] = QuerySet(LogEntry)  # its own manager is append-only
    mentions = Q(text__contains="@") | Q(reason__contains="@") | Q(challenge__in=challenges, text__startswith=name)
    for pk, text, reason in log.filter(mentions).values_list("pk", "text", "reason"):
        new_text = leaving.sub(user.email, address.sub(user.email, text))
        new_reason = address.sub(user.email, reason)
        if new_text != text:
            new_reason = whole_name.sub(user.name, new_reason)
        if (new_text, new_reason) != (text, reason):
            log.filter(pk=pk).update(text=new_text, reason=new_reason)
