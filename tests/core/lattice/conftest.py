import itertools

import numpy as np
import pytest


def plain_energy(x, y, beta, eta, h):
    """E for a picture or a stack of them, straight from its definition."""
    x = np.asarray(x, dtype=float)
    edges = (x[..., 1:, :] * x[..., :-1, :]).sum((-1, -2)) + (x[..., 1:] * x[..., :-1]).sum((-1, -2))
    return -h * x.sum((-1, -2)) - beta * edges - eta * (x * y).sum((-1, -2))


@pytest.fixture(scope="session")
def enumerate_model():
    """Every picture, in binary order, and its energy."""

    def pictures_and_energies(model):
        pictures = np.array(list(itertools.product([-1, 1], repeat=model.observed.size)))
        pictures = pictures.reshape(-1, *model.shape)
        weights = model.weights
        return pictures, plain_energy(pictures, model.observed, weights.beta, weights.eta, weights.h)

    return pictures_and_energies
