"""The Django project, and one app for each kind of user."""
