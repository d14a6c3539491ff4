"""Where state and downloads are kept. Safe to import before Django is set up."""

import os
from pathlib import Path

from platformdirs import PlatformDirs

# Root gets the system's folders: its own are closed to the user that Postgres then runs as.
_DEFAULTS = PlatformDirs("intheknow", use_site_for_root=True)


def home_folder() -> Path:
    """One newsroom's database and secret key."""
    return _folder("INTHEKNOW_HOME", _DEFAULTS.user_data_path)


def downloads_folder() -> Path:
    """Programs and models. Every newsroom of this user shares them, and they can be refetched."""
    return _folder("INTHEKNOW_DOWNLOADS", _DEFAULTS.user_cache_path)


def _folder(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().resolve()
