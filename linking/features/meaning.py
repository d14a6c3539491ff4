"""The default ranker's features.

None is a raw count or a share of the stream, so that weights fitted on one kind of
stream hold on another. Posts that echo one another count once.
"""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from ingestion.base.meaning_model import Vector, meaning_model
from ingestion.text.hashtags import spelled_tags, tag_words
from ingestion.text.terms import terms, words
from linking.evidence import TYPICAL_EMBEDDED, Candidate, EmbeddedEvidence, SeenPost, cosine
from linking.meanings import meaning_of, name_meaning, stacked, unit
from linking.reasons import Reason

SHARPNESS = 10  # how steeply a vote falls off with distance in meaning
CORE = 10  # the nearest posts that stand for the article's conversation
PLENTY_OF_RIVALS = 20  # among fewer, being the best tag says less
ORDINARY_COHERENCE = 0.35  # for a tag with one post, which cannot be compared with another
ORDINARY_LIKENESS = 0.2  # for keywords, where an article has none

_NAME_FITS = ("name_to_article", "words_to_article", "name_to_headline", "name_to_keyword")
SEVERAL = math.log(3.5)
MEANING_REASONS = (
    Reason("The headline or summary names it.", 1, ("named", "letters_shared", *_NAME_FITS)),
    Reason("Its name is close in meaning to the article.", 0.35, _NAME_FITS, is_fallback=True),
    Reason(
        "It is used in posts on the article's subject.",
        0.4,
        ("best_post", "best_three_posts", "best_eight_posts", "posts_to_conversation"),
    ),
    Reason(
        "Its posts are like the wider conversation around the article.",
        0.5,
        ("posts_to_conversation", "agreement"),
        is_fallback=True,
    ),
    Reason("It is on several of the posts most like the article.", SEVERAL, ("votes", "vote")),
    Reason("Its posts share the article's rarer words.", 0.12, ("wording", "other_words_shared")),
    Reason("Several people use it, in their own words.", SEVERAL, ("voices", "wordings")),
)


def meaning_features(evidence: EmbeddedEvidence) -> dict[str, Sequence[float]]:
    article = _Article(evidence)
    tags = [_Tag(candidate, evidence) for candidate in evidence.candidates]
    rows = [
        _look(tag) | _name(tag, article) | _posts(tag, article) | _use(tag, article) for tag in tags
    ]
    columns = {name: np.array([row[name] for row in rows], float) for name in rows[0]}
    columns["agreement"] = _agreement(tags, columns["name_and_posts"] + columns["vote"] / 2)
    columns["rivals"] = np.full(len(tags), math.log(min(len(tags), PLENTY_OF_RIVALS)))
    return {name: column.tolist() for name, column in columns.items()}


class _Article:
    def __init__(self, evidence: EmbeddedEvidence) -> None:
        subject = evidence.subject
        self.evidence = evidence
        self.meaning = meaning_of(subject.text)
        self.headline = meaning_of(subject.headline)
        self.keywords = stacked(meaning_of(keyword.text) for keyword in subject.keywords)
        self.names = {term for one in subject.keywords if one.is_name for term in terms(one.text)}
        self.spelled = spelled_tags(subject.text)
        self.letters = "".join(words(subject.text))
        self.profile = evidence.background.article_profile(subject)
        self.nearest = _vectors(evidence.nearest, evidence)
        self.closeness = self.nearest @ self.meaning
        self.votes = _shares(self.closeness)
        core = self.votes[:CORE] @ self.nearest[:CORE]
        self.conversation = unit(core) if evidence.nearest else self.meaning

    def share_of(self, some_terms: set[str]) -> float:
        shared = math.fsum(self.profile[term] for term in some_terms & self.profile.keys())
        return shared / (math.fsum(self.profile.values()) or 1)


class _Tag:
    def __init__(self, candidate: Candidate, evidence: EmbeddedEvidence) -> None:
        self.text = candidate.tag
        self.words = tag_words(candidate.spelling)
        self.terms = set(terms(self.words)) or {self.text}
        self.name = name_meaning(candidate.spelling)
        self.typical_posts = evidence.typical[self.text]
        self.closest_posts = evidence.closest[self.text]
        self.typical = _vectors(self.typical_posts[:TYPICAL_EMBEDDED], evidence)
        self.closest = _vectors(self.closest_posts, evidence)
        self.centre = unit(self.typical.mean(axis=0))
        self.meaning = unit(self.centre + self.name)

    def beyond_name(self, vector: Vector) -> Vector:
        """What is left of a meaning without the tag's name, so a shared word alone is no match."""
        return unit(vector - self.name * (vector @ self.name))


