"""Gradient descent that finds its own learning rate."""

from collections.abc import Callable

import numpy as np

from reference.notation import Matrix, Vector


def descend(
    cost_and_gradient: Callable[[Matrix], tuple[float, Matrix]], start: Matrix, max_iter: int
) -> tuple[Matrix, Vector]:
    """Step against the gradient until the cost stops falling. Returns the end and the costs.

    The rate comes from the curvature along the last step (Barzilai and Borwein's rule), and is
    halved until the cost falls.
    """
    point, rate = start, 1e-3
    cost, gradient = cost_and_gradient(point)
    history = [cost]
    for _ in range(max_iter):
        slope = np.vdot(gradient, gradient)
        while rate * slope > 1e-15 * cost:  # below this, a fall is lost in rounding
            new_cost, new_gradient = cost_and_gradient(point - rate * gradient)
            if new_cost < cost:
                break
            rate /= 2
        else:
            break
        point = point - rate * gradient
        change = gradient - new_gradient
        curvature = np.vdot(gradient, change)
        rate *= curvature / np.vdot(change, change) if curvature > 0 else 2
        cost, gradient = new_cost, new_gradient
        history.append(cost)
    return point, np.array(history)
