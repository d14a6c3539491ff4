from django.urls import path

from newsrooms.people import views

urlpatterns = [
    # The log-in page links to whatever has this name.
    path("", views.forgotten_password, name="admin_password_reset"),
    path("<uidb64>/<token>/", views.SetPasswordView.as_view(), name="set_password"),
]
