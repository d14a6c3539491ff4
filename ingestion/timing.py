"""The intervals that the pipeline runs on."""

from datetime import timedelta

# From the paper.
POLL_INTERVAL = timedelta(minutes=5)
PHRASE_REFRESH_INTERVAL = timedelta(minutes=30)

# An article's evidence is the posts from LOOK_BACK before publication to CURRENT_FOR after it.
LOOK_BACK = timedelta(hours=48)
CURRENT_FOR = timedelta(hours=24)

# Counted from when a post was stored, so that an imported archive is not purged on arrival.
POST_RETENTION = timedelta(days=7)
CITED_POST_RETENTION = timedelta(days=90)
# X's terms give a day to follow a deletion, and its stream announces none.
X_TEXT_RETENTION = timedelta(hours=23)
RECHECK_AFTER = timedelta(hours=19)
