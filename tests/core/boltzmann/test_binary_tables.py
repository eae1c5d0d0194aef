import numpy as np
import pytest

import mcmc_core as mc

EXPECTED = [[1, 0, 1], [0, 0, 1], [1, 1, 0]]


@pytest.mark.parametrize(
    "text",
    [
        "name,A,B,C\nAnn,1,0,1\nBo,0,0,1\nCy,1,1,0\n",
        ";A;B;C\r\nAnn;YES;no;Yes\r\n\r\nBo;No;no;y\r\nCy;yes;yes;N\r\n",
        "Survey\n\nname\tA\tB\tC\nAnn\tTRUE\tFALSE\t1\nBo\tfalse\t0\tTrue\nCy\ttrue\t1\tno\n",
        "name,A,B,C\nAnn,x,,x\nBo,,,X\nCy,x,x,\n",
        "id,name,A,B,C\n1,Ann,1.0,0.0,1.0\n2,Bo,0.0,0.0,1.0\n3,Cy,1.0,1.0,0.0\n",
        "name;A;B;C\nAnn;WAHR;FALSCH;WAHR\nBo;FALSCH;FALSCH;WAHR\nCy;WAHR;WAHR;FALSCH\n",
    ],
)
def test_every_spelling_gives_the_same_table(text):
    table = mc.read_binary_table(text.encode())
    assert table.rows.tolist() == EXPECTED
    assert (table.names, table.row_names) == (("A", "B", "C"), ("Ann", "Bo", "Cy"))
    assert mc.train_rbm(table, 2, n_epochs=1, rng=0).model.names == ("A", "B", "C")


def test_other_numbers_are_refused_or_visibly_thresholded():
    ratings = b"A,B,C\n5,1,1\n2,2,1\n4,5,0\n"
    with pytest.raises(mc.InputError, match=r"“A” holds 5.*threshold="):
        mc.read_binary_table(ratings)
    with pytest.raises(mc.InputError, match=r"only 0 and 1.*rows > 2.5"):
        mc.train_rbm(mc.read_table(ratings))
    for threshold, words in ((3, "“A” above 3,"), ("mean", "“A” above 3.667")):
        table = mc.read_binary_table(ratings, threshold=threshold)
        assert table.rows.tolist() == EXPECTED
        assert words in table.note


def test_rows_without_an_answer_are_left_out_aloud():
    table = mc.read_binary_table(b"who,A,B\nAnn,yes,no\nBo,maybe,no\nCy,no,\nDi,no,yes\n")
    assert (table.rows.tolist(), table.row_names) == ([[1, 0], [0, 1]], ("Ann", "Di"))
    assert "Left out 2 of 4 rows" in table.note
    assert "maybe" in table.note
    with pytest.raises(mc.InputError, match="No column holds"):
        mc.read_binary_table(b"who,colour\nAnn,red\nBo,blue\n")


def test_a_square_table_without_a_header_is_pictures():
    text = "\n".join(",".join(f"{x:.0f}" for x in row) for row in mc.bars_and_stripes().rows)
    table = mc.read_binary_table(text.encode())
    assert table.image_shape == (4, 4)
    assert np.array_equal(table, mc.bars_and_stripes())


def test_the_bundled_tables():
    pictures = mc.bars_and_stripes().rows.reshape(-1, 4, 4)
    assert len(np.unique(pictures, axis=0)) == len(pictures) == 30
    assert all((p == p[0]).all() or (p.T[0] == p.T).all() for p in pictures)

    from sklearn.datasets import load_digits

    digits, peer = mc.binary_digits(), load_digits()
    assert np.array_equal(digits.rows, peer.data >= 8)
    assert np.array_equal(digits.labels, peer.target)
    rows, held_out = digits.split()
    assert (len(rows), len(held_out)) == (1438, 359)
    assert rows.rows.sum() + held_out.rows.sum() == digits.rows.sum()
