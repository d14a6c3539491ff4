"""How soon the default rule alerts on planted surges, and how often it alerts on none.

python -m benchmarks.surges DATA_FOLDER [--seed N]
"""

import argparse
import json
import os
import statistics
import tempfile
from datetime import timedelta
from pathlib import Path

import django

from benchmarks.planting import DAY, DAYS, LONGEST_SURGE, START, News, Planted, moment
from benchmarks.stream import read_corpus
from newsrooms.local.home import Home
from newsrooms.local.services import embedded_services

SURGES = 50
MULTIPLE, PEOPLE, WITHIN = 5, 15, 10
STEP = timedelta(minutes=1)  # the longest that the live loop rests

type Raised = tuple[float, set[str], str]  # the minute, its articles' addresses, and its words


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    corpora = options.data / "corpora"
    articles = read_corpus(corpora / "outlets-2023-10" / "articles.jsonl.gz")
    news = News(articles, read_corpus(corpora / "public-2013" / "posts.jsonl.gz"), options.seed)
    planted = news.plant(SURGES)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, lines in (("articles", news.article_lines()), ("posts", news.post_lines())):
            (folder / file).write_text("\n".join(map(json.dumps, lines)))
        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "newsrooms.settings")
        with embedded_services(Home(folder / "home")):
            django.setup()
            report(planted, replay(folder))


def replay(folder: Path) -> list[Raised]:
    from ingestion.models import Post, Source
    from linking.archive import loaded_archive
    from newsrooms.alerts.replaying import replayed_alerts

    with loaded_archive(
        [folder / "articles"],
        [folder / "posts"],
        lambda files: print(len(list(files)), "file read"),
    ):
        print(f"{Post.objects.count():,} posts")
        # As if live, so that nothing is known of a subject before its article.
        Source.objects.create(network="bluesky", heard_from=START, heard_until=moment(DAYS * DAY))
        return [
            (
                (alert.raised_at - START) / timedelta(minutes=1),
                {article.url for article in alert.articles.all()},
                f"{alert.kind}: {alert.figures}",
            )
            for alert in replayed_alerts(STEP)
        ]


def report(planted: list[Planted], alerts: list[Raised]) -> None:
    def alerts_on(surge: Planted) -> list[float]:
        period = (surge.start, surge.start + LONGEST_SURGE + 30)
        return [
            at for at, urls, _ in alerts if surge.item.url in urls and period[0] <= at <= period[1]
        ]

    delays = []
    for surge in planted:
        if (reached := surge.reaches(MULTIPLE, PEOPLE)) is not None:
            delays.append(min(alerts_on(surge), default=float("inf")) - reached)
            if delays[-1] > WITHIN:
                age = surge.start - surge.item.published
                what = f"{surge.shape} of {surge.kind}, {age} min after {surge.item.title!r}"
                print(f"  late by {delays[-1]} min: {what}")
                for at, urls, words in alerts:
                    if surge.item.url in urls:
                        print(f"    alerted {at - reached:+.0f} min from then: {words}")
    in_time = sum(delay <= WITHIN for delay in delays)
    print(f"{len(delays)} of {len(planted)} surges reached {MULTIPLE} times and {PEOPLE} people")
    print(f"{in_time} ({in_time / len(delays):.0%}) alerted within {WITHIN} minutes")
    print(f"The median delay was {statistics.median(delays):+.0f} minutes")
    true = {(at, surge.item.url) for surge in planted for at in alerts_on(surge)}
    false = [
        (at, words) for at, urls, words in alerts if not any((at, url) in true for url in urls)
    ]
    print(f"{len(false)} of {len(alerts)} alerts, in {DAYS} days, were on no planted surge")
    for at, words in false:
        print(f"  {moment(at):%d %H:%M} {words}")


if __name__ == "__main__":
    main()
