import numpy as np
import pyagrum
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mcmc_core as mc

YES_NO = ["yes", "no"]


def assert_agrees_with_pyagrum(path, evidence):
    ours = mc.read_bif(path).exact(evidence)
    engine = pyagrum.LazyPropagation(pyagrum.loadBN(str(path)))
    engine.setEvidence(evidence)
    for name, row in ours.items():
        np.testing.assert_allclose(list(row.values()), engine.posterior(name).toarray(), atol=1e-6, rtol=0)


def test_sprinkler_and_asia_match_the_reference(reference, shared_data):
    names = {"C": "cloudy", "S": "sprinkler", "R": "rain", "W": "wet grass"}
    for key, net in [
        ("sprinkler", mc.preset_network("sprinkler")),
        ("asia", mc.preset_network("asia")),
        ("asia", mc.read_bif(shared_data / "asia.bif")),
    ]:
        for query in reference[key]["queries"]:
            evidence = {names.get(n, n): {"t": "yes"}.get(s, s) for n, s in query["evidence"].items()}
            exact = net.exact(evidence)
            assert {n: exact[names.get(n, n)]["yes"] for n in query["p_true"]} == pytest.approx(
                query["p_true"], abs=1e-7
            )
            assert net.evidence_probability(evidence) == pytest.approx(query["p_evidence"], rel=1e-6)


def test_burglary_by_hand():
    calls = {"John calls": "yes", "Mary calls": "yes"}
    alarm = np.array([0.002 * 0.95 + 0.998 * 0.94, 0.002 * 0.29 + 0.998 * 0.001])
    joint = [0.001, 0.999] * (alarm * 0.9 * 0.7 + (1 - alarm) * 0.05 * 0.01)
    assert mc.preset_network("burglary").exact(calls)["burglary"]["yes"] == pytest.approx(
        joint[0] / joint.sum()
    )


@pytest.mark.parametrize(
    ("name", "evidence"),
    [
        ("asia", {"xray": "yes", "dysp": "yes"}),
        ("alarm", {}),
        ("alarm", {"BP": "LOW", "HRBP": "HIGH", "SAO2": "LOW"}),
    ],
)
def test_published_networks_agree_with_pyagrum(shared_data, name, evidence):
    assert_agrees_with_pyagrum(shared_data / f"{name}.bif", evidence)


@pytest.mark.parametrize("seed", range(1, 6))
def test_random_networks_written_by_pyagrum_agree_with_it(seed, tmp_path):
    pyagrum.initRandom(seed)
    theirs = pyagrum.randomBN(n=10 * seed, ratio_arc=1.5, domain_size=4)
    pyagrum.saveBN(theirs, str(tmp_path / "random.bif"))
    evidence = {name: theirs.variable(name).label(1) for name in sorted(theirs.names())[::4]}
    assert_agrees_with_pyagrum(tmp_path / "random.bif", evidence)


@given(seed=st.integers(0, 10**6), zeros=st.sampled_from([0, 0.5]), n_observed=st.integers(0, 6))
def test_elimination_equals_enumeration(random_network, enumerate_joint, seed, zeros, n_observed):
    net, evidence = random_network(seed, zeros=zeros, n_observed=n_observed)
    joint = enumerate_joint(net, evidence)
    assert net.evidence_probability(evidence) == pytest.approx(joint.sum())
    for i, row in enumerate(net.exact(evidence).values()):
        marginal = np.moveaxis(joint, i, 0).reshape(len(row), -1).sum(axis=1) / joint.sum()
        np.testing.assert_allclose(list(row.values()), marginal, atol=1e-12)


def test_evidence_too_unlikely_for_a_float_is_still_possible():
    sensors = [mc.Node(f"s{i}", YES_NO, ["cause"], [[0.1, 0.9], [0.9, 0.1]]) for i in range(1_001)]
    net = mc.BayesNet([mc.Node("cause", YES_NO, [], [0.5, 0.5]), *sensors])
    evidence = {f"s{i}": YES_NO[i > 500] for i in range(1_001)}
    assert net.exact(evidence)["cause"]["yes"] == pytest.approx(0.1)
    run = mc.sample_network(net, evidence, n_samples=2_000, rng=0)
    assert run.estimates["cause"]["yes"].errors_from(0.1) < 4