def _look(tag: _Tag) -> dict[str, float]:
    """What kind of name it is. An everyday word is seldom the tag of a story."""
    model = meaning_model()
    return {
        "length": min(len(tag.text), 20),
        "has_digit": any(map(str.isdigit, tag.text)),
        "is_one_word": " " not in tag.words,
        "word_pieces": min(len(model.pieces(tag.text)), 5),
        "rarity": max(map(model.rarity, tag.words.split())),
    }


def _name(tag: _Tag, article: _Article) -> dict[str, float]:
    """How the tag's name fits the article."""
    split, whole = meaning_of(tag.words), meaning_of(tag.text)
    fragments = [tag.text[start : start + 4] for start in range(max(len(tag.text) - 3, 1))]
    keywords = article.keywords
    return {
        "named": tag.text in article.spelled,
        "names_a_name": len(tag.terms & article.names) / len(tag.terms),
        "letters_shared": sum(part in article.letters for part in fragments) / len(fragments),
        "name_share": article.share_of(tag.terms),
        "words_to_article": split @ article.meaning,
        "name_to_article": tag.name @ article.meaning,
        "name_to_headline": tag.name @ article.headline,
        "name_to_keyword": max([*keywords @ split, *keywords @ whole], default=0),
        "name_to_first_keyword": next(iter(keywords @ tag.name), ORDINARY_LIKENESS),
        "name_to_conversation": np.sort(article.nearest @ tag.name)[-CORE:].sum() / CORE,
    }


def _posts(tag: _Tag, article: _Article) -> dict[str, float]:
    """How the tag's posts fit the article."""
    best = tag.closest @ article.meaning
    rest = tag.beyond_name(article.meaning)
    keywords_met = (article.keywords @ np.vstack([tag.closest, tag.name]).T).max(axis=1)
    profile = article.evidence.background.profile_of_posts(tag.typical_posts)
    return {
        "best_post": best[0],
        "best_three_posts": best[:3].sum() / 3,
        "best_eight_posts": best[:8].sum() / 8,
        "best_post_beyond_name": (tag.closest @ rest).max(),
        "typical_post": (tag.typical @ article.meaning).mean(),
        "posts_beyond_name": tag.beyond_name(tag.centre) @ rest,
        "posts_to_conversation": tag.centre @ article.conversation,
        "name_and_posts": tag.meaning @ article.meaning,
        "keywords_met": keywords_met.mean() if len(keywords_met) else ORDINARY_LIKENESS,
        "wording": cosine(article.profile, profile),
        "other_words_shared": max(
            article.share_of(set(post.terms) - tag.terms) for post in tag.closest_posts
        ),
        "conversation_closeness": article.closeness[:5].sum() / 5,
    }


def _use(tag: _Tag, article: _Article) -> dict[str, float]:
    """Who uses the tag, and whether for one thing."""
    nearest = article.evidence.nearest
    weights = np.array([post.weight * (tag.text in post.tags) for post in nearest])
    # The typical posts have no echoes, so one of each person's is an independent voice.
    voices = {post.person: post for post in reversed(tag.typical_posts)}.values()
    between = (tag.typical @ tag.typical.T)[np.triu_indices(len(tag.typical), 1)]
    return {
        "vote": weights @ article.votes,
        "votes": math.log1p(weights.sum()),
        "voices": _log_of_weight(voices),
        "wordings": _log_of_weight(tag.typical_posts),
        "coherence": between.mean() if len(between) else ORDINARY_COHERENCE,
    }


def _agreement(tags: Sequence[_Tag], promise: Vector) -> Vector:
    """How like each tag the article's other promising tags are."""
    meanings = stacked(tag.meaning for tag in tags)
    say = _shares(promise) * (1 - np.eye(len(tags)))
    agreement: Vector = (meanings @ meanings.T * say).sum(axis=1) / (say.sum(axis=1) + 1e-12)
    return agreement


def _shares(closeness: Vector) -> Vector:
    raised: Vector = np.exp(SHARPNESS * closeness)
    return raised / (raised.sum() or 1)


def _log_of_weight(posts: Iterable[SeenPost]) -> float:
    return math.log(max(math.fsum(post.weight for post in posts), 1))


def _vectors(posts: Sequence[SeenPost], evidence: EmbeddedEvidence) -> Vector:
    return stacked(evidence.vectors[post.id] for post in posts)
