"""Exact answers in two dimensions.

Each marginal is a one-dimensional problem whose density is itself an integral. The two give Z twice, by
integrating in either order, and nothing is trusted unless they agree.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.arrays import Floats, Ints
from mcmc_core.checks import count, finite_array
from mcmc_core.errors import InputError
from mcmc_core.lazy import cached_property
from mcmc_core.targets.densities import Density
from mcmc_core.targets.exact import (
    MAX_INTEGRAL_WORK,
    TOO_INTRICATE,
    TRUSTED_ERROR,
    Exact,
    ExactUnknown,
    Function,
    NotIntegrable,
    limited_work,
    refuse_blur,
)
from mcmc_core.targets.exact_1d import (
    BLIND_FOR_WAVES,
    THOROUGH,
    Exact1D,
    LogFunction,
    blind_panels,
    refuse_limits,
)
from mcmc_core.targets.formula import as_points
from mcmc_core.targets.integrand import Integrand, difference
from mcmc_core.targets.integration.basins import basins
from mcmc_core.targets.integration.landmarks import has_waves
from mcmc_core.targets.integration.plane import Slices, on_plane, outer_landmarks
from mcmc_core.targets.integration.poles import wave_poles
from mcmc_core.targets.integration.quadrature import Integrals
from mcmc_core.targets.language.rounding import blur

_MOST_MODES = 40
_TYPICAL = np.linspace(0.02, 0.97, 12)  # quantiles
_TRIAL_WORK = MAX_INTEGRAL_WORK / 20  # for 24 slices, where exact answers take a thousand or more


class Marginal(Exact1D):
    """The distribution of one variable of two."""

    def __init__(self, slices: Slices, landmarks: Floats, name: str) -> None:
        self.slices = slices
        low, high = slices.bounds[slices.axis]
        super().__init__(slices.log_marginal, low, high, landmarks, name, slices.outer, roof=slices.roof)
        x, weights = (array.ravel() for array in self.integral.nodes())
        self.error += float(weights @ slices.known_errors(x))

    def weighted(self, log_weight: LogFunction, more: ArrayLike = (), blind: int = 0) -> Integrals:
        if blind < BLIND_FOR_WAVES:
            return super().weighted(log_weight, more)
        return self._integrate(lambda x: log_weight(x) + self.log_density(x[:, None]), more, blind)

    def _cut_short(self, log_f: LogFunction, integral: Integrals) -> float:
        return 0.0  # the integral of a slice is never infinite

    def log_density(self, points: Floats) -> Floats:
        with np.errstate(divide="ignore"):  # from the table, since each new point would cost an integral
            return np.log(self._cells.density(points[:, 0])) + self.log_z


class Plane:
    """A density's landmarks, and its slices, which remember the integrals that have been done."""

    def __init__(self, source: Density) -> None:
        self.source = source
        self.landmarks, self.crossings = outer_landmarks(source.terms, source.bounds)
        self.thorough, self.rough = (
            [self._slices(axis, is_sketch) for axis in (0, 1)] for is_sketch in (False, True)
        )

    def _slices(self, axis: int, is_sketch: bool) -> Slices:
        p = self.source
        return Slices(
            p.logs_on_plane, on_plane(p.signal(1 - axis)), p.terms, p.bounds, axis, is_sketch, p.term
        )


