import math

import numpy as np
import pytest

import mcmc_core as mc
from mcmc_ui.course import CHAPTERS
from mcmc_ui.scenes.independent.panels import CROWD, compact_logs, compact_places
from mcmc_ui.scenes.independent.proposal import proposal_name
from mcmc_ui.scenes.target_choice import in_variable
from mcmc_ui.topic import Pointer

TOPIC = CHAPTERS["rejection"].topic


def test_it_opens_on_the_lectures_example(result_of):
    result = result_of("rejection")
    assert result.run.run.proposal == mc.Normal(5, 6)
    assert result.numbers["k"].measured == pytest.approx(15.28936345)
    assert result.numbers["acceptance"].exact == pytest.approx(0.2592212103)
    assert result.notes[0].kind == "good"


@pytest.mark.parametrize("raw", [{"small_k": True}, {"k_factor": 0.5}])
def test_a_low_envelope_stands_beside_the_correct_run_and_offers_the_cure(result_of, raw):
    result = result_of("rejection", n_darts=10_000, **raw)
    assert result.numbers["mean"].disagrees and not result.numbers["mean_correct"].disagrees
    assert not result.numbers["acceptance"].disagrees
    assert result.notes[0].kind == "bad"
    assert result_of("rejection", **raw | result.notes[0].button.changes).notes[0].kind == "good"


@pytest.mark.parametrize(
    ("raw", "covers"),
    [
        ({"target": "laplace"}, True),
        ({"target": "cauchy", "proposal": "student"}, True),
        ({"target": "lognormal", "proposal": "uniform"}, True),
        ({"target": "beta"}, False),  # infinite at its edges, so nothing on offer covers it
    ],
)
def test_a_refusal_offers_a_way_on(result_of, raw, covers):
    with pytest.raises(mc.NoEnvelopeError) as refusal:
        result_of("rejection", **raw)
    offer = TOPIC.views[0].remedy(TOPIC.parse(raw)[0], refusal.value)
    assert result_of("rejection", **raw | offer.changes).run.run.covers == covers


def test_a_mixture_fits_the_hills_and_can_be_edited(result_of):
    fitted = result_of("rejection", proposal="mixture")
    edited = result_of("rejection", proposal="mixture", bells=[[1, 5, 6]])
    assert fitted.numbers["acceptance"].exact == pytest.approx(math.sqrt(2.5) / 2, rel=1e-3)
    assert edited.numbers["acceptance"].exact == pytest.approx(0.2592212103)


def test_a_click_centres_the_proposal(result_of):
    result = result_of("rejection")
    click = Pointer("board", np.array([[7.123456, 0.2]]))
    assert TOPIC.views[0].on_pointer(result.settings, result.run, click) == {"centre": 7.1}


def test_the_target_is_typeset_in_the_letter_of_the_axes():
    typeset = mc.Target.from_formula("x*exp(-max(x, 2x))", (0, None)).latex
    assert in_variable(typeset, "z") == mc.Target.from_formula("z*exp(-max(z, 2z))", (0, None)).latex


def test_a_proposals_name_has_one_comma():
    assert proposal_name(mc.Normal(1000, 2500)) == "N(1000, 2500²)"


def test_a_long_run_is_sent_in_single_precision_only_where_no_digit_shown_changes():
    t = np.random.default_rng(0).standard_cauchy(CROWD)
    assert compact_places(t, (-5, 5)).dtype == np.float32
    assert compact_places(1e6 + 1e-3 * t, (1e6 - 0.005, 1e6 + 0.005)).dtype == np.float64
    assert compact_logs(np.r_[-np.log1p(t * t), -np.inf]).dtype == np.float32
    assert compact_logs(-t * t).dtype == np.float64


@pytest.mark.parametrize(("centre", "sd"), [(-3, 1), (2e-7, 1e-8), (-1e17, 1e12)])
def test_the_variance_stands_beside_its_exact_value_at_any_scale(result_of, centre, sd):
    result = result_of("rejection", target="formula", formula=f"exp(-((z - ({centre}))/{sd})^2/2)")
    assert result.numbers["variance"].exact == pytest.approx(sd**2, rel=1e-6)
    assert result.numbers["variance"].estimate.errors_from(sd**2) < 4
