"""Every list and page of the API and the admin, over HTTP."""

import re

import httpx

from benchmarks.figures import Rows, spread

REQUESTS = 20


def time_pages(client: httpx.Client) -> Rows:
    cluster = max(client.get("api/v1/clusters/").json()["results"], key=lambda one: one["size"])
    tag, home = cluster["tag"], client.get("admin/").text
    article = re.findall(r"/article/(\d+)/change/", home)[0]  # the most talked about
    story = client.get(f"api/v1/articles/{article}/").json()["story"]
    tags = client.get("admin/ingestion/hashtag/").text
    hashtag = re.findall(r"/hashtag/(\d+)/change/", tags)[0]
    api = [
        *("articles/", f"articles/?tag={tag}", f"articles/{article}/hashtags/"),
        *(f"articles/{article}/reaction/", "hashtags/", f"hashtags/{tag}/articles/"),
        *("clusters/", "stories/", f"stories/{story}/", "alerts/", "changes/"),
        *(f"stories/?tag={tag}", "stories/?min_size=2", "stories/?min_size=50"),
    ]
    menu = set(re.findall(r'href="/(admin/(?:\w+/){1,3})"', home))
    admin = [
        *("", "?q=vote", f"ingestion/article/{article}/change/", "ingestion/article/?q=vote"),
        *(f"ingestion/hashtag/{hashtag}/change/", "ingestion/hashtag/?q=t"),
        *(f"linking/story/{story}/change/", "linking/story/?q=vote", "linking/pair/?q=vote"),
        *(f"ingestion/post/?q=%23{tag}", "ingestion/post/?q=word999999", "ingestion/post/?q=vote"),
        *("linking/story/?q=zeugma", f"linking/story/?q=%23{tag}"),
        *("ingestion/article/?q=zeugma", "ingestion/post/?q=@nobody", "csv/"),
        "linking/story/?coverage=several",
    ]
    for path in [
        *(f"api/v1/{path}" for path in api),
        *("healthz", "metrics"),
        *sorted(menu.union(f"admin/{path}" for path in admin)),
    ]:
        replies = (client.get(path).raise_for_status() for _ in range(REQUESTS))
        yield path, spread(reply.elapsed.total_seconds() for reply in replies)
