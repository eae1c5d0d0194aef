import csv
import io
import math
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mcmc_core as mc
from mcmc_core.readers import grid
from mcmc_core.readers.cells import column_readings, parse_number, readings

CLEAN = [[3.6, 79.0], [1.8, 54.0], [-2.25, 1074.5]]
AS_SAVED = {
    "clean": "a,b\n3.6,79\n1.8,54\n-2.25,1074.5\n",
    "semicolons and decimal commas": "a;b\r\n3,6;79\r\n1,8;54\r\n-2,25;1.074,5\r\n",
    "the same without a header": "3,6;79\n1,8;54\n-2,25;1074,5\n",
    "quoted decimal commas": 'a,b\n"3,6",79\n"1,8",54\n"-2,25","1074,5"\n',
    "tabs and old line ends": "a\tb\r3.6\t79\r1.8\t54\r−2.25\t1,074.5",
    "aligned with spaces": "    a       b\n  3.6      79\n  1.8      54\n-2.25  1074.5  \n",
    "spaces and decimal commas": "3,6 79\n1,8 54\n-2,25 1074,5\n",
    "title": "Geyser data, May 2024\n\na,b\n3.6,79\n1.8,54\n-2.25,1074.5\n",
    "title over semicolons": "Geyser, May\na;b\n3,6;79\n1,8;54\n-2,25;1074,5\n",
    "title and no header": "Geyser\n3.6,79\n1.8,54\n-2.25,1074.5\n",
    "details": "Year:,2024\nid,a,b\n1,3.6,79\n2,1.8,54\n3,-2.25,1074.5\n",
    "groups and units": ",Times,\nname,a,b\n,min,s\nx,3.6,79\ny,1.8,54\nz,-2.25,1074.5\n",
    "stray spaces and empty rows": " a , b \n\n3.6 , 79\n,\n 1.8,54\n   \n(2.25), 1074.5,\n\n",
    "totals and a footnote": "n,a,b\nx,3.6,79\ny,1.8,54\nz,-2.25,1074.5\nTotal,3.15,1207.5\nSource: me,,\n",
    "comments": "# model = x\na,b\n# step size = 0.9\n3.6,79\n1.8,54\n-2.25,1074.5\n# \n# 3 seconds\n",
    "R's row names": '"a" "b"\n"1" 3.6 79\n"2" 1.8 54\n"3" -2.25 1074.5\n',
    "pandas' numbered columns": ",0,1\n0,3.6,79\n1,1.8,54\n2,-2.25,1074.5\n",
    "years as names": "country,2019,2020\nx,3.6,79\ny,1.8,54\nz,-2.25,1074.5\n",
    "counter called #": "#,a,b\n1,3.6,79\n2,1.8,54\n3,-2.25,1074.5\n",
    "IDs": "StudentID,code,a,b\n4711,007,3.6,79\n12,013,1.8,54\n99,120,-2.25,1074.5\n",
    "currency": 'a,b\n$3.60,79\n$1.80,54\n-$2.25,"€1,074.50"\n',
    "names with spaces": "body mass,waiting time\n3.6,79\n1.8,54\n-2.25,1074.5\n",
    "one name twice": "a,a\n3.6,79\n1.8,54\n-2.25,1074.5\n",
}


def numbers(text, **options):
    return mc.select_numbers(mc.read_table(text.encode(), **options)).values.tolist()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for address, value in cells.items():
            sheet[address] = value
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("form", AS_SAVED)
def test_a_file_as_people_save_it_gives_the_clean_numbers(form):
    assert numbers(AS_SAVED[form]) == CLEAN


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings_from_a_path(encoding, tmp_path):
    path = tmp_path / "Größen.CSV"
    path.write_bytes("Größe;Länge\n3,6;79\n1,8;54\n-2,25;1074,5\n".encode(encoding))
    table = mc.read_table(path)
    assert list(table) == ["Größe", "Länge"]
    assert table.to_numpy().tolist() == CLEAN


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *(
            (name, "cp1252")
            for name in ("Größe 0 Größe 1 Größe 2", "año", "preço ação", "höjd ålder", "µm °C", "durée €")
        ),
        ("рост и вес", "cp1251"),
        ("身長と体重", "cp932"),
        ("身高和体重", "gb18030"),
        ("Größe", "mac_roman"),
        ("długość", "cp1250"),
    ],
)
def test_a_few_letters_among_many_digits(name, encoding):
    table = mc.read_table((f"id;{name}" + "\r\nP1;1,25" * 60).encode(encoding))
    assert table.iloc[:, 1].tolist() == [1.25] * 60
    assert table.columns[1] == name or encoding != "cp1252"


