from datetime import datetime

from django.core.exceptions import ValidationError
from django.core.validators import MinValueValidator
from django.db import models
from django.utils import timezone

from ingestion.models import Article, Outlet
from ingestion.text.phrases import phrase_terms
from ingestion.text.terms import fold, terms
from linking.reaction.surging import FEWEST_PEOPLE

DEFAULT_RULE = "Our own articles"


class Rule(models.Model):
    """What one desk wants to be told about."""

    class Sensitivity(models.IntegerChoices):
        HIGH = 3, "High: 3 times the usual"
        NORMAL = 4, "Normal: 4 times the usual"
        LOW = 10, "Low: 10 times the usual"

    name = models.CharField(max_length=100, unique=True, help_text="Such as “Sport desk”.")
    is_active = models.BooleanField("active", default=True)
    outlets = models.ManyToManyField(
        Outlet, blank=True, related_name="+", help_text="Leave empty for all of our own."
    )
    sections = models.CharField(
        max_length=1000, blank=True, help_text="With commas between them. Leave empty for all."
    )
    words = models.CharField(
        max_length=1000,
        blank=True,
        help_text="With commas between them. The headline or summary must have one of them.",
    )
    sensitivity = models.PositiveSmallIntegerField(choices=Sensitivity, default=Sensitivity.NORMAL)
    least_people = models.PositiveIntegerField(
        "least number of people",
        default=15,
        validators=[MinValueValidator(FEWEST_PEOPLE)],
        help_text="In 30 minutes.",
    )
    quiet_from = models.TimeField(null=True, blank=True, help_text="In the newsroom's time zone.")
    quiet_until = models.TimeField(null=True, blank=True)
    daily_cap = models.PositiveSmallIntegerField(
        default=10,
        help_text="Past this many in a day, and in quiet hours, only the inbox has them.",
    )
    # Surges that were already under way at this moment are not news.
    watching_since = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        if (self.quiet_from is None) != (self.quiet_until is None):
            raise ValidationError("Give both the start and the end of the quiet hours, or neither.")
        if self.quiet_from is not None and self.quiet_from == self.quiet_until:
            raise ValidationError(
                "The quiet hours start and end at the same time. To send nothing, set the cap to 0."
            )
        if vague := [word for word in _listed(self.words) if not phrase_terms(word)]:
            raise ValidationError({"words": f"“{vague[0]}” is too common a word to look for."})

    def is_quiet(self, now: datetime) -> bool:
        if self.quiet_from is None or self.quiet_until is None:
            return False
        time = timezone.localtime(now).time()
        if self.quiet_from <= self.quiet_until:
            return self.quiet_from <= time < self.quiet_until
        return not self.quiet_until <= time < self.quiet_from

    def is_about(self, article: Article) -> bool:
        """By its section and words."""
        sections, words = _listed(self.sections), _listed(self.words)
        if sections and fold(article.section) not in sections:
            return False
        present = set(terms(f"{article.headline} {article.sub_headline}")) if words else set()
        return not words or any(phrase_terms(word) <= present for word in words)


def _listed(text: str) -> list[str]:
    return [item for part in fold(text).split(",") if (item := " ".join(part.split()))]
