"""One small, good call of every public function and of every method that the manual shows.

Arguments that are left out keep their defaults, and are spoilt in their turn all the same.
"""

import io
from functools import cache
from types import SimpleNamespace

import numpy as np
from PIL import Image

import mcmc_core as mc

# Only the library builds these, from arguments that it has checked.
RECORDS = {
    *("Average", "BoltzmannRun", "Comparison", "DBN", "Diagnosis", "ErrorMap", "Estimate", "GibbsRun"),
    *("ImportanceRun", "LatticeRun", "MetropolisRun", "MixtureRun", "PiDarts", "Picture", "RBMTraining"),
    *("RejectionRun", "Repeats", "Selection", "Verdict", "WeightedAverage", "Node", "Chains"),
}
BIF = b"network n {}\nvariable a { type discrete [ 2 ] { y, n }; }\nprobability ( a ) { table 0.2, 0.8; }\n"
CSV = b"x,y,kind\n1,2.5,a\n2,1.5,a\n3,0.5,b\n4,3.5,b\n5,2,a\n6,7,b\n"


@cache
def things():
    t, rng, picture = SimpleNamespace(), np.random.default_rng(0), io.BytesIO()
    Image.radial_gradient("L").resize((12, 12)).save(picture, "png")
    t.png = picture.getvalue()
    t.bell, t.plane = mc.Target.from_formula("exp(-x^2/2)"), mc.catalogue_target("gaussian")
    t.wide, t.walk = mc.Normal(0, 2), mc.RandomWalk(2.0)
    t.x, t.points = rng.normal(size=(2, 40)), rng.normal(size=(8, 2))
    t.draws = rng.normal(size=(2, 40, 2))
    t.table = mc.read_table(CSV)
    t.image = np.where(rng.random((5, 6)) < 0.5, 1, -1)
    t.rows = (rng.random((8, 6)) < 0.5).astype(int)
    t.labels = np.arange(8) % 2
    t.net, t.evidence = mc.preset_network("asia"), {"xray": "yes"}
    t.chain, t.lattice = mc.preset_chain("lecture"), mc.IsingMRF(t.image)
    t.machine, t.rbm = mc.BoltzmannMachine([[0, 1], [1, 0]], [0.5, -0.5]), mc.lecture_movie_rbm()
    t.dbn = mc.train_dbn(t.rows, t.labels, layers=(3, 3), n_epochs=1, rng=0).model
    t.metropolis = mc.metropolis_hastings(t.bell, t.walk, 40, n_chains=2, rng=0)
    t.rejection = mc.rejection_sample(t.bell, t.wide, 50, rng=0)
    t.importance = mc.importance_sample(t.bell, t.wide, 50, rng=0)
    t.mixture = mc.gmm_gibbs(t.points, 2, 10, 2, rng=0)
    t.diagnoses = [mc.diagnose(t.x)]
    return t


def chain(target="plane", **more):
    return lambda t: {"target": getattr(t, target), "n_steps": 12, **more}


def given(**names):
    """These arguments, where "@name" stands for one of the ``things``."""
    return lambda t: {
        key: getattr(t, value[1:]) if isinstance(value, str) and value[:1] == "@" else value
        for key, value in names.items()
    }


