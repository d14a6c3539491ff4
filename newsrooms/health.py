from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache

from ingestion.models import Feed


@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    """200 when the web process can read the newsroom's tables."""
    try:
        Feed.objects.exists()
    except Error:
        return HttpResponse("The database is not ready.\n", "text/plain", status=503)
    return HttpResponse("ok\n", "text/plain")
