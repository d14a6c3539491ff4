"""Saying how many more labels are needed, where a figure from so few would mislead."""

from collections.abc import Sequence

from ingestion.text.plain import counted


class TooFewLabelsError(Exception):
    """Its message is for the user."""


def require_labels(
    are_relevant: Sequence[bool], fewest: int, fewest_of_each: int, where: str = ""
) -> None:
    relevant = sum(are_relevant)
    lacking = {
        "relevant": fewest_of_each - relevant,
        "irrelevant": fewest_of_each - (len(are_relevant) - relevant),
    }
    kinds = {kind: count for kind, count in lacking.items() if count > 0}
    if more := max(fewest - len(are_relevant), sum(kinds.values())):
        among = " and ".join(f"{count} {kind}" for kind, count in kinds.items())
        raise TooFewLabelsError(
            f"Label {counted(more, 'more pair')}{where and f' {where}'}"
            + (f", with at least {among}." if among else ".")
        )
