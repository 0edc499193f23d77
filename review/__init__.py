"""The way from files to reports, and the Python API."""

from ..report.store import read_report, read_reports
from .batch import Batch, review
from .session import Reviewer

__all__ = ["Batch", "Reviewer", "read_report", "read_reports", "review"]
