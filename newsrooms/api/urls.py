from django.urls import path, re_path

from newsrooms.api import alerts, reaction, stories, views

urlpatterns = [
    path("articles/", views.ArticleList.as_view()),
    path("articles/<int:pk>/", views.ArticleDetail.as_view()),
    path("articles/<int:pk>/hashtags/", views.ArticleHashtags.as_view()),
    path("articles/<int:pk>/reaction/", reaction.ArticleReaction.as_view()),
    path("alerts/", alerts.AlertList.as_view()),
    path("hashtags/", views.HashtagList.as_view()),
    path("hashtags/<str:tag>/articles/", views.HashtagArticles.as_view()),
    path("stories/", stories.StoryList.as_view()),
    path("stories/<int:pk>/", stories.StoryDetail.as_view()),
    path("clusters/", views.ClusterList.as_view()),
    re_path(r"^suggest/?$", views.Suggest.as_view()),  # a redirect would lose the draft
    re_path(r"^(.*/)?$", views.Unknown.as_view()),
]
