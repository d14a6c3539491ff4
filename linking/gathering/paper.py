"""The paper's evidence: every hashtag in the article's bag is a candidate."""

from ingestion.text.phrases import phrase_terms
from linking.evidence import Background, Evidence, Subject, Watch, Window
from linking.gathering.posts import bag_of, sample_background
from linking.gathering.tags import by_tag, commonest, look_up_tags

LARGEST_BAG = 2000
MOST_CANDIDATES = 100


def gather_bag(subject: Subject, window: Window) -> Evidence:
    bag = bag_of(subject, window, LARGEST_BAG)
    unseen = subject.unseen_posts
    wanted = {term: 1.0 for phrase in subject.phrases for term in phrase_terms(phrase)}
    return Evidence(
        subject,
        background=sample_background(window, unseen) if bag else Background([]),
        matches=bag,
        candidates=look_up_tags(commonest(by_tag(bag), MOST_CANDIDATES), bag, window, unseen),
        watch=Watch(wanted, bar=2),
    )
