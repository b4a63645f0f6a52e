import numpy as np
import pytest
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from reference.kernels.blocks import pick, thin_product
from tests.reference.samples import for_all


@for_all(
    shape=st.tuples(st.integers(1, 40), st.integers(1, 40), st.integers(1, 9000)).flatmap(
        st.permutations
    )
)
def test_a_product_cut_along_any_axis_equals_the_whole(shape):
    rng = np.random.default_rng(0)
    A, B = (rng.integers(9, size=size).astype(float) for size in (shape[:2], shape[1:]))
    assert_array_equal(thin_product(A, B), A @ B)


@pytest.mark.parametrize("order", ["C", "F"])
def test_rows_are_picked_however_they_are_stored(order):
    X = np.arange(15).reshape(5, 3).copy(order)
    assert_array_equal(pick(X, np.array([1, 4, 0, 4]), slice(1, 4)), X[[4, 0, 4]])
