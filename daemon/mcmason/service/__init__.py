"""The public Python API: typed requests in, pydantic results out. Import it from `mcmason`."""

from mcmason.jobs.blind import BlindResult
from mcmason.jobs.results import JobResult, Problem, Progress
from mcmason.service.conversion import Conversion, convert
from mcmason.service.design.facade import Design
from mcmason.service.design.results import Comparison, Draft, Lint, Patched, Rendering, Saved, Text
from mcmason.service.design.site import Survey
from mcmason.service.difference import Difference
from mcmason.service.files import capture_world, diff_files, info, read_mcschematic
from mcmason.service.mason import Mason
from mcmason.service.placement import Placement
from mcmason.service.reports import Blame, Capture, FileInfo, Status

__all__ = [
    "Blame",
    "BlindResult",
    "Capture",
    "Comparison",
    "Conversion",
    "Design",
    "Difference",
    "Draft",
    "FileInfo",
    "JobResult",
    "Lint",
    "Mason",
    "Patched",
    "Placement",
    "Problem",
    "Progress",
    "Rendering",
    "Saved",
    "Status",
    "Survey",
    "Text",
    "capture_world",
    "convert",
    "diff_files",
    "info",
    "read_mcschematic",
]
