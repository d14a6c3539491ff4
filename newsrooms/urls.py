from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView

from newsrooms.health.views import MetricsView, answer_setbacks, health_page, healthz

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="admin:index")),
    path("admin/health/", health_page, name="health"),
    path("admin/health/set-aside/", answer_setbacks, name="answer_setbacks"),
    path("admin/password/", include("newsrooms.people.urls")),
    path("admin/", include("newsrooms.desk.urls")),
    path("admin/", admin.site.urls),
    path("api/v1/", include("newsrooms.api.urls")),
    path("healthz", healthz),
    path("metrics", MetricsView.as_view()),
]
handler400 = "newsrooms.limits.bad_request"
handler403 = "newsrooms.people.views.forbidden"
