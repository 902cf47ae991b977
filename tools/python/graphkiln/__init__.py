"""Builds graph stores from DataFrames and files, and reads them back as DataFrames.

    report = graphkiln.build(mapping, "graph.gk", sources={"people": frame})
    with graphkiln.open("graph.gk") as store:
        store.query("MATCH (p:Person) RETURN p.name").to_pandas()

docs/python.md is the manual.
"""

from graphkiln import _native
from graphkiln._build import build, suggest
from graphkiln._errors import BadRows, CheckFailed, DataWarning, Error
from graphkiln._progress import Progress
from graphkiln._report import CheckReport, Report, RuleResult
from graphkiln._store import Prepared, Result, Store, open
from graphkiln._values import Duration, Point, Precise

__version__ = _native.version()
__all__ = [
    "BadRows",
    "CheckFailed",
    "CheckReport",
    "DataWarning",
    "Duration",
    "Error",
    "Point",
    "Precise",
    "Progress",
    "Prepared",
    "Report",
    "Result",
    "RuleResult",
    "Store",
    "build",
    "open",
    "suggest",
]

# Tracebacks, help and pickles then have the public names.
for _name in __all__:
    globals()[_name].__module__ = __name__
