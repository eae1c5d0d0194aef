r"""The cells of a matrix pasted from LaTeX, such as ``\begin{pmatrix} a & b \\ c & d \end{pmatrix}``."""

import re
import reprlib

from mcmc_core.errors import InputError
from mcmc_core.readers.cells import is_number

_OPENING = re.compile(
    r"\\begin\{(?:array|tabular)\}\s*+\{[lcr| ]*+\}|\\begin\{[A-Za-z]{0,8}matrix\*?\}(?:\[[lcr]\])?"
    r"|\\k?bordermatrix\s*+(?=\{)"
)
_COMMENT = re.compile(r"(?m)(?:^|(?<=\\\\))[ \t]*+%.*")
_WRAPPING = re.compile(
    r"\\(?:begin|end)\{[A-Za-z]++\*?\}|\\(?:left|right|[Bb]igg?[lr]?|q?quad)\b|\\label\{[^{}]*+\}"
    r"|\\[][(),;! ]|[][()$.,&\s]"
)
_ROW_END = re.compile(r"\\\\(?:\[[^][]{0,12}\])?|\\cr\b")
_FRACTION = re.compile(r"\\(?:[dtcs]|nice)?frac\s*+(?:\{([^{}]*+)\}|(\d))\s*+(?:\{([^{}]*+)\}|(\d))")
_DRESSING = re.compile(
    r"\\(?:hline|(?:top|mid|bottom)rule|displaystyle|text[a-z]*+|math[a-z]++|[,;:!])|[{}$]"
)


def latex_rows(text: str) -> list[list[str]] | None:
    """The rows as plain text, with ``1/2`` for a fraction. None if the text is not LaTeX."""
    text = _COMMENT.sub("", text)
    if not (opening := _OPENING.search(text)):
        if re.search(r"\\(begin|end)\{", text):
            raise InputError(r"This LaTeX holds no pmatrix, bmatrix or array. Paste one, with its \begin.")
        return None
    closing = "}" if "border" in opening[0] else r"\end" + re.findall(r"\{.*?\}", opening[0])[0]
    body, found, after = text[opening.end() :].rpartition(closing)
    if not found or r"\begin" in body:
        raise InputError(f"This LaTeX must hold one matrix, which ends with {closing}. Paste just that.")
    for rest in (text[: opening.start()].rpartition("=")[2], after):
        if rest := _WRAPPING.sub("", rest):  # a factor, a power or a transpose would change the numbers
            raise InputError(
                f"The LaTeX matrix has {reprlib.repr(rest)} beside it. "
                "Work that into the entries, and paste the matrix alone."
            )
    if re.search(r"\\[cdlv]?dots", body):
        raise InputError("The LaTeX matrix has dots in place of entries. Write every entry out.")
    rows = [[_plain(cell) for cell in line.split("&")] for line in _ROW_END.split(body)]
    rows = [row for row in rows if any(row)]
    has_names = "matrix" not in closing or not (rows and rows[0][0])
    for i, row in enumerate(rows, 1):
        for j, cell in enumerate(row, 1):
            if cell and not is_number(cell) and not (has_names and 1 in (i, j)):
                raise InputError(
                    f"Row {i}, column {j} of the LaTeX matrix is {reprlib.repr(cell)}, which is not a "
                    r"number. Put in its value, such as 0.25 or \frac{1}{4}."
                )
    return rows or None


def _plain(cell: str) -> str:
    cell = _FRACTION.sub(lambda parts: f"{parts[1] or parts[2]}/{parts[3] or parts[4]}", cell)
    return " ".join(_DRESSING.sub("", cell).replace(r"\%", "%").replace("~", " ").split())
