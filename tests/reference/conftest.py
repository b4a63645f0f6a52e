import pytest
from threadpoolctl import threadpool_limits

from tests.reference.samples import FORMS, clumps, frozen


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    """On inputs this small, threads only fight with the other test processes."""
    with threadpool_limits(1):
        yield


@pytest.fixture(params=FORMS)
def X(request):
    """The same data in each awkward form."""
    return frozen(FORMS[request.param](clumps()))
