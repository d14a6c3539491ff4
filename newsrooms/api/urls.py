from django.urls import path, re_path

from newsrooms.api import alerts, articles, base, drafts, hashtags, manual, reaction, stories
from newsrooms.api.changes.views import ChangeList

urlpatterns = [
    path("articles/", articles.ArticleList.as_view()),
    path("articles/<int:pk>/", articles.ArticleDetail.as_view()),
    path("articles/<int:pk>/hashtags/", articles.ArticleHashtags.as_view()),
    path("articles/<int:pk>/reaction/", reaction.ArticleReaction.as_view()),
    path("suggest/", drafts.Suggest.as_view()),
    path("changes/", ChangeList.as_view()),
    path("hashtags/", hashtags.HashtagList.as_view()),
    path("hashtags/<str:tag>/articles/", hashtags.HashtagArticles.as_view()),
    path("clusters/", hashtags.ClusterList.as_view()),
    path("stories/", stories.StoryList.as_view()),
    path("stories/<int:pk>/", stories.StoryDetail.as_view()),
    path("alerts/", alerts.AlertList.as_view()),
    # A redirect that added the slash would lose what was posted.
    path("articles", articles.ArticleList.as_view()),
    path("suggest", drafts.Suggest.as_view()),
    path("docs/", manual.page, name="api-docs"),
    path("schema/", manual.schema, name="api-schema"),
    re_path(r"^(.*/)?$", base.Unknown.as_view()),
]
