"""Serve nbgrader's formgrader for a class, until the instructor stops it."""

import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from autograde.errors import UserError

SETTINGS = (
    "--ServerApp.default_url=/formgrader/gradebook",
    "--ServerApp.answer_yes=True",  # one Ctrl-C ends it
    # The server can open students' notebooks, but has no kernel in which to run them unconfined.
    "--KernelSpecManager.allowed_kernelspecs=none",
    "--ServerApp.terminals_enabled=False",
    "--ServerApp.allow_root=True",
)


def serve(root: Path, port: int | None, browser: bool) -> None:
    """The server listens on this machine alone, and prints its address with its token."""
    command = [sys.executable, "-m", "jupyter_server", *SETTINGS, "--ServerApp.ip=127.0.0.1"]
    command += [f"--ServerApp.root_dir={root.resolve()}", f"--ServerApp.open_browser={browser}"]
    if port:
        command += [f"--ServerApp.port={port}", "--ServerApp.port_retries=0"]
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    with subprocess.Popen(command, cwd=root) as server:
        try:
            with suppress(KeyboardInterrupt):
                if server.wait():
                    raise UserError("formgrader's server failed: its messages are above.")
        finally:
            server.terminate()
            signal.signal(signal.SIGTERM, usual)
