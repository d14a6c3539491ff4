"""The paper's four features, each in [0, 1]."""

from collections.abc import Sequence

from linking.evidence import Evidence, cosine
from linking.reasons import Reason

PAPER_REASONS = (
    Reason("It is among the commonest tags on the matching posts.", 0.5, ("local_frequency",)),
    Reason("Its matching posts share the article's rarer words.", 0.15, ("local_cosine",)),
    Reason("It is among the commonest of these tags in the stream.", 0.5, ("global_frequency",)),
)


def paper_features(evidence: Evidence) -> dict[str, Sequence[float]]:
    candidates, background = evidence.candidates, evidence.background
    article = background.profile(evidence.subject.terms)
    in_bag = [background.profile_of_posts(candidate.matches) for candidate in candidates]
    in_stream = [background.profile_of_posts(candidate.sample) for candidate in candidates]
    return {
        "local_frequency": _scaled([len(candidate.matches) for candidate in candidates]),
        "local_cosine": [cosine(article, profile) for profile in in_bag],
        "global_frequency": _scaled([candidate.posts for candidate in candidates]),
        "global_cosine": list(map(cosine, in_bag, in_stream, strict=True)),
    }


def _scaled(counts: Sequence[int]) -> list[float]:
    """Min-max within the article. The minimum is one post, so a tag needs no rival to score."""
    most = max(counts, default=1)
    return [(count - 1) / (most - 1) if most > 1 else 0.0 for count in counts]
