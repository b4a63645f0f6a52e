"""Prove that confinement holds, by sending a worker to try what it must not be able to do."""

import socket
import tempfile
from contextlib import closing
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from autograde import paths
from autograde.errors import UserError
from autograde.judge import nurseries
from autograde.judge.limits import USUAL_TIME
from autograde.judge.nurseries import Breed, GraderError, Nurseries
from autograde.judge.supervision import Stopped, Worker


@cache
def confinement_problem() -> str | None:
    """Why students' code cannot be confined on this machine, or None if it can."""
    with closing(Nurseries(sandbox=True)) as trial:
        return _problem(trial)


def require_confinement(sandboxed: Nurseries) -> None:
    if problem := _problem(sandboxed):
        raise UserError(
            f"Students' code cannot be confined here ({problem}). Grade on Linux 5.13 or later "
            "(on Windows, in WSL2), or pass --no-sandbox for work that you trust."
        )


def _problem(sandboxed: Nurseries) -> str | None:
    if not nurseries.CAN_FORK:
        return "this system has no sandbox"
    if not find_spec("nono_py"):
        return "nono-py is not installed; it needs Python 3.11 to 3.14"
    reference = find_spec("reference")
    secrets = [__file__, str(reference and reference.origin)]
    secrets += [str(path) for path in paths.BUILT_IN.glob("solutions/00_*.ipynb")]
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        bait = Path(folder, "bait")
        bait.write_bytes(b"bait")
        udp.bind(("127.0.0.1", 0))
        ports = tcp.getsockname()[1], udp.getsockname()[1]
        try:
            with Worker(sandboxed.start(Breed.PLAIN), USUAL_TIME.cpu, USUAL_TIME.idle) as canary:
                escapes = canary.perform("canary", str(bait), secrets, *ports)
        except (GraderError, Stopped) as error:
            return " ".join(str(error).split())
    return f"a worker {escapes[0]}" if escapes else None
