import re

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import cached_property

from riskboard.accounts.models import User, Viewer


class Challenge(models.Model):
    title = models.CharField(max_length=120)
    slug = models.SlugField("short name", unique=True, help_text="For its address: letters, digits and hyphens.")
    summary = models.CharField(max_length=300, blank=True, help_text="A sentence or two for the list of challenges.")
    organised_by = models.CharField(
        max_length=200, blank=True, help_text="The group to credit, and to cite as the author."
    )
    overview = models.TextField(blank=True, help_text="The front page, in Markdown.")
    terms = models.TextField(blank=True, help_text="What participants accept when they join, in Markdown.")
    needs_approval = models.BooleanField(
        "organisers approve each person who joins",
        default=True,
        help_text="Without it, one person can multiply a team’s limit on uploads by making more accounts.",
    )
    time_zone = models.CharField(max_length=60, default="UTC")  # of deadlines as typed, and of daily limits
    is_published = models.BooleanField(default=False)
    destroyed_at = models.DateTimeField(null=True)  # when its truths and predictions were

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("challenge", args=[self.slug])

    def lists_as_organiser(self, user: Viewer) -> bool:
        return isinstance(user, User) and self.organisers.filter(user=user, is_active=True).exists()

    def is_organised_by(self, user: Viewer) -> bool:
        """Whether they have an organiser's rights."""
        return isinstance(user, User) and self.lists_as_organiser(user) and not user.lacks_required_two_factor

    @cached_property
    def branding(self) -> dict[str, "Image"]:
        """Its logo and its banner, by those names."""
        return {image.place: image for image in self.images.all() if image.place != Image.Place.PAGES}

    def organiser_addresses(self) -> list[str]:
        return list(self.organisers.filter(is_active=True).values_list("user__email", flat=True))


class Organiser(models.Model):
    challenge = models.ForeignKey(Challenge, models.CASCADE, related_name="organisers")
    user = models.ForeignKey(User, models.PROTECT)
    is_active = models.BooleanField(default=True)  # one who has left has seen the truth, and still cannot compete

    class Meta:
        constraints = [models.UniqueConstraint(fields=["challenge", "user"], name="organiser_once")]

    def __str__(self) -> str:
        return str(self.user)


class Page(models.Model):
    challenge = models.ForeignKey(Challenge, models.CASCADE, related_name="pages")
    title = models.CharField(max_length=40)
    body = models.TextField(help_text="In Markdown.")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.title


class Announcement(models.Model):
    challenge = models.ForeignKey(Challenge, models.CASCADE, related_name="announcements")
    title = models.CharField(max_length=120)
    body = models.TextField(help_text="In Markdown.")
    posted_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.title


class Image(models.Model):
    """As public as its challenge."""

    class Place(models.TextChoices):
        LOGO = "logo", "As the logo, beside the title"
        BANNER = "banner", "As the banner, on the overview and in link previews"
        PAGES = "pages", "In a page, where you paste its Markdown"

    challenge = models.ForeignKey(Challenge, models.CASCADE, related_name="images")
    place = models.CharField(max_length=10, choices=Place)
    title = models.CharField(max_length=200)
    file = models.CharField(max_length=200)
    content_type = models.CharField(max_length=20)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("image", args=[self.challenge.slug, self.pk])

    @property
    def markdown(self) -> str:
        escaped = re.sub(r"[][\\`<&*_]", r"\\\g<0>", self.title)
        return f"![{escaped}]({self.get_absolute_url()})"


class Download(models.Model):
    """A file or a link for participants."""

    challenge = models.ForeignKey(Challenge, models.CASCADE, related_name="downloads")
    title = models.CharField(max_length=120)
    url = models.URLField(max_length=1000, blank=True)
    file = models.CharField(max_length=200, blank=True)
    file_name = models.CharField(max_length=255, blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.title
