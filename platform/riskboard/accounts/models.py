from django.conf import settings
from django.contrib.auth.models import AbstractBaseUser, AnonymousUser, BaseUserManager
from django.db import models
from django.utils import timezone


class User(AbstractBaseUser):
    email = models.EmailField(unique=True)
    name = models.CharField(max_length=100)
    affiliation = models.CharField(max_length=150, blank=True)
    former_addresses = models.JSONField(default=list)  # to find in the audit log, when the account is deleted
    is_active = models.BooleanField(default=True)
    is_admin = models.BooleanField(default=False)  # says who may create challenges; has no rights in any
    may_create_challenges = models.BooleanField(default=False)

    USERNAME_FIELD = "email"
    objects = BaseUserManager["User"]()

    def __str__(self) -> str:
        return self.name or self.email

    @property
    def lacks_required_two_factor(self) -> bool:
        """Then they have none of an organiser's rights, by any route."""
        return settings.ORGANISERS_NEED_TWO_FACTOR and not self.authenticator_set.filter(type="totp").exists()  # type: ignore[attr-defined]


Viewer = User | AnonymousUser


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=60)
    digest = models.CharField(max_length=64, unique=True)  # the token itself is shown once and not kept
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class OutgoingMail(models.Model):
    """Written in the transaction that it reports, and deleted once sent."""

    to = models.EmailField()
    subject = models.TextField()
    body = models.TextField()
    attempts = models.PositiveIntegerField(default=0)
    due_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.subject


class RecentPost(models.Model):
    """A browser's latest form, and the answer that a repeat of it gets. See repeated_posts.py."""

    digest = models.CharField(max_length=64, primary_key=True)
    browser = models.CharField(max_length=64, db_index=True)
    at = models.DateTimeField(default=timezone.now, db_index=True)
    location = models.TextField(blank=True)  # empty while it is being handled
    cookies = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.digest
