"""What one run of a student's code may use. docs/security.md lists these."""

from dataclasses import dataclass

from coursekit.checking import TIME_LIMIT

MB = 2**20
MEMORY = 1024 * MB  # beyond what the worker starts with
FILE_SIZE = 16 * MB
SCRATCH_SIZE = 64 * MB
SCRATCH_FILES = 1_000
OPEN_FILES = 64
THREADS = 64
MESSAGE_SIZE = 4 * MB
REFERENCE_CALLS = 50_000
READING_CPU = 10.0  # seconds to parse one notebook
READING_SIZE = 8 * MB  # of the code that parsing returns


@dataclass(frozen=True)
class TimeLimits:
    """Seconds. Time spent queueing for a processor counts towards neither, so load has no say."""

    cpu: float = TIME_LIMIT  # for all the cases of one exercise
    idle: float = 5 * TIME_LIMIT  # spent blocked

    @property
    def hard_cpu(self) -> float:
        """When a worker that has not stopped itself at `cpu` is killed."""
        return self.cpu + 1


USUAL_TIME = TimeLimits()
