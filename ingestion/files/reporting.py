"""Telling the person at the command line what came of an import."""

from collections.abc import Iterable

from django.core.management.base import CommandError, OutputWrapper

from ingestion.files.jsonlines import Report
from ingestion.text.plain import counted


def print_reports(reports: Iterable[Report], out: OutputWrapper, err: OutputWrapper) -> None:
    """Print each report as it comes. Then fail if a file gave nothing or was cut short."""
    failures = []
    for report in reports:
        for problem in report.problems:
            err.write(f"{report.path}, {problem}")
        if unlisted := report.bad_lines - len(report.problems):
            err.write(f"{report.path}: and {counted(unlisted, 'more bad line')}")
        if report.read:
            out.write(_summary(report))
        if report.cut_short:
            kept = " What came before that was kept." if report.read else ""
            failures.append(f"Could not read {report.path}: {report.cut_short}.{kept}")
        elif not report.read:
            failures.append(f"{report.path} has no usable {report.noun}s.")
    if failures:
        raise CommandError("\n".join(failures))


def _summary(report: Report) -> str:
    parts = [counted(report.new, f"new {report.noun}")]
    if report.updated:
        parts.append(f"{report.updated:,} updated")
    if unchanged := report.read - report.new - report.updated:
        parts.append(f"{unchanged:,} already stored")
    if report.left_out:
        parts.append(f"{counted(report.left_out, 'line')} left out as private, opted out or empty")
    if report.bad_lines:
        parts.append(f"{counted(report.bad_lines, 'bad line')} skipped")
    return f"{report.path}: {', '.join(parts)}."
