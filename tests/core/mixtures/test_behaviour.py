"""What the lecture promises of each method, and the summaries of a run."""

import numpy as np
import pandas as pd
import pytest

import mcmc_core as mc
from mcmc_core.mixtures import projection, summary
from mcmc_core.mixtures.replay import point_steps, sweep_fits
from mcmc_core.mixtures.verdict import diagnoses, interval_verdict


def vote_accuracy(name, seed, n_sweeps=100, **options):
    data = mc.mixture_data(name, 1_000, rng=seed)
    return mc.label_accuracy(mc.gmm_gibbs(data.points, 2, n_sweeps, rng=seed, **options).vote, data.classes)


def test_the_default_vote_is_93_per_cent_right_on_19_of_20_seeds():
    assert sum(vote_accuracy("lecture", seed) >= 0.93 for seed in range(20)) >= 19


def test_the_lectures_rule_does_well_on_equal_clusters_and_fails_on_unequal_ones():
    rule = {"method": "plugin", "n_chains": 1, "same_units": True, "burn_in": 0}
    assert np.mean([vote_accuracy("lecture", s, **rule) for s in range(8)]) == pytest.approx(0.956, abs=0.01)
    assert np.mean([vote_accuracy("unequal", s, 400, **rule) for s in range(8)]) == pytest.approx(
        0.71, abs=0.02
    )
    assert np.mean([vote_accuracy("unequal", s, 400) for s in range(4)]) == pytest.approx(0.972, abs=0.012)


def test_a_run_cut_short_is_not_trusted():
    data = mc.mixture_data("unequal", 1_000, rng=2)
    assert mc.mixture_verdict(mc.gmm_gibbs(data.points, 2, 40, rng=2)).status == "unmixed"


def test_the_vote_settles_before_the_intervals_do():
    points = mc.mixture_data("lecture", 1_000, rng=0).points
    short, long = (mc.gmm_gibbs(points, 2, n_sweeps, rng=0) for n_sweeps in (100, 1_000))
    assert mc.mixture_verdict(short).trusted
    assert mc.label_accuracy(short.vote, long.vote) > 0.98
    assert interval_verdict(short).status == "few"
    assert interval_verdict(long).trusted
    assert not mc.mixture_verdict(mc.gmm_gibbs(points, 2, 10, rng=0, start="spread")).trusted


def test_a_chain_that_arrives_after_the_burn_in_does_not_widen_the_intervals():
    points = mc.mixture_data("lecture", 1_000, rng=7).points
    run, long = (mc.gmm_gibbs(points, 2, n_sweeps, rng=7) for n_sweeps in (100, 1_000))
    gap = np.ptp(run.parameters.means[:, run.burn_in, :, 1], axis=1)  # the true means are 5 apart
    assert run.lagging.tolist() == (gap < 3).tolist() == [False, False, False, True]
    widths = [sorted(row.high - row.low for row in mc.credible_intervals(each)) for each in (run, long)]
    assert widths[0] == pytest.approx(widths[1], rel=0.3)
    assert "3 of the 4 chains" in mc.mixture_verdict(run).sentence
    assert not mc.mixture_verdict(run.following(3)).trusted


def test_clusters_far_apart_are_not_called_stuck():
    points = np.random.default_rng(0).normal(size=(200, 2)) + np.repeat([[0], [50]], 100, axis=0)
    run = mc.gmm_gibbs(points, 2, 400, rng=0, start="spread")
    assert (run.labels == run.labels[0]).all()
    assert mc.mixture_verdict(run).trusted


def test_the_lectures_rule_collapses_on_ten_points_and_says_so():
    runs = [
        mc.gmm_gibbs(mc.mixture_data("lecture", 10, s).points, 2, 100, 1, s, method="plugin", same_units=True)
        for s in range(150)
    ]
    collapsed = [run for run in runs if run.collapses[0]]
    assert len(collapsed) / len(runs) == pytest.approx(0.91, abs=0.08)
    for run in collapsed[:20]:
        sweep, point = run.collapses[0]
        assert np.bincount(np.delete(run.labels[sweep], point), minlength=2).min() < 2
        assert (run.labels[sweep:] == run.labels[sweep]).all()
        assert len(point_steps(run, sweep).u) == point
        assert f"collapsed in sweep {sweep + 1}" in mc.mixture_verdict(run).sentence


@pytest.mark.parametrize("method", ["collapsed", "uncollapsed", "plugin", "em"])
def test_units_and_offsets_change_nothing(method):
    points = mc.mixture_data("iris").points
    scale, offset = np.array([1e-9, 1e12, -3, 1]), np.array([0, 5, 7, 1e6])
    a, b = (
        mc.gmm_em(x, 3, rng=0) if method == "em" else mc.gmm_gibbs(x, 3, 20, rng=0, method=method)
        for x in (points, points * abs(scale) + offset)
    )
    assert np.array_equal(a.labels, b.labels)
    assert a.membership == pytest.approx(b.membership, abs=1e-6)


@pytest.mark.parametrize("method", ["collapsed", "uncollapsed", "plugin"])
def test_a_longer_run_with_more_chains_begins_alike(method):
    points = mc.mixture_data("lecture", 80, 0).points
    short, long = (mc.gmm_gibbs(points, 2, n, c, rng=3, method=method) for n, c in ((5, 1), (9, 3)))
    assert np.array_equal(short.all_labels, long.all_labels[:1, :5])
    assert short.parameters.means == pytest.approx(long.parameters.means[:1, :5])


