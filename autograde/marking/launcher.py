"""Serve nbgrader's formgrader for a class, until the instructor stops it."""

import signal
from contextlib import chdir
from pathlib import Path

from jupyter_server.serverapp import ServerApp
from traitlets.config import Config


class Formgrader(ServerApp):
    """A server with formgrader alone. It starts no kernel, so it can run no student's code."""

    default_services = ("api", "auth", "security")  # type: ignore[assignment]

    def init_signal(self) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # as Ctrl-C, with no question


def serve(root: Path, port: int | None, browser: bool) -> None:
    """The server listens on this machine alone, and prints its address with its token."""
    settings = {
        "jpserver_extensions": {"nbgrader.server_extensions.formgrader": True},
        "root_dir": str(root.resolve()),
        "default_url": "/formgrader/gradebook",
        "ip": "127.0.0.1",
        "allow_root": True,
        "open_browser": browser,
        "logging_config": {"handlers": {"console": {"level": "ERROR"}}},
    } | ({"port": port, "port_retries": 0} if port else {})
    with chdir(root):  # where nbgrader looks for its settings
        server = Formgrader(config=Config(Formgrader=settings))  # outranks the user's ServerApp
        server.initialize([], find_extensions=False)
        # nbgrader says this at every page when there is no exchange, and a class needs none.
        server.log.addFilter(lambda record: "Unwritable directory" not in str(record.msg))
        try:
            server.start()
        finally:
            server.remove_server_info_file()
            server.remove_browser_open_files()
