"""The formula and the words of each step of the Labels view."""

from typing import Any

import numpy as np

from mcmc_ui.player import Caption, PerStep, Pick
from mcmc_ui.scenes.gmm.runs import UNSURE
from mcmc_ui.scenes.gmm.timeline import Timeline

_N_WRITTEN_OUT = 3  # with more components, the formula gives only the sum of their terms
_RULES = {
    "collapsed": r"(n_k + \alpha)\; t_k(x_i)",
    "uncollapsed": r"w_k\; N(x_i \mid \mu_k, \Sigma_k)",
    "plugin": r"N(x_i \mid \mu_k, \sigma_k^2 I)",
}
_SWEEPS = {
    "collapsed": "Sweep <<sweep>> redrew each label in turn, given all the others: <<changed>> changed.",
    "uncollapsed": "Sweep <<sweep>> drew the parameters, and then every label: <<changed>> changed.",
    "plugin": "Sweep <<sweep>> redrew each label from plug-in means and variances: <<changed>> changed.",
    "em": "Iteration <<sweep>> refitted each cluster to its share of every point: <<changed>> changed.",
}


def step_words(s: Any, run: Any, steps: Timeline) -> dict[str, Any]:
    """The ``captions``, ``caption`` and ``slots`` of the scene."""
    changed = np.r_[0, (run.labels[1:] != run.labels[:-1]).sum(axis=1)]
    changed[0] = (run.labels[0] != steps.labels[0]).sum()
    sweep = np.maximum(steps.sweeps - 1, 0)
    slots: dict[str, Any] = {
        "sweep": PerStep(steps.sweeps),
        "changed": PerStep(changed[sweep]),
        "unsure": int((run.uncertainty >= UNSURE).sum()),
    }
    if s.method == "em":
        slots["height"] = PerStep(run.log_likelihood[sweep])
        return {"captions": _em_captions(), "caption": steps.kinds, "slots": slots}
    slots |= {"height": PerStep(run.log_joint[run.chain, sweep]), "first": run.burn_in + 1}
    captions, caption = _sampler_captions(s, run), steps.kinds.copy()
    if collapse := run.collapses[run.chain]:
        slots["point"] = collapse[1] + 1
        caption[-2:] = len(captions)
        words = "Collapse in sweep <<sweep>>: without point <<point>>, a cluster has no variance."
        captions.append(
            Caption(
                words,
                [r"\sigma_k^2 = 0", rf"\;\Rightarrow\; {_RULES['plugin']} = \frac{{0}}{{0}}"],
                "rejected",
            )
        )
    return {"captions": captions, "caption": caption, "slots": slots | _point_slots(steps)}


def _sampler_captions(s: Any, run: Any) -> list[Caption]:
    rule = rf"P(z_i = k \mid \text{{rest}}) \propto {_RULES[s.method]}"
    how = "at random" if run.starts[run.chain] == "random" else "by k-means"
    vote = (
        "The vote: each point takes its most frequent label of sweeps <<first>> to <<sweep>>. "
        "Rings mark the unsure ones, <<unsure>> in all."
    )
    joint = [] if s.method == "plugin" else [r"\qquad \ln p(x, z) = <<height:.1>>"]
    return [
        Caption(f"The labels are dealt {how}. Each ellipse or curve is fitted to one colour's points.", rule),
        Caption(
            "Point <<i>>: u = <<u>> falls in cluster <<new>>'s slice, <<low:.3>> to <<high:.3>>, "
            "so it <<outcome>>.",
            _point_formula(s.method, run.n_components),
            "highlight",
        ),
        Caption(_SWEEPS[s.method], [rule, *joint]),
        Caption(
            vote,
            [r"P(z_i = k \mid x) \approx", r"\frac{\text{sweeps with } z_i = k}{\text{sweeps counted}}"],
            "accepted",
        ),
    ]


def _em_captions() -> list[Caption]:
    rule = rf"r_{{ik}} \propto {_RULES['uncollapsed']}"
    formula = [rule, r"\qquad \ln p(x \mid w, \mu, \Sigma) = <<height:.2>>"]
    end = (
        "EM's answer: each point takes its likeliest cluster. Rings mark the unsure ones, <<unsure>> in all."
    )
    start = Caption("EM starts from the labels of k-means.", rule)
    return [start, start, Caption(_SWEEPS["em"], formula), Caption(end, formula, "accepted")]


def _point_formula(method: str, n_components: int) -> list[str]:
    def term(k: object) -> str:
        return f"<<d{k}>>" if method == "plugin" else rf"<<f{k}:4>> \times <<d{k}>>"

    total = " + ".join(map(term, range(n_components))) if n_components <= _N_WRITTEN_OUT else "<<total>>"
    return [
        rf"P(z_{{<<i>>}} = <<new>> \mid \text{{rest}}) = \frac{{{_RULES[method]}}}{{\text{{sum over }} k}}",
        rf"= \frac{{{term('')}}}{{{total}}}",
        "= <<p>>",
    ]


def _point_slots(steps: Timeline) -> dict[str, Any]:
    points = steps.points
    assert points is not None
    i, n_components = np.arange(len(points.u)), points.factors.shape[1]
    high, p = points.probabilities.cumsum(axis=1)[i, points.new], points.probabilities[i, points.new]
    whole = {"i": i + 1, "new": points.new + 1}
    real = {"u": points.u, "p": p, "low": high - p, "high": high, "total": points.totals}
    for letter, values in (("f", points.factors), ("d", points.densities)):
        real[letter] = values[i, points.new]
        real |= {f"{letter}{k}": values[:, k] for k in range(min(n_components, _N_WRITTEN_OUT))}
    outcomes = ["stays there", *(f"moves there from cluster {k + 1}" for k in range(n_components))]
    outcome = steps.at_points(np.where(points.new == points.old, 0, points.old + 1), 0)
    return {
        **{name: PerStep(steps.at_points(values, 0)) for name, values in whole.items()},
        **{name: PerStep(steps.at_points(values)) for name, values in real.items()},
        "outcome": Pick(outcomes, PerStep(outcome)),
    }
