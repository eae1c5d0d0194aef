"""From a user's file to rows of text cells. Libraries find the encoding and separator, and open workbooks."""

import csv
import io
import re
import zipfile
import zlib
from dataclasses import dataclass
from itertools import islice
from typing import TypeAlias

import python_calamine

from mcmc_core.errors import InputError
from mcmc_core.readers.cells import is_number
from mcmc_core.readers.files import Source, decode, load_bytes

MAX_TABLE_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 200_000_000  # of a workbook, which is a zip archive
MAX_TABLE_ROWS = 1_100_000  # more than a worksheet has
MAX_TABLE_COLUMNS = 5_000
MAX_TABLE_CELLS = 5_000_000
TABLE_SUFFIXES = ("csv", "tsv", "txt", "dat", "xlsx")
WORKBOOK = b"PK\x03\x04"  # how one begins

Rows: TypeAlias = dict[int, list[str]]  # by row number in the file, from 1

_COMMENT = re.compile(r"#+(\s|$)|```|sep=")
_BRACKETS = re.compile(rb"\s*+(?:\w++\s*+=\s*+)?(?:[\w.]++\()?\[([-+\d\s.,;/eE\[\]]*)\]\)?;?\s*")
_NOT_A_TABLE = (
    "This file is not a table that can be read. Save it as CSV or as an .xlsx workbook without a password."
)


@dataclass(frozen=True)
class Sheet:
    """A file's rows, without empty rows and comments. They may differ in length."""

    rows: Rows
    separator: str = ""  # none in a workbook or a single column
    notes: tuple[str, ...] = ()


def read_grid(source: Source) -> list[list[str]]:
    """The cells of a file as a rectangle of stripped text, without titles and empty rows or columns."""
    rows = list(read_sheet(source).rows.values())
    while len(rows) > 1 and is_caption(rows[0]) and any(any(row[1:]) for row in rows[1:4]):
        del rows[0]
    columns = [column for column in as_columns(rows) if any(column)]
    return [list(row) for row in zip(*columns, strict=True)]


def read_sheet(source: Source, sheet: str | None = None, decimal: str | None = None) -> Sheet:
    """The rows of a text file, or of a workbook's named sheet (by default its fullest)."""
    data = load_bytes(source, MAX_TABLE_BYTES)
    if data.startswith(WORKBOOK):
        found = _from_workbook(data, sheet)
    elif printed := printed_rows(data):
        is_flat = len(printed) == 1  # a flat list is one column
        found = Sheet(dict(enumerate([[cell] for cell in printed[0]] if is_flat else printed, 1)), ",")
    else:
        found = _from_text(data, decimal)
    if not found.rows:
        raise InputError("The file is empty. Choose a table with at least one row.")
    _check_size(len(found.rows), max(map(len, found.rows.values())))
    return found


def printed_rows(data: bytes) -> list[list[str]] | None:
    """The rows of ``[[0.6, 0.4], [0.7, 0.3]]`` or ``[0.6 0.4; 0.7 0.3]``, as programs print them."""
    if not (match := _BRACKETS.fullmatch(data)):
        return None
    text = match[1].decode()
    if "..." in text:
        raise InputError(
            "This array was printed with “...” for most of its numbers. Save it with np.savetxt."
        )
    _check_size(text.count("]"), 1)
    if sum(map(text.count, ", \t\n;")) > 4 * MAX_TABLE_CELLS:
        raise InputError(f"This list is too long; the limit is {MAX_TABLE_CELLS:,} cells. Keep a part of it.")
    lines = text.split("]") if "[" in text else re.split(r"[;\n]", text)
    rows = [row for line in lines if (row := re.findall(r"[^\s,;\[]+", line))]
    check_even(rows)
    return rows


def check_even(rows: list[list[str]]) -> None:
    """Refuse rows of unequal length."""
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise InputError(
                f"Row {number} has {len(row)} number(s), but row 1 has {len(rows[0])}. Even them up."
            )


def as_columns(rows: list[list[str]], width: int = 0) -> list[list[str]]:
    """The columns, with short rows padded by empty cells."""
    width = max(width, *map(len, rows))
    return [[row[j] if j < len(row) else "" for row in rows] for j in range(width)]


def is_caption(row: list[str]) -> bool:
    """Whether a row is one piece of text at the left, as a title or a footnote is."""
    return not any(row[1:]) and not is_number(row[0])


def _check_size(n_rows: int, n_columns: int) -> None:
    for size, limit, what in (
        (n_rows, MAX_TABLE_ROWS, "rows"),
        (n_columns, MAX_TABLE_COLUMNS, "columns"),
        (n_rows * n_columns, MAX_TABLE_CELLS, "cells"),
    ):
        if size > limit:
            raise InputError(
                f"The table spans {size:,} {what}; the limit is {limit:,}. Keep a smaller part of it."
            )


