"""Telling the person at the command line what came of an import."""

from collections.abc import Iterable

from django.core.management.base import CommandError, OutputWrapper

from ingestion.files.jsonlines import Report


def print_reports(reports: Iterable[Report], out: OutputWrapper, err: OutputWrapper) -> None:
    """Print each report as it comes. Then fail if a file gave nothing or was cut short."""
    failures = []
    for report in reports:
        for problem in report.problems:
            err.write(f"{report.path}, {problem}")
        if unlisted := report.bad_lines - len(report.problems):
            err.write(f"{report.path}: and {unlisted:,} more bad lines")
        if report.read:
            out.write(_summary(report))
        if report.cut_short:
            kept = f" The {report.read:,} {report.what} before that were read." * bool(report.read)
            failures.append(f"Could not read {report.path}: {report.cut_short}.{kept}")
        elif not report.read:
            failures.append(f"{report.path} has no usable {report.what}.")
    if failures:
        raise CommandError("\n".join(failures))


def _summary(report: Report) -> str:
    counts = {
        "updated": report.updated,
        "already stored": report.read - report.new - report.updated,
        "bad lines skipped": report.bad_lines,
    }
    others = "".join(f", {count:,} {label}" for label, count in counts.items() if count)
    return f"{report.path}: {report.new:,} new {report.what}{others}."
