import sys
from typing import NoReturn

from tqdm import tqdm


def progress_bar(label: str, total: int, unit: str) -> tqdm[NoReturn]:
    """A bar on standard error. In a log file it is redrawn seldom."""
    return tqdm(
        desc=label,
        total=total,
        unit=unit,
        unit_scale=unit == "B",
        mininterval=0.1 if sys.stderr.isatty() else 30,
        maxinterval=60,
    )
