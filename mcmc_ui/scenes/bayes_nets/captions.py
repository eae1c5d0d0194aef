"""The words and formula of each kind of step."""

from typing import Any

import numpy as np

from mcmc_ui.player import Caption, PerStep, Pick
from mcmc_ui.scenes.bayes_nets.steps import Step

_DRAW = ("<<entry>> = <<p>>", r"\qquad <<low>> \le u = <<u>> < <<high>>")
_PRODUCT = r"P(<<nodes>> \mid \text{rest}) \propto <<tables>>"
_SHARE = r"\qquad P(\text{drawn}) = <<product:exp>> \,/\, <<total:exp>> = <<p>>"
_SWEEP = "Sweep <<number>><<phase>>: "

CAPTIONS = {
    "begin": Caption("Nothing is drawn yet. Each sample goes through the network, parents first."),
    "draw": Caption(
        "Sample <<number>>: the parents pick a row of the table, and u gives <<outcome>>.", _DRAW, "proposal"
    ),
    "match": Caption(
        "Sample <<number>>: u gives <<outcome>>, which agrees with the evidence.", _DRAW, "accepted"
    ),
    "reject": Caption(
        "Sample <<number>>: u gives <<outcome>>, against the evidence. The sample is rejected.",
        _DRAW,
        "rejected",
    ),
    "weigh": Caption(
        "Sample <<number>>: <<outcome>> is set, not drawn, and the weight pays for it.",
        (r"w \leftarrow w \times <<entry>>", r"= <<before:exp>> \times <<p>> = <<weight:exp>>"),
        "highlight",
    ),
    "ancestral": Caption(
        "Sample <<number>> is complete. A marginal counts one node's states and ignores the other nodes.",
        r"P(x_i = k) \approx (\text{samples with } x_i = k) \,/\, <<number>>",
        "accepted",
    ),
    "rejection": Caption(
        "Sample <<number>> agrees with the evidence and is kept. That makes <<kept>> so far.",
        r"P(x_i = k \mid e) \approx (\text{kept samples with } x_i = k) \,/\, <<kept>>",
        "accepted",
    ),
    "rejected": Caption(
        "Sample <<number>> contradicts the evidence and is rejected. <<kept>> have been kept.",
        r"P(x_i = k \mid e) \approx (\text{kept samples with } x_i = k) \,/\, <<kept>>",
        "rejected",
    ),
    "weighting": Caption(
        "Sample <<number>> is complete, and counts with the weight w = <<weight:exp>>.",
        r"P(x_i = k \mid e) \approx (\text{weight of samples with } x_i = k) \,/\, (\text{all the weight})",
        "accepted",
    ),
    "start": Caption("The first of four chains starts from a state that fits the evidence."),
    "site": Caption(
        _SWEEP + "u = <<u>> lies between <<low>> and <<high>>, which gives <<outcome>>.",
        (_PRODUCT, _SHARE),
        "accepted",
    ),
    "block": Caption(
        _SWEEP + "these nodes are tied, so they are drawn together: <<outcome>>.",
        (_PRODUCT, _SHARE),
        "accepted",
    ),
    "large block": Caption(
        _SWEEP + "<<size>> tied nodes are drawn together. The states they took had probability <<p>>.",
        _PRODUCT,
        "accepted",
    ),
    "sweep": Caption(
        _SWEEP + "every free node has been redrawn. The four chains have given <<kept>> samples.",
        r"P(x_i = k \mid e) \approx (\text{samples with } x_i = k) \,/\, <<kept>>",
    ),
}


def captions_of(steps: list[Step]) -> dict[str, Any]:
    """The ``captions``, ``caption`` and ``slots`` of a scene."""
    kinds = list(dict.fromkeys(step.kind for step in steps))
    examples = {name: value for step in steps for name, value in step.slots.items()}
    slots: dict[str, Any] = {}
    for name, example in examples.items():
        values = [step.slots.get(name, example) for step in steps]
        slots[name] = texts(values) if isinstance(example, str) else PerStep(np.array(values))
    return {
        "captions": [CAPTIONS[kind] for kind in kinds],
        "caption": [kinds.index(step.kind) for step in steps],
        "slots": slots,
    }


def texts(by_step: list[Any]) -> Pick:
    """A text, or a row of texts, for each step. Each different one is sent once."""
    options, index = np.unique(np.array(by_step, dtype=str), return_inverse=True)
    return Pick(options.tolist(), PerStep(index.reshape(np.shape(by_step))))
