"""Stops an endless loop from inside the process, even one that catches every exception."""

import _thread
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

TIME_LIMIT = 3.0  # CPU seconds for all the cases of one exercise
TICK = 0.1


class OutOfTime(BaseException):
    """Not an Exception, so that `except Exception` lets it through."""


@contextmanager
def time_limit(
    cpu: float, wall: float, namespace: dict[str, Any]
) -> Iterator[Callable[[float], None]]:
    """Past either limit, raise OutOfTime in code whose globals are `namespace`.

    Yields a function that grants so many CPU seconds from now, in the place of what is left.
    """
    cpu_end, wall_end = time.thread_time() + cpu, time.monotonic() + wall

    def restart(seconds: float) -> None:
        nonlocal cpu_end
        cpu_end = time.thread_time() + seconds
        sys.settrace(tracer)

    def raise_again(frame: FrameType, event: str, argument: Any) -> Any:
        if event == "line":
            raise OutOfTime
        return raise_again

    def on_tick(number: int, frame: FrameType | None) -> None:
        if time.thread_time() < cpu_end and time.monotonic() < wall_end:
            return
        inside = False
        while frame is not None and frame is not caller:
            if frame.f_globals is namespace:
                # A bare `except:` swallows the first one. The tracer raises inside its handler.
                frame.f_trace, inside = raise_again, True
            frame = frame.f_back
        if inside:
            sys.settrace(lambda *_: None)
            raise OutOfTime

    caller, tracer = sys._getframe(2), sys.gettrace()
    try:
        with _ticking(on_tick, min(max(cpu / 2, 0.001), TICK)):
            yield restart
    finally:
        sys.settrace(tracer)


@contextmanager
def _ticking(handler: Callable[[int, FrameType | None], None], period: float) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield  # Python delivers signals to the main thread alone
    elif hasattr(signal, "setitimer"):
        previous = signal.signal(signal.SIGALRM, handler)
        signal.setitimer(signal.ITIMER_REAL, period, period)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, previous)
    else:  # Windows has no interval timer, so a thread stands in for it
        previous, done = signal.signal(signal.SIGTERM, handler), threading.Event()

        def tick() -> None:
            while not done.wait(period):
                _thread.interrupt_main(signal.SIGTERM)

        ticker = threading.Thread(target=tick)
        ticker.start()
        try:
            yield
        finally:
            done.set()
            ticker.join()
            signal.signal(signal.SIGTERM, previous)