@settings(max_examples=150)
@given(
    seed=st.integers(0, 10_000),
    shape=st.tuples(st.integers(3, 60), st.integers(1, 5)),
    dialect=st.sampled_from([",.", ";,", ";.", "\t.", "\t,", ",,", "|.", " ."]),
    digits=st.sampled_from([1, 2, 4, 9]),
    header=st.booleans(),
    title=st.booleans(),
    names=st.booleans(),
)
def test_any_mix_of_habits_gives_the_same_numbers(seed, shape, dialect, digits, header, title, names):
    values = np.random.default_rng(seed).normal(0, 50, shape).round(digits)
    rows = [[f"{v:.{digits}f}".replace(".", dialect[1]) for v in row] for row in values]
    if header:
        rows.insert(0, [f"mass {j} (kg)" for j in range(shape[1])])
    if names:
        rows = [[f"Lee, Ann {'x' * (i % 3)}", *row] for i, row in enumerate(rows)]
    if title and (header or len(rows[0]) > 1):
        rows = [["Week 3: results, final"], [], *rows]
    csv.writer(text := io.StringIO(), delimiter=dialect[0]).writerows(rows)
    if len(rows[-1]) == 1 and dialect[1] == "," and not header:
        assert numbers(text.getvalue(), decimal=",") == values.tolist()
    else:
        assert numbers(text.getvalue()) == values.tolist()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("body mass\n3,6\n1,8\n", [3.6, 1.8]),
        ("3,6\n2\n1,85\n", [3.6, 2, 1.85]),
        ("Title\n\nbody mass\n3.6\n1.8\n", [3.6, 1.8]),
        ("0\n0.5\n1.5\n2.0\n0.25\n1.0\n", [0.5, 1.5, 2, 0.25, 1]),
        ("0\n1\n1\n0\n1\n0\n", [0, 1, 1, 0, 1, 0]),
        ("1.5\noops\n2.5\n", [1.5, 2.5]),
    ],
)
def test_one_column(text, expected):
    assert numbers(text) == [[value] for value in expected]


def test_numpy_savetxt_keeps_its_names():
    np.savetxt(file := io.BytesIO(), CLEAN, header="x y")
    assert mc.read_table(file.getvalue()).to_dict("list") == {"x": [3.6, 1.8, -2.25], "y": [79, 54, 1074.5]}


def test_an_ambiguous_number_is_settled_by_the_file_or_by_the_user():
    assert numbers("a;b\n1,234;0,5\n2,345;7\n") == [[1.234, 0.5], [2.345, 7]]
    assert numbers('a,b\n"1,234",0.5\n"2,345",7\n') == [[1234, 0.5], [2345, 7]]
    assert numbers("a,b\n1.234,5\n2.345,7\n") == [[1.234, 5], [2.345, 7]]
    with pytest.raises(mc.InputError, match=r"row 2, could mean 1234 or 1\.234"):
        numbers("a;b\n1,234;5\n870;7\n")
    assert numbers("a;b\n1,234;5\n870;7\n", decimal=",") == [[1.234, 5], [870, 7]]


def test_words_only_tables_find_their_header():
    assert list(mc.read_table(b"tea,milk\nyes,no\nNo,YES\n")) == ["tea", "milk"]
    assert len(mc.read_table(b"Ann,yes,no\nBob,No,YES\n")) == 2
    assert list(mc.read_table(b"1,2\n3,4\n", header=True)) == ["1", "2"]
    assert len(mc.read_table(b"a,b\n3,4\n5,6\n", header=False)) == 3


def test_a_first_row_of_answers_is_not_taken_for_units():
    assert len(mc.read_table(b"name,A,B\nAnn,TRUE,FALSE\nBo,false,0\nCy,true,1\n")) == 3


def test_rows_left_out_are_counted_and_explained():
    table = mc.read_table(b"Title\nx,y,note\nNA,NA,\n1,2,\n,3,\n4,about 5,\n6,7,fine\n8,#DIV/0!,\n")
    chosen = mc.select_numbers(table)
    assert chosen.values.tolist() == [[1, 2], [6, 7]]
    assert chosen.rows.tolist() == [4, 7]
    assert chosen.note == (
        "Left out 4 of 6 rows: “x” is missing in rows 3, 5; "
        "“y” is not a number in rows 3, 6, 8, such as “about 5”."
    )
    assert table.attrs["notes"][0].startswith("Skipped row 1")
    assert mc.select_numbers(table, ["x"]).n_left_out == 2
    with pytest.raises(mc.InputError, match="no column of numbers called “note”"):
        mc.select_numbers(table, ["note"])


def test_classes_ignore_case_and_spacing():
    codes, names = mc.categories(["Setosa", " setosa.", "NA", "None", "ＳＥＴＯＳＡ", math.nan, 2.0, "#N/A"])
    assert codes.tolist() == [0, 0, -1, 1, 0, -1, 2, -1]
    assert names == ("Setosa", "None", "2")


