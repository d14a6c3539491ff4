import re
from collections.abc import Iterable
from urllib.parse import urlsplit

from django.db import models
from django.utils import timezone

from ingestion.models.validators import validate_web_url
from ingestion.text.publishers import SHARED_SITES, publishers_name, publishers_site
from ingestion.text.urls import LONGEST_URL, site_name, url_key

LONGEST_OUTLET_NAME = 255
SECRET_PARAMETER = re.compile(
    r"([?&][\w-]*(?:token|key|secret|pass|password|auth|sig|signature)=)[^&#]+", re.IGNORECASE
)


class Outlet(models.Model):
    name = models.CharField(max_length=LONGEST_OUTLET_NAME, unique=True)
    is_ours = models.BooleanField(
        "ours",
        default=True,
        help_text="Turn off for a rival. When phrases run short, our own articles come first.",
    )

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def named(cls, name: str) -> Outlet:
        return cls.objects.get_or_create(name=name[:LONGEST_OUTLET_NAME])[0]

    @classmethod
    def of_site(cls, url: str, feed_title: str = "") -> Outlet:
        """The outlet that already has a feed on this site, or else one named after the site."""
        site = publishers_site(url)
        if site in SHARED_SITES:
            return cls.named(feed_title or site)
        for feed in Feed.objects.filter(url__icontains=site).select_related("outlet"):
            if publishers_site(feed.url) == site:
                return feed.outlet
        return cls.objects.filter(name=site).first() or cls.named(publishers_name(site, feed_title))

    def mark_as_rival(self) -> None:
        self.is_ours = False
        self.save(update_fields=["is_ours"])


class FeedQuerySet(models.QuerySet["Feed"]):
    def by_address(self) -> dict[str, Feed]:
        """By the key of each address that they are known at."""
        feeds = list(self)
        moved = {url_key(feed.moved_to): feed for feed in feeds if feed.moved_to}
        return moved | {url_key(feed.url): feed for feed in feeds}

    def at_any(self, urls: Iterable[str]) -> Feed | None:
        known = self.by_address()
        return next((known[key] for key in map(url_key, urls) if key in known), None)


class Feed(models.Model):
    outlet = models.ForeignKey(Outlet, models.PROTECT, related_name="feeds")
    url = models.CharField(
        "address", max_length=LONGEST_URL, unique=True, validators=[validate_web_url]
    )
    is_active = models.BooleanField("active", default=True, help_text="Turn off to stop polling.")
    title = models.TextField(blank=True, editable=False)
    # Kept apart from `url`, so that no redirect or home page can change which host is trusted.
    moved_to = models.TextField("feed found at", blank=True, editable=False)
    is_home_page = models.BooleanField(default=False, editable=False)
    # The host of the downloaded list that gave `url`, if no administrator has typed it.
    listed_by = models.TextField(blank=True, editable=False)

    poll_at = models.DateTimeField("next poll", default=timezone.now, null=True, editable=False)
    polled_at = models.DateTimeField("last poll", null=True, editable=False)
    downloaded_at = models.DateTimeField(null=True, editable=False)
    etag = models.TextField(blank=True, editable=False)
    last_modified = models.TextField(blank=True, editable=False)
    failures = models.PositiveIntegerField("failures in a row", default=0, editable=False)
    last_error = models.TextField(blank=True, editable=False)

    objects = FeedQuerySet.as_manager()

    class Meta:
        ordering = ["url"]

    def __str__(self) -> str:
        return self.title or site_name(self.url)

    @property
    def trusted_host(self) -> str | None:
        return self.listed_by or urlsplit(self.url).hostname

    @property
    def url_without_password(self) -> str:
        parts = urlsplit(self.url)
        secret = parts.password or parts.username  # a name by itself is a token
        url = self.url.replace(f"{secret}@", "***@", 1) if secret else self.url
        return SECRET_PARAMETER.sub(r"\1***", url)
