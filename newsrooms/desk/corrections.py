"""What an editor can put right: an article's tags and keywords, and whose posts count."""

from django.contrib import admin, messages
from django.core.exceptions import BadRequest
from django.db.models import Model
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from ingestion.articles.keywords import edit_keywords
from ingestion.articles.phrases import refresh_phrases
from ingestion.models import Article, Hashtag, Post
from ingestion.posts.profiles import block_author
from ingestion.text.hashtags import find_hashtags, tag_name
from ingestion.text.keywords import typed_keywords
from labeling.verdicts import rule_on
from linking.models import Ranking
from linking.overrides.editing import set_blocked
from newsrooms.desk.pages import staff_view

VERDICTS = {
    "pin": (True, "Pinned"),
    "reject": (False, "Rejected"),
    "undo": (None, "Left to the ranker:"),
}


@staff_view("linking.change_override")
@require_POST
def correct_tag(request: HttpRequest, pk: int) -> HttpResponse:
    article = get_object_or_404(Article, pk=pk)
    if (verdict := request.POST.get("verdict")) not in VERDICTS:
        raise BadRequest
    pinned, done = VERDICTS[verdict]
    if not (hashtag := _typed_hashtag(request.POST.get("tag", ""))):
        messages.error(request, "Give one hashtag, without spaces, such as #FerryStrike.")
    elif pinned and hasattr(hashtag, "block"):
        messages.error(request, f"{hashtag} is blocked. Unblock it on its own page first.")
    else:
        rule_on(article, hashtag, pinned, request.user, timezone.now())
        _report(request, article, f"{done} {hashtag}.")
    return _back(request, article)


@staff_view("ingestion.change_keyword")
@require_POST
def correct_keywords(request: HttpRequest, pk: int) -> HttpResponse:
    article, now = get_object_or_404(Article, pk=pk), timezone.now()
    if Ranking.objects.filter(article=article, whole_until__lt=now).exists():
        messages.error(request, "Its posts have expired, so it cannot be ranked again. Add a tag.")
        return _back(request, article)
    try:
        keywords = typed_keywords(request.POST.get("keywords", ""))
    except ValueError as error:
        messages.error(request, f"The keywords were not changed. {error}")
    else:
        edit_keywords(article, keywords, now)
        refresh_phrases(now)
        done = "Saved the keywords" if keywords else "The keywords will be worked out again"
        _report(request, article, f"{done}. The hashtags will follow in a moment.")
    return _back(request, article)


@staff_view("linking.add_blockedtag")
@require_POST
def block_tag(request: HttpRequest, pk: int) -> HttpResponse:
    hashtag = get_object_or_404(Hashtag, pk=pk)
    set_blocked(hashtag, True, timezone.now())
    _report(request, hashtag, f"Blocked {hashtag}. It is now recommended for no article.")
    return _back(request, hashtag)


@staff_view("linking.delete_blockedtag")
@require_POST
def unblock_tag(request: HttpRequest, pk: int) -> HttpResponse:
    hashtag = get_object_or_404(Hashtag, pk=pk)
    set_blocked(hashtag, False, timezone.now())
    _report(request, hashtag, f"Unblocked {hashtag}.")
    return _back(request, hashtag)


@staff_view("ingestion.add_listedaccount")
@require_POST
def block_account(request: HttpRequest, pk: int) -> HttpResponse:
    post = get_object_or_404(Post, pk=pk)
    if listed := block_author(post, timezone.now()):
        _report(request, listed, f"{listed} no longer counts. Undo that under Listed accounts.")
    else:
        messages.error(request, "This post's author is not known.")
    return _back(request, post)


def _typed_hashtag(typed: str) -> Hashtag | None:
    """One that nobody has used yet is added, since a newsroom may start its own."""
    name, spelling = tag_name(typed), typed.strip().lstrip("#＃")
    if name and find_hashtags(f"#{spelling}") == [spelling]:
        return Hashtag.objects.get_or_create(name=name, defaults={"spelling": spelling})[0]
    return Hashtag.objects.filter(name=name).first()


def _report(request: HttpRequest, row: Model, done: str) -> None:
    admin.site.get_model_admin(type(row)).log_change(request, row, done)
    messages.success(request, done)


def _back(request: HttpRequest, row: Model) -> HttpResponse:
    """To the page that the button was on, or else to the row's own."""
    page = request.POST.get("next", "")
    if url_has_allowed_host_and_scheme(page, allowed_hosts=None):
        return HttpResponseRedirect(page)
    return redirect(f"admin:{row._meta.app_label}_{row._meta.model_name}_change", row.pk)
