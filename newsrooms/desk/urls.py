from django.urls import path

from newsrooms.desk import corrections, drafts, now_download, setup

urlpatterns = [
    path("csv/", now_download.download_now, name="download_now"),
    path("set-up/", setup.set_up, name="set_up"),
    path("draft/", drafts.draft, name="draft"),
    path("correct/article/<int:pk>/tag/", corrections.correct_tag, name="correct_tag"),
    path(
        "correct/article/<int:pk>/keywords/", corrections.correct_keywords, name="correct_keywords"
    ),
    path("correct/hashtag/<int:pk>/block/", corrections.block_tag, name="block_tag"),
    path("correct/hashtag/<int:pk>/unblock/", corrections.unblock_tag, name="unblock_tag"),
    path("correct/post/<int:pk>/block-author/", corrections.block_account, name="block_account"),
]
