import numpy as np
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from reference.kernels.blocks import thin_product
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