def test_markov_blankets():
    asia = mc.preset_network("asia")
    assert set(asia.markov_blanket("lung")) == {"smoke", "either", "tub"}
    assert set(asia.markov_blanket("either")) == {"tub", "lung", "xray", "dysp", "bronc"}


def test_an_edited_table_changes_the_copy_only():
    net = mc.preset_network("sprinkler")
    edited = net.with_tables({"cloudy": [0.66, 0.33]})
    assert edited.exact()["rain"]["yes"] == pytest.approx(0.6)
    assert edited.rounded_rows == ["The table of 'cloudy' summed to 0.99."]
    assert net.exact()["rain"]["yes"] == pytest.approx(0.5)
    with pytest.raises(mc.InputError, match=r"'rain', in the row for cloudy = no, sums to 0\.9"):
        net.with_tables({"rain": [[0.8, 0.2], [0.1, 0.8]]})


@pytest.mark.parametrize(
    ("evidence", "message"),
    [
        ({"lung": "yes", "either": "no"}, "impossible.*lung = yes, either = no"),
        ({"XRay": "yes"}, "no node 'XRay'. Did you mean 'xray'"),
        ({"xray": "perhaps"}, "no state 'perhaps'. Choose from 'yes', 'no'"),
        (["xray"], "must map nodes to states"),
    ],
)
@pytest.mark.parametrize("method", ["exact", "rejection", "weighting", "gibbs"])
def test_bad_evidence_is_refused_by_every_method(evidence, message, method):
    net = mc.preset_network("asia")
    with pytest.raises(mc.InputError, match=message):
        net.exact(evidence) if method == "exact" else mc.sample_network(net, evidence, method, 100)


def test_a_cycle_is_named():
    nodes = [mc.Node(name, YES_NO, [parent], np.eye(2)) for name, parent in ("ac", "ba", "cb")]
    with pytest.raises(mc.InputError, match="cycle: a → b → c → a"):
        mc.BayesNet(nodes)


def test_a_network_too_large_for_elimination_says_so_and_still_samples(grid_network):
    net = grid_network(25)
    with pytest.raises(mc.TooLargeError):
        net.exact({"0,0": "yes"})
    for method in ("weighting", "gibbs"):
        run = mc.sample_network(net, {"0,0": "yes"}, method, 2_000, rng=0)
        assert run.trusted
        assert run.estimates["0,2"]["yes"].errors_from(0.7 * 0.7 + 0.3 * 0.3) < 4


odd = st.one_of(
    st.none(),
    st.floats(),
    st.sampled_from([-1, 0, 1, 10**30, "rain", [], [1], ["a"], {}, {1: 2}, np.array(1)]),
)


@given(odd, odd)
def test_odd_arguments_give_a_result_or_a_message(a, b):
    net = mc.preset_network("sprinkler")
    for call in (
        lambda: mc.BayesNet(a).exact(),
        lambda: mc.BayesNet([mc.Node("a", a, [], b)]).exact(),
        lambda: mc.BayesNet([mc.Node(a, ["only"], b, [1])]).exact(),
        lambda: net.exact(a),
        lambda: net.exact({"rain": a}),
        lambda: net.with_tables({str(a): b}).exact(),
        lambda: mc.sample_network(a).estimates,
        lambda: mc.sample_network(net, a, n_samples=b).estimates,
        lambda: mc.sample_network(net, None, a, 10, b).estimates,
        lambda: mc.sample_network(net, n_samples=10, n_chains=a).estimates,
        lambda: mc.error_curves(net, None, a, b).errors,
        lambda: mc.read_bif(a),
    ):
        try:
            assert call()
        except mc.InputError as error:
            assert str(error)
