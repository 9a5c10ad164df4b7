"""What the site holds about one person. It has no scores, so nothing sealed can reach it."""

from typing import Any

from allauth.mfa.models import Authenticator
from django.conf import settings
from django.db.models import F

from riskboard.accounts.models import User
from riskboard.challenges.models import LogEntry, Organiser
from riskboard.submissions.models import Submission
from riskboard.teams.models import Participant


def personal_data(user: User) -> dict[str, Any]:
    participations = Participant.objects.filter(user=user).select_related("challenge", "team", "tied_to")
    roles = Organiser.objects.filter(user=user).select_related("challenge")
    # An organiser's lines can name other people, and are theirs to read only while they have the right.
    closed = [role.challenge for role in roles if not role.challenge.is_organised_by(user)]
    log = LogEntry.objects.filter(by=user).exclude(challenge__in=closed).order_by("pk")
    uploads = Submission.objects.filter(sender=user).select_related("round__challenge", "team").order_by("pk")
    account = ("email", "former_addresses", "name", "affiliation", "last_login", "is_admin", "may_create_challenges")
    return {
        "account": {field: getattr(user, field) for field in account},
        "second_factors": list(Authenticator.objects.filter(user=user).values("type", "created_at", "last_used_at")),
        "api_tokens": list(user.tokens.values("name", "created_at")),
        "takes_part_in": [
            {
                "challenge": each.challenge.slug,
                "state": each.state,
                "joined_at": each.joined_at,
                "accepted_terms": each.accepted_terms,
                "notice": each.notice,
                "team": each.team and each.team.name,
                "former_team": each.tied_to and each.tied_to.name,
            }
            for each in participations
        ],
        "organises": [{"challenge": role.challenge.slug, "is_active": role.is_active} for role in roles],
        "uploads": [
            {
                "challenge": each.round.challenge.slug,
                "round": each.round.name,
                "entry": str(each),
                "algorithm": each.product,
                "received_at": each.received_at,
                "sha256": each.sha256,
                "receipt_and_files": settings.SITE_URL + each.get_absolute_url(),
            }
            for each in uploads
        ],
        "audit_log": list(log.values("at", "text", "reason", in_challenge=F("challenge__slug"))),
    }