def _from_text(data: bytes, decimal: str | None) -> Sheet:
    text = decode(data, "Save the table as CSV, or as an .xlsx workbook without a password.")
    n_lines = text.count("\n") + 1
    _check_size(n_lines, 1)
    separator, width = _separator(text)
    _check_size(n_lines, width)
    if separator not in " " and text.count(separator) > MAX_TABLE_CELLS:
        _check_size(n_lines, text.count(separator) // n_lines + 1)
    try:
        reader = csv.reader(io.StringIO(text + "\n\n"), delimiter=separator or "\0", skipinitialspace=True)
        records = [[cell.strip() for cell in record] for record in reader]
    except csv.Error:
        raise InputError(
            f"A cell near line {reader.line_num:,} is too long. Check its quotation marks."
        ) from None
    if records[-1]:
        raise InputError(
            f"Row {len(records):,} opens a quotation mark that never closes. Close or remove it."
        )
    rows = _without_comments({number: row for number, row in enumerate(records, 1) if any(row)})
    if separator == "," and _is_one_column_with_decimal_commas(list(rows.values()), decimal):
        note = "Read as one column with decimal commas. For two columns, set the decimal mark to a point."
        return Sheet({number: [",".join(row)] for number, row in rows.items()}, ";", (note,))
    return Sheet(rows, separator)


def _separator(text: str) -> tuple[str, int]:
    """The separator, and the usual number of cells in a row, judged from the first lines."""
    lines = (line.strip(" \n") for line in io.StringIO(text) if line.strip() and not _COMMENT.match(line))
    first = list(islice(lines, 40))
    # Titles come first and padding means nothing, and both mislead the detector.
    first = first[min(len(first) // 3, 10) :]
    sample = "\n".join(re.sub(" +", " ", re.sub(r" ?([,;\t|]) ?", r"\1", line[:500])) for line in first)
    if not (present := [mark for mark in ("\t", ";", "|", ",", " ") if mark in sample]):
        return "", 1
    everywhere = [mark for mark in present if sum(mark in line for line in first) > len(first) / 2]
    # Splitting at decimal commas also gives tidy rows of numbers, which the detector cannot tell apart.
    if everywhere == [",", " "] and re.fullmatch(r"(-?\d+(,\d+)?\s+)+", sample + "\n"):
        everywhere = [" "]
    elif everywhere and any(map(is_number, sample.rpartition("\n")[2].split(everywhere[0]))):
        everywhere = everywhere[:1]
    if len(everywhere) > 1:
        import clevercsv  # slow to import, and every page with an upload imports this module

        dialect = clevercsv.Detector().detect(sample, delimiters=everywhere[:2])
        everywhere = [dialect.delimiter] if dialect and dialect.delimiter in everywhere else everywhere
    separator = everywhere[0] if everywhere else "," if "," in present else ""
    if not separator:
        return "", 1
    widths = (len(line.split(None if separator == " " else separator)) for line in first)
    return separator, min(widths)


def _without_comments(rows: Rows) -> Rows:
    """Drop comment rows, except one that names the columns, as ``numpy.savetxt`` writes it."""
    kept = {number: row for number, row in rows.items() if not _COMMENT.match(row[0])}
    first = next(iter(kept), 0)
    if (comment := rows.get(first - 1)) and comment[0].startswith("#") and any(map(is_number, kept[first])):
        names = comment[1:] if len(comment) > len(kept[first]) and comment[0] == "#" else comment
        if len(names) == len(kept[first]) and all(names) and not any(map(is_number, names)):
            return {first - 1: [names[0].removeprefix("# "), *names[1:]], **kept}
    return kept


def _is_one_column_with_decimal_commas(rows: list[list[str]], decimal: str | None) -> bool:
    """Whether rows such as ``3,6`` are single numbers: some row has no comma, or a part is written ``05``."""
    first = next((i for i, row in enumerate(rows[:40]) if is_number(row[0])), 0)
    rows = rows[max(first - 1, 0) :]  # from the header down
    split = [row for row in rows if len(row) > 1]
    if not split or not all(len(r) == 2 and r[1][:1].isdecimal() and is_number(",".join(r)) for r in split):
        return False
    return decimal == "," if decimal else any(len(row) == 1 or re.match(r"0\d", row[1]) for row in rows)


def _from_workbook(data: bytes, name: str | None) -> Sheet:
    try:
        _check_workbook_size(data)
        workbook = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        visible = python_calamine.SheetVisibleEnum.Visible
        names = [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == visible]
        if name is not None and name not in names:
            raise InputError(f"The workbook has no sheet {name!r}. Its sheets are {', '.join(names)}.")
        sheets = (workbook.get_sheet_by_name(n, load_merged_cells=False) for n in ([name] if name else names))
        sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width, default=None)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, python_calamine.CalamineError):
        raise InputError(_NOT_A_TABLE) from None
    if sheet is None or sheet.start is None:
        return Sheet({})
    rows = ([_as_text(value) for value in row] for row in sheet.to_python())
    notes = (f"Read the sheet “{sheet.name}”, one of {len(names)}.",) if len(names) > 1 else ()
    return Sheet(
        {number: row for number, row in enumerate(rows, sheet.start[0] + 1) if any(row)}, notes=notes
    )


def _check_workbook_size(data: bytes) -> None:
    """Refuse before loading: a sheet is held as a full rectangle, out to its farthest cell with a value."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(_NOT_A_TABLE)
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(
                f"The workbook unpacks to over {MAX_UNPACKED_BYTES / 1e6:g} MB. Save the table as CSV."
            )
        for part in archive.infolist():
            last_row, last_column = 0, 0
            for cell in re.finditer(
                rb"""\sr=["']([A-Za-z]{1,9})(\d{1,12})["'][^<>]*(?<!/)>""", archive.read(part)
            ):
                column = 0
                for letter in cell[1].upper():
                    column = 26 * column + letter - ord("A") + 1
                last_row, last_column = max(last_row, int(cell[2])), max(last_column, column)
            _check_size(last_row, last_column)


def _as_text(value: object) -> str:
    if not isinstance(value, float):
        return str(value).strip()
    text = repr(value).removesuffix(".0")
    return text + "0" if re.fullmatch(r"-?\d+\.\d{3}", text) else text  # 1.2340 cannot be taken for thousands