SIGMAS = given(target="@bell", proposal="@walk", sigmas=[1, 2], n_steps=40)
ON = [1, 0, 0, 1, 0, 0]
CALLS = {
    # Targets
    "Formula": given(text="x + 1"),
    "Target": given(log_density=lambda x: -x @ x / 2, dim=2),
    "Target.from_formula": given(text="exp(-x^2/2)"),
    "plane.density": given(x=[0.0, 1.0]),
    "plane.log_density": given(x=[0.0, 1.0]),
    "plane.gradient": given(x=[0.0, 1.0]),
    "bell.exact.cdf": given(x=0.5),
    "bell.exact.quantile": given(u=0.5),
    "bell.exact.expectation": given(f="x"),
    "bell.exact.bin_masses": given(edges=[-1, 0, 1]),
    "plane.exact.marginal": given(axis=1),
    "catalogue_target": given(key="gaussian", correlation=0.5),
    "coin_posterior": given(),
    "gaussian_target": given(dim=3),
    "regression_posterior": given(data=[(1, 2), (2, 3), (3, 5)]),
    "spread_out": given(target="@plane", n_chains=3),
    # Independent draws
    "Cauchy": given(),
    "Normal": given(),
    "StudentT": given(),
    "Uniform": given(),
    "Mixture": lambda t: {"components": [t.wide], "weights": [1]},
    "wide.rvs": given(size=5),
    "wide.logpdf": given(x=[0.5]),
    "RareEvent": given(),
    "darts_for_pi": given(n_darts=50),
    "plain_monte_carlo": given(target="@bell", f="x", n_draws=50),
    "grid_against_monte_carlo": given(dims=[1, 2], n_points=50, n_runs=2),
    "tight_envelope": given(target="@bell", proposal="@wide"),
    "fitted_bells": given(target="@bell"),
    "fitted_proposal": given(target="@bell", family="mixture", bells=[[1, 0, 2]]),
    "rejection_sample": given(target="@bell", proposal="@wide", n_proposals=50),
    "rejection.estimate": given(f="x"),
    "rejection.average": given(f="x"),
    "rejection_by_dimension": given(dims=[1, 2], n_proposals=50),
    "importance_sample": given(target="@bell", proposal="@wide", n_draws=50),
    "importance.estimate": given(f="x"),
    "importance.average": given(f="x"),
    "importance.resample": given(n_samples=5),
    "importance_by_dimension": given(dims=[1, 2], n_draws=50),
    "pareto_tail_index": given(values=np.arange(50.0)),
    "repeat_average": lambda t: {"run": mc.darts_for_pi(50, rng=0), "n_repeats": 5},
    "repeat_rejection": given(run="@rejection", f="x", n_repeats=5),
    "repeat_importance": given(run="@importance", f="x", n_repeats=5),
    # Finite chains
    "MarkovChain": given(P=[[0.6, 0.4], [0.7, 0.3]], states=["A", "E"]),
    "chain.evolve": given(n_steps=5),
    "chain.simulate": given(n_steps=20),
    "metropolis_chain": given(weights=[1, 2, 3]),
    "preset_chain": given(name="lecture"),
    "read_transition_matrix": given(source=b"0.6,0.4\n0.7,0.3"),
    "read_weights": given(text="1, 2"),
    # Metropolis-Hastings and its successors
    **{name: given() for name in ("RandomWalk", "UniformWalk", "CauchyWalk", "DriftingWalk")},
    **{name: given() for name in ("LogNormalWalk", "Independence")},
    "metropolis_hastings": chain(),
    "metropolis.kept": given(),
    "metropolis.to_dataframe": given(),
    "long_run": given(target="@bell", proposal="@walk"),
    "typical_step": given(target="@bell", proposal="@walk"),
    "mistaken_distribution": given(target="@bell", proposal="@walk", mistake="drop_rejected"),
    "race_step_sizes": SIGMAS,
    "sweep_step_size": SIGMAS,
    "repeat_metropolis": given(target="@bell", proposal="@walk", n_steps=40, burn_in=4, n_repeats=3),
    "gibbs": given(target="@plane", n_sweeps=12),
    "gibbs_efficiency": given(dims=2, correlations=[0.5], n_sweeps=200),
    **{name: chain() for name in ("slice_sample", "adaptive_metropolis", "differential_evolution")},
    **{name: chain() for name in ("parallel_tempering", "mala", "hmc", "nuts")},
    "race_samplers": given(target="@plane", samplers=["metropolis", "mala"], budget=2_000),
    "review_draws": given(draws="@draws", target="@plane"),
    "efficiency_by_dimension": given(samplers=["metropolis"], dims=[2, 3], budget=2_000),
    "best_acceptance": given(dims=[1], n_steps=500),
    # Diagnostics
    **{name: given(x="@x") for name in ("ess", "ess_mean", "mcse", "rhat", "chain_mean", "diagnose")},
    **{name: given(x="@x") for name in ("autocorrelation", "autocorrelation_time", "rank_histogram")},
    **{name: given(x="@x") for name in ("running_mean", "running_rhat")},
    **{name: given(draws="@draws", target="@plane") for name in ("diagnose_moments", "diagnose_correlation")},
    "check_draws": lambda t: {"draws": t.x.reshape(1, -1, 1).repeat(2, 0).repeat(2, 1), "target": t.bell},
    "diagnose_lag_one": lambda t: {"run": mc.gibbs(t.plane, 40, rng=0)},
    "judge": given(diagnoses="@diagnoses"),
    "mixing_numbers": given(diagnoses="@diagnoses"),
    "repeat": given(run=lambda rng: mc.Estimate(rng.normal(), 1), exact=0.0, n_repeats=5),
    "summarise_repeats": lambda t: {"estimates": [mc.Estimate(0.1, 1), mc.Estimate(0.3, 1)], "exact": 0.0},
    "draws_from_table": given(table="@table", variables=["y"], columns=["y"]),
    # Bayesian networks
    "BayesNet": lambda t: {"nodes": [mc.Node("a", ["y", "n"], [], [0.2, 0.8])]},
    "net.exact": given(evidence="@evidence"),
    "net.evidence_probability": given(evidence="@evidence"),
    "net.markov_blanket": given(name="lung"),
    "net.number": given(name="lung"),
    "net.with_tables": given(tables={"smoke": [0.4, 0.6]}),
    "preset_network": given(name="asia"),
    "read_bif": given(source=BIF),
    "sample_network": given(net="@net", evidence="@evidence", n_samples=100),
    "error_curves": given(net="@net", evidence="@evidence", n_samples=100, n_repeats=2),
    # Mixtures
    "MixturePrior": given(),
    "mixture_data": given(n_points=20),
    "gmm_gibbs": given(points="@points", n_sweeps=6, n_chains=2),
    "gmm_em": given(points="@points", n_iterations=3, n_starts=2),
    "gmm_exact": given(points="@points"),
    **{name: given(run="@mixture") for name in ("co_clustering", "credible_intervals", "mixture_verdict")},
    **{name: given(labels="@labels", classes="@labels") for name in ("confusion", "label_accuracy")},
    "points_from_table": given(table="@table"),
    "with_clusters": given(table="@table", rows=[2, 3], membership=[[1, 0], [0.2, 0.8]]),
    # Lattices
    "IsingMRF": given(noisy="@image"),
    "lattice.gibbs": given(n_sweeps=4),
    "lattice.anneal": given(n_sweeps=4),
    "lattice.icm": given(),
    "lattice.energy": given(image="@image"),
    "lattice.conditional": given(image="@image"),
    "lattice.exact_bounds": given(pixel=(1, 1)),
    "builtin_picture": given(side=32),
    "flip_pixels": given(image="@image", rate=0.1),
    "contested_pixel": given(image="@image"),
    "pixel_error": given(image="@image", clean="@image"),
    "error_map": given(noisy="@image", clean="@image", betas=[0.5], etas=[1.0], n_sweeps=4),
    "matched_eta": given(rate=0.1),
    "implied_flip_rate": given(eta=1.0),
    "onsager_energy": given(beta=0.5),
    "onsager_magnetisation": given(beta=0.5),
    "sample_ising": given(beta=0.5, size=8, n_sweeps=4),
    "stroke_mask": given(shape=(8, 8), points=[(1, 1), (5, 5)], radius=1),
    # Boltzmann machines
    "BinaryTable": given(rows="@rows"),
    "bars_and_stripes": given(),
    **{name: given() for name in ("binary_digits", "lecture_movie_rbm", "letter_patterns")},
    **{name: given() for name in ("movie_table", "xor_table")},
    "BoltzmannMachine": given(W=[[0, 1], [1, 0]], theta=[0.5, -0.5]),
    "BoltzmannMachine.storing": given(patterns="@rows"),
    "machine.distribution": given(),
    "machine.marginals": given(),
    "machine.log_partition": given(),
    "machine.energy": given(x=[0, 1]),
    "machine.p_on": given(x=[0, 1]),
    "boltzmann_gibbs": given(machine="@machine", n_sweeps=10),
    "train_boltzmann": lambda t: {"rows": mc.xor_table(), "n_epochs": 2},
    "RBM": given(W=np.ones((3, 2)), b=np.zeros(3), c=np.zeros(2)),
    "rbm.energy": given(v=ON, h=[0, 1]),
    **{f"rbm.{name}": given(v=ON) for name in ("free_energy", "p_hidden", "log_probability")},
    "rbm.p_visible": given(h=[0, 1]),
    **{f"rbm.{name}": given(rows="@rows") for name in ("gradient", "log_likelihood", "reconstruction_error")},
    "rbm.ais_log_partition": given(n_chains=4, n_temperatures=10),
    "block_gibbs_sample": given(model="@rbm", n_steps=10),
    "exact_marginals": given(model="@rbm", v=ON, clamped=ON),
    "product_of_experts": given(model="@rbm", h=[1, 0]),
    "best_log_likelihood": given(rows="@rows"),
    "independent_log_likelihood": given(rows="@rows"),
    "train_rbm": given(rows="@rows", n_hidden=2, n_epochs=2, k=1, rate=0.1, batch_size=1, momentum=0.5),
    "train_dbn": given(rows="@rows", labels="@labels", layers=(3, 3), n_epochs=1),
    "dbn.accuracy": given(rows="@rows", labels="@labels"),
    "dbn.generate": given(labels=1, n_steps=3),
    "dbn.round_trip": given(rows=ON),
    "rbm_bytes": given(model="@rbm"),
    "save_rbm": given(model="@rbm", path="model.npz"),
    "load_rbm": lambda t: {"source": mc.rbm_bytes(t.rbm)},
    # Files
    "read_grid": given(source=CSV),
    "read_table": given(source=CSV),
    "read_binary_table": given(source=b"a,b\n1,0\n0,1\n"),
    "to_binary_table": lambda t: {"read": mc.read_table(b"a,b\n1,0\n0,1\n")},
    "numeric_columns": given(table="@table"),
    "select_numbers": given(table="@table"),
    "categories": lambda t: {"column": t.table["kind"]},
    "read_image": given(source="@png"),
    "read_picture": given(source="@png"),
    "png_bytes": given(image="@image"),
}


def call(name):
    """The function of that name and its good arguments. A name may begin with one of the ``things``."""
    first, *rest = name.split(".")
    function = getattr(things(), first) if rest and hasattr(things(), first) else getattr(mc, first)
    for attribute in rest:
        function = getattr(function, attribute)
    return function, CALLS[name](things())
