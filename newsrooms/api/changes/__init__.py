"""The log behind `changes/`.

Triggers note a `Touch` in the transaction that changes an article, a story or a hashtag, whoever
writes it. One recorder at a time turns committed touches into numbered changes. So numbers become
visible in order, and a transaction that commits late gets a late number and is not passed over.
"""