def test_workbook_reads_its_fullest_sheet():
    data = {"B2": "Title", "B4": "a", "C4": "b", "B5": 1.234, "C5": True, "B6": "0,5", "C6": False}
    file = workbook(Notes={"A1": "x", "A2": 7}, Data=data)
    table = mc.read_table(file)
    assert table.to_dict("list") == {"a": [1.234, 0.5], "b": ["True", "False"]}
    assert list(table.index) == [5, 6]
    assert "Data" in table.attrs["notes"][0]
    assert mc.read_table(file, sheet="Notes")["x"].tolist() == [7]


def test_grid_is_raw():
    assert mc.read_grid(b"Weather\n,A,E,\nA, 1/3 ,2/3\n\nE,1\n") == [
        ["", "A", "E"],
        ["A", "1/3", "2/3"],
        ["E", "1", ""],
    ]


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("1/4", 0.25),
        ("25 %", 0.25),
        ("0,125", 0.125),
        ("1,250", 1.25),
        ("1\xa0234,5", 1234.5),
        ("−1e-3", -0.001),
        ("½", 0.5),
    ],
)
def test_numbers(cell, value):
    assert parse_number(cell) == value


@pytest.mark.parametrize(
    "cell", ["", "1_2", "1/0", "10²", "1½", "1/2/2024", "2024-01", "inf", "1e999", "1,2,3"]
)
def test_not_numbers(cell):
    assert math.isnan(parse_number(cell))


@given(st.lists(st.from_regex(r"-?[0-9]{0,4}[.,]?[0-9]{0,4}", fullmatch=True), min_size=1, max_size=5))
def test_the_fast_path_reads_as_the_patterns_do(cells):
    def settled(point, comma):
        return np.where(np.isnan(point), comma, point)

    slow = np.array([readings(cell) for cell in cells]).T
    fast = np.array(column_readings(cells))
    assert np.all(np.isnan(fast) | (fast == slow))
    assert np.array_equal(np.isnan(settled(*fast)), np.isnan(settled(*slow)))


def packed(size):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", b" " * size)
    return file.getvalue()


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (b"", "empty"),
        (b"a,b\n", "no rows"),
        (b"a,b\n1,2\n3,4,5\n6,7\n", "Row 3 has 3 cells"),
        (b"a,b\n1,5,2,5\n3,5,4,5\n", "Row 2 has 4 cells"),
        (b"a b c\n1 2 3\n4 6\n7 8 9\n", "Row 3 has 2 cells"),
        (b'a,b\n1,"x\n3,y\n', "Row 2 opens a quotation mark"),
        (b"\x89PNG\r\n\x1a\n" + bytes(50), "does not hold text"),
        (b"PK\x03\x04 damaged", "not a table"),
        (packed(10), "not a table"),
        ("no such file.csv", "cannot be opened"),
        (3, "path or from bytes"),
        (b"1\n" * (grid.MAX_TABLE_ROWS + 1), "rows; the limit"),
        (b"1," * (grid.MAX_TABLE_COLUMNS + 1), "columns; the limit"),
        (b"1,2\n" * 10_000 + b"1," * 1000, "cells; the limit"),
        (workbook(S={"A1": 1, "XFD1048576": 2}), "columns; the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(source, cause):
    with pytest.raises(mc.InputError, match=cause):
        mc.read_table(source)


def test_limits_on_bytes(monkeypatch):
    monkeypatch.setattr(grid, "MAX_TABLE_BYTES", 1000)
    monkeypatch.setattr(grid, "MAX_UNPACKED_BYTES", 5000)
    with pytest.raises(mc.InputError, match="larger than"):
        mc.read_table(b"1\n" * 501)
    with pytest.raises(mc.InputError, match="unpacks to over"):
        mc.read_table(packed(5001))


@settings(max_examples=300)
@given(
    st.binary(max_size=40) | st.text('01,;.\t\n\n "#a-/', max_size=40).map(str.encode),
    st.sampled_from([None, True, False]),
)
def test_any_bytes_give_a_table_or_a_message(data, header):
    try:
        assert all(mc.read_grid(data))
        table = mc.read_table(data, header=header)
        assert isinstance(table, pd.DataFrame)
        assert np.isfinite(mc.select_numbers(table).values).all()
    except mc.InputError as error:
        assert len(str(error)) > 20


@pytest.mark.parametrize("column", [None, [[1, 2], [3, 4]], np.ones((2, 2))])
def test_classes_must_be_one_column(column):
    with pytest.raises(mc.InputError, match="one column"):
        mc.categories(column)
