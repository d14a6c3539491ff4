from newsrooms.settings import *  # noqa: F403

SECRET_KEY = "for tests only"
TIME_ZONE = "Europe/Dublin"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # quick