class Exact2D(Exact):
    dim = 2

    @limited_work()
    def __init__(self, plane: Plane, names: tuple[str, ...] = ("x", "y"), is_sketch: bool = False) -> None:
        self.plane, self._source, self._names, self.is_sketch = plane, plane.source, names, is_sketch
        self._marginals = list(
            map(Marginal, plane.rough if is_sketch else plane.thorough, plane.landmarks, names)
        )
        if (
            self._source.term
            and has_waves(self._source.terms)
            and all(m.log_z > -math.inf for m in self._marginals)
        ):
            for axis in (0, 1):
                other = float(self._marginals[1 - axis].quantile(0.4137))  # on no line of symmetry
                refuse_limits(names[axis], wave_poles(self._source.term, self._source.bounds, axis, other))
        self.log_z = min(self._marginals, key=lambda marginal: marginal.error).log_z
        self.mesh_bytes = sum(marginal.mesh_bytes for marginal in self._marginals)

    def log_density(self, points: Floats) -> Floats:
        return self._source.log_density(points)

    def marginal(self, axis: int) -> Marginal:
        return self._marginals[count("axis", axis, low=0, high=1)]

    def _conditional(self, axis: int, other: float) -> Exact1D:
        """The distribution of the variable ``axis`` when the other one is fixed."""
        slices, fixed = self._marginals[1 - axis].slices, np.array([other])

        def log_f(x: Floats) -> Floats:
            return slices.log_along(np.full(len(x), other), x)

        low, high = self._source.bounds[axis]
        effort = THOROUGH._replace(blind=blind_panels(self._source.terms))
        return Exact1D(log_f, low, high, slices.landmarks(fixed).x, self._names[axis], effort)

    @cached_property
    def covariance(self) -> Floats:
        """E[(x - E x)(E[y | x] - E y)], on a mesh that reaches as far as the variance does."""
        (mean_x, mean_y), (var_x, var_y) = self.mean, self.variance
        shared = math.nan
        if np.isfinite(self.variance).all():
            marginal = self._marginals[0]
            integral = marginal.moment(lambda x: np.log1p((x - mean_x) ** 2 / var_x))
            x, weights = (array.ravel() for array in integral.nodes())
            weights = weights / (1 + (x - mean_x) ** 2 / var_x)
            shared = weights @ ((x - mean_x) * (marginal.slices.summaries(x)[2] - mean_y)) / weights.sum()
            shared = 0.0 if abs(shared) < 1e-7 * math.sqrt(var_x * var_y) else shared
        return np.array([[var_x, shared], [shared, var_y]])

    def _nodes(self, axis: int = 0) -> tuple[Floats, Floats]:
        """Points, (point, 2), and weights that stand for the distribution, on slices across ``axis``."""
        marginal = self._marginals[axis]
        fixed, outer = (array.ravel() for array in marginal.integral.nodes())
        return marginal.slices.nodes(fixed[outer > 1e-9], outer[outer > 1e-9], least=1e-12)

    def _meshes(self) -> list[tuple[Floats, Floats]]:
        return [self._nodes(axis) for axis in (0, 1)]

    @limited_work(2 * MAX_INTEGRAL_WORK)
    def expectation(self, f: Function) -> float:
        integrand, source = Integrand(f, 2), self._source
        nodes, weights = self._nodes()
        integrand.check_defined(nodes, weights)
        own_landmarks = outer_landmarks(source.terms + integrand.terms, source.bounds)[0]

        def log_part(sign: int, axis: int) -> float:
            of_p = source.signal(1 - axis)
            of_f = integrand.signal(source.bounds, 1 - axis)
            slices = Slices(
                on_plane(lambda points: integrand.log_part(points, sign) + source.logs(points)),
                on_plane(lambda points: np.vstack([of_p(points), of_f(points)])),
                source.terms + integrand.terms,
                source.bounds,
                axis,
                ceiling=source.term + integrand.terms[0] if source.term and integrand.terms else None,
            )
            part = Marginal(slices, own_landmarks[axis], self._names[axis])
            return part.log_z - self.log_z if part.error < TRUSTED_ERROR else math.nan

        try:
            plus, minus = log_part(1, 0), log_part(-1, 0)
            if math.isnan(plus) or math.isnan(minus):
                raise ExactUnknown
            # For a smooth and tame f, the target's own nodes confirm the result. Else the other order must.
            with np.errstate(all="ignore"):
                values = integrand.values(nodes)
                on_nodes = np.log([weights @ np.maximum(values, 0), weights @ np.maximum(-values, 0)])
            is_confirmed = np.allclose([plus, minus], on_nodes, rtol=0, atol=1e-5)
            again = [plus, minus] if is_confirmed else [log_part(1, 1), log_part(-1, 1)]
        except NotIntegrable:
            return math.nan
        if not np.allclose([plus, minus], again, rtol=0, atol=TRUSTED_ERROR):
            raise ExactUnknown
        return difference(plus, minus, noise=1e-7)

    @cached_property
    def _basins(self) -> tuple[list[Floats], Ints, Floats]:
        """The inner edges of a grid, the mode of each of its cells, and the modes' peaks."""
        edges = [_grid_edges(marginal) for marginal in self._marginals]
        centres = np.stack(np.meshgrid(*((e[:-1] + e[1:]) / 2 for e in edges), indexing="ij"), axis=-1)
        heights = self.log_density(centres.reshape(-1, 2)).reshape(centres.shape[:2])
        mass = np.exp(heights - self.log_z + np.log(np.outer(*map(np.diff, edges))))
        labels = basins(heights, mass)
        if labels.max() >= _MOST_MODES or abs(mass.sum() - 1) > 0.1:
            labels[:] = 0  # a ridge thinner than the grid breaks into false peaks

        inner = [e[1:-1] for e in edges]
        points = np.vstack([self.plane.crossings, centres.reshape(-1, 2)])
        heights, basin = self.log_density(points), _look_up(inner, labels, points)
        peaks = points[[np.argmax(np.where(basin == k, heights, -np.inf)) for k in range(labels.max() + 1)]]
        order = np.lexsort(peaks.T[::-1])
        return inner, np.argsort(order)[labels], peaks[order]

    @property
    def modes(self) -> Floats:
        return self._basins[2]

    @cached_property
    def mode_weights(self) -> Floats:
        if len(self.modes) == 1:
            return np.ones(1)
        points, weights = self._nodes()
        return np.bincount(self.mode_of(points), weights, len(self.modes)).astype(float)

    def mode_of(self, x: ArrayLike) -> Ints:
        points, shape = as_points(finite_array("x", x), 2)
        return _look_up(*self._basins[:2], points).reshape(shape)

    @cached_property
    def typical_point(self) -> Floats:
        marginal = self._marginals[0]
        # One slice, such as that at x = 0, may be empty or hold a pole, and mean nothing for the whole.
        failure: InputError = ExactUnknown()
        for x in (marginal.typical_point[0], *marginal.quantile(_TYPICAL[3::2])):
            try:
                if (conditional := self._conditional(1, x)).log_z > -math.inf:
                    return np.array([x, conditional.typical_point[0]])
            except NotIntegrable as error:
                failure = error
        raise failure

    @limited_work(_TRIAL_WORK)
    def is_worth_refining(self) -> bool:
        """Whether a few typical slices of a sketch can be integrated well, and at a bearable cost."""
        if any(marginal.log_z == -math.inf for marginal in self._marginals):
            return True  # the mass may be too narrow for a sketch
        trials = zip(self.plane.thorough, self._marginals, strict=True)
        return all(
            slices.summaries(marginal.quantile(_TYPICAL))[1].mean() < 3 * TRUSTED_ERROR
            for slices, marginal in trials
        )

    def verify(self) -> None:
        if self.is_sketch:
            raise ExactUnknown(TOO_INTRICATE)
        if abs(self._marginals[0].log_z - self._marginals[1].log_z) > TRUSTED_ERROR:
            raise ExactUnknown
        for marginal in sorted(self._marginals, key=lambda marginal: -marginal.error):
            marginal.verify()
        for axis in (0, 1) if self._source.term else ():
            self._check_rounding(axis)

    def _check_rounding(self, axis: int) -> None:
        """On a few typical slices, rounding must decide neither the mass nor the variance along them."""
        marginal, other = self._marginals[axis], self._marginals[1 - axis]
        points, weights = marginal.slices.nodes(marginal.quantile(_TYPICAL), np.ones(len(_TYPICAL)))
        if np.isfinite(other.variance):
            weights = weights * (1 + (points[:, 1 - axis] - other.mean) ** 2 / other.variance)
        refuse_blur(blur(self._source.terms[0], points, weights / weights.sum()))


def _grid_edges(marginal: Exact1D) -> Floats:
    """Edges that are close where the mass is, and never far apart in between."""
    shares = 1 / (1 + np.exp(-np.linspace(-9, 9, 120)))
    quantiles = marginal.quantile(np.append(shares, np.linspace(0.005, 0.995, 60)))
    return np.unique(np.append(quantiles, np.linspace(*marginal.plot_range, 60)))


def _look_up(edges: list[Floats], labels: Ints, points: Floats) -> Ints:
    return labels[np.searchsorted(edges[0], points[:, 0]), np.searchsorted(edges[1], points[:, 1])]
