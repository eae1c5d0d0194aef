"""Cutting the text of a BIF file into blocks and statements, without comments and properties.

    variable rain { type discrete [ 2 ] { yes, no }; }
    probability ( rain | cloudy ) { (yes) 0.8, 0.2;  (no) 0.2, 0.8; }

Names may hold spaces and most punctuation, so the text is cut at braces and semicolons, not into words.
"""

import re
import reprlib
from collections.abc import Iterator
from typing import NamedTuple

from mcmc_core.errors import InputError

MAX_BIF_LINES = 100_000

_COMMENT = r"//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+\*/"
_BLANK = re.compile(rf"(?:[\s;]++|{_COMMENT})*+")
_TEXT = re.compile(rf'(?:[^{{}};"/]++|"[^"\n]*+"|{_COMMENT}|/(?!\*))*+')
_QUOTE_OR_COMMENT = re.compile(rf'("[^"\n]*+")|{_COMMENT}')
_PROPERTY = re.compile(r'property\b(?:[^;"]++|"[^"]*+")*+', re.IGNORECASE)
_KEYWORD = re.compile(r"(network|variable|probability)\b", re.IGNORECASE)
_REMARK = re.compile(r"#[^\n]*+|[^{};\n]++$", re.MULTILINE)  # the format allows free text between blocks
_WORD = re.compile(r'"[^"]*"|[^\s,|"]+')
_ITEM = re.compile(r'(?:"[^"]*"|[^,"])+')


class Statement(NamedTuple):
    line: int
    text: str

    def error(self, problem: str) -> InputError:
        return InputError(f"Line {self.line:,} of the BIF file: {problem}")


class Block(NamedTuple):
    keyword: str
    head: Statement  # what stands between the keyword and the opening brace
    body: list[Statement]


class _Cursor:
    def __init__(self, text: str) -> None:
        self.text, self.position, self.line = text, 0, 1

    def take(self, pattern: re.Pattern[str]) -> str:
        """Move past the pattern if it comes next, and return what it matched."""
        match = pattern.match(self.text, self.position)
        taken = match[0] if match else ""
        self.position += len(taken)
        self.line += taken.count("\n")
        return taken

    def take_mark(self, mark: str) -> bool:
        found = self.text.startswith(mark, self.position)
        self.position += found
        return found

    def at_end(self) -> bool:
        self.take(_BLANK)
        return self.position == len(self.text)

    def read(self) -> Statement:
        """The text up to the next brace or semicolon."""
        line, text = self.line, self.take(_TEXT)
        for opening, what in (('"', "quotation mark"), ("/*", "comment")):
            if self.text.startswith(opening, self.position):
                raise Statement(self.line, "").error(f"a {what} opens here and never closes. Close it.")
        if "/" in text:
            text = _QUOTE_OR_COMMENT.sub(lambda match: match[1] or " ", text)
        return Statement(line, text.strip())


def blocks(text: str) -> Iterator[Block]:
    """The file's blocks, in order."""
    if max(map(text.count, "\n;}")) > MAX_BIF_LINES:
        raise InputError(
            f"The BIF file has over {MAX_BIF_LINES:,} lines or statements. Choose a smaller network."
        )
    cursor = _Cursor(text)
    while not cursor.at_end():
        keyword = cursor.take(_KEYWORD).lower()
        if not keyword and not cursor.text.startswith("/*", cursor.position) and cursor.take(_REMARK):
            continue
        head = cursor.read()
        if not keyword:
            found = reprlib.repr(head.text or text[cursor.position])
            raise head.error(f"expected 'network', 'variable' or 'probability', but found {found}.")
        if not cursor.take_mark("{"):
            raise head.error(f"'{keyword}' must be followed by a block in braces. Add the missing '{{'.")
        yield Block(keyword, head, list(_statements(cursor, head)))


def _statements(cursor: _Cursor, head: Statement) -> Iterator[Statement]:
    while not cursor.at_end():
        if cursor.take_mark("}"):
            return
        if cursor.take(_PROPERTY):  # it runs to a semicolon, whatever braces it holds
            continue
        statement = cursor.read()
        if _KEYWORD.match(statement.text):
            break
        if cursor.take_mark("{"):  # a list of states
            inner = cursor.read()
            if not cursor.take_mark("}"):
                raise inner.error("the list of states never closes. Add the missing '}'.")
            statement = Statement(statement.line, f"{statement.text}{{{inner.text}}}")
        yield statement
    raise head.error(
        "the block that opens here never closes. Add the missing '}', or save the whole file again."
    )


def unquoted(name: str) -> str:
    return " ".join(name.replace('"', "").split())


def split_names(text: str, expected: int | None = None) -> list[str]:
    """Names separated by commas or, where only that gives the expected number, by spaces."""
    names = [name for item in _ITEM.findall(text) if (name := unquoted(item))]
    if len(names) == expected:
        return names
    words = [unquoted(word) for word in _WORD.findall(text)]
    return words if len(words) == expected or "," not in text else names