def test_many_points_in_many_clusters_are_found_by_default():
    rng = np.random.default_rng(0)
    classes = rng.integers(6, size=3_000)
    run = mc.gmm_gibbs(rng.normal(0, 5, (6, 5))[classes] + rng.normal(size=(3_000, 5)), 6, 30, rng=0)
    assert mc.label_accuracy(run.vote, classes) > 0.99


def test_aligned_intervals_cover_the_truth_and_unaligned_averages_do_not():
    data = mc.mixture_data("lecture", 600, 0)
    run = mc.gmm_gibbs(data.points, 2, 300, 8, rng=0)
    truth = data.truth[mc.confusion(run.vote, data.classes).cluster_of.argsort()]
    true = dict(summary.quantities(truth, run.data.names))
    for row in mc.credible_intervals(run):
        assert abs(row.estimate.value - true[row.quantity][row.cluster]) < row.high - row.low < 0.9
    assert summary.n_switches(run) == (2, 0)
    assert np.abs(summary.average(run).means - truth.means).max() < 0.4
    assert np.abs(summary.average(run, align=False).means - truth.means).max() > 0.6
    assert "group the points alike" in mc.mixture_verdict(run).sentence
    assert max(d.rhat for d in diagnoses(run)) < 1.1


def test_alignment_undoes_any_renaming_of_three_clusters():
    data = mc.mixture_data("line", 300, 0)
    run = mc.gmm_gibbs(data.points, 3, 60, 6, rng=0, start="spread")
    assert summary.n_switches(run)[0] > 2
    assert run.aligned_parameters.means[:, 30:].std(axis=(0, 1)).max() < 0.3


def test_chains_in_different_modes_are_reported_on_iris():
    iris = mc.mixture_data("iris")
    run = mc.gmm_gibbs(iris.points, 3, 100, 8, rng=0, prior=mc.MixturePrior(spread=0.3))
    assert "different modes" in mc.mixture_verdict(run).sentence
    accuracies = np.array([mc.label_accuracy(run.following(c).vote, iris.classes) for c in range(8)])
    assert accuracies[run.best_chain] > 0.95
    assert accuracies.min() < 0.8
    assert not run.in_same_mode[accuracies < 0.8].any()


def test_the_score_is_near_the_log_evidence_however_much_the_clusters_overlap():
    points = np.random.default_rng(0).normal(size=(400, 1))
    run = mc.gmm_gibbs(points, 2, 40, 4, rng=0)
    evidence = mc.gmm_gibbs(points, 1, 1, 1).log_joint[0, 0]  # the second component adds next to nothing
    assert run.log_joint[:, 20:].mean() < evidence - 100
    assert run.scores == pytest.approx(evidence, abs=15)


def test_accuracy_and_confusion_pair_clusters_with_classes():
    labels, classes = [2, 2, 0, 0, 1, 2], [0, 0, 1, 1, 1, -1]
    table = mc.confusion(labels, classes)
    assert table.counts.tolist() == [[0, 0, 2], [2, 1, 0]]
    assert table.cluster_of.tolist() == [2, 0]
    assert table.accuracy == mc.label_accuracy(labels, classes) == 0.8
    assert mc.label_accuracy([[0, 0, 0], [1, 0, 2]], [0, 1, 2]) == pytest.approx([1 / 3, 1])


def test_principal_components_match_scikit_learn_and_carry_the_clusters():
    from sklearn.decomposition import PCA

    run = mc.gmm_gibbs(mc.mixture_data("iris").points, 1, 2, 1, rng=0)
    view = projection.onto_principal_components(run.data)
    flat = view.of_points(run.data.points)
    assert flat == pytest.approx(PCA(2).fit_transform(run.data.standard))
    assert view.names[0].endswith("(73% of the variance)")
    assert view.of_mixture(sweep_fits(run)).covariances[-1, 0] == pytest.approx(np.cov(flat.T), abs=0.05)


def test_own_rows_come_back_whole_with_clusters():
    table = mc.read_table(b"name,cluster,x\na,7,1\nb,8,about 2\nc,9,3\n")
    rows = mc.select_numbers(table, ["x"]).rows
    result = mc.with_clusters(table, rows, [[0.9, 0.1], [0.25, 0.75]])
    pd.testing.assert_frame_equal(result[list(table)], table)
    assert result.to_csv(index=False).splitlines()[0::2] == [
        "name,cluster,x,new cluster,P(cluster 1),P(cluster 2)",
        "b,8.0,about 2,,,",
    ]
    assert result.iloc[2, 3:].tolist() == [2, 0.25, 0.75]


def test_a_table_gives_its_measurements_and_keeps_the_classes_out_of_them():
    table = mc.read_table(b"id,x,fixed,y,Label,note\n1,2.5,7,1,0,a\n2,,7,5,1,b\n3,1.5,7,2,1,c\n4,0,7,4,,d\n")
    data = mc.points_from_table(table)
    assert data.names == ("x", "y")
    assert data.points.tolist() == [[2.5, 1], [1.5, 2], [0, 4]]
    assert data.classes.tolist() == [0, 1, -1]
    assert mc.points_from_table(table, ["y"], classes=None).classes is None
    assert data.plus([[9, 9]]).classes.tolist() == [0, 1, -1, -1]


def test_an_ellipse_lies_two_standard_deviations_out_in_every_direction():
    truth = mc.mixture_data("stretched").truth
    long, short, angle = (part[0] for part in projection.ellipses(truth))
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    rim = turn @ [long * np.cos(range(7)), short * np.sin(range(7))]
    assert (rim * np.linalg.solve(truth.covariances[0], rim)).sum(axis=0) == pytest.approx(4)
