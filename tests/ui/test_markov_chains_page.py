import numpy as np
import pytest

import mcmc_core as mc
from mcmc_ui.scenes.markov_chains import TOPIC, editing
from mcmc_ui.scenes.markov_chains.runs import build_chain
from mcmc_ui.settings import Upload


def words(result):
    return " ".join(note.text for note in result.notes)


@pytest.mark.parametrize(
    ("chain", "phrases"),
    [
        ("lecture", ["is irreducible", "is aperiodic", "is reversible", "(0.6364, 0.3636)"]),
        ("periodic", ["is periodic", "multiple of 2 steps", "keeps cycling"]),
        ("reducible", ["is reducible", "{B, C}, {D, E}", "(0, 0.3333, 0.6667, 0, 0), (0, 0, 0, 0.5, 0.5)"]),
        ("cycle", ["not reversible", "(0.3333, 0.3333, 0.3333)"]),
        ("bottleneck", ["has not settled"]),
        ("metropolis", ["(0.1, 0.2, 0.4, 0.2, 0.1)"]),
    ],
)
def test_the_page_says_what_kind_of_chain_it_is(result_of, chain, phrases):
    said = words(result_of("markov-chains", view="convergence", chain=chain))
    assert [phrase for phrase in phrases if phrase not in said] == []


def test_rounded_rows_are_normalised_visibly(result_of):
    result = result_of("markov-chains", chain="pasted", matrix="0.33 0.33 0.33\n1/2 0 1/2\n0 1 0")
    assert "1 (sum 0.99). Row 1 is now 0.3333, 0.3333, 0.3333" in words(result)


def test_a_walker_behind_a_bottleneck_is_not_trusted(result_of):
    assert result_of("markov-chains", chain="bottleneck").notes[0].kind != "good"
    assert result_of("markov-chains", chain="bottleneck", n_steps=100_000).notes[0].kind == "good"


@pytest.mark.parametrize(
    ("matrix", "P"),
    [("0.6 0.7\n0.4 0.3", [[0.6, 0.4], [0.7, 0.3]]), ("0.2 0.4\n1 0", [[1 / 3, 2 / 3], [1, 0]])],
)
def test_a_faulty_matrix_is_offered_its_repair(matrix, P):
    settings, _ = TOPIC.parse({"chain": "pasted", "matrix": matrix})
    with pytest.raises(mc.InputError) as caught:
        build_chain(settings)
    repaired, _ = TOPIC.parse(editing.repair(settings, caught.value).changes, settings)
    np.testing.assert_allclose(build_chain(repaired).P, P)


def test_adding_and_removing_a_state():
    settings, _ = TOPIC.parse({})
    add, remove = editing.BUTTONS
    larger, _ = TOPIC.parse(add.changes(settings), settings)
    assert build_chain(larger).states == ("A", "E", "B")
    smaller, _ = TOPIC.parse(remove.changes(larger), larger)
    np.testing.assert_allclose(build_chain(smaller).P, [[0.6, 0.4], [0.7, 0.3]])


@pytest.mark.parametrize("view", [view.key for view in TOPIC.views])
@pytest.mark.parametrize(
    "P", [np.eye(1), np.eye(3), np.eye(4)[[1, 0, 3, 2]], np.full((40, 40), 1 / 40)], ids=len
)
def test_unusual_uploads_draw(result_of, view, P):
    file = Upload.of("P.csv", "\n".join(",".join(map(str, row)) for row in P).encode())
    said = words(result_of("markov-chains", view=view, chain="file", file=file))
    assert ("is irreducible" in said) == (len(P) in (1, 40))
    assert "nan" not in said
