"""The PostgreSQL and Valkey programs, from conda-forge."""

import tempfile
from pathlib import Path

from rattler import Channel, Gateway, VirtualPackage, install, solve

from ingestion.base.downloads import ensure_from_conda

# A data folder opens only with the major version that made it.
POSTGRES_MAJOR = 18
VALKEY_MAJOR = 9


def programs_folder() -> Path:
    name = f"postgresql-{POSTGRES_MAJOR}-valkey-{VALKEY_MAJOR}"
    return ensure_from_conda(name, "PostgreSQL and Valkey", _download) / "bin"


async def _download(channel: Channel, folder: Path) -> None:
    with tempfile.TemporaryDirectory(dir=folder.parent) as cache:
        packages = await solve(
            [channel],
            [f"postgresql {POSTGRES_MAJOR}.*", f"valkey-server {VALKEY_MAJOR}.*"],
            gateway=Gateway(cache_dir=Path(cache, "index")),
            virtual_packages=VirtualPackage.detect(),
        )
        await install(packages, folder, cache_dir=Path(cache, "packages"), show_progress=False)
