"""The files in ``saved/`` were written by released versions. They must never be regenerated."""

import contextlib
import io
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mcmc_core as mc
from mcmc_core.boltzmann.storage import MAX_MODEL_BYTES, VERSION

SAVED = Path(__file__).parent / "saved"
VERSION_1 = (SAVED / "rbm_version_1.npz").read_bytes()


def altered(**changes):
    with np.load(io.BytesIO(VERSION_1)) as archive:
        arrays = dict(archive) | changes
    buffer = io.BytesIO()
    np.savez_compressed(buffer, **{name: value for name, value in arrays.items() if value is not None})
    return buffer.getvalue()


def claiming(descr, shape):
    """A small file whose ``names`` claims to be large."""
    buffer = io.BytesIO(altered(names=None))
    with zipfile.ZipFile(buffer, "a") as archive, archive.open("names.npy", "w") as member:
        np.lib.format.write_array_header_1_0(member, {"descr": descr, "fortran_order": False, "shape": shape})
    return buffer.getvalue()


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_a_file_of_every_version_opens(version):
    model = mc.load_rbm(SAVED / f"rbm_version_{version}.npz")
    assert model.log_likelihood(mc.movie_table()) == pytest.approx(-1.552024301)
    assert model.names == ("Harry Potter", "Avatar", "LOTR 3", "Gladiator", "Titanic", "Glitter")
    assert model.image_shape == (2, 3)


@pytest.mark.parametrize("names", [None, ("Amélie", "=1+1"), ("", "")])
def test_a_model_comes_back_bit_for_bit(tmp_path, names):
    model = mc.RBM([[np.pi, -1e-300, 0], [1 / 3, 50, -50]], [0.1, 0.2], [1, 2, 3], names=names)
    mc.save_rbm(model, tmp_path / "model")
    loaded = mc.load_rbm(tmp_path / "model")
    assert all(np.array_equal(getattr(model, name), getattr(loaded, name)) for name in "Wbc")
    assert (loaded.names, loaded.image_shape) == (names, None)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "not an .npz"),
        (b"W,b,c\n1,2,3\n", "not an .npz"),
        (VERSION_1[:300], "cut short"),
        (altered(format=None), "not an RBM"),
        (altered(version=VERSION + 1), "Update MCMC Lab"),
        (altered(version="one"), "no valid version"),
        (altered(c=None), "lacks c"),
        (altered(c=[1.0, np.nan]), "NaN"),
        (altered(b=[1.0]), "shape"),
        (altered(names=["one"]), "6 names"),
        (altered(image_shape=[4, 4]), "product is 6"),
        (altered(names=np.array([{}] * 6)), "Python objects"),
        (altered(W=np.zeros(MAX_MODEL_BYTES + 1, np.uint8)), "unpacks to more"),
        (claiming("<f8", (10**9, 0)), "unpacks to more"),
        (claiming("<f8", (10**6, 10**6, 0)), "unpacks to more"),
        (claiming("<f8", (10**12,)), "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_faulty_file_is_refused_with_its_cause(data, words):
    with pytest.raises(mc.InputError, match=words):
        mc.load_rbm(data)


@settings(max_examples=200)
@given(st.integers(0, len(VERSION_1) - 1), st.integers(1, 255))
def test_a_damaged_byte_never_gives_other_weights(position, flip):
    damaged = bytearray(VERSION_1)
    damaged[position] ^= flip
    with contextlib.suppress(mc.InputError):
        assert np.array_equal(mc.load_rbm(bytes(damaged)).W, mc.lecture_movie_rbm().W)
