"""Telling the person at the command line what came of an import."""

from collections.abc import Iterable

from django.core.management.base import CommandError, OutputWrapper

from ingestion.files.report import Report
from ingestion.text.plain import counted


def print_reports(reports: Iterable[Report], out: OutputWrapper, err: OutputWrapper) -> None:
    """Print each report as it comes. Then fail if a file gave nothing or was cut short."""
    failures = []
    for report in reports:
        for problem in report.problems:
            err.write(f"{report.path}, {problem}")
        if unlisted := report.bad_records - len(report.problems):
            err.write(f"{report.path}: and {counted(unlisted, 'more bad record')}")
        for warning, times in report.warnings.items():
            err.write(f"{report.path}, {counted(times, report.noun)}: {warning}")
        if report.has_usable:
            out.write(_summary(report))
        if report.cut_short:
            kept = " What came before that was kept." if report.has_usable else ""
            failures.append(f"Could not read {report.path}: {report.cut_short}.{kept}")
        elif not report.has_usable:
            failures.append(f"{report.path} has no usable {report.noun}s: {_why_none(report)}.")
    if failures:
        raise CommandError("\n".join(failures))


def _summary(report: Report) -> str:
    parts = [counted(report.new, f"new {report.noun}")]
    if report.updated:
        parts.append(f"{report.updated:,} updated")
    if unchanged := report.read - report.new - report.updated:
        otherwise = " or reposts of posts that are not" if report.reposts else ""
        parts.append(f"{unchanged:,} already stored{otherwise}")
    if report.notices:
        parts.append(f"{counted(report.notices, 'notice')} of a deletion or other change")
    if report.removed:
        parts.append(f"{report.removed:,} removed")
    if report.left_out:
        parts.append(_left_out(report))
    if report.bad_records:
        parts.append(f"{counted(report.bad_records, 'bad record')} skipped")
    return f"{report.path}: {', '.join(parts)}."


def _why_none(report: Report) -> str:
    if report.problems:
        return report.problems[0]
    return _left_out(report) if report.left_out else "it holds no records"


def _left_out(report: Report) -> str:
    return f"{counted(report.left_out, 'record')} left out as private, opted out or not a post"
