import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mcmc_core as mc

LECTURE = [[0.6, 0.4], [0.7, 0.3]]


def read(text):
    return mc.read_transition_matrix(text.encode())


@pytest.mark.parametrize(
    ("text", "states"),
    [
        ("0.6,0.4\n0.7,0.3", "12"),
        ("  .6   .4\n  .7   .3\n", "12"),
        ("3/5 2/5\n7/10 3/10", "12"),
        ("0,6;0,4\n0,7;0,3", "12"),
        ("60%\t40%\n70%\t30%", "12"),
        ("[[0.6, 0.4], [0.7, 0.3]]", "12"),
        ("P = np.array([[3/5, 0.4],\n  [0.7, 0.3]])", "12"),
        ("[[0.6 0.4]\n [0.7 0.3]]", "12"),
        ("[0.6 0.4; 0.7 0.3]", "12"),
        ("A,E\n0.6,0.4\n0.7,0.3", "AE"),
        ("A,0.6,0.4\nE,0.7,0.3", "AE"),
        (",A,E\nA,0.6,0.4\nE,0.7,0.3", "AE"),
        ("from/to;A;E\nA;0,6;0,4\nE;0,7;0,3", "AE"),
        ('"A" "E"\n"A" 0.6 0.4\n"E" 0.7 0.3', "AE"),
        ("    A   E\nA 0.6 0.4\nE 0.7 0.3", "AE"),
        (",E,A\nA,0.4,0.6\nE,0.3,0.7", "AE"),
        (",to e,to a\nA,0.4,0.6\nE,0.3,0.7", "AE"),
        ("My chain\n\n,A,E\nA,0.6,0.4\n\nE,0.7,0.3\nSource: the lecture\n", "AE"),
        (",A,E,Total\nA,0.6,0.4,1\nE,0.7,0.3,1\nTotal,1.3,0.7,2", "AE"),
        ("note,E,A,from\nfirst,0.4,0.6,A\n,0.3,0.7,E", "AE"),
        (",0,1\n0,0.6,0.4\n1,0.7,0.3", "01"),
        (",A,E\n0,0.6,0.4\n1,0.7,0.3", "AE"),
        ("1,2\n0.6,0.4\n0.7,0.3", "12"),
        (r"\begin{pmatrix} 0.6 & 0.4 \\ 0.7 & 0.3 \end{pmatrix}", "12"),
        (r"$$\mathbf{P} = \begin{bmatrix}\frac{3}{5}&\tfrac25\\[2pt]0{,}7&30\%\\\end{bmatrix}.$$", "12"),
        (r"\[ P = \left( \begin{array}{cc} .6 & .4 \\ .7 & .3 \end{array} \right) \]", "12"),
        (
            "% mine\n\\begin{equation}\\begin{pmatrix}.6&.4\\\\ % a\n.7&.3\\end{pmatrix}\n\\end{equation}",
            "12",
        ),
        (r"\begin{array}{c|cc} & E & A \\ \hline A & .4 & .6 \\ \text{E} & .3 & .7 \end{array}", "AE"),
        (r"P = \bordermatrix{ & A & E \cr A & 0.6 & 0.4 \cr E & 0.7 & 0.3 \cr}", "AE"),
    ],
)
def test_every_way_of_writing_the_lectures_chain(text, states):
    chain = read(text)
    np.testing.assert_allclose(chain.P, LECTURE)
    assert chain.states == tuple(states)


@pytest.mark.parametrize(
    ("text", "P"),
    [
        ("1", [[1]]),
        (",A\nA,1", [[1]]),
        ("0,1\n1,0", [[0, 1], [1, 0]]),
        ("0 1 0\n0 0 1\n1 0 0", [[0, 1, 0], [0, 0, 1], [1, 0, 0]]),
        (",A,B\nA,,1\nB,1,", [[0, 1], [1, 0]]),
        (",0,1\n0,0,1\n1,1,0", [[0, 1], [1, 0]]),
    ],
)
def test_whole_numbers_are_told_from_names_and_empty_cells_are_zero(text, P):
    np.testing.assert_array_equal(read(text).P, P)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",sun,rain\nsun,0.6,0.4\nrain,0.7,0.2", "row of state 'rain' sums to 0.9"),
        (",A,E\nA,0.6,0.7\nE,0.4,0.3", "columns of this matrix sum to 1"),
        (",A,E\nA,0.6,o.4\nE,0.7,0.3", "from 'A' to 'E' is 'o.4'"),
        ("0.6,o.4\n0.7,0.3", "from '1' to '2' is 'o.4'"),
        ("0.6,1/0\n0.7,0.3", "is '1/0'"),
        (",A,E\nA,0.6,0.4\nX,0.7,0.3", "same state names"),
        (",A,A\nA,0.6,0.4\nA,0.7,0.3", "'A' appears 2 times"),
        ("0.6,0.4\n0.7,0.3\n0.5,0.5", r"3 row\(s\) of 2"),
        ("[[0.6, 0.4], [1]]", "Row 2 has 1"),
        ("", "empty"),
        (r"\begin{pmatrix} a & b \\ c & d \end{pmatrix}", "Row 1, column 1 .* 'a', which is not a number"),
        (r"\begin{pmatrix} 1 & 0 \\ 1-p & p \end{pmatrix}", "Row 2, column 1 .* '1-p'"),
        (r"\frac{1}{2}\begin{pmatrix} 1 & 1 \\ 2 & 0 \end{pmatrix}", "beside it"),
        (r"\begin{pmatrix} 0 & 1 & 0 \\ 0 & 0 & 1 \\ 1 & 0 & 0 \end{pmatrix}^T", r"'\^T' beside it"),
        (r"\begin{pmatrix} 1 & \cdots \\ \vdots & 1 \end{pmatrix}", "dots"),
        (r"\begin{pmatrix} 1 & 0 \\ 0 & 1", "ends with"),
        (r"\begin{pmatrix} 1 & 0 \\ 1 \end{pmatrix}", "Row 2 has 1"),
        (r"\begin{cases} 1 & 0 \end{cases}", "no pmatrix"),
    ],
)
def test_a_faulty_matrix_gets_its_cause(text, message):
    with pytest.raises(mc.InputError, match=message):
        read(text)


@pytest.mark.parametrize("text", ["1,0.5,4", "1, 1/2, 4", "1 0,5 4", "1;0,5;4", "[1, .5,4]", "1\n50%\n4\n"])
def test_weights(text):
    assert mc.read_weights(text) == ([1, 0.5, 4], ["1", "2", "3"])


def test_named_weights():
    assert mc.read_weights("sun: 5, light rain = 0,5") == ([5, 0.5], ["sun", "light rain"])
    with pytest.raises(mc.InputError, match="'two' is not a weight"):
        mc.read_weights("1, two")


@given(
    st.lists(st.sampled_from([*'01,;\n \t[]AB:"-', "0.5", "1/2", "1e999", "\n", ","]), max_size=20).map(
        "".join
    )
)
def test_any_text_gives_a_chain_or_a_message(text):
    for build in (lambda: read(text), lambda: mc.metropolis_chain(mc.read_weights(text)[0])):
        try:
            np.testing.assert_allclose(build().P.sum(axis=1), 1)
        except mc.InputError as error:
            assert str(error)
