"""What a label remembers of its pair, because rankings are replaced and posts expire."""

from dataclasses import dataclass, field, fields
from typing import Self

from labeling.models import WithSnapshot
from linking.models import Pair


@dataclass(frozen=True)
class Snapshot:
    """Its fields are a label's."""

    features: dict[str, float] = field(default_factory=dict)
    ranker: str = ""
    features_version: int | None = None
    shipped_score: float | None = None
    example_ids: list[int] = field(default_factory=list)

    @classmethod
    def of_pair(cls, pair: Pair) -> Self:
        # A withheld tag's score is a guard's 0, which says nothing about the classifier.
        if pair.rankers_position is None or pair.withheld:
            return cls(example_ids=pair.example_ids)
        ranking = pair.article.ranking
        return cls(
            pair.features,
            ranking.ranker,
            ranking.features_version,
            pair.shipped_score,
            pair.example_ids,
        )

    @classmethod
    def kept_in(cls, row: WithSnapshot) -> Self:
        return cls(**{one.name: getattr(row, one.name) for one in fields(cls)})


def snapshots_of(article_id: int) -> dict[int, Snapshot]:
    """Of the article's pairs as they are ranked now, by hashtag."""
    pairs = Pair.objects.filter(article=article_id).select_related("article__ranking")
    lean = pairs.defer("reasons", "article__body", "article__ranking__watch")
    return {pair.hashtag_id: Snapshot.of_pair(pair) for pair in lean}
