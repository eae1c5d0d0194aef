"""RBMs as ``.npz`` files: plain NumPy arrays, with a format name and a version, and never a pickle.

Version 1 holds ``format``, ``version``, ``W``, ``b`` and ``c``, and may hold ``names`` and ``image_shape``.
Every version that was ever written stays readable.
"""

import io
import math
import os
import zipfile
from pathlib import Path

import numpy as np

from mcmc_core.boltzmann.rbm import RBM
from mcmc_core.boltzmann.units import check_kind
from mcmc_core.errors import InputError
from mcmc_core.readers.files import Source, load_bytes

FORMAT = "mcmc-lab-rbm"
VERSION = 1
MAX_MODEL_BYTES = 40_000_000  # packed or unpacked; the largest RBM takes 37 MB

_ARRAYS = ("format", "version", "W", "b", "c", "names", "image_shape")
_REMEDY = "Choose a model saved by MCMC Lab."


def rbm_bytes(model: RBM) -> bytes:
    """The contents of the model's file."""
    check_kind("model", model, RBM)
    arrays = {"format": FORMAT, "version": VERSION, "W": model.W, "b": model.b, "c": model.c}
    arrays |= {"names": model.names, "image_shape": model.image_shape}
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **{name: np.array(a) for name, a in arrays.items() if a is not None})
    return buffer.getvalue()


def save_rbm(model: RBM, path: str | os.PathLike[str]) -> None:
    """Write the model to exactly this path, which by custom ends in ``.npz``."""
    data = rbm_bytes(model)
    try:
        Path(path).write_bytes(data)
    except (OSError, TypeError, ValueError) as error:
        raise InputError(f"The model could not be saved: {error}. Choose another path.") from None


def load_rbm(source: Source) -> RBM:
    """Read a model from a path or from a file's bytes."""
    arrays = _arrays(load_bytes(source, MAX_MODEL_BYTES))
    if "format" not in arrays or arrays["format"].tolist() != FORMAT:
        raise InputError(f"This .npz file is not an RBM: its format is not “{FORMAT}”. {_REMEDY}")
    if missing := [name for name in ("version", "W", "b", "c") if name not in arrays]:
        raise InputError(f"The model file lacks {', '.join(missing)}. Save it again.")
    version = arrays["version"].tolist()
    if not isinstance(version, int) or version < 1:
        raise InputError(f"The model file has no valid version number. {_REMEDY}")
    if version > VERSION:
        raise InputError(
            f"The model file has version {version}, and this MCMC Lab reads up to {VERSION}. Update MCMC Lab."
        )
    about = {name: arrays[name].tolist() for name in ("names", "image_shape") if name in arrays}
    return RBM(arrays["W"], arrays["b"], arrays["c"], **about)


def _arrays(data: bytes) -> dict[str, np.ndarray]:
    if not zipfile.is_zipfile(io.BytesIO(data)):
        raise InputError(f"This is not an .npz file, or it is cut short. {_REMEDY}")
    try:
        with np.load(io.BytesIO(data), allow_pickle=False) as archive:
            fits = sum(member.file_size for member in archive.zip.infolist()) <= MAX_MODEL_BYTES
            arrays = {name: np.asarray(archive[name]) for name in _ARRAYS if fits and name in archive}
    except Exception:  # zipfile, zlib and NumPy's header parser raise a dozen kinds between them
        raise InputError(f"The .npz file is damaged, or holds Python objects. {_REMEDY}") from None
    # An array of empty strings or empty rows can claim any length while taking no bytes.
    claimed = (math.prod(max(length, 1) for length in array.shape) for array in arrays.values())
    if not fits or max(claimed, default=0) > MAX_MODEL_BYTES // 8:
        raise InputError(f"The file unpacks to more than {MAX_MODEL_BYTES // 10**6} MB. {_REMEDY}")
    return arrays
