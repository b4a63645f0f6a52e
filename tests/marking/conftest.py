from tests.classroom.conftest import confined, judging, room, sandbox_flags  # noqa: F401
from tests.marking.markers import graded, marked_room  # noqa: F401
