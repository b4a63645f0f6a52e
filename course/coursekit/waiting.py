"""A sign of life from a cell that spends long in a student's answers."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from coursekit.notices import as_html, shell

PATIENCE = 1.0  # CPU seconds in answers before the sign appears
REFRESH = 0.5


class BusySign:
    """It counts the calls, and is taken down when the cell ends."""

    def __init__(self) -> None:
        self.cell: object = None
        self.calls, self.seconds, self.due = 0, 0.0, PATIENCE
        self.display: Any = None

    def watch(self) -> None:
        """From now on, know when a cell is running. A slider has a sign of its own."""
        if ipython := shell():
            ipython.events.register("pre_run_cell", self.begin)
            ipython.events.register("post_run_cell", self.end)

    def begin(self, cell: object) -> None:
        self.cell, self.calls, self.seconds, self.due = cell, 0, 0.0, PATIENCE

    def end(self, result: object) -> None:
        if self.display:
            self.display.update({"text/html": ""}, raw=True)
        self.cell = self.display = None

    @contextmanager
    def running(self, name: str) -> Iterator[None]:
        began = time.thread_time()
        yield
        self.calls += 1
        self.seconds += time.thread_time() - began
        if self.cell and self.seconds > self.due:
            self.due = self.seconds + REFRESH
            self._show(
                f"Still working: `{name}` is running. This cell has called your answers "
                f"{self.calls} time{'s' * (self.calls > 1)}, for {self.seconds:.0f} s. "
                "Loops are fine, but slower than whole-array operations."
            )

    def _show(self, sentence: str) -> None:
        from IPython.display import DisplayHandle

        data = {"text/html": as_html([sentence])}
        if self.display:
            self.display.update(data, raw=True)
        else:
            self.display = DisplayHandle()
            self.display.display(data, raw=True)
