"""Whatever a public function is given, the outcome is a result or an InputError, within a memory cap."""

import inspect
import math
import re
import traceback

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

import mcmc_core as mc
from benchmarks.watch import capped_memory
from tests.core.good_calls import CALLS, RECORDS, call

MEMORY_CAP = 500 * 2**20  # beyond what the process holds already

NONSENSE = {"an object": object(), "NaN": math.nan, "[NaN]": [math.nan], "complex": 1j}
ODD = {
    **NONSENSE,
    **{repr(value): value for value in [None, "", "a", [], {}, [[1, 2], [3]], math.inf, -math.inf]},
    **{repr(value): value for value in [-1, 0, 2.5, 1e-300, 1e300, 10**12]},
    "10^400": 10**400,
    "no rows": np.empty((0, 3)),
    "four axes": np.ones((2, 1, 3, 2)),
    "a huge range": range(10**12),
    "a huge row": np.broadcast_to(1.0, 10**12),
    "a huge table": np.broadcast_to(1.0, (10**3, 10**9)),
}
# As in NumPy and ArviZ, these answer NaN with NaN. For an exact value, NaN means that it is unknown.
NAN_IS_ALLOWED = re.compile(
    r"(plane\.\w+|wide\.logpdf|ess|ess_mean|mcse|rhat|chain_mean|autocorrelation\w*|running_rhat) x|\w+ exact"
)
ANY_NAME_IS_ALLOWED = {"draws_from_table variables", "categories column"}  # a name is taken as its text

every_function = pytest.mark.parametrize("name", CALLS)


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def parameters(function, good):
    named = [p.name for p in inspect.signature(function).parameters.values() if p.kind != p.VAR_KEYWORD]
    return list(dict.fromkeys([*named, *good]))


def as_array(value):
    is_numbers = isinstance(value, np.ndarray | list | tuple) and np.array(value).dtype.kind in "fiu"
    return np.array(value, dtype=float) if is_numbers else None


def spoilt(value):
    """A good array with one thing wrong."""
    if (array := as_array(value)) is None:
        return {}
    changed = {f"ends in {last}": np.append(array.flat[:-1], last) for last in (math.nan, math.inf, 1e300)}
    changed = {how: values.reshape(array.shape) for how, values in changed.items()}
    return changed | {"short": array[..., :-1], "deep": array[None, None], "one entry": array.ravel()[:1]}


def refusal(function, arguments):
    """The message, or None if the call gave a result."""
    try:
        function(**arguments)
    except mc.InputError as error:
        return str(error)
    return None


def test_every_public_function_has_a_good_call():
    public = {name: getattr(mc, name) for name in mc.__all__}
    errors = {
        name for name, value in public.items() if inspect.isclass(value) and issubclass(value, Exception)
    }
    assert {name for name, value in public.items() if callable(value)} - errors - RECORDS <= set(CALLS)


@every_function
def test_odd_arguments_give_a_result_or_a_message(name):
    function, good = call(name)
    function(**good)
    faults = []
    with capped_memory(MEMORY_CAP):
        for parameter in parameters(function, good):
            place = f"{name} {parameter}"
            for how, value in (ODD | spoilt(good.get(parameter))).items():
                try:
                    message = refusal(function, good | {parameter: value})
                except Exception as error:
                    where = [
                        frame for frame in traceback.extract_tb(error.__traceback__) if "mcmc_" in frame[0]
                    ]
                    faults.append(f"{place} = {how}: {type(error).__name__} in {where[-1:]}")
                    continue
                excused = place in ANY_NAME_IS_ALLOWED or (
                    "nan" in how.lower() and NAN_IS_ALLOWED.fullmatch(place)
                )
                if message is None and (how in NONSENSE or how == "ends in nan") and not excused:
                    faults.append(f"{place} = {how}: accepted")
                if message is not None and not (15 < len(message) < 600):
                    faults.append(f"{place} = {how}: unclear message {message[:80]!r}")
    assert not faults, "\n".join(faults)


@every_function
def test_all_sizes_at_their_largest_are_refused_together(name):
    """Each size is allowed by itself, so this is the limit on their product."""
    function, good = call(name)
    largest = {}
    for parameter in parameters(function, good):
        if parameter.startswith("n_") or parameter in ("size", "budget"):
            message = refusal(function, good | {parameter: 10**15})
            assert message, parameter
            if limit := re.search(r"must be at most ([\d,]+), not", message):
                largest[parameter] = int(limit[1].replace(",", ""))
    if len(largest) > 1 and math.prod(largest.values()) > 10**9:
        with capped_memory(MEMORY_CAP):
            assert refusal(function, good | largest), largest


ANY_FLOAT = st.floats() | st.sampled_from([0.0, 1.0, -1.0, 0.5])


@settings(max_examples=600)
@given(name=st.sampled_from(list(CALLS)), data=st.data())
def test_arrays_of_any_shape_and_values_give_a_result_or_a_message(name, data):
    function, good = call(name)
    changed = {}
    for parameter, value in good.items():
        if (array := as_array(value)) is not None and data.draw(st.booleans()):
            shape = st.just(array.shape) | array_shapes(min_dims=0, max_dims=4, min_side=0, max_side=4)
            changed[parameter] = data.draw(arrays(float, shape, elements=ANY_FLOAT), label=parameter)
    message = refusal(function, good | changed)
    assert changed or message is None
