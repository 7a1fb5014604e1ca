"""The public Python API: typed requests in, pydantic results out. Import it from `mcmason`."""

from mcmason.jobs.blind import BlindResult
from mcmason.jobs.results import JobResult, Problem, Progress
from mcmason.service.conversion import Conversion, convert
from mcmason.service.difference import Difference
from mcmason.service.files import capture_world, diff_files, info, read_mcschematic
from mcmason.service.mason import Mason
from mcmason.service.placement import Placement
from mcmason.service.reports import Blame, Capture, FileInfo, Status

__all__ = [
    "Blame",
    "BlindResult",
    "Capture",
    "Conversion",
    "Difference",
    "FileInfo",
    "JobResult",
    "Mason",
    "Placement",
    "Problem",
    "Progress",
    "Status",
    "capture_world",
    "convert",
    "diff_files",
    "info",
    "read_mcschematic",
]
