"""The exceptions, and the warning."""

import re

from graphkiln._report import Report

# The failures of gk_status, in its order.
STATUSES = (
    "not_found invalid bad_data exists system no_memory damaged unsupported cancelled read_only"
    " timed_out busy"
).split()
FIRST_STATUS = 2


class Error(Exception):
    """Any failure of graphkiln. `status` is its kind, such as "not_found" or "timed_out"."""

    def __init__(self, message: str, status: str = "invalid") -> None:
        super().__init__(message)
        self.status = status


class RefusedBuild(Error):
    """A build read all of its input, and so has a report, but wrote no store."""

    def __init__(self, message: str, report: Report) -> None:
        super().__init__(message, "bad_data")
        self.report = report

    def __reduce__(self) -> tuple[type["RefusedBuild"], tuple[str, Report]]:
        return type(self), (str(self), self.report)


class BadRows(RefusedBuild):
    """A build met more bad rows than it may. `report` has them, under `problems`."""


class CheckFailed(RefusedBuild):
    """A new store did not pass its rules. `report` has their results, under `check`."""


class DataWarning(UserWarning):
    """Something in the input that is most likely a mistake."""


def from_library(status: int, message: bytes) -> Error:
    """The extension calls this. Where a message has `sources= NAME=PATH`, Python takes a dict."""
    text = re.sub(
        r"\b(sources|variables|commands)= (?:'([^\s=]+)=([^']*)'|([^\s=]+)=(\w+))",
        lambda found: f'{found[1]}={{"{found[2] or found[4]}": "{found[3] or found[5]}"}}',
        message.decode(errors="replace"),
    )
    return Error(text, STATUSES[status - FIRST_STATUS])
